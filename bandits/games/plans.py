"""The convex program of exploration by optimisation, solved for a box of weights at once.

For weights q on the leaders, a plan is a distribution p and an unbiased estimator f. Its value is

    max over outcomes x of  (p − q)·Lₓ/η + Σₐ pₐ·Ψ(ηf(a, signal)/pₐ)/η²,

where Ψ(z) = q·(e^−z + z − 1). Exponential weights have regret at most ln K/η + η·Σ values, whatever
the plans. The sum grows with q and falls as p grows. So for low ≤ q ≤ high, playing q + offsets
has at most the value found with `high` in Ψ and p = low + offsets.

With exponential cones, solvers fail below about η = 10⁻⁴. So the solver is given a likeness of
e^−z + z − 1: z²/2, then a line for large z, and no very negative z. Its answer is only a proposal,
which is made unbiased and valued afresh.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from threading import RLock
from typing import Any

import numpy as np

from bandits.games.game import Game
from bandits.games.study import Floats, Study, study_of
from shatter.errors import whole_number

MAX_UNKNOWNS = 2500
_RAREST = 1e-3  # of η: every action has this probability, so that rounding in f stays harmless
_SLOPE = 0.8  # of the line: the true slope rises towards 1
_MOST_NUMBERS_KEPT = 10**7


@dataclass(frozen=True, eq=False)
class Plan:
    offsets: Floats
    """What is added to q, for each action."""
    estimator: Floats
    """A row a signal, and a column a leader."""
    value: float


class Planner:
    def __init__(self, study: Study) -> None:
        self._study, self._arrays = study, study.arrays
        size = len(study.arrays.owners) * len(study.leaders)
        whole_number(size, "signals × Pareto optimal actions", 1, MAX_UNKNOWNS)
        self._inverse = np.linalg.pinv(study.arrays.indicators, rcond=1e-10)
        self._known = lru_cache(_MOST_NUMBERS_KEPT // (size + 100))(self._find)
        self._lock = RLock()  # threads share the one compiled program

    def plan(self, low: Floats, high: Floats, rate: float) -> Plan:
        with self._lock:
            return self._known(tuple(low.tolist()), tuple(high.tolist()), rate)

    def rate(self, horizon: int) -> float:
        """The η with η²TV = ln K, for the larger value at q even on all and on the hardest pair."""
        study, scale = self._study, self._arrays.scale
        if (hardest := study.classification.hardest) is None:
            return 1 / scale
        losses = self._arrays.losses
        in_pair = [any((losses[a] == losses[b]).all() for b in hardest.pair) for a in study.leaders]
        probes = (np.full(len(in_pair), 1 / len(in_pair)), np.array(in_pair) / sum(in_pair))
        doubt = math.log(len(in_pair)) / horizon
        rate = min(1.0, math.sqrt(doubt)) / scale
        for _ in range(4):  # V grows no faster than η^−½, so each step divides the error by 4
            value = max(self.plan(q, q, rate).value for q in probes)
            rate = math.sqrt(doubt / max(value, doubt * scale**2))
        return rate

    def value(
        self, chances: Floats, estimator: Floats, low: Floats, high: Floats, rate: float
    ) -> float:
        """`chances` is the least p in the box: low + offsets."""
        arrays = self._arrays
        shown = chances[arrays.owners]
        z = np.maximum(rate * estimator / shown[:, np.newaxis], -700)
        variance = arrays.indicators @ (shown * ((np.expm1(-z) + z) @ high))
        cost = (chances - self._spread(low)) @ arrays.losses
        return float((cost / rate + variance / rate**2).max())

    def _find(self, lows: tuple[float, ...], highs: tuple[float, ...], rate: float) -> Plan:
        low, high, scale = np.array(lows), np.array(highs), self._arrays.scale
        base, actions = self._spread(low), len(self._arrays.losses)
        if len(low) == 1:
            return Plan(np.zeros(actions), np.zeros((len(self._inverse), 1)), 0.0)
        floor = _RAREST * min(1.0, rate * scale) * base.sum() / actions
        exploration = min(1.0, math.sqrt(rate * scale))
        cautious = (1 - exploration) * base + exploration * base.sum() / actions
        proposals = [(cautious, np.zeros((len(self._inverse), len(low))))]
        if solved := self._program.propose(base, high, floor, rate * scale):
            proposals.append((np.maximum(solved[0], floor), solved[1] * scale))
        plans = []
        for chances, estimator in proposals:
            chances, estimator = chances * (base.sum() / chances.sum()), self._unbiased(estimator)
            value = self.value(chances, estimator, low, high, rate)
            plans.append(Plan(chances - base, estimator, value))
        return min(plans, key=lambda plan: plan.value)

    def _unbiased(self, estimator: Floats) -> Floats:
        errors = self._arrays.indicators @ estimator - self._study.differences
        corrected: Floats = estimator - self._inverse @ (errors - errors[:, :1])
        return corrected

    def _spread(self, shares: Floats) -> Floats:
        """From the leaders to all the actions."""
        spread = np.zeros(len(self._arrays.losses))
        spread[self._study.leaders] = shares
        return spread

    @cached_property
    def _program(self) -> _Program:
        return _Program(self._study)


class _Program:
    """The second-order cone program, on losses of size 1. cvxpy compiles it once."""

    def __init__(self, study: Study) -> None:
        import cvxpy as cp

        arrays, leaders = study.arrays, len(study.leaders)
        actions, signals = len(arrays.losses), len(arrays.owners)
        self._base = cp.Parameter(actions)  # the least q in the box
        self._floor = cp.Parameter()  # the least p
        self._patience = cp.Parameter()  # 1/η
        self._roots = cp.Parameter((1, leaders))  # √q, at the top of the box
        self._slopes = cp.Parameter(leaders)  # of the line in Ψ's likeness
        self._reach = cp.Parameter((1, leaders))  # how far below 0 f/p may go
        self._chances = p = cp.Variable(actions)
        self._estimator = f = cp.Variable((signals, leaders))
        offsets, squares, shown = cp.Variable(actions), cp.Variable(signals), p[arrays.owners]
        sums = arrays.indicators[study.basis] @ f
        excess = cp.Variable((signals, leaders), nonneg=True)  # the part of f on which Ψ is linear
        weighted = cp.multiply(np.ones((signals, 1)) @ self._roots, f - excess)
        constraints: list[Any] = [
            p == self._base + offsets,
            cp.sum(offsets) == 0,
            p >= self._floor,
            sums[:, 1:] - sums[:, :1] == study.differences[study.basis, 1:] / arrays.scale,
            f >= -shown[:, None] @ self._reach,
            # ‖weighted‖² ≤ squares × shown, for each signal
            cp.SOC(squares + shown, cp.hstack([2 * weighted, (squares - shown)[:, None]]), axis=1),
        ]
        cost = self._patience * (arrays.losses.T / arrays.scale @ offsets)
        self._problem = cp.Problem(
            cp.Minimize(cp.max(cost + arrays.indicators @ (squares / 2 + excess @ self._slopes))),
            constraints,
        )

    def propose(
        self, base: Floats, high: Floats, floor: float, rate: float
    ) -> tuple[Floats, Floats] | None:
        from shatter.solvers.convex import solve

        self._base.value, self._floor.value, self._patience.value = base, floor, 1 / rate
        self._roots.value = np.sqrt(high)[np.newaxis]
        self._slopes.value = _SLOPE * high / rate
        # A leader of weight q adds about q·e^−z, so a light one may have z down to ⅓ ln q.
        depth = -np.log(np.maximum(high, rate**2)) / 3
        self._reach.value = np.maximum(1, depth)[np.newaxis] / rate
        if solve(self._problem, warm_start=False) not in ("optimal", "inaccurate"):
            return None
        return np.array(self._chances.value), np.array(self._estimator.value)


@lru_cache(maxsize=4)
def planner_of(game: Game) -> Planner:
    return Planner(study_of(game))
