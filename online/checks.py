"""Checking the numbers that users hand to a learner, before the learner is touched."""

from collections.abc import Hashable, Mapping
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shatter.errors import InputError, counted, quoted
from shatter.io import tables

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]

# An update multiplies a few inputs together and squares the result. This keeps that finite.
LARGEST = 1e30
MAX_CELLS = 200_000_000


class Sealed:
    """A part whose formulas are also compiled, so that a subclass's changes would be ignored."""

    def __init_subclass__(cls) -> None:
        if not cls.__module__.startswith("online.convex."):
            raise InputError(
                f"{cls.__name__} cannot extend a built-in loss, domain or regulariser: "
                "use ConvexLoss, Constrained or ConvexRegulariser"
            )


def as_floats(values: ArrayLike, what: str) -> Floats:
    """Numbers as a contiguous array, with no copy if they are one already."""
    if hasattr(values, "columns"):  # a data frame, whose names and counters are not numbers
        return tables.read_floats(values, tables.Purpose("feature"))[0]
    try:
        return np.ascontiguousarray(values, np.float64)
    except TypeError, ValueError, OverflowError:
        raise InputError(f"{what} must be real numbers, in rows of equal length") from None


def finite(values: ArrayLike, what: str) -> Floats:
    """`as_floats`, refusing a NaN, an infinity or a number that could overflow.

    >>> finite([[1, 2], [3, float("nan")]], "the features")
    Traceback (most recent call last):
    shatter.errors.InputError: the features must be finite and within ±1e+30, but entry 1, 1 is nan
    """
    array = as_floats(values, what)
    if np.vdot(array, array) <= LARGEST**2:  # nearly always, and in one pass over the memory
        return array
    if len(bad := np.argwhere(~(abs(array) <= LARGEST))):
        place = tuple(bad[0])
        entry = f"entry {', '.join(map(str, place))}" if array.size > 1 else "it"
        raise InputError(
            f"{what} must be finite and within ±{LARGEST:g}, but {entry} is {array[place]:g}"
        )
    return array


def vector(values: ArrayLike, dim: int, what: str) -> Floats:
    """One vector of `dim` numbers. Their values are left for a compiled step to check."""
    array = as_floats(values, what)
    if array.shape != (dim,):
        raise InputError(f"{what} must be {counted(dim, 'number')}, not of shape {array.shape}")
    return array


def rows(values: ArrayLike, dim: int | None, what: str) -> Floats:
    """Finite numbers, with a row for each round."""
    array = as_floats(values, what)
    if array.ndim != 2 or not array.shape[1] or dim not in (None, array.shape[1]):
        width = "numbers" if dim is None else counted(dim, "number")
        raise InputError(f"{what} must be rows of {width}, not of shape {array.shape}")
    return finite(array, what)


def positive(value: object, what: str) -> float:
    """A parameter such as a rate or a radius."""
    if isinstance(value, Real) and 1 / LARGEST <= float(value) <= LARGEST:
        return float(value)
    limits = f"from {1 / LARGEST:g} to {LARGEST:g}"
    raise InputError(f"{what} must be a positive number ({limits}), not {quoted(value)}")


def place_of(point: Hashable, places: Mapping[Hashable, int]) -> int:
    """The column of a finite class that has this name."""
    try:
        return places[point]
    except KeyError, TypeError:
        raise InputError(f"the class has no point {quoted(point)}") from None


def require_room(count: int, noun: str, dim: int) -> None:
    """Refuse an array of `count` rows that would not fit in memory."""
    if count * dim > MAX_CELLS:
        size = f"{count:,} {noun} in dimension {dim:,}"
        raise InputError(f"{size} are past the limit of {MAX_CELLS:,} numbers")
