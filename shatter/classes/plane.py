"""Directions in the plane, and the finitely many at which the order of given points changes."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple

from shatter.classes.traces import Sample
from shatter.exact.matrices import Number, Vector, integral

type Direction = tuple[int, int]


class Sector(NamedTuple):
    """The directions strictly between two, anticlockwise, at most a quarter turn apart."""

    start: Direction
    end: Direction

    def at(self, share: Fraction = Fraction(1, 2)) -> Direction:
        """The direction of (1 − share)·start + share·end."""
        late, early = share.numerator, share.denominator - share.numerator
        x, y = integral([early * a + late * b for a, b in zip(*self)])
        return x, y

    def turned(self) -> Sector:
        return Sector(turned(self.start), turned(self.end))


def cross(u: Vector, v: Vector) -> Number:
    return u[0] * v[1] - u[1] * v[0]


def turned(u: Direction) -> Direction:
    """A quarter turn anticlockwise."""
    return -u[1], u[0]


def heights(points: Iterable[Vector], u: Direction) -> list[Number]:
    a, b = u
    return [a * x + b * y for x, y in points]


def whole_points(points: Sequence[Vector]) -> list[tuple[int, int]]:
    """The points, scaled to whole numbers, which are far quicker than fractions."""
    flat = integral([x for point in points for x in point])
    return list(zip(flat[::2], flat[1::2]))


def sectors(sample: Sample, inside: int = 0) -> list[Sector]:
    """Cut the first quadrant into sectors, listed anticlockwise.

    Within a sector, or any quarter turn of it, all directions put the points in the same order.
    Given `inside`, they need only agree on where the extremes of those points stand in it.
    """
    sample.afford(len(sample.points) ** 2)
    points = whole_points(sample.points)
    pairs: Iterable[tuple[Vector, Vector]] = combinations(set(points), 2)
    if inside:
        corners = hull([point for i, point in enumerate(points) if inside >> i & 1])
        pairs = ((p, q) for p in corners for q in points if p != q)
    edges = {(1, 0)}
    for p, q in pairs:
        x, y = integral([p[0] - q[0], p[1] - q[1]])
        while not (x > 0 and y >= 0):
            x, y = turned((x, y))
        edges.add((x, y))
    ordered = sorted(edges, key=lambda u: Fraction(u[1], u[0]))
    return [Sector(*pair) for pair in pairwise([*ordered, (0, 1)])]


def hull(points: Iterable[Vector]) -> list[Vector]:
    """The corners of the convex hull, anticlockwise."""

    def lower_chain(ordered: Sequence[Vector]) -> list[Vector]:
        chain: list[Vector] = []
        for point in ordered:
            while len(chain) > 1 and not _turns_left(chain[-2], chain[-1], point):
                chain.pop()
            chain.append(point)
        return chain[:-1]

    ordered: list[Vector] = [*sorted(set(map(tuple, points)))]
    return lower_chain(ordered) + lower_chain(ordered[::-1]) or ordered


def _turns_left(p: Vector, q: Vector, r: Vector) -> bool:
    return cross(p, q) + cross(q, r) + cross(r, p) > 0
