"""The sum of the losses so far, in as little room as their kinds allow."""

from typing import NamedTuple

import numpy as np

from online.checks import Floats
from online.convex.losses import Linear, LinkLoss, Loss, Quadratic

_LOOSE_LOSSES = 64


class Total(NamedTuple):
    """⟨linear, w⟩ plus the curved losses, up to a constant. It never changes once made.

    Linear losses take O(d) numbers and quadratic ones O(d²), however many there have been.

    >>> Total.empty(2).plus(Linear([1, 2])).plus(Quadratic([1, 0], 3)).gradient(np.zeros(2))
    array([-2.,  2.])
    """

    linear: Floats
    curved: tuple[Loss, ...]

    @staticmethod
    def empty(dim: int) -> Total:
        return Total(np.zeros(dim), ())

    def plus(self, loss: Loss) -> Total:
        if type(loss) is Linear:
            return Total(self.linear + (loss.x if loss.x.ndim == 1 else loss.x.sum(0)), self.curved)
        if isinstance(loss, LinkLoss):  # the caller may reuse its arrays for the next round
            loss = loss.of(loss.rows.copy(), loss.targets.copy())
        total = Total(self.linear, (*self.curved, loss))
        limit = len(self.linear) + _LOOSE_LOSSES
        return total.merged() if len(total.curved) > limit or len(loss) > limit else total

    def merged(self) -> Total:
        """The same sum, with one term for each built-in kind of loss."""
        kinds: dict[type[LinkLoss], list[LinkLoss]] = {}
        terms: list[Loss] = []
        for loss in self.curved:
            if isinstance(loss, LinkLoss):
                kinds.setdefault(type(loss), []).append(loss)
            else:
                terms.append(loss)
        for kind, losses in kinds.items():
            term = kind.stacked(losses)
            if isinstance(term, Quadratic) and len(term) > len(self.linear):
                term = term.compressed()
            terms.append(term)
        return Total(self.linear, tuple(terms))

    def gradient(self, point: Floats) -> Floats:
        return sum((loss.gradient(point) for loss in self.curved), self.linear)
