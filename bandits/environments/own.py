"""An environment in plain Python, in the shape that the simulator expects."""

import math
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from bandits.checks import arm_count, as_float, checked_arms, noise_scale, reward_interval
from bandits.environments.base import ANY_REWARD, Environment, Feedback, Needs, refuse_rewards
from bandits.protocols import Rule, World
from shatter.compiled.random import Stream
from shatter.errors import InputError, quoted

if TYPE_CHECKING:
    from bandits.games.game import Game


class Pulled(Protocol):
    """What an environment in plain Python must have."""

    arms: int

    def pull(self, arm: int, time: int, rng: np.random.Generator, /) -> tuple[Any, float]:
        """The reward, or a game's signal, and the regret of this round."""


type EnvironmentLike = Environment | Pulled


@dataclass(frozen=True)
class PlainWorld:
    """A user's object as a World. It may keep state, so each run plays a `copy` of its own."""

    source: Any
    rng: np.random.Generator | None = None

    def copy(self, seed: Stream) -> PlainWorld:
        return PlainWorld(deepcopy(self.source), np.random.default_rng(seed))

    def pose(self, rule: Any, time: int) -> None:
        if hasattr(self.source, "context"):
            rule.show(self.source.context(time, self.rng))

    def answer(
        self, rule: Rule, arm: int, time: int, room: int, choices: Stream, nature: Stream
    ) -> tuple[int, float]:
        result = self.source.pull(arm, time, self.rng)
        paired = isinstance(result, tuple | list) and len(result) == 2
        if not (paired and math.isfinite(regret := as_float(result[1]))):
            name = type(self.source).__name__
            raise InputError(f"{name}.pull must return (reward, regret), not {quoted(result)}")
        rule.update(arm, result[0], choices)
        return 1, regret


class OwnEnvironment(Environment):
    """An object with `arms`, their number, and `pull(arm, round, rng)` → (reward, regret).

    Nothing is known of how it draws its rewards, so no bound is shown on it.
    """

    def __init__(self, source: Any) -> None:
        self.source, self.arms = source, arm_count(source.arms)
        self.names, self.gaps = tuple(map(str, range(self.arms))), np.zeros(self.arms)
        self._stated = {
            name: getattr(source, name)
            for name in ("sigma", "features", "changes")
            if getattr(source, name, None) is not None
        }
        if hasattr(source, "context"):
            first = deepcopy(source).context(0, np.random.default_rng(0))
            self._stated["dimension"] = checked_arms(first, self.arms).shape[1]
        usual = ANY_REWARD if "sigma" in self._stated else (0.0, 1.0)
        low, high = self.reward_range = reward_interval(getattr(source, "reward_range", usual))
        self.sigma = noise_scale(source.sigma) if "sigma" in self._stated else (high - low) / 2

    @property
    def description(self) -> str:
        return f"{self.arms:,} arms of {type(self.source).__name__}"

    def facts(self) -> dict[str, object]:
        return {**super().facts(), **self._stated}

    def game(self) -> Game | None:
        return getattr(self.source, "game", None)

    def objection(self, feedback: Feedback) -> str | None:
        if self.game() is None:
            return super().objection(feedback)
        return refuse_rewards(feedback)

    def world(self, needs: Needs, horizon: int) -> World:
        return PlainWorld(self.source)

    def _extreme(self, lowest: bool) -> str:
        return f"those of {type(self.source).__name__} reach {self.reward_range[not lowest]:g}"


def as_environment(given: object) -> Environment:
    if isinstance(given, Environment):
        return given
    if hasattr(given, "arms") and hasattr(given, "pull") and not isinstance(given, type):
        return OwnEnvironment(given)
    raise InputError(
        "the environment is one such as Bernoulli(means) or RandomOutcomes(game, probabilities),"
        f" or an object with arms and pull(arm, round, rng), not {quoted(given)}"
    )
