"""Whether a finite game is trivial, easy, hard or hopeless."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from math import comb
from typing import Literal

from bandits.games.cells import Cells, Status
from bandits.games.estimators import Estimator, Obstacle, Signals
from bandits.games.game import Game, Observability
from shatter.errors import InputError, UndecidedError, counted, listed, of_kind
from shatter.runtime import Deadline, report

type Kind = Literal["trivial", "easy", "hard", "hopeless", "unknown"]

REGRET: dict[Kind, str] = {"trivial": "0", "easy": "√T", "hard": "T^(2/3)", "hopeless": "T"}
# The pair of neighbours that is hardest to observe sets the class.
_KINDS: dict[Observability, Kind] = {"local": "easy", "global": "hard", "none": "hopeless"}


@dataclass(frozen=True)
class Neighbours:
    """Two Pareto optimal actions whose cells meet in a facet."""

    pair: tuple[int, int]
    neighbourhood: tuple[int, ...]
    """Every action whose cell holds that facet, the pair included."""
    observability: Observability


@dataclass(frozen=True, repr=False)
class Classification:
    """A game's class, and the structure behind it. Actions are rows, counted from 0."""

    game: Game
    pareto: tuple[int, ...]
    degenerate: tuple[int, ...]
    dominated: tuple[int, ...]
    neighbours: tuple[Neighbours, ...]
    stopped: str | None
    """Why the work ended early, if it did. The lists then hold what was found by then."""
    _signals: Signals = field(compare=False)

    @property
    def hardest(self) -> Neighbours | None:
        """The first of the pairs that are hardest to observe."""
        order = list(_KINDS)
        return max(self.neighbours, key=lambda n: order.index(n.observability), default=None)

    @property
    def possible(self) -> tuple[Kind, ...]:
        """The classes that are not ruled out, easiest first."""
        kinds, hardest = tuple(REGRET), self.hardest
        least = kinds.index(_KINDS[hardest.observability]) if hardest else 0
        return kinds[least:] if self.stopped else (kinds[least],)

    @property
    def kind(self) -> Kind:
        first, *others = self.possible
        return "unknown" if others else first

    @property
    def regret(self) -> str | None:
        """The order of the minimax regret over T rounds, up to logarithms."""
        return REGRET.get(self.kind)

    def estimator(self, a: int | str, b: int | str) -> Estimator | None:
        """An estimator of loss(a) − loss(b), or None if there is none.

        It needs only the two actions if it can, and else only their neighbourhood if it can.
        """
        i, j = self._pair(a, b)
        local = self._neighbourhoods.get((min(i, j), max(i, j)), (i, j))
        attempts = (self._signals.estimator(i, j, who) for who in ((i, j), local, self._everyone))
        return next(filter(None, attempts), None)

    def obstacle(self, a: int | str, b: int | str) -> Obstacle | None:
        """Why a pair has no estimator, or why neighbours have no local one; else None."""
        i, j = self._pair(a, b)
        local = self._neighbourhoods.get((min(i, j), max(i, j)))
        if self._signals.observable(i, j, (i, j)):
            return None
        for observers in (self._everyone, local):
            if observers and not self._signals.observable(i, j, observers):
                return self._signals.obstacle(i, j, observers)
        return None

    def __bool__(self) -> bool:
        """An unknown class never passes for an answer."""
        if self.kind == "unknown":
            raise UndecidedError(f"the game is one of {listed(self.possible)}: {self.stopped}")
        return True

    def __repr__(self) -> str:
        pairs = counted(len(self.neighbours), "pair")
        stopped = f" so far ({self.stopped})" if self.stopped else ""
        return (
            f"<Classification: {self.kind}; {len(self.pareto):,} Pareto optimal of "
            f"{counted(len(self.game.actions), 'action')}, {pairs} of neighbours{stopped}>"
        )

    def _pair(self, a: int | str, b: int | str) -> tuple[int, int]:
        i, j = self.game.index(a), self.game.index(b)
        if i == j:
            raise InputError("a pair is two different actions")
        return i, j

    @property
    def _everyone(self) -> tuple[int, ...]:
        return tuple(range(len(self.game.actions)))

    @cached_property
    def _neighbourhoods(self) -> dict[tuple[int, int], tuple[int, ...]]:
        return {found.pair: found.neighbourhood for found in self.neighbours}


def classify(game: Game, *, time_limit: float | None = None) -> Classification:
    """Classify a finite partial-monitoring game, in exact arithmetic.

    Neighbours are locally observable if the difference of their losses is a sum of functions of
    the signals of their neighbourhood, and globally observable if all the actions' signals will
    do. A game is trivial with no neighbours, easy if all neighbours are locally observable, hard
    if all are globally observable, and otherwise hopeless.

    >>> ask = Game(loss=[[0, 1], [1, 0], [1, 1]], feedback=[[0, 0], [0, 0], ["ham", "spam"]])
    >>> result = classify(ask)
    >>> result.kind, result.regret, result.dominated
    ('hard', 'T^(2/3)', (2,))
    >>> result.estimator(0, 1).values
    {(2, 'ham'): Fraction(-1, 1), (2, 'spam'): Fraction(1, 1)}

    Reference: Lattimore and Szepesvári, "Bandit Algorithms", 2020, chapter 37.
    """
    deadline, game = Deadline(time_limit), of_kind(game, Game, "a Game")
    cells, signals = Cells(game.loss, deadline), Signals(game)
    everyone = tuple(range(len(game.actions)))
    actions: dict[Status, list[int]] = {"pareto": [], "degenerate": [], "dominated": []}
    neighbours, stopped = [], None
    try:
        for a in everyone:
            deadline.check()
            report(f"cell {a + 1:,} of {len(everyone):,}")
            actions[cells.status(a)].append(a)
        pairs = comb(len(actions["pareto"]), 2)
        for done, (a, b) in enumerate(combinations(actions["pareto"], 2)):
            deadline.check()
            if done % 16 == 0:
                report(f"pair {done + 1:,} of {pairs:,}")
            if near := cells.neighbourhood(a, b):
                seen = _observability(signals, a, b, near, everyone)
                neighbours.append(Neighbours((a, b), near, seen))
    except TimeoutError as error:
        stopped = str(error)
    pareto, degenerate, dominated = map(tuple, actions.values())
    return Classification(game, pareto, degenerate, dominated, tuple(neighbours), stopped, signals)


def _observability(
    signals: Signals, a: int, b: int, near: tuple[int, ...], everyone: tuple[int, ...]
) -> Observability:
    if signals.observable(a, b, (a, b)) or (len(near) > 2 and signals.observable(a, b, near)):
        return "local"
    return "global" if signals.observable(a, b, everyone) else "none"
