"""What the policies that find the best arm share: their interface, samples and thresholds."""

import math
from typing import NamedTuple

import numpy as np

from bandits.checks import Numbers, confidence
from bandits.policies.base import PatientPolicy
from bandits.policies.laws import Bell, Coin, Law
from bandits.protocols import FINISHED, Floats
from shatter.compiled.dispatch import compiled_methods
from shatter.compiled.random import Stream
from shatter.errors import InputError, look_up


class Identifier(PatientPolicy):
    """`select` returns None once the policy has stopped, and `best` is then the arm it names."""

    ends_itself = relative = True
    best: int | None = None

    def select(self) -> int | None:  # type: ignore[override]
        if self.best is None:
            arm = super().select()
            if arm > FINISHED:
                return arm
            self.best = FINISHED - arm
        return None

    def _evidence(
        self, delta: float | None, threshold: str, sigma: Numbers | None, together: int
    ) -> Evidence:
        """No samples yet, for a test that may be fooled by `together` arms at a time."""
        if delta is None:
            raise InputError("to stop at a fixed confidence, give delta: the chance of an error")
        self._assume(sigma)
        delta = self.tuning["delta"] = confidence(delta)
        self.proved = look_up({"proved": True, "heuristic": False}, threshold, "threshold")
        ways = self.arms + 1 - together if self.proved else 1
        law = Coin() if sigma is None else Bell(self.sigma)
        counts, totals, means = (np.zeros(self.arms) for _ in range(3))
        return Evidence(law, self.proved, math.log(ways / delta), together, counts, totals, means)


@compiled_methods
class Evidence(NamedTuple):
    """The samples so far, and the threshold β against which they are weighed."""

    law: Law
    proved: bool
    odds: float
    """The logarithm of the number of ways in which the test can be fooled, over δ."""
    together: int
    counts: Floats
    totals: Floats
    means: Floats

    def record(self, arm: int, reward: float, stream: Stream) -> None:
        self.counts[arm] += 1
        self.totals[arm] += self.law.sample_of(reward, stream)
        self.means[arm] = self.totals[arm] / self.counts[arm]

    def threshold_at(self, time: int) -> float:
        if self.proved:
            return self.law.surprise(self.odds, self.together, time / self.together)
        return self.odds + math.log(math.log(time) + 1)

    def lower(self, amount: float) -> None:
        self.totals[:] -= amount * self.counts
        self.means[:] -= amount
