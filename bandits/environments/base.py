"""What the simulator asks of every environment."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bandits.protocols import Floats, Ints, World

if TYPE_CHECKING:
    from bandits.games.game import Game
    from shatter.io.graphs import GraphFile

ANY_REWARD = (-math.inf, math.inf)


class Feedback(Enum):
    """What a policy learns from."""

    OWN = auto()
    """It needs the reward of the arm that it pulls, and uses no other."""
    SIDE = auto()
    """It needs the reward of the arm that it pulls, and learns from the others that it sees."""
    ANY = auto()
    """It takes whatever rewards a feedback graph reveals."""
    SIGNAL = auto()
    """It takes the signals of a game."""
    WHATEVER = auto()
    """It takes rewards or signals, as the environment has them."""


def refuse_rewards(feedback: Feedback) -> str | None:
    """A game's objection to a policy that needs more than signals."""
    if feedback in (Feedback.SIGNAL, Feedback.WHATEVER):
        return None
    return "learns from rewards, but a game shows only signals: try cbp or forced-exploration"


class Needs(NamedTuple):
    """What a world must know of the policy that it is built for."""

    feedback: Feedback
    context: bool
    """Whether it looks at the arms' vectors before it selects."""
    relative: bool
    """Whether it plays alike if a constant is added to every reward."""


class Environment(ABC):
    """Arms, what pulling them reveals, and what regret is measured against."""

    arms: int
    names: tuple[str, ...]
    gaps: Floats
    """How far each arm falls short of the best, on average."""
    rounds: int | None = None
    """The most rounds that can be played, if there is a limit. It is the default horizon."""
    graph: GraphFile | None = None
    """The feedback graph, on the arms' numbers."""
    stochastic = False
    """Whether the rounds are independent draws from one distribution."""
    static = False
    """Whether play cannot affect the rewards, and regret is against one arm for the whole run."""
    reward_range = (0.0, 1.0)
    sigma = 0.5
    """Rewards are σ-sub-Gaussian. By Hoeffding's lemma, half the width of their range serves."""
    reading = ""
    """How its file was read, in words."""

    @property
    @abstractmethod
    def description(self) -> str: ...

    @abstractmethod
    def world(self, needs: Needs, horizon: int) -> World:
        """The part that the loop plays, for a policy with these needs."""

    def notes(self) -> Iterator[str]:
        """Sentences that a reader of the regret should have."""
        yield from ()

    def facts(self) -> dict[str, object]:
        """What a policy may be told in advance, by parameter name: never the means."""
        return {"graph": self.graph}

    def game(self) -> "Game | None":  # noqa: UP037
        """The partial-monitoring game that this can be played as, if there is one."""
        return None

    def objection(self, feedback: Feedback) -> str | None:
        """Why this kind of feedback cannot be had, as the end of a sentence, if it cannot."""
        if feedback == Feedback.SIGNAL and self.game() is None:
            return "plays a game, or a feedback graph as its game, and these arms are neither"
        return None

    def unavoidable(self, rounds: Ints) -> Floats:
        """What the benchmark itself costs by each of these rounds, as the world counts cost."""
        return np.zeros(len(rounds))

    @property
    def sigmas(self) -> Floats:
        """Each arm's own σ."""
        return np.full(self.arms, self.sigma)

    @property
    def audience(self) -> int:
        """The most rewards that one pull reveals."""
        return 1 if self.graph is None else int(np.diff(self.graph.starts()).max())

    def breach_of(self, assumed: tuple[float, float]) -> str | None:
        """How the rewards leave the range that a policy assumes, as the end of a sentence."""
        (low, high), (least, most) = assumed, self.reward_range
        if low <= least and most <= high:
            return None
        return f"assumes rewards in [{low:g}, {high:g}], but {self._extreme(least < low)}"

    def _extreme(self, lowest: bool) -> str:
        limit = self.reward_range[not lowest]
        if math.isinf(limit):
            return "Gaussian rewards are unbounded"
        return f"these rewards reach {limit:g}"

    def __repr__(self) -> str:
        return f"<{self.description}>"
