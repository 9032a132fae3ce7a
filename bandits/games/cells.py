"""The cells of a loss matrix: which have full dimension, and which of those meet in a facet.

The cell of an action is the set of outcome distributions p under which it has the least expected
loss. Every question here is homogeneous in p, so p is any vector of weights that are at least 0.
A *view* is the list of all the actions' expected losses under some p. Every answer rests on a
view, or on multipliers that rule one out, in integers.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from operator import itemgetter, mul
from typing import TYPE_CHECKING, Literal

from shatter.exact.matrices import Matrix, integral, transpose
from shatter.runtime import Deadline
from shatter.solvers.linear import Solution, solve_nonnegative

if TYPE_CHECKING:
    from bandits.games.guesses import Guesser

type Status = Literal["pareto", "degenerate", "dominated"]
type View = Sequence[int]

_RIVALS_AT_ONCE = 3
_FEW_OUTCOMES = 10
_FEW_RIVALS = 16  # up to here, the exact programs take less time than importing SciPy


class Cells:
    """Exact questions about cells. A linear program raises TimeoutError at the deadline."""

    def __init__(self, loss: Matrix, deadline: Deadline) -> None:
        self._by_outcome = _levelled(transpose(loss))
        self._loss = list(zip(*self._by_outcome))
        self._clearest_first = sorted(self._by_outcome, key=lambda view: view.count(0))
        self._deadline = deadline
        first: dict[tuple[int, ...], int] = {}
        self._twin = [first.setdefault(row, a) for a, row in enumerate(self._loss)]
        # The actions that may be Pareto optimal, one for each loss row. They alone bound cells.
        self._rivals = set(first.values())
        self._inside: dict[int, View] = {}
        self._status = cache(self._find_status)
        self._meeting = cache(self._find_meeting)

    def status(self, action: int) -> Status:
        """Whether the cell has full dimension, less than that, or is empty."""
        return self._status(self._twin[action])

    def neighbourhood(self, a: int, b: int) -> tuple[int, ...]:
        """The actions whose cells hold the facet between a and b; empty if there is no facet.

        Both must be Pareto optimal, and every action's status must have been asked.
        """
        assert len(self._inside) == len(self._rivals)
        a, b = sorted((self._twin[a], self._twin[b]))
        return () if a == b else self._meeting(a, b)

    def _find_status(self, a: int) -> Status:
        others = self._rivals - {a}
        start = min(self._clearest_first, key=itemgetter(a))
        if view := self._where_best(a, others, start):
            self._inside[a] = view
            return "pareto"
        self._rivals.remove(a)
        return "degenerate" if self._where_best(a, others, start, strictly=False) else "dominated"

    def _find_meeting(self, a: int, b: int) -> tuple[int, ...]:
        """Two cells meet in a facet just when, for some p, a and b tie and beat all their rivals.

        No rival's loss lies on the line through theirs, or one of the three would be degenerate.
        """
        others = self._rivals - {a, b}
        view = _crossing(a, b, self._inside[a], self._inside[b])
        suspects: Iterable[int] = ()
        if len(self._rivals) > _FEW_RIVALS and any(view[c] <= view[a] for c in others):
            guess = self._guesser.guess(a, b, sorted(others))
            if guess.weights:
                beyond = _combination(self._by_outcome, guess.weights)
                if beyond[b] < beyond[a]:
                    view = _crossing(a, b, self._inside[a], beyond)
            elif self._hidden(a, b, guess.multipliers, guess.scale):
                return ()
            suspects = guess.multipliers
        found = self._where_best(a, others, view, suspects, tie=b)
        if found is None:
            return ()
        tied = (c for c, expected in enumerate(found) if expected == found[a])
        return tuple(c for c in tied if self._in_line(a, b, c))

    @cached_property
    def _guesser(self) -> Guesser:
        from bandits.games.guesses import Guesser

        return Guesser(self._loss)

    def _hidden(self, a: int, b: int, multipliers: Mapping[int, int], scale: int) -> bool:
        """Whether b − a ≥ Σ multiplier·(c − a)/scale, so that b trails a wherever every c does."""
        terms = {**multipliers, a: scale - sum(multipliers.values()), b: -scale}
        return max(_combination(self._loss, terms)) <= 0

    def _in_line(self, a: int, b: int, c: int) -> bool:
        """Whether c ties with a wherever b does: c − a is a multiple of b − a."""
        return self._twin[c] in (a, b) or integral(self._gap(c, a)) == integral(self._gap(b, a))

    def _gap(self, a: int, b: int) -> list[int]:
        return [x - y for x, y in zip(self._loss[a], self._loss[b])]

    def _where_best(
        self,
        a: int,
        rivals: set[int],
        view: View,
        suspects: Iterable[int] = (),
        *,
        tie: int | None = None,
        strictly: bool = True,
    ) -> View | None:
        """A view in which a beats its rivals, and ties with `tie`; None if there is none.

        Few rivals matter, so one joins the linear program only once a view has shown it ahead.
        """
        held, outcomes = set(suspects), list(range(len(self._by_outcome)))
        # Likewise, the outcomes at which it does best are tried alone before all are.
        pair = self._loss[a], self._loss[a if tie is None else tie]
        outcomes.sort(key=lambda j: pair[0][j] + pair[1][j])
        tried = _FEW_OUTCOMES if len(outcomes) > 2 * _FEW_OUTCOMES else len(outcomes)
        while ahead := [c for c in rivals if view[c] < view[a] + strictly]:
            held.update(sorted(ahead, key=view.__getitem__)[:_RIVALS_AT_ONCE])
            if weights := self._weights(a, held, tie, strictly, outcomes[:tried]):
                view = _combination(self._by_outcome, weights)
            elif tried < len(outcomes):
                tried *= 4
            else:
                return None
        return view

    def _weights(
        self, a: int, rivals: set[int], tie: int | None, strictly: bool, outcomes: list[int]
    ) -> dict[int, int]:
        """Weights on some of the outcomes under which a is best, or none: one linear program."""

        def row(c: int) -> list[int]:
            gap = [self._loss[c][j] - self._loss[a][j] for j in outcomes]
            return gap + [-(c == rival) for rival in rivals]

        # Each rival's gap, less a slack, is 1; or else is 0, with weights that add up to 1.
        system = [(row(c), int(strictly)) for c in rivals]
        if not strictly:
            system.append(([1] * len(outcomes) + [0] * len(rivals), 1))
        if tie is not None:
            system.append((row(tie), 0))
        rows, target = zip(*system)
        result = solve_nonnegative(rows, target, self._deadline)
        if not isinstance(result, Solution):
            return {}
        return {j: w for j, w in zip(outcomes, integral(result.x[: len(outcomes)])) if w}


def _levelled(columns: Matrix) -> list[list[int]]:
    """Each outcome's losses as integers from 0, of like size. This only rescales the weights."""
    scaled = [integral(column) for column in columns]
    scaled = [[x - least for x in column] for column, least in zip(scaled, map(min, scaled))]
    sizes = [max(column).bit_length() for column in scaled]
    largest = max(sizes)
    return [[x << (largest - size) for x in column] for column, size in zip(scaled, sizes)]


def _combination(vectors: Sequence[Sequence[int]], weights: Mapping[int, int]) -> list[int]:
    factors = list(weights.values())
    return [sum(map(mul, factors, entries)) for entries in zip(*(vectors[i] for i in weights))]


def _crossing(a: int, b: int, first: View, second: View) -> View:
    """The view in which a and b tie, between one with a ahead and one with b ahead."""
    lead_a, lead_b = first[b] - first[a], second[a] - second[b]
    return [lead_b * x + lead_a * y for x, y in zip(first, second)]
