"""A user's convex function, written for cvxpy, which also gives its values and gradients."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from online.checks import Floats, as_floats, finite, vector
from online.convex import kinks
from shatter.errors import InputError, UndecidedError, listed, of_kind

type Expression = Any  # cvxpy takes a second to import, so only its users name its types

TOLERANCE = 1e-7
"""How far a point may lie outside a set, as a share of its size."""


class Formula:
    """A function from a cvxpy variable to a scalar expression that cvxpy can tell is convex."""

    what: ClassVar[str]

    def __init__(self, function: Callable[[Expression], Expression]) -> None:
        self._function = of_kind(function, Callable, f"a function for {self.what}")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({getattr(self._function, '__name__', self._function)})"

    def expression(self, w: Expression) -> Expression:
        import cvxpy as cp

        expression = applied(self._function, w, self.what)
        if not (isinstance(expression, cp.Expression) and expression.is_scalar()):
            raise InputError(f"{self.what} must return one scalar cvxpy expression")
        if not expression.is_convex():
            raise InputError(f"{self.what} must be convex by cvxpy's rules (DCP)")
        if any(variable is not w for variable in expression.variables()):
            raise InputError(f"{self.what} may use no variable but the one that it is given")
        return expression

    def check(self, dim: int) -> None:
        self._at(np.zeros(dim))

    def value(self, point: ArrayLike) -> float:
        expression, w = self._at(point)
        with np.errstate(all="ignore"):
            # cvxpy takes w³ as infinite below 0 when it minimises, but not when it evaluates.
            if not satisfies(expression.domain, w):
                raise InputError(f"{self.what} is not defined at {listed(w.value.tolist(), 4)}")
            return float(finite(expression.value, f"the value of {self.what}").item())

    def gradient(self, point: ArrayLike) -> Floats:
        """A gradient, or a subgradient at a kink, where cvxpy's own may be neither."""
        expression, w = self._at(point)
        gradient = self._proposed(expression, w)
        if kinks.is_smooth(expression):
            if gradient is None:
                raise InputError(f"cvxpy finds no gradient of {self.what} at the learner's point")
            return gradient
        if (found := kinks.subgradient(expression, w, gradient)) is None:
            raise UndecidedError(
                f"cvxpy finds no subgradient of {self.what} at the learner's point"
            )
        return found

    def _proposed(self, expression: Expression, w: Expression) -> Floats | None:
        try:
            with np.errstate(all="ignore"):
                gradient = expression.grad.get(w, np.zeros(w.size))
        except NotImplementedError:
            return None
        if gradient is None:
            return None
        dense = gradient.toarray() if hasattr(gradient, "toarray") else gradient
        return finite(dense, f"the gradient of {self.what}").ravel()

    def _at(self, point: ArrayLike) -> tuple[Expression, Expression]:
        import cvxpy as cp

        point = finite(
            vector(point, np.size(as_floats(point, "a point")) or 1, "a point"), "a point"
        )
        w = cp.Variable(len(point), value=point)
        return self.expression(w), w


def applied(function: Callable[[Expression], Any], w: Expression, what: str) -> Any:
    """A user's function of a cvxpy variable."""
    try:
        return function(w)
    except (ValueError, IndexError) as error:
        raise InputError(f"{what} does not fit dimension {w.size}: {error}") from None
    except (TypeError, AttributeError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{what} must be written with cvxpy's functions: {cause}") from None


def differentiable(part: Any, dim: int) -> bool:
    """Whether the expression of a loss or a regulariser is known to have no kink."""
    import cvxpy as cp

    return kinks.is_smooth(part.expression(cp.Variable(dim)))


def satisfies(constraints: list[Expression], w: Expression, least_slack: float = 1e-11) -> bool:
    """Whether w's value meets each constraint, or misses it by less than a tiny nudge can change.

    The nudge is a share of the point's size, so neither its units nor a constraint's matter.
    """
    point = w.value

    def misses(at: Floats) -> Floats:
        w.value = at
        return np.array([np.max(constraint.violation()) for constraint in constraints])

    if not (missed := misses(point)).any():
        return True
    size = TOLERANCE * abs(point).max() + least_slack
    nudges = size * np.random.default_rng(0).uniform(-1, 1, (4, len(point)))
    worst = np.fmax.reduce([misses(point + nudge) for nudge in (*nudges, *-nudges)])
    w.value = point
    return bool((missed <= worst - missed).all())
