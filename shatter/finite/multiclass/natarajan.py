"""The Natarajan dimension, with Python's integers as bitsets of concepts.

With two labels it is the VC dimension, so this also serves classes too small to repay compiling.
"""

from itertools import combinations

import numpy as np

from shatter.certificates.finite_evidence import Evidence
from shatter.finite.sparse import Matrix
from shatter.runtime import Deadline, report

type Candidates = list[tuple[int, list[int]]]
"""Points, each with the concepts that give it each label that is still of use."""


def natarajan(matrix: Matrix, deadline: Deadline) -> Evidence:
    """Bounds for a class with at least one concept."""
    best = Evidence("natarajan", 0, 0, (), (0,))

    def grow(points: tuple[int, ...], parts: list[int], candidates: Candidates) -> None:
        """`parts` has, for each labelling of the points, the concepts that realise it."""
        nonlocal best
        if len(points) > len(best.points):
            concepts = tuple((part & -part).bit_length() - 1 for part in parts)
            best = Evidence("natarajan", len(points), len(points), points, concepts)
        for i, (point, sides) in enumerate(candidates):
            if len(points) < 2:
                report(f"Natarajan dimension at least {best.lower}")
            for pair in combinations(sides, 2):
                later = len(best.points) - len(points)  # a record needs these after this one
                if len(candidates) - i <= later or deadline.expired:
                    return
                halves = [part & side for side in pair for part in parts]
                if min(map(int.bit_count, halves)) >> later:
                    grow((*points, point), halves, _sift(candidates[i + 1 :], halves, later))

    everyone = [(1 << matrix.shape[0]) - 1]
    candidates = _sift(list(enumerate(map(_sides, matrix.toarray().T))), everyone, 1)
    grow((), everyone, candidates)
    room = min(len(candidates), matrix.shape[0].bit_length() - 1)
    upper = room if deadline.expired else best.lower
    return Evidence("natarajan", best.lower, upper, best.points, best.concepts)


def _sides(column: np.ndarray) -> list[int]:
    masks = (np.packbits(column == label, bitorder="little") for label in np.unique(column))
    return [int.from_bytes(mask.tobytes(), "little") for mask in masks]


def _sift(candidates: Candidates, parts: list[int], missing: int) -> Candidates:
    """The points with two labels that are common enough in every part, the smallest first."""
    need = 1 << max(missing - 1, 0)
    for part in sorted(parts, key=int.bit_count):
        candidates = [
            (point, common)
            for point, sides in candidates
            if len(common := [side for side in sides if (side & part).bit_count() >= need]) > 1
        ]
        if len(candidates) < missing:
            return []
    return candidates
