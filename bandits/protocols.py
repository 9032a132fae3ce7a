"""The two sides of a round, as the simulator sees them: a policy's Rule, an environment's World.

Each is a NamedTuple with `compiled_methods`, so the loop is compiled for each pair that meets.
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from shatter.compiled.random import Stream

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]

WAITING = -1
"""What `select` returns, having drawn nothing, when it needs a solver's result from Python."""
FINISHED = -2
"""`select` returns FINISHED − a to end the run and name a as the best arm."""


class Tap(Protocol):
    """One arm, with its mean at hand: a streak need not look that up for each reward."""

    def reward(self, stream: Stream) -> float: ...


class Source(Protocol):
    """Arms whose means never change."""

    def tap(self, arm: int) -> Tap: ...


class Rule(Protocol):
    """A policy's state and its steps."""

    def select(self, stream: Stream) -> int: ...

    def update(self, arm: int, reward: Any, stream: Stream) -> None:
        """Learn an arm's reward or, in a game, the number of the signal that it showed."""

    def streak(self, source: Source, limit: int, nature: Stream) -> int:
        """The simulator's shortcut, after an update: play up to `limit` more rounds at once.

        They must be rounds in which the same arm would surely be selected again. It returns how
        many there were, and 0 is always right.
        """


class RelativeRule(Rule, Protocol):
    def lower(self, amount: float) -> None:
        """Take a constant from every reward so far. Only Python calls it."""


class ContextRule(Rule, Protocol):
    def show(self, features: Floats) -> None:
        """See this round's arms, a row each."""


class World(Protocol):
    """An environment's part in a round. Runs share one world, so it never changes."""

    def pose(self, rule: Any, time: int) -> None:
        """Show the rule whatever it may see before it selects."""

    def answer(
        self, rule: Rule, arm: int, time: int, room: int, choices: Stream, nature: Stream
    ) -> tuple[int, float]:
        """Tell the rule what the arm reveals. Return the rounds played, and what they cost.

        That is one round, unless a streak fills some of the `room` for more.
        """
