"""What a search is asked for, and the change of variables in which floating point sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from shatter.engine.formulas.offsets import centring, moved
from shatter.engine.formulas.tape import Floats, Tape, as_float, write_tape
from shatter.engine.formulas.units import balanced_units
from shatter.exact.numbers import Point
from shatter.formulas.formula import Formula
from shatter.formulas.tree import TRUE, Node, apply


@dataclass(frozen=True)
class Task:
    """To find points of a domain, and for each labelling, parameters that realise it."""

    formula: Formula
    dim: int
    excluded: Node | None = None
    """What a point with the label 0 must satisfy, if that is more than not being in the set."""
    domain: Node = TRUE
    easier: tuple[Task, ...] = ()
    """Tasks that lead up to this one, each a little harder than the last."""

    @cached_property
    def conditions(self) -> tuple[Node, ...]:
        """Those on a point labelled 0, on one labelled 1, on the parameters, and on any point."""
        body = self.formula.body
        return self.excluded or apply("not", body), body, self.formula.where, self.domain

    @cached_property
    def axes(self) -> dict[str, int]:
        return Formula(apply("and", *self.conditions)).axes


class Scales(NamedTuple):
    """In each column, a float stands for offset + unit × float."""

    offsets: Sequence[Fraction]
    units: Sequence[Fraction]

    def floats(self, rows: Sequence[Point]) -> Floats:
        columns = [
            [as_float((x - offset) / unit if offset or unit != 1 else x) for x in column]
            for column, offset, unit in zip(zip(*rows), *self)
        ]
        return np.array(columns).reshape(len(self.units), len(rows)).T.copy()

    def exact(self, rows: Floats) -> list[Point]:
        @cache
        def value(column: int, x: float) -> Fraction:
            return self.offsets[column] + self.units[column] * Fraction(x)

        return [tuple(map(value, range(len(row)), row)) for row in rows.tolist()]


class Frame(NamedTuple):
    tape: Tape
    easier: tuple[Tape, ...]
    coordinates: Scales
    parameters: Scales

    @staticmethod
    def of(
        task: Task, points: Sequence[Point], centred: bool, rng: np.random.Generator | None
    ) -> Frame:
        """One in which the numbers are of order 1, as are any points. `rng` makes it less usual."""
        columns = {name: [p[axis] for p in points] for name, axis in task.axes.items() if points}
        first = {name: column[0] for name, column in columns.items()}
        offsets = centring(task.conditions[1:], first, rng) if centred else {}
        sizes = {n: max(abs(x - offsets.get(n, 0)) for x in xs) for n, xs in columns.items()}

        def conditions(stage: Task) -> list[Node]:
            return [moved(condition, offsets) for condition in stage.conditions]

        def scales(names: Sequence[str]) -> Scales:
            return Scales(
                [offsets.get(name, Fraction(0)) for name in names],
                [units.get(name, Fraction(1)) for name in names],
            )

        units = balanced_units(conditions(task), sizes, rng)
        name_of = {axis: name for name, axis in task.axes.items()}
        coordinates = [name_of.get(axis, "") for axis in range(task.dim)]
        *easier, tape = (
            write_tape(conditions(stage), task.formula.parameters, coordinates, units)
            for stage in (*task.easier, task)
        )
        return Frame(tape, tuple(easier), scales(coordinates), scales(task.formula.parameters))
