"""Boxes with their sides along the axes: in space, on the torus, and with equal sides."""

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, partial
from operator import and_

from shatter.classes import members
from shatter.classes.base import ConceptClass
from shatter.classes.members import Member
from shatter.classes.runs import Run, levels, runs
from shatter.classes.structure import Arcs, Box, Cube, Structure
from shatter.classes.traces import Sample, Traces
from shatter.exact.counts import subsets_up_to
from shatter.exact.matrices import Vector

type Window = tuple[Fraction, Fraction]


class Boxes(ConceptClass):
    """Products of one closed interval for each axis."""

    name = "box"
    shape: type[members.Box | members.TorusBox] = members.Box

    def __init__(self, dim: int) -> None:
        self.dim = dim

    @cached_property
    def structure(self) -> Structure:
        return Box(self.dim)

    def admits(self, member: Member) -> bool:
        return (
            isinstance(member, self.shape)
            and len(member.lower) == len(member.upper) == self.dim
            and all(a <= b for a, b in zip(member.lower, member.upper))
        )

    def traces(self, sample: Sample, inside: int = 0, outside: int = 0) -> Traces[Member]:
        axes = [self._windows(sample, values, inside) for values in zip(*sample.points)]
        return self._product(sample, axes, inside).only(inside, outside)

    def growth(self, n: int) -> int:
        """A trace is fixed by its run on each axis, and also by its 2d extreme points."""
        return min(int((n * (n + 1) // 2 + 1) ** self.dim), subsets_up_to(n, 2 * self.dim))

    def _windows(self, sample: Sample, values: Vector, inside: int) -> Traces[Window]:
        return _intervals(list(runs(sample, values, inside)), values, None)

    def _product(self, sample: Sample, axes: list[Traces[Window]], inside: int) -> Traces[Member]:
        boxes = sample.combine(and_, [axis.only(inside, 0) for axis in axes], bool(inside))
        return boxes.map(
            lambda ends: self.shape(tuple(a for a, _ in ends), tuple(b for _, b in ends))
        )


class TorusBoxes(Boxes):
    """Products of one closed arc of the circle R/Z for each axis."""

    name = "torus-box"
    shape = members.TorusBox

    @cached_property
    def structure(self) -> Structure:
        return Arcs(self.dim)

    def growth(self, n: int) -> int:
        return int((n * (n - 1) + 2) ** self.dim)

    def _windows(self, sample: Sample, values: Vector, inside: int) -> Traces[Window]:
        steps = levels([x % 1 for x in values])
        around = [values[point] % 1 + turn for turn in (0, 1, 2) for point, _ in steps]
        arcs = {0: (0, 0)}
        for start in range(len(steps)):
            sample.afford(len(arcs))
            mask = 0
            for end in range(start, start + len(steps)):
                mask |= steps[(end + 1) % len(steps)][1]
                arcs[mask] = start, end + 1

        def window(mask: int) -> Window:
            start, end = arcs[mask]  # the arc runs from the gap after `start` to that after `end`
            lower = Fraction(2 * around[start] + around[start + 1], 3)
            upper = Fraction(around[end] + 2 * around[end + 1], 3)
            if mask:
                lower, upper = lower + (around[start + 1] - lower) / 2, (around[end] + upper) / 2
            return lower % 1, lower % 1 + upper - lower

        return Traces(arcs, window)


class Cubes(Boxes):
    """Boxes whose sides have one length."""

    name = "cube"
    growth = Boxes.growth

    @cached_property
    def structure(self) -> Structure:
        return Cube(self.dim)

    def admits(self, member: Member) -> bool:
        return (
            super().admits(member)
            and isinstance(member, members.Box)
            and len({b - a for a, b in zip(member.lower, member.upper)}) == 1
        )

    def traces(self, sample: Sample, inside: int = 0, outside: int = 0) -> Traces[Member]:
        """Try one side length between each two distances along an axis: no other can differ."""
        axes = [(values, list(runs(sample, values, inside))) for values in zip(*sample.points)]
        sizes = [[(r.extent(values), r.room(values), r) for r in found] for values, found in axes]
        steps = sorted({x for axis in sizes for a, b, _ in axis for x in (a, b) if x != math.inf})
        least = max(min(extent for extent, _, _ in axis) for axis in sizes)
        sides = [
            (Fraction(a) + Fraction(b)) / 2 for a, b in itertools.pairwise(steps) if a >= least
        ]
        sides.append(2 * Fraction(steps[-1]) or Fraction(1))

        def with_side(side: Fraction) -> Traces[Member]:
            fitting = (
                [run for extent, room, run in axis if extent < side < room] for axis in sizes
            )
            windows = [_intervals(some, values, side) for some, (values, _) in zip(fitting, axes)]
            return self._product(sample, windows, inside).only(inside, outside)

        side_of: dict[int, Fraction] = {}
        for side in reversed(sides[:1] if inside else sides):  # a cube can shrink onto `inside`
            side_of |= dict.fromkeys(with_side(side).masks, side)
            sample.afford(len(side_of))
        return Traces(side_of, lambda mask: with_side(side_of[mask]).witness(mask))


def _intervals(found: Sequence[Run], values: Vector, length: Fraction | None) -> Traces[Window]:
    windows = {run.mask: partial(run.window, values, length) for run in found}
    beyond = Fraction(max(values) + 1)
    return Traces(
        [0, *windows], lambda mask: windows[mask]() if mask else (beyond, beyond + (length or 1))
    )
