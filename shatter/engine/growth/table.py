"""The growth function under way: a row for each n, whose bounds are true at every moment."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from shatter.classes.base import ConceptClass
from shatter.classes.formula_leaf import FormulaLeaf
from shatter.classes.structure import Undeclared, leaves
from shatter.engine.count import count_traces
from shatter.engine.growth.closed import closed_form
from shatter.engine.prove.prover import Upper, structural_bound
from shatter.engine.search.run import search
from shatter.errors import InputError, UndecidedError
from shatter.exact.counts import subsets_up_to
from shatter.exact.numbers import Point
from shatter.interval import Basis, Interval
from shatter.runtime import Deadline, report

if TYPE_CHECKING:
    import numpy as np

_SEARCHED_POINTS = 14
_SECONDS_FOR_A_STEP = 15.0
_WALKS = 6
_MOST_MOVES, _TRACES_TO_COUNT = 40, 1000
_GRID = 10**6


@dataclass(frozen=True, repr=False)
class MostLabellings(Interval[int]):
    """`points` has at least `lower` labellings, and no set of its size has more than `upper`."""

    points: tuple[Point, ...]
    lower: int
    upper: int
    upper_basis: Basis = "proved"
    upper_reason: str = "there are no more labellings"
    lower_basis: Basis = "exhaustive"
    stopped: str | None = None

    def __repr__(self) -> str:
        return f"{self.lower:,}" if self.exact else f"{self.lower:,} to {self.upper:,}"


class Table:
    """`rows[n]` is about n points."""

    def __init__(
        self, concepts: ConceptClass, up_to: int, deadline: Deadline, rng: np.random.Generator
    ) -> None:
        self.concepts, self.deadline, self.rng = concepts, deadline, rng
        self.sizes = range(1, up_to + 1)
        self.vc = structural_bound(concepts)
        self.rows = [MostLabellings((), 1, 1), *(MostLabellings((), 0, 2**n) for n in self.sizes)]
        self.stopped: str | None = None

    def fill(self) -> None:
        """A quick count for every n comes first, so that no search can leave a row with none."""
        try:
            if form := closed_form(self.concepts, len(self.sizes), self.deadline):
                for n in self.sizes:
                    most, basis = form.value(n), form.basis
                    self.rows[n] = MostLabellings(
                        form.points(n), most, most, basis, form.reason, basis
                    )
                return
            first_pass = self._share()
            for n in self.sizes:
                self._inherit(n)
                self._offer(self.rows[n].points, first_pass)
            for n in self.sizes:
                self._inherit(n)
                self._improve(n)
        except (TimeoutError, UndecidedError) as stop:
            self.stopped = str(stop)
            for n in self.sizes:
                self._inherit(n)
                if not self.rows[n].exact:
                    self.rows[n] = replace(self.rows[n], stopped=self.stopped)

    def _share(self) -> Deadline:
        return self.deadline.within(min(self.deadline.remaining / 4, _SECONDS_FOR_A_STEP))

    # Upper bounds

    def _inherit(self, n: int) -> None:
        """Take what follows from the row before. One point more loses no labelling."""
        last = self.rows[n - 1]
        if last.lower > self.rows[n].lower:
            points = (*last.points, self._near(last.points))
            self.rows[n] = replace(self.rows[n], points=points, lower=last.lower)
        self._tighten(n, self.concepts.growth(n), "proved", "a count of the ways to cut the points")
        if self.vc:
            sauer = f"Sauer's bound, as the VC dimension is at most {self.vc.value:,}"
            self._tighten(n, subsets_up_to(n, self.vc.value), self.vc.basis, sauer)
        self._tighten(n, 2 * last.upper, last.upper_basis, "one point more at most doubles it")

    def _tighten(self, n: int, upper: int, basis: Basis, reason: str) -> None:
        if upper < self.rows[n].upper:
            self.rows[n] = replace(
                self.rows[n], upper=upper, upper_basis=basis, upper_reason=reason
            )

    # Better sets

    def _offer(self, points: tuple[Point, ...], deadline: Deadline) -> None:
        """Count exactly. A count that cannot finish still gives a lower bound."""
        n = len(points)
        report(f"the most labellings of {n} points: {self.rows[n]}")
        lower = count_traces(self.concepts, points, deadline).lower
        if lower > self.rows[n].lower:
            self.rows[n] = replace(self.rows[n], points=points, lower=lower)

    def _improve(self, n: int) -> None:
        if self.rows[n].exact:
            return
        for points in self._candidates(n):
            self.deadline.check()
            self._offer(points, self.deadline)
            if self.rows[n].exact:
                return
        self.deadline.check()
        from shatter.engine.growth import sets

        if sets.has_few_orders(self.concepts, n):
            self._offer(sets.best_order(self.concepts, n, self.deadline), self.deadline)
            self.deadline.check()  # or the count may be short
            self._tighten(
                n, self.rows[n].lower, "exhaustive", "every order of the points was tried"
            )
        if 2 * self.rows[n - 1].lower == 2**n == self.rows[n].upper > self.rows[n].lower:
            self._shatter(n)

    def _shatter(self, n: int) -> None:
        """Ask `search`, which may find a shattered set or prove that there is none."""
        with suppress(InputError):  # it has limits of its own
            found = search(self.concepts, size=n, time_limit=self._share().remaining, rng=self.rng)
            if found.lower == n:
                self.rows[n] = replace(self.rows[n], points=found.points, lower=2**n)
            elif found.upper is not None and found.upper_basis and found.upper < n:
                self.vc = Upper(found.upper, found.upper_basis, found.upper_reason)
                self._inherit(n)

    def _candidates(self, n: int) -> Iterator[tuple[Point, ...]]:
        yield (*self.rows[n - 1].points, self._near(self.rows[n - 1].points))
        if not 1 < n <= _SEARCHED_POINTS:
            return
        if any(isinstance(x, FormulaLeaf | Undeclared) for x in leaves(self.concepts.structure)):
            yield from self._moves(n)
            return
        from shatter.engine.growth import sets

        with suppress(InputError):  # a cone class may have too many features to anneal
            for _ in range(_WALKS):
                yield sets.annealed(self.concepts, n, self.rng, self.deadline)

    def _moves(self, n: int) -> Iterator[tuple[Point, ...]]:
        """With no compiled count, move a point of the best set, or now and then rescale it."""
        for move in range(max(_WALKS, min(_MOST_MOVES, _TRACES_TO_COUNT // self.rows[n].lower))):
            best = self.rows[n].points
            if move % 4 == 3:
                factor = Fraction(2) ** int(self.rng.choice([-2, -1, 1, 2]))
                yield tuple(tuple(factor * x for x in point) for point in best)
            else:
                moved = self.rng.integers(n)
                yield tuple(self._near(best) if i == moved else p for i, p in enumerate(best))

    def _near(self, points: tuple[Point, ...]) -> Point:
        """A random point of the box that holds the last of these, with room to spare."""
        point = []
        for values in (
            zip(*points[-_SEARCHED_POINTS:]) if points else [[Fraction(0)]] * self.concepts.dim
        ):
            width = max(values) - min(values) or Fraction(2)
            place = min(values) + width * Fraction(self.rng.uniform(-0.25, 1.25))
            point.append(Fraction(round(place * _GRID), _GRID))
        return tuple(point)
