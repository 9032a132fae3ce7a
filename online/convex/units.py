"""Units in which a problem's numbers are near 1, since a solver's tolerances are absolute.

The solver finds vᵢ = wᵢ/lengthᵢ, and minimises the objective divided by `value`. The units are
rough, as a solver can make up a factor of a hundred by itself.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from online.checks import Floats
from online.convex.domains import Ball, Box, Domain, Space
from online.convex.formula import Expression
from online.convex.losses import Hinge, LinkLoss, Quadratic

_STEP = 2.0**12


class Term(NamedTuple):
    """weight × outer(matrix·v + offset)"""

    outer: Callable[[Expression], Expression]
    weight: float
    matrix: Expression
    offset: Expression

    def expression(self, v: Expression) -> Expression:
        return self.weight * self.outer(self.matrix @ v + self.offset)


class Units(NamedTuple):
    lengths: Floats
    value: float

    @staticmethod
    def plain(dim: int) -> Units:
        return Units(np.ones(dim), 1.0)

    def constraints(self, domain: Domain, v: Expression) -> list[Expression]:
        """Only a ball, a box or all of Rᵈ is given lengths other than 1."""
        import cvxpy as cp

        if isinstance(domain, Ball):
            longest = self.lengths.max()
            return [cp.norm(cp.multiply(self.lengths / longest, v)) <= domain.radius / longest]
        if isinstance(domain, Box):
            lower, upper = domain.limits / self.lengths
            return [v >= lower, v <= upper]
        return domain.constraints(v)

    def term(self, loss: LinkLoss, rate: float) -> Term:
        """Rate × loss in these units. Where it can, the weight goes inside, and scales that too."""
        (matrix, offset), weight, inner = loss.affine(), rate / self.value, 1.0
        if isinstance(loss, Quadratic):
            weight, inner = 1.0, math.sqrt(weight)
        elif isinstance(loss, Hinge):
            weight, inner = 1 / len(loss), weight * len(loss)
        return Term(loss.outer, weight, inner * self.lengths * matrix, inner * offset)


def units_for(
    domain: Domain, linear: Floats, losses: list[LinkLoss], rate: float, ridge: bool
) -> Units:
    """For ⟨linear, w⟩ + rate × the losses, with ½‖w‖² added if there is a `ridge`."""
    pull, (bend, steepness) = abs(linear), _bend_and_steepness(losses, domain.dim)
    lengths, nearest = np.ones(domain.dim), np.zeros(domain.dim)
    if isinstance(domain, Ball | Box | Space):
        if ridge:  # it stops w at about the size of the gradient, alike in every direction
            free = np.full(domain.dim, np.maximum(pull, np.minimum(bend, rate * steepness)).max())
        else:  # a linear term can pull w as far as the boundary
            free = np.where((pull > 0) & (domain.radius < math.inf), math.inf, bend)
        nearest = abs(domain.project(nearest))
        lengths = _rounded(np.maximum(nearest, np.minimum(free, domain.radius)))
    # Past its bend a loss can be huge, but then the minimum is seldom there, unless it must be.
    reach = np.maximum(nearest, np.minimum(lengths, bend))
    changes = pull * lengths + rate * steepness * reach + ridge * lengths**2
    return Units(lengths, float(_rounded(changes.max())))


def _bend_and_steepness(losses: list[LinkLoss], dim: int) -> tuple[Floats, Floats]:
    """For each coordinate: how far the losses stay nearly linear, and their slope until then."""
    bend, steepness = np.full(dim, math.inf), np.zeros(dim)
    for loss in losses:
        matrix, offsets = loss.affine()
        columns, offset = abs(matrix).max(axis=0, initial=0), abs(offsets).max(initial=0) or 1.0
        with np.errstate(divide="ignore", over="ignore"):
            bend = np.minimum(bend, offset / columns)
        steepness += len(loss) * columns * (offset if isinstance(loss, Quadratic) else 1.0)
    return bend, steepness


def _rounded(sizes: Floats | np.float64) -> Floats:
    """To coarse powers of two: no digit is lost, and most steps can reuse the last's program."""
    known = np.where((sizes > 0) & (sizes < math.inf), sizes, 1.0)
    rounded: Floats = _STEP ** np.round(np.log(known) / math.log(_STEP))
    return rounded
