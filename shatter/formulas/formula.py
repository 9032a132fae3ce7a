"""A formula in coordinates and parameters: each choice of the parameters gives a set of points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import batched
from typing import Any

from shatter.errors import InputError, quoted
from shatter.exact.matrices import Vector
from shatter.formulas.parser import parse
from shatter.formulas.printing import text_of
from shatter.formulas.tree import TRUE, Node, fold, names, parts
from shatter.formulas.values import array_table, holds, is_algebraic, rational
from shatter.runtime import Deadline

MAX_DIMENSION = 1000

_NUMBERED = re.compile(r"x[1-9][0-9]{0,8}")
_LETTERS = ("x", "y", "z")
_CELLS_AT_ONCE = 10_000


def axis_of(name: str) -> int | None:
    """The axis, from 0, that a name stands for, or None if it is a parameter."""
    if name in _LETTERS:
        return _LETTERS.index(name)
    return int(name[1:]) - 1 if _NUMBERED.fullmatch(name) else None


def coordinate_names(dim: int) -> list[str]:
    return list(_LETTERS[:dim]) if dim <= len(_LETTERS) else [f"x{i + 1}" for i in range(dim)]


@dataclass(frozen=True, repr=False)
class Formula:
    """The sets {x : body}, one for each choice of the parameters that satisfies `where`.

    >>> annuli = Formula.read("r <= (x-a)^2 + (y-b)^2 <= s")
    >>> annuli.parameters, annuli.least_dim
    (('a', 'b', 'r', 's'), 2)
    >>> annuli.traces([(0, 0), (1, 0), (2, 0)], [(0, 0, 1, 4), (0, 0, 0, 1)])
    [6, 3]
    """

    body: Node
    where: Node = TRUE

    @staticmethod
    @lru_cache(maxsize=256)
    def read(text: str) -> Formula:
        """The formula of a class: a condition on at least one coordinate."""
        formula = Formula(*parse(text))
        if not formula.body.is_condition:
            raise InputError(f"{quoted(text)} has no comparison: write one such as a*x + b >= 0")
        formula.require_clear_names()
        return formula

    def require_clear_names(self) -> None:
        """Refuse names that a reader could take for something else."""
        used, shown = names(self.body, self.where), quoted(self)
        numbered = [name for name in used if _NUMBERED.fullmatch(name)]
        if numbered and (other := next((n for n in used if n in (*_LETTERS, "x0")), None)):
            choice = "the coordinates are x, y, z or else x1, x2, …, so rename the parameters"
            raise InputError(f"{shown} has both {other} and {numbered[0]}: {choice}")
        if bound := next((name for name in names(self.where) if name in self.axes), None):
            raise InputError(f"'where' restricts the parameters, and {bound} is a coordinate")
        if not self.axes:
            raise InputError(f"{shown} has no coordinate: they are x, y, z, or x1, x2, …")
        if {"pi", "π"}.intersection(used):
            raise InputError("π is not a rational number: write a fraction, or another name")

    @cached_property
    def axes(self) -> dict[str, int]:
        """The coordinates that occur, each with its axis."""
        found = {name: axis_of(name) for name in names(self.body, self.where)}
        return {name: axis for name, axis in found.items() if axis is not None}

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The other names, in alphabetical order. Values are always listed in this order."""
        others = (name for name in names(self.body, self.where) if name not in self.axes)
        return tuple(sorted(others, key=lambda name: re.sub(r"\d+", lambda m: m[0].zfill(9), name)))

    @property
    def least_dim(self) -> int:
        return max(self.axes.values(), default=0) + 1

    @property
    def algebraic(self) -> bool:
        """Whether there is no sin, cos or exp."""
        return is_algebraic(self.body) and is_algebraic(self.where)

    @property
    def oscillates(self) -> bool:
        """Whether a parameter occurs within a sine or cosine."""
        waves = (node for node in parts(self.body) if node.op in ("sin", "cos"))
        return not set(names(*waves)).isdisjoint(self.parameters)

    def allows(self, values: Vector) -> bool:
        """Whether there is a value for each parameter, and together they satisfy `where`."""
        if len(values) != len(self.parameters):
            return False
        return self.where == TRUE or holds(self.where, dict(zip(self.parameters, values)))

    def contains(self, point: Vector, values: Vector) -> bool:
        given = {name: point[axis] for name, axis in self.axes.items()}
        return holds(self.body, given | dict(zip(self.parameters, values, strict=True)))

    def traces(
        self, points: Sequence[Vector], table: Sequence[Vector], deadline: Deadline | None = None
    ) -> list[int]:
        """For each row of values, the points in its set, as a mask with bit i for point i."""
        masks, step = [], 1 + _CELLS_AT_ONCE // (1 + len(points))
        for rows in batched(table, step, strict=False):
            if deadline:
                deadline.check()
            masks += self._traces_at_once(points, rows)
        return masks

    def _traces_at_once(self, points: Sequence[Vector], table: Sequence[Vector]) -> list[int]:
        """Arrays of FLINT's fractions, with a row for each member and a column for each point."""
        if not is_algebraic(self.body) or len(points) * len(table) < 4:
            return [sum(self.contains(p, row) << i for i, p in enumerate(points)) for row in table]
        import numpy as np

        def array(rows: Sequence[Vector]) -> Any:
            return np.array([[rational(x) for x in row] for row in rows], dtype=object)

        coordinates, values = array(points), array(table)
        given = {name: coordinates[None, :, axis] for name, axis in self.axes.items()}
        given |= {name: values[:, j, None] for j, name in enumerate(self.parameters)}
        operations = array_table(lambda value: array([[value]]))
        truth = fold(self.body, {**operations, "name": given.__getitem__})
        rows = np.packbits(np.broadcast_to(truth, (len(table), len(points))), 1, bitorder="little")
        return [int.from_bytes(row.tobytes(), "little") for row in rows]

    def __repr__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return text_of(self.body, self.where)
