"""The convex sets that a learner picks its points from.

>>> Simplex(3).project([1, 0.5, -2])
array([0.75, 0.25, 0.  ])
>>> Ball(2, radius=5).lowest([3, 4])
array([-3., -4.])
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, cast

import numpy as np
from numpy.typing import ArrayLike

from online.checks import Floats, Sealed, finite, positive, vector
from online.convex import projections
from online.convex.formula import TOLERANCE, Expression, applied, satisfies
from shatter.errors import InputError, of_kind, whole_number

MAX_DIM = 10_000_000


class Domain(ABC):
    """A closed convex subset of Rᵈ."""

    dim: int

    @abstractmethod
    def contains(self, point: ArrayLike) -> bool:
        """Whether a point is in the domain, to a solver's accuracy."""

    @abstractmethod
    def constraints(self, w: Expression) -> list[Expression]:
        """The domain, as constraints on a cvxpy variable."""

    @property
    @abstractmethod
    def enclosing(self) -> SimpleDomain:
        """The built-in domain that is, or holds, this one."""

    def member(self, comparator: ArrayLike) -> Floats:
        """The comparator, brought inside if only rounding has left it out."""
        point = finite(vector(comparator, self.dim, "the comparator"), "the comparator")
        if not self.contains(point):
            raise InputError(f"the comparator is not in {self}")
        return self.enclosing.project(point)

    def lowest(self, direction: ArrayLike) -> Floats | None:
        """A point that minimises ⟨w, direction⟩, where a formula gives one."""
        return None


class SimpleDomain(Domain, Sealed):
    """A domain with a compiled projection. Its `limits` are each coordinate's two extremes."""

    shape: ClassVar[int]

    def __init__(self, dim: int, lower: ArrayLike, upper: ArrayLike) -> None:
        self.dim = whole_number(dim, "the dimension", 1, MAX_DIM)
        self.limits = np.empty((2, self.dim))
        self.limits[0], self.limits[1] = lower, upper

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.dim})"

    def project(self, point: ArrayLike) -> Floats:
        """The nearest point of the domain."""
        nearest = finite(vector(point, self.dim, "a point"), "a point").copy()
        projections.project(self.shape, self.limits, nearest, np.ones(self.dim), True)
        return nearest

    def contains(self, point: ArrayLike) -> bool:
        """The allowance is a share of the point's size or the domain's width, whichever is less."""
        point = vector(point, self.dim, "a point")
        miss, size = abs(self.project(point) - point), abs(point)
        allowed = TOLERANCE * np.minimum(size.max(), self.limits[1] - self.limits[0])
        return bool((miss <= allowed + 4 * np.spacing(size)).all())

    @property
    def radius(self) -> float:
        """How far the domain reaches from its point nearest the origin."""
        reach = abs(self.limits - self.project(np.zeros(self.dim))).max(axis=0)
        return float(np.linalg.norm(reach))

    @property
    def enclosing(self) -> SimpleDomain:
        return self


class Space(SimpleDomain):
    """All of Rᵈ."""

    shape = projections.SPACE

    def __init__(self, dim: int) -> None:
        super().__init__(dim, -math.inf, math.inf)

    def constraints(self, w: Expression) -> list[Expression]:
        return []


class Ball(SimpleDomain):
    """The points within `radius` of the origin."""

    shape = projections.BALL

    def __init__(self, dim: int, radius: float = 1.0) -> None:
        radius = positive(radius, "the radius")
        super().__init__(dim, -radius, radius)

    def __repr__(self) -> str:
        return f"Ball({self.dim}, radius={self.radius:g})"

    @property
    def radius(self) -> float:
        return float(self.limits[1, 0])

    def lowest(self, direction: ArrayLike) -> Floats:
        direction = vector(direction, self.dim, "a direction")
        return 0.0 - direction * (self.radius / (math.hypot(*direction) or 1))

    def constraints(self, w: Expression) -> list[Expression]:
        import cvxpy as cp

        return [cp.norm(w) <= self.radius]


class Box(SimpleDomain):
    """The points between `lower` and `upper`, each a number or a vector."""

    shape = projections.BOX

    def __init__(self, dim: int, lower: ArrayLike = -1.0, upper: ArrayLike = 1.0) -> None:
        what, dim = "a corner of a box", whole_number(dim, "the dimension", 1, MAX_DIM)
        corners = [finite(corner, what) for corner in (lower, upper)]
        super().__init__(dim, *(c if c.shape == (1,) else vector(c, dim, what) for c in corners))
        if (self.limits[0] > self.limits[1]).any():
            raise InputError("the box is empty: its lower corner is above its upper corner")

    def __repr__(self) -> str:
        lower, upper = (f"{c[0]:g}" if (c == c[0]).all() else c for c in self.limits)
        return f"Box({self.dim}, {lower}, {upper})"

    def lowest(self, direction: ArrayLike) -> Floats:
        lower, upper = self.limits
        return np.where(vector(direction, self.dim, "a direction") > 0, lower, upper)

    def constraints(self, w: Expression) -> list[Expression]:
        return [w >= self.limits[0], w <= self.limits[1]]


class Simplex(SimpleDomain):
    """The probability distributions over `dim` experts."""

    shape = projections.SIMPLEX

    def __init__(self, dim: int) -> None:
        super().__init__(dim, 0.0, 1.0)

    @property
    def radius(self) -> float:
        return math.sqrt(1 - 1 / self.dim)

    def lowest(self, direction: ArrayLike) -> Floats:
        corner = np.zeros(self.dim)
        corner[vector(direction, self.dim, "a direction").argmin()] = 1
        return corner

    def constraints(self, w: Expression) -> list[Expression]:
        return [w >= 0, w.sum() == 1]


class Constrained(Domain):
    """The part of a domain that meets a user's constraints. Every step on it is a cvxpy step.

    >>> Constrained(Space(2), lambda w: [w[0] + w[1] >= 2]).contains(np.zeros(2))
    False
    """

    def __init__(
        self, within: Domain, constraints: Callable[[Expression], list[Expression]]
    ) -> None:
        self.dim = as_domain(within).dim
        self.within = within
        self._constraints = of_kind(constraints, Callable, "a function that gives the constraints")

    def __repr__(self) -> str:
        return f"Constrained({self.within}, …)"

    @property
    def enclosing(self) -> SimpleDomain:
        return self.within.enclosing

    def contains(self, point: ArrayLike) -> bool:
        import cvxpy as cp

        if not self.within.contains(point):
            return False
        w = cp.Variable(self.dim, value=vector(point, self.dim, "a point"))
        return satisfies(self.constraints(w), w, 1e-11 * min(1.0, self.enclosing.radius))

    def constraints(self, w: Expression) -> list[Expression]:
        import cvxpy as cp

        own = applied(self._constraints, w, "a constraint")
        own = list(own) if isinstance(own, list | tuple) else [own]
        if not all(isinstance(each, cp.Constraint) and each.is_dcp() for each in own):
            raise InputError("the constraints must be a list that is convex by cvxpy's rules (DCP)")
        if any(variable is not w for each in own for variable in each.variables()):
            raise InputError("the constraints may use no variable but the one that they are given")
        return self.within.constraints(w) + own


def as_domain(domain: object) -> Domain:
    return cast(Domain, of_kind(domain, Domain, "a domain, such as Space(3) or Ball(3)"))
