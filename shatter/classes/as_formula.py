"""Every structure but trees and arcs as a formula with the same traces, and members as its values.

A formula alone is enough to check a table of witnesses, with no knowledge of the class.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from itertools import count
from typing import NamedTuple

from shatter.classes import members
from shatter.classes import structure as s
from shatter.classes.boxes import Boxes, Cubes
from shatter.classes.cone_leaf import ConeLeaf
from shatter.classes.formula_leaf import FormulaLeaf
from shatter.classes.members import Member
from shatter.classes.polygons import Polygons
from shatter.classes.rotated import Rectangles
from shatter.errors import InputError
from shatter.exact.matrices import Number, dot, integral
from shatter.exact.numbers import Point
from shatter.exact.polynomials import Polynomial, as_polynomial, variables
from shatter.formulas.formula import Formula, coordinate_names
from shatter.formulas.parser import parse
from shatter.formulas.tree import Node, apply, name, number, power, substitute

type _Values = dict[str, Number]
LARGEST_MINOR = 6


class _Written(NamedTuple):
    formula: Formula
    values: Callable[[Member], _Values | None]
    """A member's parameters, or None if it is not a member. Those that are left out are 0."""


def formula_of(structure: s.Structure) -> Formula | None:
    """None for trees, arcs and undeclared classes, and past the limits of a formula.

    >>> formula_of(s.Or((s.Box(1), s.Not((s.Cube(1),)))))
    (a1_1 <= x and x <= b1_1) or not (a1_2 <= x and x <= a1_2 + s_2)
    """
    try:
        return _whole(structure).formula
    except InputError:
        return None


def parameters_of(structure: s.Structure, member: Member) -> Point:
    """The values, in the order of its `parameters`, for which that formula gives this very set."""
    written = _whole(structure)
    if (values := written.values(member)) is None:
        raise InputError("that set is not a member of the class")
    return tuple(Fraction(values.get(name, 0)) for name in written.formula.parameters)


@lru_cache(maxsize=64)
def _whole(structure: s.Structure) -> _Written:
    return _part(structure, count(1)) if isinstance(structure, s.Operator) else _leaf(structure)


def _part(structure: s.Structure, numbers: Iterator[int]) -> _Written:
    """Each leaf's parameters end in a number of their own."""
    if isinstance(structure, s.Operator):
        parts = [_part(part, numbers) for part in structure.parts]
        if isinstance(structure, s.Either):
            return _either(parts, f"choice_{next(numbers)}")
        return _joined(type(structure), parts)
    (formula, values), suffix = _leaf(structure), f"_{next(numbers)}"
    coordinates = coordinate_names(getattr(structure, "dim", 2))
    renaming = {old: name(old + suffix) for old in formula.parameters}
    renaming |= {old: name(coordinates[axis]) for old, axis in formula.axes.items()}

    def renamed(member: Member) -> _Values | None:
        found = values(member)
        return found and {old + suffix: value for old, value in found.items()}

    body, where = (substitute(node, renaming) for node in (formula.body, formula.where))
    return _Written(Formula(body, where), renamed)


def _joined(operator: type[s.Operator], parts: Sequence[_Written]) -> _Written:
    op, kind = {
        s.And: ("and", "intersection"),
        s.Or: ("or", "union"),
        s.Xor: ("xor", "xor"),
        s.Not: ("not", "complement"),
    }[operator]
    bodies = [part.formula.body for part in parts]
    body = apply(op, *bodies) if op == "not" else reduce(partial(apply, op), bodies)

    def values(member: Member) -> _Values | None:
        if not isinstance(member, members.Outside | members.Combined) or member.kind != kind:
            return None
        pieces = [member.part] if isinstance(member, members.Outside) else member.parts
        found = [part.values(piece) for part, piece in zip(parts, pieces)]
        if len(pieces) != len(parts) or None in found:
            return None
        return {name: value for some in found if some for name, value in some.items()}

    return _Written(Formula(body, apply("and", *(part.formula.where for part in parts))), values)


def _either(parts: Sequence[_Written], choice: str) -> _Written:
    """The part with the number i applies where the parameter `choice` lies in [i, i + 1)."""
    chosen = [parse(f"{i} <= {choice} < {i + 1}").body for i in range(len(parts))]

    def cases(nodes: Sequence[Node]) -> Node:
        return apply("or", *map(partial(apply, "and"), chosen, nodes))

    def values(member: Member) -> _Values | None:
        found = enumerate(part.values(member) for part in parts)
        return next(({**some, choice: i} for i, some in found if some is not None), None)

    formulas = [part.formula for part in parts]
    body, where = cases([f.body for f in formulas]), cases([f.where for f in formulas])
    return _Written(Formula(body, where), values)


def _leaf(leaf: s.Leaf) -> _Written:
    match leaf:
        case FormulaLeaf(formula):
            return _checked(formula, leaf.admits, lambda member: dict(member.parameters))
        case ConeLeaf():
            return _checked(_cone(leaf), leaf.admits, partial(_weights, leaf))
        case s.Box(dim) | s.Cube(dim):
            top, known = ("b{}", Boxes) if isinstance(leaf, s.Box) else ("a{} + s", Cubes)
            axes = enumerate(coordinate_names(dim), 1)
            text = " and ".join(f"a{i} <= {x} <= {top.format(i)}" for i, x in axes)
            return _checked(Formula.read(text), known(dim).admits, _ends)
        case s.Polygon(k):
            # Each normal turns left from the last by less than half a turn, so the set is bounded.
            turns = ((i, i % k + 1) for i in range(1, k + 1))
            text = " and ".join(f"u{i}*x + v{i}*y <= c{i}" for i in range(1, k + 1))
            text += " where " + ", ".join(f"u{i}*v{j} > v{i}*u{j}" for i, j in turns)
            return _checked(Formula.read(text), Polygons(k).admits, partial(_sides, k))
        case s.Rotated(square):
            b, d = ("a + s", "c + s") if square else ("b", "d")
            text = f"a <= u*x + v*y <= {b} and c <= u*y - v*x <= {d} where u^2 + v^2 > 0"
            return _checked(Formula.read(text), Rectangles(square).admits, _frame)
    raise InputError("the class has no formula")


def _checked(
    formula: Formula, admits: Callable[[Member], bool], values: Callable[..., _Values]
) -> _Written:
    return _Written(formula, lambda member: values(member) if admits(member) else None)


def _cone(leaf: ConeLeaf) -> Formula:
    """A matrix is definite when its leading minors are positive, by Sylvester's criterion."""
    if any(len(block) > LARGEST_MINOR for block in leaf.data.definite):
        raise InputError("the class's conditions are too long to write as a formula")
    coordinates, zero = list(map(name, coordinate_names(leaf.dim))), number(0)
    weights = [name(f"w{j}") for j in range(1, len(leaf.features) + 1)]
    features = [_node(feature, coordinates) for feature in leaf.features]
    terms = (w if f == number(1) else apply("*", w, f) for w, f in zip(weights, features))
    positive = [
        *leaf.data.positive,
        *(m for block in leaf.data.definite for m in leading_minors(block)),
    ]
    conditions = (apply(">", _node(form, weights), zero) for form in positive)
    return Formula(apply("<=", apply("+", *terms), zero), apply("and", *conditions))


def _node(polynomial: Polynomial, names: Sequence[Node]) -> Node:
    terms = []
    for monomial, c in polynomial.terms:
        factors = [power(names[i], monomial.count(i)) for i in dict.fromkeys(monomial)]
        term = apply("*", *[number(abs(c))] * (abs(c) != 1), *factors)
        terms.append(term if c > 0 else apply("neg", term))
    return apply("+", *terms)


def leading_minors(matrix: Sequence[Sequence[Polynomial]]) -> list[Polynomial]:
    @cache
    def minor(columns: tuple[int, ...]) -> Polynomial:
        """That of the first rows and these columns, expanded along its last row."""
        row, total = len(columns) - 1, as_polynomial(int(not columns))
        for i, j in enumerate(columns):
            total += matrix[row][j] * minor(columns[:i] + columns[i + 1 :]) * (-1) ** (row + i)
        return total

    return [minor(tuple(range(size + 1))) for size in range(len(matrix))]


def _weights(leaf: ConeLeaf, member: members.Algebraic | members.Intervals) -> _Values:
    if isinstance(member, members.Intervals):
        polynomial = _with_ends(member.intervals, leaf.degree)
    else:
        polynomial = member.inequality
    return _numbered("w", integral(leaf.weights_of(polynomial) or ()))


def _with_ends(intervals: Sequence[tuple[Fraction, Fraction]], degree: int) -> Polynomial:
    """A polynomial of this degree that is at most 0 on the intervals, and nowhere else."""
    ends: list[Fraction] = []
    for low, high in sorted(pair for pair in intervals if pair[0] <= pair[1]):
        if ends and low <= ends[-1]:
            ends[-1] = max(ends[-1], high)
        else:
            ends += low, high
    [x] = variables(1)
    return math.prod((x - end for end in ends), start=(x * x + 1) ** ((degree - len(ends)) // 2))


def _numbered(letter: str, values: Sequence[Number]) -> _Values:
    return {f"{letter}{i}": value for i, value in enumerate(values, 1)}


def _ends(box: members.Box) -> _Values:
    return (
        _numbered("a", box.lower) | _numbered("b", box.upper) | {"s": box.upper[0] - box.lower[0]}
    )


def _sides(k: int, polygon: members.Polygon) -> _Values:
    sides = [integral([*side.normal, side.offset]) for side in polygon.sides]
    while len(sides) < k:  # the sum of two neighbours touches their corner, and cuts nothing off
        sides.insert(1, [a + b for a, b in zip(*sides[:2])])
    u, v, c = zip(*sides)
    return _numbered("u", u) | _numbered("v", v) | _numbered("c", c)


def _frame(rectangle: members.Polygon) -> _Values:
    first, second, third, _ = rectangle.vertices
    u, v = integral([b - a for a, b in zip(first, second)])
    a, b, c, d = (dot(axis, corner) for axis in ((u, v), (-v, u)) for corner in (first, third))
    return {"u": u, "v": v, "a": a, "b": b, "c": c, "d": d, "s": b - a}
