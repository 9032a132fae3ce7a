"""Linear bandits: an arm is a vector x, and pays x·θ plus Gaussian noise."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bandits import worlds
from bandits.checks import (
    FINEST,
    MAX_REWARD,
    Numbers,
    arm_count,
    checked_vectors,
    noise_scale,
    tied_at_top,
)
from bandits.environments.arms import Arms
from bandits.environments.base import ANY_REWARD, Environment, Needs
from bandits.environments.own import PlainWorld
from bandits.protocols import Floats, World
from shatter.errors import InputError, counted

type ArmsOfRound = Callable[[int, np.random.Generator], ArrayLike]


class Extent(NamedTuple):
    length: float
    """That of the longest arm."""
    widest_gap: float


class Linear(Arms):
    """The same arms in every round, a row each.

    >>> arms = Linear([[1, 0], [0, 1], [0.6, 0.8]], theta=[0.5, 0.25])
    >>> arms, arms.means
    (<3 linear arms in 2 dimensions with σ = 1>, array([0.5 , 0.25, 0.5 ]))
    """

    stochastic = static = True

    def __init__(
        self,
        arms: ArrayLike,
        theta: Numbers,
        sigma: float = 1.0,
        *,
        names: Sequence[str] | None = None,
    ) -> None:
        self.features = checked_vectors(arms, 2, "the arms are rows of numbers, all of one length")
        self.theta = _checked_theta(theta)
        super().__init__(_means(self.features, self.theta, sigma)[np.newaxis], False, names)
        self._make_gaussian(noise_scale(sigma))
        self.extent: Extent | None = _extent(self.features, self.means)

    @property
    def description(self) -> str:
        return _described(self.arms, self.theta, self.sigma)

    def facts(self) -> dict[str, object]:
        return {**super().facts(), "features": self.features.copy(), "dimension": len(self.theta)}


class Contextual(Environment):
    """New arms in each round. Regret is measured against each round's best.

    `arms` is an array of rounds × arms × dimensions, or a function from a round and a NumPy
    Generator to that round's arms. An array is played in compiled code, and so far faster.

    >>> Contextual(lambda time, rng: rng.normal(size=(10, 3)), theta=[1, 0, 0], sigma=0.1)
    <10 linear arms in 3 dimensions with σ = 0.1, new in each round>
    """

    reward_range = ANY_REWARD
    features: Floats | None = None
    """Every round's arms, unless a function gives them."""
    extent: Extent | None = None

    def __init__(self, arms: ArrayLike | ArmsOfRound, theta: Numbers, sigma: float = 1.0) -> None:
        self.theta, self.sigma = _checked_theta(theta), noise_scale(sigma)
        if callable(arms):
            self._source = _DrawnArms(arms, self.theta, self.sigma)
            self.arms = arm_count(len(self._source.context(0, np.random.default_rng(0))))
        else:
            rule = "the arms are an array of rounds × arms × dimensions, or a function"
            self.features = checked_vectors(arms, 3, rule)
            self.expected = _means(self.features, self.theta, sigma)
            self.extent = _extent(self.features, self.expected)
            self.rounds, self.arms = len(self.features), arm_count(self.features.shape[1])
        self.names, self.gaps = tuple(map(str, range(self.arms))), np.zeros(self.arms)

    @property
    def description(self) -> str:
        return f"{_described(self.arms, self.theta, self.sigma)}, new in each round"

    def notes(self) -> Iterator[str]:
        yield "Regret is against each round's best arm."

    def facts(self) -> dict[str, object]:
        return {**super().facts(), "sigma": self.sigma, "dimension": len(self.theta)}

    def world(self, needs: Needs, horizon: int) -> World:
        if self.features is None:
            return PlainWorld(self._source)
        means = self.expected
        rewards = worlds.Changing(worlds.Bells(self.sigmas), means, means.max(axis=1), len(means))
        return worlds.Shown(rewards, self.features) if needs.context else rewards


class _DrawnArms:
    """Arms that come from a function, as an environment in plain Python."""

    def __init__(self, draw: ArmsOfRound, theta: Floats, sigma: float) -> None:
        self._draw, self._theta, self._sigma = draw, theta, sigma
        self._means: Floats | None = None

    def context(self, time: int, rng: np.random.Generator) -> Floats:
        rule = f"the arms of round {time:,} must be rows of numbers, all of one length"
        features = checked_vectors(self._draw(time, rng), 2, rule)
        if self._means is not None and len(features) != len(self._means):
            found = counted(len(features), "arm")
            raise InputError(f"round {time:,} has {found}, but the first had {len(self._means):,}")
        self._means = _means(features, self._theta, self._sigma)
        return features

    def pull(self, arm: int, time: int, rng: np.random.Generator) -> tuple[float, float]:
        assert self._means is not None
        mean = self._means[arm]
        return mean + self._sigma * rng.standard_normal(), self._means.max() - mean


def _checked_theta(theta: Numbers) -> Floats:
    return checked_vectors(theta, 1, "θ is a list of numbers, one for each coordinate of an arm")


def _means(features: Floats, theta: Floats, sigma: float) -> Floats:
    if features.shape[-1] != len(theta):
        coordinates = counted(features.shape[-1], "coordinate")
        raise InputError(f"each arm has {coordinates}, but θ has {len(theta):,}")
    for what, numbers in (("the arms' coordinates", features), ("the numbers in θ", theta)):
        if 0 < np.abs(numbers).max() < 1 / MAX_REWARD:  # their squares could underflow
            raise InputError(f"{what} are all nearer 0 than the limit of {1 / MAX_REWARD:g}")
    sizes = np.abs(features) @ np.abs(theta)
    means, size = tied_at_top(features @ theta, sizes), float(sizes.max())
    if max(noise_scale(sigma), np.ptp(means, axis=-1).max()) < FINEST * size:
        raise InputError(f"the terms of x·θ reach {size:g}, and would round the arms' gaps away")
    return means


def _extent(features: Floats, means: Floats) -> Extent:
    lengths = np.linalg.norm(features, axis=-1)
    return Extent(float(lengths.max()), float(np.ptp(means, axis=-1).max()))


def _described(arms: int, theta: Floats, sigma: float) -> str:
    return f"{arms:,} linear arms in {counted(len(theta), 'dimension')} with σ = {sigma:g}"
