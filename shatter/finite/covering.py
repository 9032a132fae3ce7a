"""The covering number: the fewest closed Hamming balls, centred on concepts, that hold them all."""

from math import ceil, inf

import numpy as np
from numpy.typing import NDArray

from shatter.certificates.finite_evidence import Evidence
from shatter.finite.sparse import Matrix, distances
from shatter.runtime import Deadline

type Balls = NDArray[np.bool_]

_MAX_LITERALS = 5_000_000


def covering(matrix: Matrix, radius: int, deadline: Deadline, jobs: int) -> Evidence:
    """Bounds for a class with at least one concept."""
    balls = distances(matrix) <= min(radius, matrix.shape[1])
    centres, lower = _greedy(balls), _apart(balls)
    if lower < len(centres) and not deadline.expired and balls.sum() <= _MAX_LITERALS:
        centres, lower = _improve(balls, centres, lower, deadline, jobs)
    return Evidence("covering", lower, len(centres), concepts=tuple(sorted(centres)))


def _greedy(balls: Balls) -> list[int]:
    gains, left, centres = balls.sum(axis=1), np.ones(len(balls), dtype=bool), []
    while left.any():
        centres.append(int(gains.argmax()))
        covered = balls[centres[-1]] & left
        gains -= balls[covered].sum(axis=0)
        left &= ~covered
    return centres


def _apart(balls: Balls) -> int:
    """A lower bound: concepts that no ball holds two of, or else the volume of the largest ball."""
    sizes, used, count = balls.sum(axis=1), np.zeros(len(balls), dtype=bool), 0
    for concept in np.argsort(sizes, kind="stable"):
        if not (used & balls[concept]).any():
            used |= balls[concept]
            count += 1
    return max(count, -(-len(balls) // int(sizes.max())))


def _improve(
    balls: Balls, centres: list[int], lower: int, deadline: Deadline, jobs: int
) -> tuple[list[int], int]:
    from ortools.sat.python.cp_model import CpModel

    from shatter.solvers.sat import solve

    model, start = CpModel(), set(centres)
    chosen = [model.new_bool_var("centre") for _ in balls]
    for concept, ball in enumerate(balls):
        model.proto.constraints.add().bool_or.literals.extend(np.flatnonzero(ball).tolist())
        model.add_hint(chosen[concept], concept in start)
    model.add_linear_constraint(sum(chosen), lower, len(centres))
    model.minimize(sum(chosen))
    status, solver = solve(
        model,
        deadline,
        jobs=jobs,
        status=lambda: "seeking a smaller cover",
        linearization_level=2,
        max_time_in_seconds=inf,  # the deadline alone stops it, and so knows why
    )
    if status == "unknown":
        return centres, lower
    centres = [concept for concept, centre in enumerate(chosen) if solver.value(centre)]
    return centres, max(lower, ceil(solver.best_objective_bound - 0.5))
