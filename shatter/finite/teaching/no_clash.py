"""No-clash teaching: each concept picks points, and every two differ on one that either picked.

Recursive teaching sets never clash, so they are the start. Each is then shortened while the others
stay as they are. Counting gives a lower bound, and CaDiCaL closes the gap.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import comb

import numpy as np
from numpy.typing import NDArray

from shatter.certificates.finite_evidence import Evidence
from shatter.finite.sparse import Matrix, distances, minorities
from shatter.finite.teaching.lessons import teaching
from shatter.finite.teaching.search import classroom, teach
from shatter.runtime import Deadline, StopFlag, report

type Picks = list[tuple[int, ...]]

_MAX_LITERALS = 20_000_000


def no_clash(matrix: Matrix, deadline: Deadline) -> Evidence:
    """Bounds for a class with at least one concept."""
    points = np.sort(minorities(matrix)[0])  # of points that split alike, one serves for all
    table, count = matrix[:, points], matrix.shape[0]
    apart = distances(table)
    lower = _by_counting(apart, len(points))
    start = teaching(matrix, deadline, recursive=True)
    if len(start.concepts) < count:
        return replace(start, lower=lower)
    picks = [lesson for _, lesson in sorted(zip(start.concepts, start.sets))]
    deadline.run(partial(_shorten, matrix, picks, lower), lambda: "shortening the sets")
    with suppress(TimeoutError):
        while lower < _size(picks) and apart.sum(dtype=np.int64) <= _MAX_LITERALS:
            report(f"no-clash teaching dimension from {lower} to {_size(picks)}")
            if (found := _solve(table.toarray(), _size(picks) - 1, deadline)) is None:
                lower = _size(picks)
            else:
                picks = [tuple(points[picked].tolist()) for picked in found]
    return Evidence("no-clash", lower, _size(picks), (), tuple(range(count)), tuple(picks))


def _size(picks: Picks) -> int:
    return max(map(len, picks))


def _by_counting(apart: NDArray[np.int32], points: int) -> int:
    """Two concepts that differ on one point use up a pick, and no two have the same examples."""
    neighbours = int(np.count_nonzero(apart == 1)) // 2
    size = -(-neighbours // len(apart))
    while comb(points, size) << size < len(apart):  # every set could be filled up to this size
        size += 1
    return size


def _shorten(matrix: Matrix, picks: Picks, lower: int, flag: StopFlag) -> None:
    """Teach each of the longest anew, against only the concepts whose own examples it fits."""
    room, table = classroom(matrix), matrix.toarray().astype(bool)
    count, pool = len(table), room.pool.view(np.uint8)
    while (size := _size(picks)) > lower:
        asked = np.array([(lesson * size or (0,) * size)[:size] for lesson in picks]).T.copy()
        labels = table[np.arange(count), asked]
        silent = np.array([not lesson for lesson in picks])
        for c in [c for c, lesson in enumerate(picks) if len(lesson) == size]:
            rivals = silent | (table[c][asked] == labels).all(axis=0)
            pool[: (count + 7) // 8] = np.packbits(rivals, bitorder="little")
            found = teach(room, c, size - 1, size - 1, flag)
            if found <= 0:
                return
            picks[c] = tuple(sorted(room.lesson[:found].tolist()))
            asked[:, c] = (picks[c] * size)[:size]
            labels[:, c] = table[c, asked[:, c]]


def _solve(table: np.ndarray, size: int, deadline: Deadline) -> NDArray[np.bool_] | None:
    """Which points each concept picks, at most `size`, or None if there is no such choice."""
    from pysat.card import CardEnc

    from shatter.solvers.cadical import Cadical

    solver, picked = Cadical(), 1 + np.arange(table.size).reshape(table.shape)
    top = table.size
    for c, row in enumerate(table):
        deadline.check()
        few = CardEnc.atmost(picked[c].tolist(), size, top_id=top)
        top = max(top, few.nv)
        for clause in few.clauses:
            solver.add(clause)
        for other, differing in enumerate(row != table[:c]):
            solver.add(picked[c, differing].tolist() + picked[other, differing].tolist())
    return np.isin(picked, solver.model()) if solver.solve(deadline) else None
