"""What a simulation found: each policy's regret, beside its bounds."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Protocol

from bandits.bounds import Bound, lai_robbins
from bandits.environments.base import Environment
from bandits.protocols import Floats, Ints
from shatter.errors import counted, listed, of_kind
from shatter.io.source import PathLike
from shatter.io.writing import write_csv


@dataclass(frozen=True, eq=False, repr=False)
class Outcome:
    """One policy's runs. Means need one finished run and standard errors two, or they are NaN."""

    policy: str
    tuning: Mapping[str, float]
    regrets: Floats
    """Each run's regret at the horizon."""
    curve: Floats
    curve_stderr: Floats
    """The mean regret and its standard error, after each of the comparison's `rounds`."""
    pulls: Floats
    """The mean number of pulls of each arm."""
    bounds: tuple[Bound, ...]

    @property
    def runs(self) -> int:
        return len(self.regrets)

    @property
    def regret(self) -> float:
        return float(self.curve[-1])

    @property
    def stderr(self) -> float:
        return float(self.curve_stderr[-1])

    @property
    def bound(self) -> float | None:
        """The least of the bounds, or None if no theorem applies."""
        return min((bound.value for bound in self.bounds), default=None)

    def exceeds(self, bound: float) -> bool:
        """Whether the mean of these runs is above a bound, as that of a few runs may be."""
        return self.regret > bound * (1 + 1e-9)

    def __repr__(self) -> str:
        bound = ""
        if self.bound is not None:
            bound = f", {'above the ' * self.exceeds(self.bound)}bound {amount(self.bound)}"
        return f"<{self.policy}: regret {estimate(self.regret, self.stderr)}{bound}>"


class Labelled(Protocol):
    @property
    def policy(self) -> str: ...


class ByPolicy[R: Labelled]:
    """A result for each policy, found by its place or by its label."""

    outcomes: tuple[R, ...]

    def __iter__(self) -> Iterator[R]:
        return iter(self.outcomes)

    def __len__(self) -> int:
        return len(self.outcomes)

    def __getitem__(self, policy: int | str) -> R:
        of_kind(policy, str | Integral | slice, "a policy's label or place")
        if not isinstance(policy, str):
            return self.outcomes[policy]
        for outcome in self:
            if outcome.policy == policy:
                return outcome
        raise KeyError(f"{policy} is not among {listed([outcome.policy for outcome in self])}")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ByPolicy[Outcome]):
    """The outcomes of policies on one environment. Index it by place or by a policy's label."""

    environment: Environment
    rounds: Ints
    outcomes: tuple[Outcome, ...]
    stopped: str | None
    """Why there are fewer runs than were asked for, if there are."""

    @property
    def horizon(self) -> int:
        return int(self.rounds[-1])

    @property
    def lai_robbins(self) -> float | None:
        """The c of the asymptotic lower bound c·ln T, where that theorem applies."""
        return lai_robbins(self.environment)

    def save_curves(self, path: PathLike) -> None:
        """Write the curves as CSV: a row for each policy and round, ready for any plotting tool."""
        rows = (
            (outcome.policy, time, regret, known(stderr))
            for outcome in self
            if outcome.runs
            for time, regret, stderr in zip(
                self.rounds.tolist(), outcome.curve.tolist(), outcome.curve_stderr.tolist()
            )
        )
        write_csv(path, [("policy", "round", "regret", "stderr"), *rows])

    def __repr__(self) -> str:
        title = f"{counted(self.horizon, 'round')} on {self.environment.description}"
        stopped = f" (stopped early: {self.stopped})" if self.stopped else ""
        return "\n".join([f"{title}{stopped}", *(f"  {outcome!r}" for outcome in self)])


def known(value: float) -> float | None:
    """A number, or None for NaN, which neither JSON nor a spreadsheet has."""
    return None if math.isnan(value) else value


def amount(value: float) -> str:
    """A number to four digits, or to the nearest whole one if it has more.

    >>> amount(0.0123456), amount(185.494), amount(123456.7)
    ('0.01235', '185.5', '123,457')
    """
    if math.isnan(value):
        return "unknown"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def estimate(value: float, stderr: float) -> str:
    """A mean with its standard error, to the digits that the error leaves meaningful.

    >>> estimate(23.2861, 0.406), estimate(6544.2, 31.9), estimate(12.0, math.nan)
    ('23.29 ± 0.41', '6,544 ± 32', '12')
    """
    if math.isnan(value):
        return "unknown"
    if not stderr > 1e-9 * abs(value):  # one run, or runs that differ only by rounding
        return f"{value:,.7g}" + ("" if math.isnan(stderr) else " ± 0")
    places = max(0, 1 - math.floor(math.log10(stderr)))
    return f"{value:,.{places}f} ± {stderr:,.{places}f}"
