"""The signs that a cone class's member is asked to give to points, and a proof that it cannot."""

from collections.abc import Sequence
from typing import NamedTuple

from shatter.exact.matrices import Number, dot

type Lifts = Sequence[Sequence[int]]

INSIDE, ON, OUTSIDE = -1, 0, 1


def has_signs(lifts: Lifts, signs: Sequence[int], weights: Sequence[int]) -> bool:
    """Whether the weights put each point strictly on its side."""
    return all(sign * dot(lift, weights) > 0 for lift, sign in zip(lifts, signs))


class Dual(NamedTuple):
    """A refutation in terms of the whole-number lifts."""

    multipliers: Sequence[Number]
    dual: Sequence[int]
