"""The limits on a bandit problem, and the checks that its parts share."""

import math
from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shatter.errors import InputError, counted, quoted, whole_number

type Numbers = ArrayLike | Sequence[Fraction]

MAX_ARMS = 100_000
MAX_HORIZON = 10**12
MAX_REWARD = 1e50  # far enough from overflow that sums of squares stay finite
FAR = 1024
"""Rewards that lie this many σ from 0 are moved to it, or long sums would round the gaps away."""
FINEST = 1e-9
"""A difference of this share of a number keeps six digits."""
_ROUNDING = 2 * 2.0**-52  # of a sum of products of rounded numbers, as a share of their sizes


def arm_count(arms: object) -> int:
    return whole_number(arms, "the number of arms", 2, MAX_ARMS)


def round_count(horizon: object) -> int:
    return whole_number(horizon, "the horizon", 1, MAX_HORIZON)


def as_float(value: Any) -> float:
    """A number of any type as a float, and NaN for anything else, text included."""
    try:
        return math.nan if isinstance(value, str | bytes) else float(value)
    except TypeError, ValueError, OverflowError:
        return math.nan


def number_in(value: object, what: str, low: float, high: float = MAX_REWARD) -> float:
    """Check that a parameter is a real number in its range. NaN never is."""
    if not low <= (number := as_float(value)) <= high:
        raise InputError(f"{what} must be a number from {low:g} to {high:g}, not {quoted(value)}")
    return number


def noise_scale(sigma: object) -> float:
    return number_in(sigma, "sigma", 1 / MAX_REWARD)


def noise_scales(sigma: object, arms: int) -> NDArray[np.float64]:
    """A σ for each arm, given one for all or a list."""
    if not isinstance(sigma, Collection) or isinstance(sigma, str) or not getattr(sigma, "ndim", 1):
        return np.full(arms, noise_scale(sigma))
    if len(sigma) not in (1, arms):
        raise InputError(f"there are {arms:,} arms but {len(sigma):,} values of sigma")
    return np.full(arms, [noise_scale(each) for each in sigma])


def confidence(delta: object) -> float:
    """δ, a probability of failure."""
    if not 1e-300 <= (number := as_float(delta)) < 1:
        raise InputError(f"delta must be above 0 and below 1, not {quoted(delta)}")
    return number


def flag(value: object, what: str) -> bool:
    if not (isinstance(value, Integral | np.bool_) and value in (0, 1)):
        raise InputError(f"{what} is True or False, not {quoted(value)}")
    return bool(value)


def reward_interval(stated: object) -> tuple[float, float]:
    """The `reward_range` that a user's policy or environment states."""
    ends = [as_float(end) for end in stated] if isinstance(stated, Collection) else []
    if len(ends) != 2 or not ends[0] <= ends[1]:
        raise InputError(f"a reward_range is (low, high), not {quoted(stated)}")
    return ends[0], ends[1]


def checked_vectors(values: object, dimensions: int, rule: str) -> NDArray[np.float64]:
    """An array of finite numbers, of any shape with that many axes. `rule` says what is wanted."""
    numbers = _array(values, dimensions, rule)
    if not np.abs(numbers).max() <= MAX_REWARD:
        raise InputError(f"{rule}, each finite and at most {MAX_REWARD:g} in size")
    return numbers


def checked_arms(vectors: object, arms: int) -> NDArray[np.float64]:
    """The arms of a linear bandit, a row each."""
    rows = checked_vectors(vectors, 2, "the arms are rows of numbers, all of one length")
    if len(rows) != arms:
        raise InputError(f"there are {arms:,} arms, but {counted(len(rows), 'row')} of coordinates")
    return rows


def checked_means(means: Any, low: float, high: float, losses: bool) -> NDArray[np.float64]:
    """One row of means, whose gaps floating point holds to six digits."""
    values = _array(means, 1, "the means are a list of numbers, one for each arm")
    for arm, mean in enumerate(values):
        number_in(mean, f"the mean of arm {arm}", low, high)
        if 0 < abs(mean) < 1 / MAX_REWARD:  # a bound divides by the gap, and could overflow
            raise InputError(
                f"the mean of arm {arm} is nearer 0 than the limit of {1 / MAX_REWARD:g}"
            )
    sign, rewards = (-1, 1 - values) if flag(losses, "losses") else (1, values)
    gaps = rewards.max() - rewards
    close = np.flatnonzero(gaps <= FINEST * abs(rewards.max())).tolist()
    given = list(means)
    exact = [sign * _exact(given[arm], values[arm]) for arm in close]
    best = max(exact)
    for arm, mean in zip(close, exact):
        if abs(gaps[arm] - (gap := float(best - mean))) > 1e-6 * gap:
            raise InputError(f"the gap of arm {arm}, {gap:g}, {_lost(rewards.max())}")
    return values[np.newaxis]


def checked_rows(rows: object, low: float, high: float, losses: bool) -> NDArray[np.float64]:
    """Rows of values, a column an arm, that do not differ in their last digits alone."""
    values = _array(rows, 2, "a table is rows of numbers, all of one length")
    least, most = values.min(), values.max()
    if not low <= least <= most <= high:
        row, arm = np.argwhere(~((low <= values) & (values <= high)))[0]
        number_in(values[row, arm], f"in row {row}, the value of arm {arm}", low, high)
    size = max(abs(least), abs(most), flag(losses, "losses"))
    if (most - least or 1) < FINEST * size:
        raise InputError(f"the differences between the values {_lost(size)}")
    return values


def tied_at_top(sums: NDArray[np.float64], sizes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rows of sums, in which those that only rounding keeps from the largest are raised to it.

    `sizes` has the same sums with every term made positive.

    >>> sums = np.array([0.1 + 0.2, 0.3, 0.0])
    >>> np.unique(tied_at_top(sums, sums)).size
    2
    """
    place = sums.argmax(axis=-1, keepdims=True)
    top, top_size = (np.take_along_axis(each, place, axis=-1) for each in (sums, sizes))
    return np.where(top - sums <= _ROUNDING * (sizes + top_size), top, sums)


def _array(values: object, dimensions: int, rule: str) -> NDArray[np.float64]:
    try:
        numbers = np.array(values, dtype=np.float64, order="C")
    except OverflowError:
        raise InputError(f"{rule}, each at most {MAX_REWARD:g} in size") from None
    except TypeError, ValueError:
        raise InputError(rule) from None
    if numbers.ndim != dimensions or not numbers.size:
        raise InputError(rule)
    return numbers


def _exact(given: Any, rounded: float) -> Fraction:
    if isinstance(given, Integral):
        return Fraction(int(given))
    return Fraction(given if isinstance(given, Fraction | Decimal) else rounded)


def _lost(size: float) -> str:
    return f"would be lost to rounding beside rewards near {size:g}: shift or rescale them all"
