"""One attempt at a shattered set, in floating point: add a point, anneal, and swap if stuck."""

from dataclasses import dataclass, replace

import numpy as np

from shatter.compiled.random import streams
from shatter.engine.formulas.allowed import example
from shatter.engine.formulas.frames import Frame, Task
from shatter.engine.formulas.repair import Bench
from shatter.engine.formulas.tape import DOMAIN, Floats, Tape
from shatter.engine.formulas.walk import Table, anneal, fill, least_margins
from shatter.runtime import StopFlag

_SWEEPS = 16
_SWAPS = 4
_CANDIDATES = 4
_NEARLY = 512


@dataclass(frozen=True)
class Draft:
    """Points and a row of parameters for each labelling, all in the terms of the frame."""

    frame: Frame
    gap: float
    points: Floats
    witnesses: Floats
    origin: Floats
    """A point of the domain."""
    geometric: bool = False
    """Whether the points form about a geometric progression, such as a sine can shatter."""

    @staticmethod
    def empty(task: Task, rng: np.random.Generator, daring: bool) -> Draft:
        """A start with no points. A daring one has a less usual scale, and a thinner gap."""
        frame = Frame.of(task, (), not daring or rng.random() < 0.5, rng if daring else None)
        gap = 10 ** rng.uniform(-7 if daring else -3, -2)
        witnesses = rng.normal(size=(1, len(task.formula.parameters)))
        known = {task.axes[name]: value for name, value in example(task.domain).items()}
        origin = tuple(known.get(i, offset) for i, offset in enumerate(frame.coordinates.offsets))
        [floats] = frame.coordinates.floats([origin])
        geometric = task.formula.oscillates and not daring
        return Draft(frame, gap, np.zeros((0, task.dim)), witnesses, floats, geometric)

    def filled(
        self, tries: int, rng: np.random.Generator, flag: StopFlag, tape: Tape | None = None
    ) -> tuple[Bench, Table]:
        """The witnesses that a few tries find, starting from these."""
        bench = Bench.of(tape or self.frame.tape, self.points, self.gap)
        table = Table.of_all(self.witnesses)
        for effort in (1, tries):
            fill(bench, table, effort, streams(rng, 1)[0], flag)
        return bench, table

    def in_domain(self, points: Floats) -> np.typing.NDArray[np.bool_]:
        bench = Bench.of(self.frame.tape, points, self.gap)
        least_margins(bench, Table.of_some([0], len(points), self.witnesses[:1]))
        return np.asarray(bench.values[self.frame.tape.margins[DOMAIN], :-1] > 0)


def grow(
    draft: Draft, size: int, effort: int, rng: np.random.Generator, flag: StopFlag
) -> Draft | int | None:
    """A shattered set of this size, or else how many labellings it lacked, if it got that far."""
    while len(draft.points) < size:
        grown = _extended(draft, effort, rng, flag)
        if not isinstance(grown, Draft):
            return grown if len(draft.points) == size - 1 else None
        draft = grown
    return draft


def _extended(
    draft: Draft, effort: int, rng: np.random.Generator, flag: StopFlag
) -> Draft | int | None:
    fewest, n = None, len(draft.points) + 1
    tries, choices = (400, 1) if draft.geometric else (4, _CANDIDATES)
    first, *harder = *draft.frame.easier, draft.frame.tape

    def annealed(bench: Bench, table: Table) -> tuple[Draft, Table, int]:
        spread, patience = _spread(bench.points), effort * _SWEEPS * n
        missing = anneal(bench, table, spread, patience, streams(rng, 1)[0], flag)
        return replace(draft, points=bench.points, witnesses=table.witnesses), table, missing

    for _ in range(_SWAPS):
        new = _candidates(draft, rng)[:choices]
        starts = [_with(draft, point).filled(tries, rng, flag, first) for point in new]
        if flag[0] or not starts:
            break
        larger, table, missing = annealed(*max(starts, key=lambda start: start[1].solved.sum()))
        for tape in harder:
            if not missing:
                larger, table, missing = annealed(*larger.filled(tries, rng, flag, tape))
        if 0 < missing <= len(table.solved) // _NEARLY:  # what is left may be only thin
            thinner = replace(larger, gap=larger.gap / 8)
            larger, table, missing = annealed(*thinner.filled(400, rng, flag))
        if not missing:
            return larger
        fewest = None if harder else min(missing, fewest or missing)
        draft = _without(replace(larger, gap=draft.gap), table, int(rng.integers(n)))
    return fewest


def _spread(points: Floats) -> float:
    return (float(points.std(axis=0).mean()) if len(points) > 1 else 0.0) or 1.0


def _candidates(draft: Draft, rng: np.random.Generator) -> Floats:
    """New points of the domain."""
    points, count = draft.points, 64 * _CANDIDATES
    centre = points.mean(axis=0) if len(points) else draft.origin
    reach = _spread(points) * 2 ** rng.normal(0, 0.5 if len(points) > 1 else 1, (count, 1))
    reach[count // 2 :] *= 10 ** rng.uniform(-5, 0, (count // 2, 1))  # for a small domain
    drawn = centre + reach * rng.normal(size=(count, len(centre)))
    if draft.geometric and len(points):
        drawn[: count // 2] = points[-1] * rng.uniform(3.5, 4.5, (count // 2, 1))
    return drawn[draft.in_domain(drawn)]


def _with(draft: Draft, point: Floats) -> Draft:
    """Both extensions of a labelling inherit its witness."""
    witnesses = np.vstack([draft.witnesses] * 2)
    return replace(draft, points=np.vstack([draft.points, point]), witnesses=witnesses)


def _without(draft: Draft, table: Table, place: int) -> Draft:
    rows = np.flatnonzero(table.labels[:, place] == 0)
    rows = np.where(table.solved[rows], rows, rows | 1 << place)
    return replace(draft, points=np.delete(draft.points, place, 0), witnesses=table.witnesses[rows])
