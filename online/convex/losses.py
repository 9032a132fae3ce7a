"""Convex losses. One object is one round's loss or, given a matrix, a sequence with a row a round.

>>> losses = Quadratic([[1, 0], [0, 2]], [1, 1])
>>> losses, losses[1]
(<2 quadratic losses in dimension 2>, <quadratic loss in dimension 2>)
>>> losses.values([1, 1]), losses.gradient([1, 1])
(array([0. , 0.5]), array([0., 2.]))
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from online.checks import Floats, Sealed, as_floats, finite, vector
from online.convex import links
from online.convex.formula import Expression, Formula
from shatter.errors import InputError, counted


class Loss(ABC):
    """What every loss offers. For a sequence, a gradient or an expression is that of the sum."""

    name: ClassVar[str]
    link: ClassVar[int | None] = None
    """Which compiled function it is, if any."""

    @abstractmethod
    def __len__(self) -> int:
        """The number of rounds."""

    @abstractmethod
    def __iter__(self) -> Iterator[Loss]:
        """Each round's loss."""

    @abstractmethod
    def values(self, point: ArrayLike) -> Floats:
        """Each round's loss at a point."""

    @abstractmethod
    def gradient(self, point: ArrayLike) -> Floats:
        """A gradient at a point, or a subgradient where there is none."""

    @abstractmethod
    def expression(self, w: Expression) -> Expression:
        """The loss of a cvxpy variable."""

    @abstractmethod
    def check(self, dim: int) -> None:
        """Raise an InputError unless the loss is finite and has this dimension."""


class LinkLoss(Loss, Sealed):
    """A loss that sees w only through the prediction ⟨w, x⟩, and compares that with a target y."""

    link: ClassVar[int]
    x: Floats
    y: Any
    """A float for one round, and an array for a sequence."""

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        self.x = as_floats(x, "a loss's x")
        if self.x.ndim == 1 and isinstance(y, (float, int)):
            self.y = float(y)
            return
        targets = as_floats(y, "a loss's y")
        if self.x.ndim > 2 or targets.shape != (len(self),):
            raise InputError(
                "a loss takes a vector x and a number y, or rows and one y for each, "
                f"not shapes {self.x.shape} and {targets.shape}"
            )
        self.y = targets if self.x.ndim == 2 else float(targets[0])

    @classmethod
    def of(cls, x: Floats, y: Any) -> Self:
        """A loss from arrays that are in order already."""
        loss = cls.__new__(cls)
        loss.x, loss.y = x, y
        return loss

    @classmethod
    def stacked(cls, losses: Sequence[LinkLoss]) -> Self:
        """Losses of this kind as one sequence."""
        return cls.of(
            np.vstack([loss.x for loss in losses]), np.hstack([loss.y for loss in losses])
        )

    @property
    def rows(self) -> Floats:
        return self.x if self.x.ndim == 2 else self.x[None]

    @property
    def targets(self) -> Floats:
        return np.ascontiguousarray(self.y)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rounds: Any) -> Self:
        return self.of(np.ascontiguousarray(self.rows[rounds]), self.targets[rounds])

    def __iter__(self) -> Iterator[Self]:
        return map(self.of, self.rows, self.targets.tolist())

    def __repr__(self) -> str:
        name = f"{self.name} loss"
        size = name if self.x.ndim == 1 else counted(len(self), name, name + "es")
        return f"<{size} in dimension {self.x.shape[-1]}>"

    def at(self, predictions: Floats) -> tuple[Floats, Floats]:
        """Each round's value and slope, given its prediction."""
        values, slopes = np.empty(len(self)), np.empty(len(self))
        links.tabulate(self.link, predictions, self.targets, values, slopes)
        return values, slopes

    def values(self, point: ArrayLike) -> Floats:
        return self.at(self._predictions(point))[0]

    def gradient(self, point: ArrayLike) -> Floats:
        return self.at(self._predictions(point))[1] @ self.rows

    def _predictions(self, point: ArrayLike) -> Floats:
        return self.rows @ vector(point, self.x.shape[-1], "a point")

    def expression(self, w: Expression) -> Expression:
        matrix, offset = self.affine()
        return self.outer(matrix @ w + offset)

    @abstractmethod
    def affine(self) -> tuple[Floats, Floats]:
        """A and b such that the loss is outer(Aw + b), in which cvxpy allows them as parameters."""

    @staticmethod
    @abstractmethod
    def outer(inner: Expression) -> Expression: ...

    def check(self, dim: int) -> None:
        if self.x.shape[-1] != dim:
            raise InputError(f"the loss has dimension {self.x.shape[-1]}, and the domain {dim}")
        finite(self.x, "a loss's x")
        finite(self.y, "a loss's y")


class Linear(LinkLoss):
    """ℓ(w) = ⟨w, x⟩. On the simplex, x lists the experts' losses."""

    name, link = "linear", links.LINEAR

    def __init__(self, x: ArrayLike) -> None:
        self.x, self.y = as_floats(x, "a loss's x"), 0.0
        if self.x.ndim > 1:
            super().__init__(self.x, np.zeros(len(self.x)))

    def affine(self) -> tuple[Floats, Floats]:
        return self.rows, self.targets

    @staticmethod
    def outer(inner: Expression) -> Expression:
        return inner.sum()


class Quadratic(LinkLoss):
    """ℓ(w) = ½(⟨w, x⟩ − y)²."""

    name, link = "quadratic", links.QUADRATIC

    def affine(self) -> tuple[Floats, Floats]:
        return self.rows, -self.targets

    @staticmethod
    def outer(inner: Expression) -> Expression:
        import cvxpy as cp

        return cp.sum_squares(inner) / 2

    def compressed(self) -> Quadratic:
        """At most d losses whose sum differs from the sum of these by a constant."""
        triangle: Any = np.linalg.qr(np.column_stack([self.rows, self.targets]), mode="r")
        return Quadratic(triangle[: self.x.shape[-1], :-1], triangle[: self.x.shape[-1], -1])


class SignLoss(LinkLoss):
    """A loss for classification, whose target is +1 or −1."""

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        super().__init__(x, y)
        if self.x.ndim == 1 and abs(self.y) == 1:
            return
        if (others := self.targets[abs(self.targets) != 1]).size:
            raise InputError(f"the y of a {self.name} loss is 1 or -1, not {others[0]:g}")


class Logistic(SignLoss):
    """ℓ(w) = ln(1 + exp(−y⟨w, x⟩)), for y = ±1."""

    name, link = "logistic", links.LOGISTIC

    def affine(self) -> tuple[Floats, Floats]:
        return -self.targets[:, None] * self.rows, np.zeros(len(self))

    @staticmethod
    def outer(inner: Expression) -> Expression:
        import cvxpy as cp

        return cp.sum(cp.logistic(inner))


class Hinge(SignLoss):
    """ℓ(w) = max(0, 1 − y⟨w, x⟩), for y = ±1."""

    name, link = "hinge", links.HINGE

    def affine(self) -> tuple[Floats, Floats]:
        return -self.targets[:, None] * self.rows, np.ones(len(self))

    @staticmethod
    def outer(inner: Expression) -> Expression:
        import cvxpy as cp

        return cp.sum(cp.pos(inner))


class ConvexLoss(Formula, Loss):
    """One round's loss, as a function from a cvxpy variable to a convex expression.

    >>> import cvxpy as cp
    >>> ConvexLoss(lambda w: cp.norm1(w - 1)).gradient([3, 0])
    array([ 1., -1.])
    """

    name = "convex"
    what = "a loss"

    def __len__(self) -> int:
        return 1

    def __iter__(self) -> Iterator[Self]:
        yield self

    def values(self, point: ArrayLike) -> Floats:
        return np.array([self.value(point)])


type Losses = Loss | Iterable[Loss] | ArrayLike


def as_blocks(losses: Losses, dim: int) -> list[Loss]:
    """A checked sequence, with neighbours of one kind stacked. Bare numbers are linear losses."""
    items: Any = losses
    if not isinstance(items, Loss | np.ndarray) and isinstance(items, Iterable):
        items = items if hasattr(items, "__array__") else list(items)
    if not (isinstance(items, list) and all(isinstance(item, Loss) for item in items)):
        items = [items if isinstance(items, Loss) else Linear(items)]
    blocks: list[Loss] = []
    for (kind, _), neighbours in groupby(items, _kind_and_width):
        group = list(neighbours)
        blocks += [kind.stacked(group)] if len(group) > 1 and issubclass(kind, LinkLoss) else group
    for block in blocks:
        block.check(dim)
    return blocks


def _kind_and_width(loss: Loss) -> tuple[type[Loss], int | None]:
    return type(loss), loss.x.shape[-1] if isinstance(loss, LinkLoss) else None
