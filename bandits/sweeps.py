"""How regret depends on the horizon, as the exponent β of a fit to c·T^β, and on the gap."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, cast

import numpy as np

from bandits.catalogue import PolicyLike
from bandits.checks import Numbers, checked_vectors, round_count
from bandits.environments.base import Environment
from bandits.environments.own import EnvironmentLike, as_environment
from bandits.protocols import Floats, Ints
from bandits.results import Comparison, Outcome, estimate
from bandits.simulation import simulate
from shatter.errors import InputError, of_kind, one_or_more
from shatter.runtime import Deadline, Seed, generator

type Family = Callable[[Any], EnvironmentLike | Sequence[EnvironmentLike]]


class Series(ABC):
    """One policy's outcomes on a series of problems, tuned afresh for each."""

    axis: ClassVar[str]
    """What changes along the series."""
    outcomes: tuple[Outcome, ...]
    fewest_runs: int
    """The fewest that were finished on any problem."""

    @property
    @abstractmethod
    def steps(self) -> Floats | Ints:
        """Its value for each outcome."""

    @property
    def policy(self) -> str:
        return self.outcomes[0].policy

    @property
    def regrets(self) -> Floats:
        return np.array([outcome.regret for outcome in self.outcomes])

    @property
    def stderrs(self) -> Floats:
        return np.array([outcome.stderr for outcome in self.outcomes])


@dataclass(frozen=True, eq=False, repr=False)
class GapCurve(Series):
    """One policy's outcome at each gap."""

    axis = "gap"
    gaps: Floats
    outcomes: tuple[Outcome, ...]
    fewest_runs: int

    @property
    def steps(self) -> Floats:
        return self.gaps

    def __repr__(self) -> str:
        worst = int(np.nan_to_num(self.regrets, nan=-np.inf).argmax())
        regret = estimate(self.regrets[worst], self.stderrs[worst])
        return f"<{self.policy}: largest regret {regret}, at gap {self.gaps[worst]:g}>"


@dataclass(frozen=True, eq=False, repr=False)
class Growth(Series):
    """One policy's outcome at each horizon."""

    axis = "horizon"
    horizons: Ints
    outcomes: tuple[Outcome, ...]
    fewest_runs: int

    @property
    def steps(self) -> Ints:
        return self.horizons

    @property
    def exponent(self) -> float:
        """The least-squares slope of ln regret on ln T, over the horizons with a finished run.

        It is NaN unless there are two of those, and the regret is positive at each.
        """
        return self._fit()[0]

    @property
    def stderr(self) -> float:
        """The exponent's sampling error. It does not say how well a power law fits."""
        return self._fit()[1]

    def _fit(self) -> tuple[float, float]:
        played = ~np.isnan(self.regrets)
        regrets, x = self.regrets[played], np.log(self.horizons[played])
        if len(x) < 2 or regrets.min() <= 0:
            return np.nan, np.nan
        weights = (x - x.mean()) / (len(x) * x.var())
        error = np.linalg.norm(weights * self.stderrs[played] / regrets)
        return float(weights @ np.log(regrets)), float(error)

    def __repr__(self) -> str:
        return f"<{self.policy}: exponent {estimate(self.exponent, self.stderr)}>"


def sweep(
    policies: PolicyLike | Sequence[PolicyLike],
    environment: EnvironmentLike | Family,
    horizons: Sequence[int],
    runs: int = 100,
    *,
    rng: Seed = None,
    jobs: int = 1,
    cluster: str | None = None,
    time_limit: float | None = None,
) -> list[Growth]:
    """`simulate` at each horizon, shortest first and with independent runs: a Growth a policy.

    `environment` may be a function of the horizon. If that gives several, a policy's worst counts.

    >>> from bandits import Bernoulli
    >>> (growth,) = sweep("uniform", Bernoulli([0.2, 0.8]), [100, 1000, 10_000], rng=0)
    >>> round(growth.exponent, 1)
    1.0
    """
    ordered = sorted(
        {round_count(horizon) for horizon in of_kind(horizons, Iterable, "a list of horizons")}
    )
    if len(ordered) < 2:
        raise InputError("an exponent needs at least two different horizons")
    problems = [(members(environment, horizon), horizon) for horizon in ordered]
    found = _worst_outcomes(policies, problems, runs, rng, time_limit, jobs=jobs, cluster=cluster)
    return [Growth(np.array(ordered), *each) for each in found]


def sweep_gaps(
    policies: PolicyLike | Sequence[PolicyLike],
    environment: Family,
    gaps: Numbers,
    horizon: int | None = None,
    runs: int = 100,
    *,
    rng: Seed = None,
    jobs: int = 1,
    cluster: str | None = None,
    time_limit: float | None = None,
) -> list[GapCurve]:
    """`simulate` on `environment(gap)` for each gap, with independent runs: a GapCurve a policy.

    >>> from bandits import Gaussian
    >>> sweep_gaps("etc(25)", lambda gap: Gaussian([0, -gap]), [0.01, 0.2, 1], 1000, rng=0)
    [<etc(n=25): largest regret ... at gap 0.2>]
    """
    ordered = np.unique(checked_vectors(gaps, 1, "the gaps are a list of numbers"))
    of_kind(environment, Callable, "a function from a gap to an environment")
    problems = [(members(environment, gap), horizon) for gap in ordered.tolist()]
    found = _worst_outcomes(policies, problems, runs, rng, time_limit, jobs=jobs, cluster=cluster)
    return [GapCurve(ordered, *each) for each in found]


def members(family: EnvironmentLike | Family, parameter: float) -> list[Environment]:
    """The environments that a sweep plays at one horizon or gap."""
    is_function = callable(family) and not isinstance(family, type) and not hasattr(family, "pull")
    found = one_or_more(cast(Family, family)(parameter) if is_function else family)
    return [as_environment(member) for member in found or [None]]


def _worst_outcomes(
    policies: PolicyLike | Sequence[PolicyLike],
    problems: Sequence[tuple[list[Environment], int | None]],
    runs: int,
    rng: Seed,
    time_limit: float | None,
    **workers: Any,
) -> Iterator[tuple[tuple[Outcome, ...], int]]:
    """For each policy, its outcome on the worst member of each problem, and its fewest runs."""
    deadline, played = Deadline(time_limit), []
    play: Callable[..., Comparison] = partial(simulate, policies, rng=generator(rng), **workers)
    for family, horizon in problems:
        comparisons = [play(each, horizon, runs, time_limit=deadline.remaining) for each in family]
        played.append(list(zip(*comparisons)))
    for series in zip(*played):
        yield tuple(map(_worst, series)), min(each.runs for family in series for each in family)


def _worst(outcomes: Sequence[Outcome]) -> Outcome:
    """A member with no finished run could have been the worst, so then that is unknown."""
    return max(outcomes, key=lambda outcome: outcome.regret if outcome.runs else np.inf)
