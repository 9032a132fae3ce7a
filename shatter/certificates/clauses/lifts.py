"""A cone class in the form that clauses describe, which has all its members and perhaps more."""

from dataclasses import dataclass
from functools import lru_cache

from shatter.classes.cone_leaf import ConeLeaf
from shatter.errors import UndecidedError
from shatter.exact.polynomials import as_polynomial

type Features = tuple[str, ...]
"""Linearly independent polynomials, as sorted text. The first is "1"."""

MAX_FEATURES = 8


@dataclass(frozen=True)
class Lift:
    """The sets w·φ(x) < 0, where some weights have a fixed sign."""

    features: Features
    signs: tuple[tuple[int, int], ...] = ()
    """Pairs of a weight's place and its sign."""


def axis_features(*axes: int) -> Features:
    return ("1", *sorted(f"x{axis}" for axis in axes))


def ball_lift(dim: int) -> Lift:
    norm = " + ".join(f"x{axis}^2" for axis in range(dim))
    features = tuple(sorted([*axis_features(*range(dim)), norm]))
    return Lift(features, ((features.index(norm), 1),))


@lru_cache(maxsize=256)
def lift(leaf: ConeLeaf) -> Lift:
    """Scale each feature to start with 1, and drop each condition on more than one weight.

    Lowering the constant term takes a member's boundary off the points. A class with no such term
    is given one, with a negative weight: w·φ ≤ 0 becomes w·φ − ε < 0.
    """
    if len(leaf.features) > MAX_FEATURES:
        raise UndecidedError(f"{leaf.name} has more than {MAX_FEATURES} features")
    scaled = [(feature / feature.terms[0][1]).text("x") for feature in leaf.features]
    signs = {
        scaled[j]: sign if leaf.features[j].terms[0][1] > 0 else -sign
        for j, sign in _signed_weights(leaf).items()
    }
    if not leaf.has_constant:
        if leaf.weights_of(as_polynomial(1)):
            raise UndecidedError(f"the features of {leaf.name} add up to a constant")
        scaled.append("1")
        signs["1"] = -1
    features = tuple(sorted(scaled))
    return Lift(features, tuple((j, signs[f]) for j, f in enumerate(features) if f in signs))


def forbidden_runs(leaf: ConeLeaf) -> list[tuple[int, ...]]:
    """The labels that no member gives to points from left to right, if the class is on the line.

    Features of degree k that number k + 1 span all such polynomials. One changes sign at most k
    times, counting a last point at infinity if its leading term has a fixed sign.

    >>> from shatter.classes.algebraic import intervals
    >>> forbidden_runs(intervals(2).leaf)
    [(1, 0, 1, 0, 1)]
    """
    k = leaf.degree
    if leaf.dim > 1 or len(leaf.features) != k + 1:
        return []
    alternating = [tuple((i + last) % 2 for i in range(k + 1, -1, -1)) for last in (0, 1)]
    top, *others = (j for j, feature in enumerate(leaf.features) if feature.degree == k)
    if others or not (sign := _signed_weights(leaf).get(top)):
        return alternating
    label_at_infinity = int(sign * leaf.features[top][(0,) * k] < 0)
    return [alternating[label_at_infinity][:-1]]


def _signed_weights(leaf: ConeLeaf) -> dict[int, int]:
    alone = (form.terms[0] for form in leaf.data.positive if len(form.terms) == 1)
    return {j: 1 if coefficient > 0 else -1 for (j,), coefficient in alone}
