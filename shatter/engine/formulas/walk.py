"""Kernels that keep a witness for each labelling, and move the points until none is missing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatter.classes.traces import labels_of
from shatter.compiled.bits import stopped
from shatter.compiled.jit import kernel, routine, step
from shatter.compiled.random import Stream, below, exponential, normal, uniform
from shatter.engine.formulas.repair import ENOUGH, Bench, assess, repair, run
from shatter.engine.formulas.tape import DOMAIN, FIRST_PARAMETER, Floats
from shatter.runtime import StopFlag

_TRIES_IF_MISSING = 4
_TRIES_IF_LOST = 20


class Table(NamedTuple):
    """A row for each labelling."""

    labels: NDArray[np.uint8]
    near: NDArray[np.int32]
    """Rows whose witnesses are good starts for this one: those a flip away, if there are any."""
    witnesses: Floats
    solved: NDArray[np.bool_]

    @staticmethod
    def of_all(witnesses: Floats) -> Table:
        """All labellings, where row m gives point i bit i of m."""
        masks = np.arange(len(witnesses), dtype=np.int32)[:, None]
        bits = 1 << np.arange(len(witnesses).bit_length() - 1, dtype=np.int32)
        labels = (masks & bits > 0).astype(np.uint8)
        return Table(labels, masks ^ bits, witnesses.copy(), np.zeros(len(masks), np.bool_))

    @staticmethod
    def of_some(masks: Sequence[int], n: int, witnesses: Floats) -> Table:
        row_of = {mask: row for row, mask in enumerate(masks)}
        labels = np.array([labels_of(mask, n) for mask in masks], np.uint8).reshape(len(masks), n)
        flips = [1 << i for i in range(n)] or [0]
        near = [[row_of.get(mask ^ flip, row) for flip in flips] for mask, row in row_of.items()]
        solved = np.zeros(len(masks), np.bool_)
        return Table(labels, np.array(near, np.int32), witnesses.copy(), solved)


@step
def _copy(source: Floats, target: Floats) -> None:
    for j in range(len(target)):
        target[j] = source[j]


@step
def _aim(bench: Bench, table: Table, row: int) -> None:
    for lane in range(table.labels.shape[1]):
        bench.wanted[lane] = bench.tape.margins[table.labels[row, lane]]


@step
def _reseed(table: Table, row: int, start: Floats, stream: Stream) -> None:
    """Start near the row's last witness, from one a flip or two away, or afresh."""
    luck = uniform(stream)
    if luck < 0.1:
        reach = 10.0 ** (-6 * uniform(stream))
        for j in range(len(start)):
            start[j] = table.witnesses[row, j] + reach * normal(stream)
        return
    for _ in range(1 if luck < 0.72 else 2):
        row = table.near[row, below(stream, table.near.shape[1])]
    redrawn = 1.0 if luck > 0.9 else 0.15 if uniform(stream) < 0.15 else 0.0
    scale = 2.0 ** normal(stream)
    for j in range(len(start)):
        start[j] = scale * normal(stream) if uniform(stream) < redrawn else table.witnesses[row, j]


@routine
def _realise(
    bench: Bench, table: Table, row: int, tries: int, found: Floats, stream: Stream, flag: StopFlag
) -> bool:
    """Look for a row's witness, from its last one and then from other starts."""
    _aim(bench, table, row)
    _copy(table.witnesses[row], found)
    for _ in range(tries):
        if repair(bench, found):
            return True
        if stopped(flag):
            break
        _reseed(table, row, found, stream)
    return False


@kernel
def fill(bench: Bench, table: Table, tries: int, stream: Stream, flag: StopFlag) -> None:
    """Look for the witnesses that are missing."""
    found = np.empty(bench.tape.parameters)
    for row in range(len(table.solved)):
        if table.solved[row] or stopped(flag):
            continue
        if _realise(bench, table, row, tries, found, stream, flag):
            table.solved[row] = True
            _copy(found, table.witnesses[row])


@kernel
def least_margins(bench: Bench, table: Table) -> Floats:
    least = np.empty(len(table.solved))
    for row in range(len(least)):
        _aim(bench, table, row)
        least[row] = assess(bench, table.witnesses[row])[0]
    return least


@step
def _margin_at(bench: Bench, parameters: Floats, lane: int, condition: int) -> float:
    run(bench.tape, bench.values, parameters, lane, lane + 1)
    margin: float = bench.values[bench.tape.margins[condition], lane]
    return margin


@step
def _missing_after_move(
    bench: Bench,
    table: Table,
    after: Table,
    order: NDArray[np.int64],
    lane: int,
    allowed: float,
    stream: Stream,
    flag: StopFlag,
) -> int:
    """Fill `after` now that a point has moved, giving up once more than `allowed` are missing.

    Rows that fail go to the front of `order`, so that the next bad move is seen early.
    """
    # In a long table, a few rows are always hard, and many tries at them add little to a pass.
    missing, extra = 0, int(len(order) / (32 * (allowed + 2)))
    for place in range(len(order)):
        row = order[place]
        witness, label, solved = table.witnesses[row], table.labels[row, lane], table.solved[row]
        if solved and _margin_at(bench, witness, lane, label) >= ENOUGH * bench.gap:
            after.solved[row] = True
            _copy(witness, after.witnesses[row])
            continue
        tries = _TRIES_IF_LOST + 4 * extra if solved else _TRIES_IF_MISSING + extra
        found = after.witnesses[row]
        after.solved[row] = _realise(bench, table, row, tries, found, stream, flag)
        if not after.solved[row]:
            _copy(witness, after.witnesses[row])
            for later in range(place, missing, -1):
                order[later] = order[later - 1]
            order[missing] = row
            missing += 1
        if missing > allowed or stopped(flag):
            return len(order) + 1
    return missing


@kernel
def anneal(
    bench: Bench, table: Table, spread: float, patience: int, stream: Stream, flag: StopFlag
) -> int:
    """Move a point at a time, until `patience` moves gain nothing. Returns the fewest missing."""
    rows, n = table.labels.shape
    after = Table(table.labels, table.near, table.witnesses.copy(), table.solved.copy())
    order, missing = np.arange(rows), 0
    for row in range(rows):
        missing += not table.solved[row]
    points = bench.values[FIRST_PARAMETER + bench.tape.parameters : bench.tape.first_step]
    before = np.empty(len(points))
    fewest, idle = missing, 0
    while missing and idle < patience and not stopped(flag):
        lane, reach = below(stream, n), spread * 10.0 ** (-1.7 * uniform(stream))
        for axis in range(len(points)):
            before[axis] = points[axis, lane]
            points[axis, lane] += reach * normal(stream)
        allowed = missing + (0.3 + 0.03 * missing) * exponential(stream)
        now = rows + 1
        if _margin_at(bench, table.witnesses[0], lane, DOMAIN) > 0:
            now = _missing_after_move(bench, table, after, order, lane, allowed, stream, flag)
        if now <= rows:
            missing = now
            for row in range(rows):
                table.solved[row] = after.solved[row]
                _copy(after.witnesses[row], table.witnesses[row])
        else:
            for axis in range(len(points)):
                points[axis, lane] = before[axis]
        fewest, idle = (missing, 0) if missing < fewest else (fewest, idle + 1)
    return fewest
