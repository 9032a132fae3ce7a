"""Arms whose rewards change with time: a table of them, or phases with their own means."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bandits import worlds
from bandits.checks import FAR, FINEST, MAX_REWARD, Numbers, checked_rows
from bandits.environments.arms import Arms
from bandits.protocols import Floats, Ints
from shatter.errors import InputError, counted, whole_number
from shatter.io import tables
from shatter.io.formats.arrays import is_frame

ARMS = tables.Purpose("arm", "rewards")
MAX_PHASES = 10**6


def _unframed(
    rows: ArrayLike, names: Sequence[str] | None
) -> tuple[ArrayLike, Sequence[str] | None]:
    """A data frame is read as a file would be: its headings name the arms."""
    if not is_frame(rows):
        return rows, names
    rewards, table = tables.read_floats(rows, ARMS)
    return rewards, table.headings if names is None else names


class RewardTable(Arms):
    """Rewards fixed in advance, a row a round and a column an arm: an oblivious adversary.

    Regret is measured against the arm with the best total in hindsight, and may be negative.

    >>> RewardTable([[1, 0], [0, 1], [1, 0]], names=["left", "right"])
    <a table of rewards: 3 rounds of 2 arms>
    """

    noise, static = worlds.Noiseless(), True
    rounds: int
    lines: Sequence[int] = ()
    """Each row's line in its file."""

    def __init__(
        self, rows: ArrayLike, *, names: Sequence[str] | None = None, losses: bool = False
    ) -> None:
        rows, names = _unframed(rows, names)
        super().__init__(checked_rows(rows, -MAX_REWARD, MAX_REWARD, losses), losses, names)
        self.rounds = len(self.expected)
        low, high = float(self.expected.min()), float(self.expected.max())
        self.reward_range, self.sigma = (low, high), (high - low) / 2
        self.binary = bool(((self.expected == 0) | (self.expected == 1)).all())

    @property
    def description(self) -> str:
        what = "losses" if self.losses else "rewards"
        return f"a table of {what}: {counted(self.rounds, 'round')} of {self.arms:,} arms"

    def notes(self) -> Iterator[str]:
        yield "Regret is against the best arm in hindsight."

    def unavoidable(self, rounds: Ints) -> Floats:
        shortfalls = (self._tops[:, np.newaxis] - self.expected).cumsum(axis=0)
        least: Floats = shortfalls[rounds - 1].min(axis=1)
        return least

    def _rewards(self, origin: float, horizon: int) -> worlds.Rewards:
        rewards = self.expected - origin if origin else self.expected
        return worlds.Changing(self.noise, rewards, self._tops - origin, self.rounds)

    @cached_property
    def _scale(self) -> float:
        return float(np.median(np.ptp(self.expected, axis=1)))

    @cached_property
    def _tops(self) -> Floats:
        """Where each round's shortfall is measured from: near its rewards, to keep their digits."""
        tops: Floats = self.expected.max(axis=1)
        return tops if np.ptp(tops) > max(1, FAR * self._scale) else np.full_like(tops, tops.max())

    def _extreme(self, lowest: bool) -> str:
        cell = self.expected.argmin() if lowest else self.expected.argmax()
        row, arm = divmod(int(cell), self.arms)
        value = self.expected[row, arm]
        what = f"loss {1 - value:.10g}" if self.losses else f"reward {value:.10g}"
        place = f"on line {self.lines[row]}" if self.lines else f"in row {row}"
        return f"the table gives arm {self.names[arm]} the {what} {place}"


class Phases(Arms):
    """A row of means for each of some equal phases: Bernoulli arms or, with `sigma`, Gaussian.

    Regret is measured against each round's best arm.

    >>> Phases([[0.9, 0.5], [0.9, 0.5], [0.1, 0.5]])
    <2 Bernoulli arms in 3 equal phases, with 1 change>
    """

    def __init__(
        self,
        rows: ArrayLike,
        sigma: Numbers | None = None,
        *,
        names: Sequence[str] | None = None,
        losses: bool = False,
    ) -> None:
        low, high = (0, 1) if sigma is None else (-MAX_REWARD, MAX_REWARD)
        rows, names = _unframed(rows, names)
        super().__init__(checked_rows(rows, low, high, losses), losses, names)
        self.phases = whole_number(len(self.expected), "the number of phases", 1, MAX_PHASES)
        self.changes = int(np.diff(self.expected, axis=0).any(axis=1).sum())
        self.noise, self.binary = worlds.Coins(), sigma is None
        if sigma is not None:
            self._make_gaussian(sigma)
        if (drift := np.ptp(self.expected.max(axis=1))) * FINEST > self._scale:
            raise InputError(f"the best mean moves by {drift:g}, which would round the noise away")

    @property
    def description(self) -> str:
        arms = "Bernoulli arms" if self.binary else f"Gaussian arms ({self._noise_text})"
        phases, changes = counted(self.phases, "equal phase"), counted(self.changes, "change")
        return f"{self.arms:,} {arms} in {phases}, with {changes}"

    def notes(self) -> Iterator[str]:
        yield "Regret is against each round's best arm."

    def facts(self) -> dict[str, object]:
        return {**super().facts(), "changes": max(1, self.changes)}

    def _rewards(self, origin: float, horizon: int) -> worlds.Rewards:
        if horizon < self.phases:
            raise InputError(f"a horizon of {horizon:,} is too short for {self.phases:,} phases")
        means = self.expected - origin
        return worlds.Changing(self.noise, means, means.max(axis=1), horizon)
