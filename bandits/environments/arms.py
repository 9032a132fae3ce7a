"""Arms that pay rewards, and those of them whose means never change."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from bandits import worlds
from bandits.checks import (
    FAR,
    MAX_REWARD,
    Numbers,
    arm_count,
    checked_means,
    flag,
    noise_scales,
    number_in,
)
from bandits.environments.base import ANY_REWARD, Environment, Feedback, Needs
from bandits.protocols import Floats, World
from shatter.errors import InputError, counted, listed, of_kind

if TYPE_CHECKING:
    from bandits.games.game import Game
    from shatter.io.graphs import GraphLike

_FINEST = 1e-12
"""The least share of the rewards' size at which their differences are worth adding up."""


class Arms(Environment):
    """Arms and their rewards. With `losses`, the numbers are losses, and a reward is 1 − loss.

    A pull reveals its own reward and no other, unless the arms are put `under` a feedback graph.
    """

    noise: worlds.Noise
    binary = False
    """Whether every reward is 0 or 1."""

    def __init__(self, values: Floats, losses: bool, names: Sequence[str] | None = None) -> None:
        self.arms = arm_count(values.shape[1])
        self.losses = flag(losses, "losses")
        self.expected: Floats = np.ascontiguousarray(1 - values if losses else values)
        """The expected rewards: a column an arm, and a row for each stretch of rounds."""
        self.means: Floats = self.expected.mean(axis=0)
        self.gaps = self.means.max() - self.means
        given = range(self.arms) if names is None else of_kind(names, Iterable, "the arms' names")
        self.names = tuple(map(str, given))
        if len(self.names) != self.arms:
            raise InputError(f"there are {self.arms:,} arms but {counted(len(self.names), 'name')}")
        self._named = names is not None

    def under(self, graph: "GraphLike | str") -> Self:  # noqa: UP037
        """These arms under a feedback graph: a networkx graph, a file, or a graph's name.

        An arc a → b means that pulling a reveals the reward of b.

        >>> Bernoulli([0.2, 0.5, 0.6]).under("revealing-action").graph
        <directed graph: 3 vertices, 3 arcs, 1 loop>
        """
        from bandits.feedback import graph_on_arms

        result = copy(self)
        vars(result).pop("_game", None)
        result.graph, vertices = graph_on_arms(graph, self.names)
        result.names = self.names if self._named else tuple(vertices)
        return result

    def facts(self) -> dict[str, object]:
        if not isinstance(self.noise, worlds.Bells):
            return super().facts()
        alike = np.ptp(self.sigmas) == 0
        return {**super().facts(), "sigma": self.sigma if alike else self.sigmas}

    @property
    def sigmas(self) -> Floats:
        return self.noise.sigmas.copy() if isinstance(self.noise, worlds.Bells) else super().sigmas

    def game(self) -> "Game | None":  # noqa: UP037
        return self._game

    def objection(self, feedback: Feedback) -> str | None:
        if feedback == Feedback.SIGNAL and self.graph is not None and self._game is None:
            from bandits.games.from_graph import MAX_VERTICES

            return f"plays a graph only with rewards of 0 or 1, and up to {MAX_VERTICES} arms"
        return super().objection(feedback)

    def world(self, needs: Needs, horizon: int) -> World:
        rewards, graph = self._rewards(self._origin(needs), horizon), self.graph
        if needs.feedback == Feedback.SIGNAL:
            from bandits.games.arrays import arrays_of

            assert graph is not None and self._game is not None
            signals = arrays_of(self._game).signals
            return worlds.WatchedAsGame(rewards, graph.starts(), graph.targets.copy(), signals)
        if graph is None or needs.feedback == Feedback.OWN:
            return rewards
        return worlds.Watched(rewards, graph.starts(), graph.targets.copy())

    def _rewards(self, origin: float, horizon: int) -> worlds.Rewards:
        """The world with no graph, and with `origin` taken from every reward."""
        return worlds.Steady(self.noise, self.means - origin, self.gaps)

    def _origin(self, needs: Needs) -> float:
        """What to take from every reward. For a policy that would notice, that is nothing."""
        usual_best = self._usual_best
        within_bounds = self.reward_range != ANY_REWARD and abs(usual_best) <= 1
        if within_bounds or abs(usual_best) <= FAR * self._scale:
            return 0.0
        if needs.relative:
            return usual_best
        if 0 < max(self._scale, np.ptp(self.means)) < _FINEST * abs(usual_best):
            raise InputError(
                f"rewards near {usual_best:g} leave too few digits for their gaps and noise:"
                " subtract a constant from them all"
            )
        return 0.0

    @cached_property
    def _usual_best(self) -> float:
        return float(np.median(self.expected.max(axis=1)))

    @property
    def _scale(self) -> float:
        """The size of the differences that a policy must tell apart."""
        return float(self.sigmas.min())

    def _make_gaussian(self, sigma: Numbers) -> None:
        sigmas = noise_scales(sigma, self.arms)
        self.noise, self.reward_range = worlds.Bells(sigmas), ANY_REWARD
        self.sigma = float(sigmas.max())

    @property
    def _noise_text(self) -> str:
        sigmas = [f"{sigma:g}" for sigma in self.sigmas]
        return f"σ = {listed(sigmas if len(set(sigmas)) > 1 else sigmas[:1], 8)}"

    @cached_property
    def _game(self) -> Game | None:
        from bandits.games.from_graph import MAX_VERTICES, observation_game

        if self.graph is None or not self.binary or self.arms > MAX_VERTICES:
            return None
        arcs = set(zip(self.graph.sources.tolist(), self.graph.targets.tolist()))
        return observation_game(range(self.arms), lambda a, b: (a, b) in arcs)


class SteadyArms(Arms):
    """Each arm's rewards are independent draws from one distribution."""

    stochastic = static = True

    @property
    def description(self) -> str:
        means = _told_apart((1 - self.means if self.losses else self.means).tolist())
        what = "mean losses" if self.losses else "means"
        return f"{self.arms:,} {type(self).__name__} arms with {what} {listed(means, 8)}"


class Bernoulli(SteadyArms):
    """Each arm pays 1 with probability its mean, and otherwise 0.

    >>> Bernoulli([0.5, 0.6])
    <2 Bernoulli arms with means 0.5, 0.6>
    """

    noise, binary = worlds.Coins(), True

    def __init__(self, means: Numbers, *, losses: bool = False) -> None:
        super().__init__(checked_means(means, 0, 1, losses), losses)


class Gaussian(SteadyArms):
    """Each arm pays its mean plus normal noise with standard deviation `sigma`, or with its own.

    >>> Gaussian([0, 1.5], sigma=2), Gaussian([0, 1.5], sigma=[1, 3]).sigmas
    (<2 Gaussian arms with means 0, 1.5 and σ = 2>, array([1., 3.]))
    """

    def __init__(self, means: Numbers, sigma: Numbers = 1.0, *, losses: bool = False) -> None:
        super().__init__(checked_means(means, -MAX_REWARD, MAX_REWARD, losses), losses)
        self._make_gaussian(sigma)

    @property
    def description(self) -> str:
        return f"{super().description} and {self._noise_text}"


class Beta(SteadyArms):
    """Continuous rewards in [0, 1]: an arm with mean μ pays a draw from Beta(cμ, c(1 − μ)).

    The variance is μ(1 − μ)/(c + 1), where c is the `concentration`.

    >>> Beta([0.2, 0.3], losses=True).means
    array([0.8, 0.7])
    """

    def __init__(self, means: Numbers, concentration: float = 4.0, *, losses: bool = False) -> None:
        super().__init__(checked_means(means, 0, 1, losses), losses)
        self.noise = worlds.Betas(number_in(concentration, "the concentration", 2, 1e12))


def _told_apart(numbers: list[float]) -> list[str]:
    """Ten digits of each, or all of them if ten would make two look alike."""
    short = [f"{number:.10g}" for number in numbers]
    return short if len(set(short)) == len(set(numbers)) else [f"{x:.17g}" for x in numbers]
