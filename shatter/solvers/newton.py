"""A floating-point guess at which of two orthogonal subspaces meets an open cone.

Newton's method maximises the cone's barrier, Σ log sᵢ + Σ log det B, over a translate of one
subspace. If there is no maximum, the step itself comes to lie in the cone. If there is one, the
gradient there lies both in the cone and in the other subspace. The cost follows the dimension of
that other subspace, where a general solver's follows the square of the size of the blocks.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatter.exact.cones import Cone
from shatter.runtime import Deadline, report

type Floats = NDArray[np.float64]

_MANY_ROWS = 100
_ROOM = 0.05  # how far inside the cone a guess must be, so that it survives being made exact
_LENGTHS = np.linspace(0.02, 0.98, 49)


class Guess(NamedTuple):
    across: bool
    """Whether a point of the cone is orthogonal to the rows, and not a combination of them."""
    vector: Floats
    """That point, or else the combination's coefficients."""


def scaled(rows: Sequence[Sequence[int]]) -> tuple[Floats, list[int]]:
    """Integer rows of any length as floats, each divided by its size; and those sizes."""
    sizes = [max(map(abs, row)) or 1 for row in rows]
    return np.array([[x / size for x in row] for row, size in zip(rows, sizes)]), sizes


@contextmanager
def tentatively() -> Iterator[None]:
    """Leave the block quietly if floating point overflows or meets a singular matrix."""
    with (
        suppress(np.linalg.LinAlgError, FloatingPointError),
        np.errstate(all="raise", under="ignore"),
    ):
        yield


def guess(cone: Cone, rows: Floats, deadline: Deadline, steps: int = 150) -> Guess | None:
    """None if the case is too close to call. The rows must be independent."""
    with tentatively():
        return _iterate(cone, rows, deadline, steps)
    return None


def _iterate(cone: Cone, rows: Floats, deadline: Deadline, steps: int) -> Guess | None:
    places = [np.array(block) for block in cone.split(range(len(cone.centre)))[1]]
    centre = np.array(cone.centre, float)
    weight = np.sqrt(2 - centre)  # an entry off the diagonal stands for two
    scales, frames = np.ones(cone.scalars), [np.eye(size) for size in cone.blocks]

    def transformed(vectors: Floats, maps: list[Floats]) -> Floats:
        result = np.empty_like(vectors)
        result[:, : cone.scalars] = vectors[:, : cone.scalars] * scales
        for place, matrix in zip(places, maps):
            result[:, place] = matrix @ vectors[:, place] @ matrix.T
        return result

    for number in range(steps):  # in the frames, the current point is the centre
        deadline.check()
        if len(rows) > _MANY_ROWS:
            report(f"Newton's method on {len(rows):,} equations, step {number + 1}")
        basis, triangle = np.linalg.qr((transformed(rows, [f.T for f in frames]) * weight).T)
        step = centre - basis @ (centre @ basis) / weight
        spectra = [np.linalg.eigh(step[place]) for place in places]
        values = np.concatenate([step[: cone.scalars], *(own for own, _ in spectra)])
        if values.min() > _ROOM:
            return Guess(True, transformed(step[None], frames)[0])
        if values.max() < 1 - _ROOM:
            return Guess(False, np.linalg.solve(triangle, centre @ basis))
        lengths = _LENGTHS / max(-values.min(), 1e-3)
        length = lengths[np.log1p(np.outer(lengths, values)).sum(axis=1).argmax()]
        growth = 1 + length * values.max()  # only the direction matters
        scales *= (1 + length * step[: cone.scalars]) / growth
        frames = [
            frame @ axes * np.sqrt((1 + length * own) / growth)
            for frame, (own, axes) in zip(frames, spectra)
        ]
    return None
