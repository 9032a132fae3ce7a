"""Real-valued classes. A point with a level t is labelled 1 if the function reaches t there."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from shatter.errors import InputError, quoted, whole_number
from shatter.exact.matrices import Vector
from shatter.formulas.formula import MAX_DIMENSION, Formula, axis_of, coordinate_names
from shatter.formulas.parser import parse
from shatter.formulas.tree import TRUE, Node, apply, name, names, number, substitute, uses


@dataclass(frozen=True)
class Functions:
    """Functions on a domain of R^dim. Its formulas have the level as one more coordinate.

    >>> Functions.read("a*x + b", margin=Fraction(1, 2)).above
    y + 1/2 <= a*x + b
    """

    value: Node
    where: Node
    domain: Node
    margin: Fraction
    dim: int

    @staticmethod
    def read(
        text: str, margin: Fraction = Fraction(0), domain: str | None = None, dim: int | None = None
    ) -> Functions:
        formula, region = Formula(*parse(text)), Formula(*parse(domain)) if domain else None
        if formula.body.is_condition:
            raise InputError(f"{quoted(text)} is a comparison: a function is a number, as in a*x")
        formula.require_clear_names()
        inside = _domain(region) if region else TRUE
        both = Formula(apply("and", apply("<=", formula.body, number(0)), inside))
        both.require_clear_names()
        if dim is not None and dim < both.least_dim:
            raise InputError(f"{quoted(text)} needs dimension {both.least_dim} or more, not {dim}")
        dim = whole_number(dim or both.least_dim, "a function's dimension", 1, MAX_DIMENSION - 1)
        coordinates = coordinate_names(dim + 1)
        renaming = {old: name(coordinates[axis]) for old, axis in both.axes.items()}
        value, inside = (substitute(node, renaming) for node in (formula.body, inside))
        return Functions(value, formula.where, inside, margin, dim)

    @cached_property
    def subgraph(self) -> Formula:
        """The class whose VC dimension is the pseudo-dimension."""
        return Formula(apply("<=", self._level(Fraction(0)), self.value), self.where)

    @cached_property
    def above(self) -> Formula:
        return Formula(apply("<=", self._level(self.margin), self.value), self.where)

    @cached_property
    def below(self) -> Formula:
        op = "<=" if self.margin else "<"
        return Formula(apply(op, self.value, self._level(-self.margin)), self.where)

    def shatters(self, points: Sequence[Vector], table: Sequence[Vector]) -> bool:
        """Whether row m is above the level at the points of the mask m, and below at the others."""
        masks = list(range(len(table)))
        return (
            len(table) == 1 << len(points)
            and all(Formula(self.domain).contains(point, ()) for point in points)
            and all(map(self.above.allows, table))
            and self.above.traces(points, table) == masks == self.below.traces(points, table)[::-1]
        )

    def _level(self, shift: Fraction) -> Node:
        level = name(coordinate_names(self.dim + 1)[-1])
        return apply("+", level, number(shift)) if shift else level


def _domain(region: Formula) -> Node:
    if not region.body.is_condition or region.where != TRUE:
        raise InputError("a domain is one condition, such as x^2 + y^2 <= 1")
    if other := next((n for n in names(region.body) if axis_of(n) is None), None):
        raise InputError(f"a domain restricts the coordinates, and {other} is not one")
    if uses(["=="], region.body):
        raise InputError("a domain needs an interior, so write it with inequalities")
    return region.body
