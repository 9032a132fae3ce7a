"""The traces of the structures that see only order: intervals and arcs of an axis, and trees."""

import numpy as np
from numpy.typing import NDArray

from shatter.compiled.jit import routine
from shatter.engine.energy import families
from shatter.engine.energy.families import Family, Integers

type Floats = NDArray[np.float64]


@routine
def sort_points(order: Integers, values: Floats) -> None:
    for point in range(len(order)):
        place = point
        while place and values[order[place - 1]] > values[point]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = point


@routine
def cut(target: Family, source: Family, order: Integers, wraps: bool, spare: Family) -> None:
    """Intersect each trace with every interval, or every arc, of the points in this order."""
    families.clear(target)
    families.include(target, source)
    families.drop_each_start(target, order[::1], spare[0])
    families.drop_each_start(target, order[::-1], spare[0])
    # An arc may also leave out a gap. The gaps around the middle of a range are an end of its
    # left half and a start of its right half; the others lie within one of the halves.
    half = 1
    while wraps and half < len(order):
        for middle in range(half, len(order), 2 * half):
            families.clear(spare[1])
            families.include(spare[1], source)
            families.drop_each_start(spare[1], order[middle - half : middle][::-1], spare[0])
            families.drop_each_start(spare[1], order[middle : middle + half : 1], spare[0])
            families.include(target, spare[1])
        half *= 2


@routine
def graft(
    target: Family, below: Family, above: Family, order: Integers, spare: Family, lists: Integers
) -> None:
    """Add the trees that split the points in this order, and have these traces on the two sides."""
    counts = families.listed(below, lists[0]), families.listed(above, lists[1])
    low = 0
    for point in order[:-1]:
        low |= 1 << point
        lefts = _restrict(lists[2], lists[0, : counts[0]], low, spare[0])
        rights = _restrict(lists[3], lists[1, : counts[1]], ~low, spare[0])
        for left in lists[2, :lefts]:
            for right in lists[3, :rights]:
                families.add(target, left | right)


@routine
def _restrict(result: Integers, masks: Integers, side: int, spare: Family) -> int:
    families.clear(spare)
    for mask in masks:
        families.add(spare, mask & side)
    return families.listed(spare, result)
