"""A class's structure, as data: a leaf, or an operator over structures.

Declaring a structure promises that the class has exactly that structure's traces, on every finite
set of points. So a method or a theorem about the structure holds for the class, whatever its name
or Python type.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from shatter.classes.cone_leaf import ConeLeaf
from shatter.classes.formula_leaf import FormulaLeaf


@dataclass(frozen=True)
class Box:
    """Products of one closed interval for each axis."""

    dim: int


@dataclass(frozen=True)
class Cube:
    """Boxes whose sides have one length."""

    dim: int


@dataclass(frozen=True)
class Arcs:
    """Products of one closed arc of the circle R/Z for each axis."""

    dim: int


@dataclass(frozen=True)
class Tree:
    """Decision trees with at most so many leaves, each labelled freely."""

    dim: int
    leaves: int


@dataclass(frozen=True)
class Polygon:
    """Bounded convex polygons of the plane, with at most so many sides."""

    sides: int


@dataclass(frozen=True)
class Rotated:
    """Rectangles of the plane at any angle, or only the squares."""

    square: bool


@dataclass(frozen=True, eq=False)
class Undeclared:
    """Nothing is known but what the class's own methods say. No two of these are equal."""


@dataclass(frozen=True)
class Operator:
    parts: tuple[Structure, ...]


class And(Operator):
    """The intersections of one member of each part."""


class Or(Operator):
    """The unions of one member of each part."""


class Xor(Operator):
    """The points that lie in an odd number of members, one of each part."""


class Either(Operator):
    """The members of any one part."""


class Not(Operator):
    """The complements of the members of its one part."""


Solved = ConeLeaf | FormulaLeaf
"""The leaves whose traces need a solver or a certificate. A plain union, for `isinstance`."""
type Leaf = Solved | Box | Cube | Arcs | Tree | Polygon | Rotated | Undeclared
type Structure = Leaf | Operator


def leaves(structure: Structure) -> Iterator[Leaf]:
    if isinstance(structure, Operator):
        for part in structure.parts:
            yield from leaves(part)
    else:
        yield structure


def cones(structure: Structure) -> list[ConeLeaf]:
    """The distinct cone classes among the leaves."""
    return list(dict.fromkeys(leaf for leaf in leaves(structure) if isinstance(leaf, ConeLeaf)))


def formulas(structure: Structure) -> list[FormulaLeaf]:
    """The distinct leaves that are known only by a formula."""
    return list(dict.fromkeys(leaf for leaf in leaves(structure) if isinstance(leaf, FormulaLeaf)))


def solved(structure: Structure) -> list[Solved]:
    return [*cones(structure), *formulas(structure)]


def order_seen(structure: Structure) -> Literal["linear", "cyclic"] | None:
    """The kind of order along each axis that fixes the traces, if one kind does.

    A box and an arc each see only an order, but not the same one: 0.9 < 1.1, yet 0.1 < 0.9.

    >>> order_seen(Or((Box(2), Tree(2, 3)))), order_seen(Arcs(2)), order_seen(Or((Box(1), Arcs(1))))
    ('linear', 'cyclic', None)
    """
    if all(isinstance(leaf, Box | Tree) for leaf in leaves(structure)):
        return "linear"
    return "cyclic" if all(isinstance(leaf, Arcs) for leaf in leaves(structure)) else None


def has_periodic_leaf(structure: Structure) -> bool:
    """Whether some part takes coordinates modulo 1."""
    return any(isinstance(leaf, Arcs) for leaf in leaves(structure))
