"""A floating-point view of a conic problem that can be magnified without limit.

The problem is kept exact. A float sees only an orthonormal basis of the subspace, after a change
of coordinates that preserves the cone. When the best point found is too near the boundary to
judge, that change is updated to move the point towards the centre, which widens a thin margin on
either side. So the verdict does not depend on the scale, place or shape of the data.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import cvxpy as cp
import numpy as np
from numpy.typing import NDArray

from shatter.errors import UndecidedError
from shatter.exact import matrices
from shatter.exact.cones import Cone
from shatter.exact.matrices import combination, integral, product, transpose
from shatter.runtime import Deadline
from shatter.solvers import convex
from shatter.solvers.choice import chosen_solver
from shatter.solvers.faces import Face, Frame

type Floats = NDArray[np.float64]

_NOISE = 1e-7  # the solver's accuracy
_ZOOM = 1e4
# For each solver, the settings to try in turn. At its own regularisation, 1e-8, Clarabel fails one
# problem in six; the first-order solvers must be asked for the accuracy.
_SETTINGS: dict[str, list[dict[str, Any]]] = {
    "CLARABEL": [{"static_regularization_constant": shift} for shift in (1e-7, 1e-6, 1e-4)],
    "SCS": [{"eps": 1e-9}, {}],
    "OSQP": [{"eps_abs": 1e-9, "eps_rel": 1e-9}, {}],
}


@dataclass(frozen=True)
class Proposal:
    """The deepest point of the subspace, and the dual point that shows it is the deepest."""

    margin: float
    """How far inside the cone the point is: negative if outside, 0 if too near to tell."""
    coordinates: Floats
    point: Floats
    dual: Floats


class Magnifier:
    def __init__(
        self, cone: Cone, span: Sequence[Sequence[int]], deadline: Deadline, balance: bool
    ) -> None:
        self.cone, self._original, self._deadline = cone, span, deadline
        basis = matrices.basis_rows(span)
        self.span = [list(span[i]) for i in basis]
        self._mixing = [[int(i == j) for j in range(len(span))] for i in basis]
        self._change = Face(cone, (1,) * cone.scalars, tuple(map(_identity, cone.blocks)))
        self._apply(self._balancing() if balance else self._change)

    def propose(self) -> Proposal:
        self._deadline.check()
        problem, basis, coordinates = _deepest_point(self.cone, len(self.span))
        basis.value = self._floats.T
        # A warm start would keep the scaling of an earlier problem, and make answers depend on it.
        options: dict[str, Any] = {"ignore_dpp": self._floats.size > 2000, "warm_start": False}
        if solver := chosen_solver():
            convex.require_able(problem, solver)
        solver = solver or "CLARABEL"
        for settings in _SETTINGS.get(solver, [{}]):
            status = convex.solve(problem, self._deadline, solver=solver, **options, **settings)
            if status != "failed":
                break
        self._deadline.check()
        if status not in ("optimal", "inaccurate"):
            raise UndecidedError(f"the numerical solver ended with the status {status!r}")
        scalars, *blocks = (np.asarray(c.dual_value) for c in problem.constraints[1:])
        dual = np.array(Cone.join(scalars.ravel()[1:], [b.tolist() for b in blocks]))
        margin = float(problem.value) if abs(problem.value) > _NOISE else 0.0
        return Proposal(margin, coordinates.value, coordinates.value @ self._floats, dual)

    def coefficients(self, proposal: Proposal) -> list[int]:
        """The proposed point, as a combination of the original spanning vectors."""
        return integral(combination(self._exact(proposal.coordinates), self._mixing))

    def separator(self, proposal: Proposal) -> list[int]:
        """Nearly a separator, in the magnified coordinates, for a negative margin."""
        return _whole(proposal.dual - proposal.margin * np.array(self.cone.centre), 40)

    def restore(self, separator: Sequence[int]) -> list[int]:
        return integral(self._change.extend(separator))

    def faces(self, proposal: Proposal) -> Iterator[Face]:
        """Guesses at a face of the cone that holds a separator, in the original coordinates."""
        slack = proposal.point - proposal.margin * np.array(self.cone.centre)
        used = tuple(map(int, (proposal.dual > np.abs(slack))[: self.cone.scalars]))
        yield Face(self.cone, used, tuple(map(_identity, self.cone.blocks)))
        if proposal.margin or not self.cone.blocks:
            return
        yield Face(self.cone, used, self._common_kernels(used))
        ranges = []
        for dual, frame in zip(self._blocks(proposal.dual), self._change.frames):
            values, vectors = np.linalg.eigh(dual)
            rows = [_whole(v, 40) for v in vectors.T[values > 1e-4 * proposal.dual.max()]]
            ranges.append(product(rows, frame) if rows else [])
        for digits in (2, 6, 18, 54):
            yield Face(self.cone, used, tuple(_rational_span(rows, 10**digits) for rows in ranges))

    def magnify(self, proposal: Proposal) -> None:
        """Stretch the directions in which the proposed point is near the boundary."""
        point = proposal.point / np.abs(proposal.point).max()

        def stretch(values: Floats) -> Floats:
            return 1 / np.sqrt(np.maximum(values, 1 / _ZOOM))

        factors = np.rint((stretch(point[: self.cone.scalars]) * 2**16) ** 2)
        frames = []
        for block in self._blocks(point):
            values, vectors = np.linalg.eigh(block)
            frames.append(np.rint((vectors * stretch(values)).T * 2**16).astype(int).tolist())
        self._apply(Face(self.cone, tuple(map(int, factors)), tuple(frames)))

    def _blocks(self, vector: Floats) -> list[Floats]:
        return [np.array(block) for block in self.cone.split(vector.tolist())[1]]

    def _balancing(self) -> Face:
        """Powers of two that give every scalar and every diagonal entry about the same size."""
        bits = [max(map(abs, column)).bit_length() for column in zip(*self.span)]
        scalars, blocks = self.cone.split([max(bits) - b for b in bits])
        frames = [
            [[(i == j) << row[i] // 2 for j in range(len(row))] for i, row in enumerate(block)]
            for block in blocks
        ]
        return Face(self.cone, tuple(1 << shift for shift in scalars), tuple(frames))

    def _apply(self, step: Face) -> None:
        factors = tuple(a * b for a, b in zip(step.factors, self._change.factors))
        frames = tuple(product(a, b) for a, b in zip(step.frames, self._change.frames))
        self._change = Face(self.cone, factors, frames)
        self.span = [step.restrict(vector) for vector in self.span]
        while True:  # each pass is exact, and gains about fifteen digits of orthogonality
            self._deadline.check()
            self._bits = [max(map(abs, vector)).bit_length() for vector in self.span]
            sizes = (1 << bits for bits in self._bits)
            self._floats = np.array([[x / size for x in v] for v, size in zip(self.span, sizes)])
            rotation, singular, _ = np.linalg.svd(self._floats, full_matrices=False)
            if singular[-1] * 10 * math.sqrt(len(self.cone.centre)) > singular[0]:
                return
            mixing = [self._exact(column) for column in rotation.T]
            self.span, self._mixing = product(mixing, self.span), product(mixing, self._mixing)

    def _exact(self, coordinates: Floats) -> list[int]:
        """Coefficients of the float rows as coefficients of the exact ones."""
        top = max(self._bits)
        return [x << top - bits for x, bits in zip(_whole(coordinates, 52), self._bits)]

    def _common_kernels(self, used: Sequence[int]) -> tuple[Frame, ...]:
        """For each block, what it sends to 0 wherever the scalars in use vanish."""
        rows = [row for row, use in zip(transpose(self._original), used) if use]
        vanishing = matrices.kernel(rows, len(self._original))
        blocks = [self.cone.split(combination(c, self._original))[1] for c in vanishing]
        return tuple(
            _frozen(matrices.kernel([row for each in blocks for row in each[k]], size))
            for k, size in enumerate(self.cone.blocks)
        )


@lru_cache(maxsize=64)
def _deepest_point(cone: Cone, dimension: int) -> tuple[cp.Problem, cp.Parameter, cp.Variable]:
    """Maximise t such that x − t·centre is in the cone, x is in the span, and x·centre = 1."""
    basis = cp.Parameter((len(cone.centre), dimension))
    coordinates, margin = cp.Variable(dimension), cp.Variable()
    point = basis @ coordinates
    slack = point - margin * np.array(cone.centre)
    blocks = cone.split(range(len(cone.centre)))[1]
    # The leading 1 ≥ 0 keeps the list of constraints the same when there are no scalars.
    scalars = cp.hstack([1, slack[: cone.scalars]]) if cone.scalars else cp.hstack([2 - margin])
    constraints = [np.array(cone.centre) @ point == 1, scalars >= 0]
    for places in blocks:
        constraints.append(cp.reshape(slack[np.ravel(places)], np.shape(places), order="C") >> 0)
    return cp.Problem(cp.Maximize(margin), constraints), basis, coordinates


def _rational_span(rows: Frame, denominator: int) -> Frame:
    """The subspace of small height that is nearest to the span of some rows."""
    if not rows:
        return ()
    reduced = [list(map(Fraction, row)) for row in rows]
    for i in range(len(reduced)):  # pivoting on the largest entry keeps errors from growing
        pivot = max(reduced[i], key=abs)
        column = reduced[i].index(pivot)
        top = [x / pivot for x in reduced[i]]
        reduced = [[x - row[column] * t for x, t in zip(row, top)] for row in reduced]
        reduced[i] = top
    return _frozen([integral([x.limit_denominator(denominator) for x in row]) for row in reduced])


def _whole(values: Floats, bits: int) -> list[int]:
    return [int(x) for x in np.rint(values / np.abs(values).max() * 2**bits)]


def _identity(size: int) -> Frame:
    return _frozen([[int(i == j) for j in range(size)] for i in range(size)])


def _frozen(rows: Frame) -> Frame:
    return tuple(map(tuple, rows))
