"""Estimators of the difference between two actions' losses, or the proof that there is none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from bandits.games.game import Game
from shatter.errors import InputError
from shatter.exact.matrices import Number, common_denominator, dot, echelon, solve, transpose

MAX_SYSTEM = 20_000_000
"""The most outcomes × signals in a linear system."""

type Signal = tuple[int, str]
"""An action, and a symbol that it can show."""


@dataclass(frozen=True)
class Estimator:
    """Values for signals such that, at every outcome, those shown add up to loss(a) − loss(b).

    Playing an action with probability p, and dividing its signal's value by p, then gives an
    unbiased estimate of that difference.
    """

    pair: tuple[int, int]
    values: Mapping[Signal, Fraction]
    """A signal that is left out has the value 0."""


@dataclass(frozen=True)
class Obstacle:
    """Two outcome distributions that the observers cannot tell apart, though they ought to.

    Each observer shows each signal equally often under both, so any estimator would have the
    same mean under both. Yet the expected differences loss(a) − loss(b) are not the same.
    """

    pair: tuple[int, int]
    observers: tuple[int, ...]
    distributions: tuple[tuple[Fraction, ...], ...]
    differences: tuple[Number, ...]


@dataclass(frozen=True)
class _Expansion:
    """A loss row as a sum of signals, and a remainder that is 0 just when none is needed."""

    values: Mapping[Signal, Fraction]
    remainder: tuple[Fraction, ...]


class Signals:
    """What sets of actions, the observers, reveal about a game's losses."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._scales = [common_denominator(row) for row in game.loss]
        self._whole = [[int(x * scale) for x in row] for row, scale in zip(game.loss, self._scales)]
        self._shown_at: list[dict[str, list[int]]] = [{} for _ in game.actions]
        for outcomes, row in zip(self._shown_at, game.feedback):
            for outcome, symbol in enumerate(row):
                outcomes.setdefault(symbol, []).append(outcome)
        self._expansions = lru_cache(64)(self._expand)

    def observable(self, a: int, b: int, observers: tuple[int, ...]) -> bool:
        """Whether a and b have an estimator that needs only the observers, who include both."""
        if len(observers) == 2:
            return self._from_pair(a, b) is not None
        expansions = self._expansions(observers)
        return expansions[a].remainder == expansions[b].remainder

    def estimator(self, a: int, b: int, observers: tuple[int, ...]) -> Estimator | None:
        if len(observers) == 2:
            whole, scale = self._from_pair(a, b), self._scales[a] * self._scales[b]
            if whole is None:
                return None
            values = {signal: Fraction(x, scale) for signal, x in whole.items()}
        elif self.observable(a, b, observers):
            first, second = (self._expansions(observers)[c].values for c in (a, b))
            values = {signal: x - second[signal] for signal, x in first.items()}
        else:
            return None
        ordered = sorted(values.items(), key=lambda item: (item[0][0] != a, item[0][0]))
        return Estimator((a, b), {signal: x for signal, x in ordered if x})

    def obstacle(self, a: int, b: int, observers: tuple[int, ...]) -> Obstacle:
        """For a pair with no estimator: a direction that moves its gap and no signal, in halves."""
        gap = [x - y for x, y in zip(self._game.loss[a], self._game.loss[b])]
        indicators = list(self._indicators(observers).values())
        direction = solve([*indicators, gap], [0] * len(indicators) + [1])
        assert direction is not None
        # An action's indicators add up to 1 at each outcome, so the direction adds up to 0.
        total = sum((abs(x) for x in direction), Fraction(0))
        halves = tuple(tuple((abs(x) + sign * x) / total for x in direction) for sign in (1, -1))
        return Obstacle((a, b), observers, halves, tuple(dot(gap, half) for half in halves))

    def _from_pair(self, a: int, b: int) -> dict[Signal, int] | None:
        """Solve value(signal of a) + value(signal of b) = gap at each outcome, in linear time.

        Outcomes link the signals into a graph, and one value in each component fixes the rest.
        """
        scale_a, scale_b = self._scales[a], self._scales[b]
        gap = [x * scale_b - y * scale_a for x, y in zip(self._whole[a], self._whole[b])]
        quieter = min(a, b, key=lambda c: len(self._shown_at[c]))
        values: dict[Signal, int] = {}
        for root in self._shown_at[quieter]:
            waiting = [] if (quieter, root) in values else [(quieter, root)]
            values.setdefault((quieter, root), 0)
            while waiting:
                action, symbol = signal = waiting.pop()
                partner = a + b - action
                for outcome in self._shown_at[action][symbol]:
                    linked = partner, self._game.feedback[partner][outcome]
                    if linked not in values:
                        values[linked] = gap[outcome] - values[signal]
                        waiting.append(linked)
                    elif values[linked] + values[signal] != gap[outcome]:
                        return None
        return values

    def _expand(self, observers: tuple[int, ...]) -> dict[int, _Expansion]:
        """Write all the observers' losses in terms of their signals, with one elimination."""
        indicators = self._indicators(observers)
        signals, count = list(indicators), len(indicators)
        columns = [*indicators.values(), *(self._whole[c] for c in observers)]
        pivots = echelon(transpose(columns), count)
        expansions = {}
        for place, action in enumerate(observers):
            terms = {j: row[place] / self._scales[action] for j, row in pivots.items()}
            expansions[action] = _Expansion(
                {signals[j]: x for j, x in terms.items() if j < count},
                tuple(x for j, x in terms.items() if j >= count),
            )
        return expansions

    def _indicators(self, observers: Sequence[int]) -> dict[Signal, list[int]]:
        """For each distinct signal, 1 at the outcomes that show it. Richer observers come first."""
        distinct: dict[tuple[int, ...], Signal] = {}
        for action in sorted(observers, key=lambda c: -len(self._shown_at[c])):
            for symbol, outcomes in self._shown_at[action].items():
                distinct.setdefault(tuple(outcomes), (action, symbol))
        width = len(self._game.outcomes)
        if width * len(distinct) > MAX_SYSTEM:
            raise InputError(
                f"this game needs a system of {width:,} outcomes × {len(distinct):,} signals, "
                f"which is past the limit of {MAX_SYSTEM:,} entries"
            )
        indicators = {signal: [0] * width for signal in distinct.values()}
        for shown_at, signal in distinct.items():
            for outcome in shown_at:
                indicators[signal][outcome] = 1
        return indicators
