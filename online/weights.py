"""Exponential weights: the state and compiled steps that Hedge and the Exp3 family share.

An arm is drawn with probability proportional to exp(its log-weight). The log-weights are the
truth, so an arm whose weight has underflowed to 0 can still come back. The weights and their total
are kept beside them, which makes changing one arm O(1).

The state is one array with two rows, a column an arm, and a last column of bookkeeping:

    weight₀  weight₁  …  total
    log₀     log₁     …  wear

The wear is the sum of the totals since the total was last added up afresh. Each change rounds
the total by about 2⁻⁵² of its size, so its error is at most about 2⁻⁵² × wear.

>>> weights = equal_weights(2)
>>> shift(weights, 0, math.log(3))
>>> probabilities(weights).round(2)
array([0.75, 0.25])
"""

import math

import numpy as np
from numpy.typing import NDArray

from shatter.compiled.jit import inline, step
from shatter.compiled.random import Stream, pick, uniform

type Weights = NDArray[np.float64]

_PLAIN, _LOG = 0, 1
_MAX_WEAR = 2.0**16  # keeps the total to ten digits, and stops it sinking towards underflow
_MAX_TOTAL = 2.0**500


def equal_weights(arms: int) -> Weights:
    """The state in which every arm is equally likely."""
    weights = np.zeros((2, arms + 1))
    weights[_PLAIN] = 1.0
    weights[_PLAIN, arms] = arms
    return weights


def probabilities(weights: Weights) -> NDArray[np.float64]:
    """Every arm's probability, for callers in Python."""
    shares: NDArray[np.float64] = weights[_PLAIN, :-1] / weights[_PLAIN, -1]
    return shares


@inline
def arm_count(weights: Weights) -> int:
    count: int = weights.shape[1] - 1
    return count


@inline
def probability(weights: Weights, arm: int) -> float:
    share: float = weights[_PLAIN, arm] / weights[_PLAIN, arm_count(weights)]
    return share


@inline
def shift(weights: Weights, arm: int, change: float) -> None:
    """Add a finite `change` to one arm's log-weight, in amortised constant time."""
    last = arm_count(weights)
    weights[_LOG, arm] += change
    weight = math.exp(weights[_LOG, arm])
    wear = weights[_LOG, last] + weights[_PLAIN, last]
    total = weights[_PLAIN, last] + (weight - weights[_PLAIN, arm])
    weights[_PLAIN, arm], weights[_PLAIN, last], weights[_LOG, last] = weight, total, wear
    if wear > _MAX_WEAR * total or total > _MAX_TOTAL:
        _rescale(weights)


@inline
def shift_all(weights: Weights, values: NDArray[np.float64], rate: float) -> None:
    """Add `rate` × `values` to the log-weights. For losses the rate is negative."""
    for arm in range(arm_count(weights)):
        weights[_LOG, arm] += rate * values[arm]
    _rescale(weights)


@inline
def draw(weights: Weights, stream: Stream) -> int:
    """An arm, with probability proportional to its weight. Never one whose weight is 0."""
    last = arm_count(weights)
    arm = pick(weights[_PLAIN], last, uniform(stream) * weights[_PLAIN, last])
    return arm if arm < last else _heaviest(weights)  # rounding can leave the total a hair high


@step
def _heaviest(weights: Weights) -> int:
    best = 0
    for arm in range(1, arm_count(weights)):
        if weights[_LOG, arm] > weights[_LOG, best]:
            best = arm
    return best


@step
def _rescale(weights: Weights) -> None:
    """Give the heaviest arm weight 1, and work out the weights and their total afresh."""
    last = arm_count(weights)
    top, total = weights[_LOG, _heaviest(weights)], 0.0
    for arm in range(last):
        weights[_LOG, arm] -= top
        weights[_PLAIN, arm] = math.exp(weights[_LOG, arm])
        total += weights[_PLAIN, arm]
    weights[_PLAIN, last], weights[_LOG, last] = total, 0.0
