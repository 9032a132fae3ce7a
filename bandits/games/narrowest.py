"""The estimator of the leaders' losses that has the narrowest ranges: a linear program."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bandits.games.study import Floats, Study
from shatter.errors import UndecidedError, whole_number

MAX_UNKNOWNS = 25_000


@dataclass(frozen=True, eq=False)
class Narrowest:
    """At every outcome, the values shown add up to each leader's loss, plus a common constant."""

    values: Floats
    """A row a signal, and a column a leader. Those of action a lie in [0, wₐ]."""
    width: float
    """W = Σwₐ."""
    explorers: Floats
    """The distribution w/W."""
    cost: float
    """The most that playing it can lose beyond the best action."""
    bias: float
    """The most by which rounding makes a sum wrong."""


@lru_cache(maxsize=8)
def narrowest_estimator(study: Study) -> Narrowest:
    arrays, leaders = study.arrays, len(study.leaders)
    whole_number(len(arrays.owners) * leaders, "signals × Pareto optimal actions", 1, MAX_UNKNOWNS)
    if leaders == 1:
        return Narrowest(np.zeros((len(arrays.owners), 1)), 0, np.zeros(len(arrays.losses)), 0, 0)
    # Not the size of all the losses: one costly action would sink these below the tolerance.
    scale = float(np.abs(study.differences).max())
    proposed = _solve(study, scale)
    values = scale * np.where(proposed > 1e-12, proposed, 0.0)
    widths = np.maximum.reduceat(values.max(axis=1), arrays.starts)
    explorers = widths / widths.sum()
    errors = np.ptp(arrays.indicators @ values - study.differences, axis=1)
    cost = (explorers @ arrays.losses).max()
    return Narrowest(values, float(widths.sum()), explorers, float(cost), float(errors.max()))


def _solve(study: Study, scale: float) -> Floats:
    """The unknowns are the values, row after row, and then the widths."""
    from scipy import optimize, sparse

    arrays, leaders = study.arrays, len(study.leaders)
    signals, actions = len(arrays.owners), len(arrays.losses)
    beyond_first = np.eye(leaders)[1:] - np.eye(leaders)[0]
    sums = sparse.kron(sparse.csr_array(arrays.indicators[study.basis]), beyond_first, "csr")
    owned = sparse.csr_array(np.eye(actions)[arrays.owners.repeat(leaders)])
    result = optimize.linprog(
        np.repeat([0.0, 1.0], [signals * leaders, actions]),
        A_ub=sparse.hstack([sparse.eye_array(signals * leaders), -owned]),
        b_ub=np.zeros(signals * leaders),
        A_eq=sparse.hstack([sums, sparse.csr_array((sums.shape[0], actions))]),
        b_eq=study.differences[study.basis, 1:].ravel() / scale,
    )
    if result.x is None:
        raise UndecidedError(f"no estimator was found: {result.message}")
    return np.reshape(result.x[:-actions], (signals, leaders))
