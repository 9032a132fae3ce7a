"""What playing a game needs to know of its class: its leaders, and where it is hardest."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from bandits.games.arrays import Arrays, arrays_of
from bandits.games.classification import Classification, classify
from bandits.games.game import Game
from shatter.errors import UndecidedError, listed
from shatter.exact.numbers import number_text
from shatter.solvers.linear import Solution, solve_nonnegative

MAX_ACTIONS = 64

type Distribution = list[Fraction]
type Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Study:
    classification: Classification
    arrays: Arrays

    @cached_property
    def leaders(self) -> NDArray[np.int64]:
        """The Pareto optimal actions, one for each row of losses. One is best in any hindsight."""
        loss = self.classification.game.loss
        return np.array(sorted({loss[a]: a for a in reversed(self.classification.pareto)}.values()))

    @cached_property
    def differences(self) -> Floats:
        """What each leader loses beyond the first: a row an outcome. Estimates add up to it."""
        losses = self.arrays.losses[self.leaders]
        differences: Floats = (losses - losses[0]).T
        return differences

    @cached_property
    def basis(self) -> NDArray[np.int64]:
        """Outcomes whose signals span those of all: an estimator right at these is right at all."""
        from scipy.linalg import qr

        triangle, order = qr(self.arrays.indicators.T, mode="r", pivoting=True)
        return np.sort(order[: np.count_nonzero(np.abs(triangle.diagonal()) > 1e-9)]).astype(
            np.int64
        )

    @cached_property
    def crossing(self) -> tuple[Distribution, Distribution, Distribution]:
        """A line of distributions across the border of the hardest neighbours: end, tie and end.

        Each of the two is alone in being best on its side, near the tie, so no action is best at
        both ends. If they have an obstacle, its observers see the same all along the line.
        """
        hardest, loss = self.classification.hardest, self.classification.game.loss
        assert hardest is not None
        a, b = hardest.pair
        if obstacle := self.classification.obstacle(a, b):
            direction = [x - y for x, y in zip(*obstacle.distributions)]
        else:
            gap = [x - y for x, y in zip(loss[a], loss[b])]
            direction = [len(gap) * x - sum(gap) for x in gap]
        # The proof that a game is hopeless is printed, so it takes no more outcomes than it needs.
        sparse = self.classification.kind == "hopeless"
        tie = self._inside_border([int(x != 0 or not sparse) for x in direction])
        return _farthest(tie, direction), tie, _farthest(tie, [-x for x in direction])

    @cached_property
    def hopeless(self) -> str | None:
        """If no learner can succeed, a sentence that proves it."""
        if self.classification.kind != "hopeless":
            return None
        first, _, second = self.crossing
        return (
            "no learner can succeed, since every action shows each signal as often"
            f" under {self._described(first)}, as under {self._described(second)},"
            " and no action is best under both"
        )

    def _inside_border(self, floors: list[int]) -> Distribution:
        """Weights on or above the floors, at which the pair ties and leads all its rivals."""
        hardest, loss = self.classification.hardest, self.classification.game.loss
        assert hardest is not None
        a, b = hardest.pair
        rivals = [c for c in self.leaders.tolist() if c not in hardest.neighbourhood]
        rows: list[list[Fraction | int]] = []
        target: list[Fraction | int] = []
        for c in (b, *rivals):  # the unknowns are each weight less its floor, and each lead less 1
            gap = [x - y for x, y in zip(loss[c], loss[a])]
            rows.append([*gap, *(-int(c == rival) for rival in rivals)])
            target.append(int(c != b) - sum(x * floor for x, floor in zip(gap, floors)))
        found = solve_nonnegative(rows, target)
        assert isinstance(found, Solution)
        weights = [floor + x for floor, x in zip(floors, found.x)]
        total = sum(weights)
        return [weight / total for weight in weights]

    def _described(self, distribution: Distribution) -> str:
        game = self.classification.game
        losses = [sum(x * p for x, p in zip(row, distribution)) for row in game.loss]
        shares = [f"{y}: {number_text(p)}" for y, p in zip(game.outcomes, distribution) if p]
        best = game.actions[losses.index(min(losses))]
        return f"{{{listed(shares, len(shares))}}}, where {listed([best])} is best"


def _farthest(start: Distribution, direction: list[Fraction]) -> Distribution:
    length = min(-p / x for p, x in zip(start, direction) if x < 0)
    return [p + length * x for p, x in zip(start, direction)]


def class_notes(game: Game) -> Iterator[str]:
    """The class of a game that is small enough to be learned, unless Ctrl-C prevents that."""
    with suppress(UndecidedError):
        if len(game.actions) <= MAX_ACTIONS:
            found, proof = study_of(game).classification, study_of(game).hopeless
            rate = "is 0" if found.kind == "trivial" else f"grows as {found.regret}"
            yield f"The game is {found.kind}: {proof or f'its minimax regret {rate}'}."


@lru_cache(maxsize=8)
def study_of(game: Game) -> Study:
    classification = classify(game)
    if classification.stopped:
        raise UndecidedError(f"the game was not classified: {classification.stopped}")
    return Study(classification, arrays_of(game))
