"""Rectangles and squares at any angle."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations, product, starmap
from operator import xor

from shatter.classes import members
from shatter.classes.base import ConceptClass
from shatter.classes.boxes import Boxes
from shatter.classes.members import Member
from shatter.classes.plane import Direction, Sector, heights, sectors, turned, whole_points
from shatter.classes.polygons import is_convex_polygon
from shatter.classes.runs import Run, prefixes, runs
from shatter.classes.structure import Rotated, Structure
from shatter.classes.traces import Sample, Traces
from shatter.exact.matrices import Number, Vector, dot
from shatter.exact.numbers import Point

type _Recipe = tuple[Direction, Run, Run]
type _Sizes = list[tuple[Number, Number | float]]
"""A run's extent and room, at each of the two edges of a sector."""


class Rectangles(ConceptClass):
    dim = 2

    def __init__(self, square: bool) -> None:
        self.square, self.name = square, "rotated-square" if square else "rotated-rectangle"

    @cached_property
    def structure(self) -> Structure:
        return Rotated(self.square)

    def admits(self, member: Member) -> bool:
        if not (isinstance(member, members.Polygon) and is_convex_polygon(member, range(4, 5))):
            return False
        u, v, w, z = (side.normal for side in member.sides)
        right_angles = dot(u, v) == dot(v, w) == dot(w, z) == 0
        return right_angles and (not self.square or dot(u, u) == dot(v, v))

    def traces(self, sample: Sample, inside: int = 0, outside: int = 0) -> Traces[Member]:
        """In each sector of directions, meet each run along one axis with each along the other."""
        if not (self.square or inside):
            masks = _rectangle_masks(sample)
            return Traces(masks, partial(self._realising, sample)).only(0, outside)
        points = whole_points(sample.points)
        found: dict[int, _Recipe | None] = {0: None}
        # Whether a square fits depends on every point's place, and not only on the extreme ones.
        for sector in sectors(sample, 0 if self.square else inside):
            along = self._runs(sample, points, sector, inside)
            across = self._runs(sample, points, sector.turned(), inside)
            for x, x_sizes in along:
                sample.afford(len(found))
                for y, y_sizes in across:
                    mask = x.mask & y.mask
                    if mask in found or mask & outside:
                        continue
                    share = _square_fits(x_sizes, y_sizes) if self.square else Fraction(1, 2)
                    if share:
                        found[mask] = sector.at(share), x, y
            if inside and inside in found:  # no trace that holds `inside` is smaller
                break
        return Traces(found, lambda mask: self._member(sample.points, found[mask])).only(inside, 0)

    def _realising(self, sample: Sample, mask: int) -> Member:
        if not mask:
            return self._member(sample.points, None)
        return self.traces(sample, mask, sample.full ^ mask).witness(mask)

    def _runs(
        self, sample: Sample, points: Sequence[Vector], sector: Sector, inside: int
    ) -> list[tuple[Run, _Sizes]]:
        found = list(runs(sample, heights(points, sector.at()), inside))
        if not self.square:  # a rectangle can shrink onto `inside`
            return [(min(found, key=lambda run: run.mask.bit_count()), [])]
        edges = [heights(points, edge) for edge in sector]
        return [(run, [(run.extent(at), run.room(at)) for at in edges]) for run in found]

    def growth(self, n: int) -> int:
        return (math.comb(n, 2) + 1) * Boxes(2).growth(n)

    def _member(self, points: Sequence[Point], recipe: _Recipe | None) -> Member:
        if recipe is None:
            u, (right, top) = (1, 0), max(points)
            windows = [(right + 1, right + 2), (top, top + 1)]
        else:
            u = recipe[0]
            axes = [(recipe[1], heights(points, u)), (recipe[2], heights(points, turned(u)))]
            side = None
            if self.square:
                least = max(run.extent(values) for run, values in axes)
                most = min(2 * least or 1, *(run.room(values) for run, values in axes))
                side = (least + Fraction(most)) / 2
            windows = [run.window(values, side) for run, values in axes]
        (a, b), (c, d) = windows
        corners = (a, c), (b, c), (b, d), (a, d)
        (p, q), norm = u, dot(u, u)
        return members.Polygon(
            tuple(((p * s - q * t) / norm, (q * s + p * t) / norm) for s, t in corners)
        )


def rotated_rectangle() -> Rectangles:
    """Rectangles of the plane, at any angle."""
    return Rectangles(square=False)


def rotated_square() -> Rectangles:
    """Squares of the plane, at any angle."""
    return Rectangles(square=True)


def _rectangle_masks(sample: Sample) -> set[int]:
    """Turn the axes. A new trace needs a side between two points that have just swapped."""
    points, found, known = whole_points(sample.points), {0}, [set[int](), set[int]()]
    for sector in sectors(sample):
        axes = [prefixes(heights(points, side.at())) for side in (sector, sector.turned())]
        for along, across, before in zip(axes, axes[::-1], known):
            for new, other in product(set(along) - before, along):
                strip = new ^ other
                found.update(starmap(xor, combinations({strip & cut for cut in across}, 2)))
                sample.afford(len(found))
        known = list(map(set, axes))
    return found


def _square_fits(x: _Sizes, y: _Sizes) -> Fraction | None:
    """A place in the sector at which each run has room for the other's extent, if there is one.

    Both margins are linear across the sector, so each is positive on an interval.
    """
    low, high = Fraction(0), Fraction(1)
    for rooms, extents in ((x, y), (y, x)):
        if rooms[0][1] == math.inf:
            continue
        start, end = (int(room) - extent for (_, room), (extent, _) in zip(rooms, extents))
        if start <= 0 and end <= 0:
            return None
        if start <= 0:
            low = max(low, Fraction(start, start - end))
        elif end <= 0:
            high = min(high, Fraction(start, start - end))
    return (low + high) / 2 if low < high else None
