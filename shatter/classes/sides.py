"""Which half-planes of given points close up into a bounded polygon.

The circle of outward normals is cut into sectors, numbered anticlockwise, so that sectors i and
i + h are opposite. As a sector is open, normals from the sectors u ≤ v ≤ w can be chosen to
enclose a triangle exactly when no gap exceeds half a turn: v − u ≤ h, w − v ≤ h and w − u ≥ h.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import product
from operator import or_
from typing import NamedTuple

from shatter.classes.plane import Direction, cross, heights, sectors, whole_points
from shatter.classes.runs import prefixes
from shatter.classes.traces import Sample, Traces, mask_of

type Cut = tuple[Direction, int]
"""A half-plane, as its outward normal and its trace."""

_SHARES = Fraction(1, 2), Fraction(1, 3), Fraction(2, 3)


class _Side(NamedTuple):
    """The trace of a half-plane, and consecutive sectors that its normal may lie in."""

    mask: int
    first: int
    last: int


class Sides:
    """The nonempty traces of half-planes. Given `inside`, only the least that hold it."""

    def __init__(self, sample: Sample, inside: int) -> None:
        self.sample, self.circle = sample, sectors(sample, inside)
        for _ in range(3 * (quarter := len(self.circle))):
            self.circle.append(self.circle[-quarter].turned())
        self.half = 2 * quarter
        self.by_sector = list(self._masks_by_sector(inside))

    def _masks_by_sector(self, inside: int) -> Iterator[list[int]]:
        points = whole_points(self.sample.points)
        held = [i for i in range(len(points)) if inside >> i & 1]
        for place, sector in enumerate(self.circle):
            self.sample.afford(place * (1 if inside else len(points)))
            values = heights(points, sector.at())
            if inside:
                top = max(values[i] for i in held)
                yield [mask_of(value <= top for value in values)]
            else:
                yield prefixes(values)[1:]

    def half_planes(self) -> Traces[Cut]:
        places = {mask: place for place, masks in enumerate(self.by_sector) for mask in masks}
        return Traces(places, lambda mask: (self.circle[places[mask]].at(), mask))

    def triangles(self) -> Traces[tuple[Cut, ...]]:
        """Meet the first two sides in a wedge, and each wedge with the sides that can close it."""
        sides = self._sides()
        closing: dict[int, int] = defaultdict(int)  # for a wedge, the third normal's sectors
        for a, b, third in self._wedges(sides):
            closing[a.mask & b.mask] |= third
        thirds = [(c.mask, _span(c.first, c.last)) for c in sides if c.last >= self.half]
        found: set[int] = set()
        for wedge, allowed in closing.items():
            found.update([wedge & mask for mask, own in thirds if own & allowed])
            self.sample.afford(len(found))
        return Traces(found, lambda mask: self._triangle(sides, mask))

    def _sides(self) -> list[_Side]:
        sides, began = [], dict[int, int]()
        for place, masks in enumerate([*self.by_sector, []]):
            sides += [_Side(mask, began.pop(mask), place - 1) for mask in began.keys() - masks]
            began = dict.fromkeys(masks, place) | began
        return sides

    def _wedges(self, sides: list[_Side]) -> Iterator[tuple[_Side, _Side, int]]:
        """The pairs that can be the sides u and v, with the sectors that they leave for w."""
        h = self.half
        for a in (side for side in sides if side.first < h):
            self.sample.deadline.check()
            for b in sides:
                if a.first <= b.last and b.first <= a.last + h:
                    yield a, b, _span(max(a.first + h, b.first), min(b.last, a.last + h) + h)

    def _triangle(self, sides: list[_Side], mask: int) -> tuple[Cut, ...]:
        holding, h = [side for side in sides if side.mask & mask == mask], self.half
        a, b, c, allowed = next(
            (a, b, c, allowed)
            for a, b, third in self._wedges(holding)
            for c in holding
            if a.mask & b.mask & c.mask == mask and (allowed := third & _span(c.first, c.last))
        )
        w = _middle((allowed & -allowed).bit_length() - 1, allowed.bit_length() - 1)
        u = _middle(max(a.first, b.first - h), min(a.last, w - h))
        v = _middle(max(b.first, w - h), min(b.last, u + h))
        return tuple(zip(self._enclosing(u, v, w), (a.mask, b.mask, c.mask)))

    def _enclosing(self, *places: int) -> tuple[Direction, ...]:
        """A normal from each of three sectors. Opposite sectors need an early and a late one."""
        choices = ([self.circle[place].at(share) for share in _SHARES] for place in places)
        return next(
            (u, v, w)
            for u, v, w in product(*choices)
            if min(cross(u, v), cross(v, w), cross(w, u)) > 0
        )

    def fence(self, outside: int, most: int) -> tuple[Cut, ...] | None:
        """At most so many sides that close up and between them leave out `outside`, if any do.

        It needs `inside`, so that each sector has one side. The sides that leave out a point are
        consecutive, so from any first side it is best to turn as far as possible each time.
        """
        count = len(self.circle)
        beyond = [outside & ~mask for [mask] in self.by_sector] * 2
        if reduce(or_, beyond) != outside:
            return None
        steps = self._longest_turns(beyond)
        for first in range(count):
            chosen = [first]
            while len(chosen) <= most and chosen[-1] < first + count:
                chosen.append(chosen[-1] + steps[chosen[-1] % count])
            if chosen[-1] >= first + count:
                return self._closed([place % count for place in chosen[:-1]])
        return None

    def _longest_turns(self, beyond: list[int]) -> list[int]:
        """How far on the next side may be: half a turn, and not past all that leave out a point."""
        last: dict[int, int] = {}  # for a point, the last sector of the run that leaves it out
        limit, turns = len(beyond), []
        for place in reversed(range(len(beyond) - 1)):
            here, following = beyond[place], beyond[place + 1]
            for point in _points_of(following & ~here):
                limit = min(limit, last.get(point, limit))
            last |= dict.fromkeys(_points_of(here & ~following), place)
            turns.append(min(self.half, limit - place))
        return turns[::-1]

    def _closed(self, places: list[int]) -> tuple[Cut, ...]:
        """The sides in these sectors, with three that enclose a triangle first."""
        places, h = sorted(places * 2 if len(places) == 2 else places), self.half
        turn = max(i for i, place in enumerate(places[:-1]) if place <= places[0] + h)
        triple = places[0], places[turn], places[turn + 1]
        others = [place for place in places if place not in triple]
        normals = [*self._enclosing(*triple), *(self.circle[place].at() for place in others)]
        return tuple(zip(normals, (self.by_sector[place][0] for place in (*triple, *others))))


def _points_of(mask: int) -> Iterator[int]:
    while mask:
        yield (point := mask.bit_length() - 1)
        mask ^= 1 << point


def _span(first: int, last: int) -> int:
    return (2 << last) - (1 << first)


def _middle(first: int, last: int) -> int:
    return (first + last) // 2
