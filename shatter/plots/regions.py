"""A member as a field of floats over a view, at most 0 inside it, for drawing its outline."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from shatter.classes import members
from shatter.classes.base import ConceptClass
from shatter.classes.members import Member
from shatter.classes.structure import has_periodic_leaf, order_seen
from shatter.exact.matrices import Number, Vector
from shatter.exact.numbers import Point
from shatter.exact.polynomials import variables
from shatter.plots.formulas import formula_field

type Field = NDArray[np.float64]

_MARGIN = Fraction(17, 10)
_CLEAR = Fraction(9, 8)
_WIDEST = 5
_RESOLUTION = 241
_MAX_DISTORTION = 8
_FAR = Fraction(10**6)


@dataclass(frozen=True)
class View:
    """The window centre ± reach, which floats see as [−1, 1] on each axis.

    The change of coordinates is exact, so points far from the origin or very close together are
    drawn as well as any.
    """

    centre: Point
    reach: Point
    margin: float
    """The reach, in units of half the points' spread."""
    wraps: bool
    """Whether points are taken modulo 1."""

    @staticmethod
    def around(
        concepts: ConceptClass, points: Sequence[Point], shown: Sequence[Member] = ()
    ) -> View:
        """A window on the points, widened within reason for the corners of the members shown."""
        periodic = has_periodic_leaf(concepts.structure)
        wraps = order_seen(concepts.structure) == "cyclic"
        axes = [[x % 1 if wraps else x for x in values] for values in zip(*points)]
        if periodic:
            axes = [[*values, Fraction(0), Fraction(1)] for values in axes]
        spans = [(max(values) - min(values)) / 2 for values in axes]
        widest = max(spans) or Fraction(1)
        # Both axes get one scale, so that a circle is round, unless the points would merge.
        units = [widest if not span or widest < span * _MAX_DISTORTION else span for span in spans]
        centre = tuple((max(values) + min(values)) / 2 for values in axes)
        corners = [corner for member in shown for corner in _corners(member)]
        needed = [abs(x - c) / u * _CLEAR for p in corners for x, c, u in zip(p, centre, units)]
        margin = max([_CLEAR if periodic else _MARGIN, *(x for x in needed if x < _WIDEST)])
        margin = Fraction(math.ceil(margin * 40), 40)
        return View(centre, tuple(unit * margin for unit in units), float(margin), wraps)

    def places(self, points: Sequence[Vector]) -> Field:
        """Where points are drawn. Those of a line are at height 0."""
        rows = [[self.at(i, x % 1 if self.wraps else x) for i, x in enumerate(p)] for p in points]
        return np.array([[*row, 0][:2] for row in rows])

    def shade(self, ax: Axes, member: Member, fill: str, line: str, dashed: bool = False) -> None:
        flat = len(self.centre) == 1
        steps = np.linspace(-1, 1, _RESOLUTION * (4 if flat else 1))
        grid = np.meshgrid(steps, [-0.3, 0.3] if flat else steps)
        field = self.field(member, grid)
        if field.min() <= 0:
            ax.contourf(*grid, field, [field.min() - 1, 0], colors=fill, alpha=0.35)
        if field.min() < 0 < field.max():
            pattern = "dashed" if dashed else "solid"
            ax.contour(*grid, field, [0], colors=line, linewidths=1, linestyles=pattern)

    def at(self, axis: int, value: Number) -> float:
        return float(max(-_FAR, min(_FAR, (value - self.centre[axis]) / self.reach[axis])))

    def field(self, member: Member, grid: Sequence[Field]) -> Field:
        """Roughly the signed distance to the member's boundary, at the grid's points."""
        parts: list[Field]
        match member:
            case members.Algebraic():
                return self._polynomial(member, grid)
            case members.Instance():
                return formula_field(member, self.centre, self.reach, grid)
            case members.Intervals(intervals):
                return _least([self._slab(0, low, high, grid) for low, high in intervals])
            case members.Box(lower, upper):
                parts = [
                    self._slab(axis, *ends, grid) for axis, ends in enumerate(zip(lower, upper))
                ]
            case members.TorusBox(lower, upper):
                parts = [
                    self._arc(axis, *ends, grid) for axis, ends in enumerate(zip(lower, upper))
                ]
            case members.Polygon():
                parts = [self.field(side, grid) for side in member.sides]
            case members.Leaf(inside):
                return np.full_like(grid[0], -1 if inside else 1)
            case members.Split(axis, threshold, below, above):
                is_below = grid[axis] <= self.at(axis, threshold)
                return np.where(is_below, self.field(below, grid), self.field(above, grid))
            case members.Outside(part):
                return -self.field(part, grid)
            case members.Combined(kind, pieces):
                parts = [self.field(piece, grid) for piece in pieces]
                if kind == "union":
                    return _least(parts)
                if kind == "xor":
                    return reduce(
                        lambda a, b: np.maximum(np.minimum(a, b), -np.maximum(a, b)), parts
                    )
        return -_least([-part for part in parts])

    def _polynomial(self, member: members.Algebraic, grid: Sequence[Field]) -> Field:
        local = [c + r * x for c, r, x in zip(self.centre, self.reach, variables(len(self.reach)))]
        terms = member.inequality.substitute(local).terms
        largest = max((abs(c) for _, c in terms), default=Fraction(1))
        total = np.zeros_like(grid[0])
        for monomial, c in terms:
            total += float(c / largest) * np.prod([grid[i] for i in monomial], axis=0)
        return total

    def _slab(self, axis: int, low: Fraction, high: Fraction, grid: Sequence[Field]) -> Field:
        return np.maximum(self.at(axis, low) - grid[axis], grid[axis] - self.at(axis, high))

    def _arc(self, axis: int, low: Fraction, high: Fraction, grid: Sequence[Field]) -> Field:
        x = grid[axis] * float(self.reach[axis]) + float((self.centre[axis] - (low + high) / 2) % 1)
        return np.abs((x + 0.5) % 1 - 0.5) - float(high - low) / 2


def _corners(member: Member) -> list[Point]:
    match member:
        case members.Polygon(vertices):
            return list(vertices)
        case members.Box(lower, upper):
            return [lower, upper]
        case members.Outside(part):
            return _corners(part)
        case members.Combined(_, parts):
            return [corner for part in parts for corner in _corners(part)]
    return []


def _least(fields: Sequence[Field]) -> Field:
    least: Field = reduce(np.minimum, fields)
    return least
