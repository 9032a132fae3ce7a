"""A search under way: what a strategy is asked for, and the bounds that it has reached."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from shatter.certificates.cases import verify_table
from shatter.certificates.geometric import verify_theorem
from shatter.classes.as_formula import formula_of
from shatter.classes.base import ConceptClass
from shatter.classes.cone_leaf import ConeLeaf
from shatter.engine.check import Verdict, shatters
from shatter.engine.prove.prover import Prover, Upper
from shatter.errors import InvalidCertificateError, UndecidedError
from shatter.exact.matrices import Vector, integral
from shatter.exact.numbers import Point, to_fraction
from shatter.io.source import PathLike
from shatter.runtime import Deadline, report
from shatter.solvers.choice import chosen_solver


@dataclass
class State:
    concepts: ConceptClass
    size: int | None
    deadline: Deadline
    seed: int
    upper: Upper | None
    jobs: int = 1
    cluster: str | None = None
    checkpoint: PathLike | None = None
    resume: bool = False
    nearest_miss: int | None = None
    """The fewest labellings that any set of one more point was seen to lack."""
    best: Verdict = field(init=False)
    """Only an offer, which is checked exactly, sets this."""
    prover: Prover = field(init=False)

    def __post_init__(self) -> None:
        self.best = Verdict("yes", self.concepts, ())
        self.prover = Prover(self.concepts, self.deadline, self.size)

    @property
    def lower(self) -> int:
        return len(self.best.points)

    @property
    def goal(self) -> int:
        return min(self.upper.value if self.upper else sys.maxsize, self.size or sys.maxsize)

    @property
    def done(self) -> bool:
        return self.lower >= self.goal

    def tighten(self, upper: Upper | None) -> None:
        if upper and (self.upper is None or upper.rank < self.upper.rank):
            self.upper = upper

    def work_from_above(self, began: float) -> None:
        """Give the prover a turn. A strategy calls this after each failure at one point more."""
        self.tighten(self.prover.take_turn(self.lower, self.upper, began))

    def replace_citation(self) -> None:
        """If the answer rests on a theorem, try for a proof that `verify` can check."""
        if self.upper and self.upper.basis == "cited" and self.done and self.lower != self.size:
            self.tighten(self.prover.try_briefly(self.lower, self.upper))

    def offer(self, points: Iterable[Vector], weights: Vector = ()) -> Verdict:
        """Check a set exactly, and keep it if it is the largest so far.

        The weights of a member that is thought to pass through the points spare a search for one.
        """
        exact = tuple(tuple(map(to_fraction, point)) for point in points)
        try:
            verdict = self._confirm(exact, weights) or shatters(self.concepts, exact, self.deadline)
        except UndecidedError as doubt:
            return Verdict("unknown", self.concepts, exact, doubt=str(doubt))
        if verdict and len(exact) > self.lower:
            self.best, self.nearest_miss = verdict, None
        return verdict

    def offer_table(self, points: tuple[Point, ...], table: tuple[Point, ...]) -> bool:
        """The same for a set with the parameters of the class's formula for each labelling."""
        try:
            verify_table(formula_of(self.concepts.structure), points, table, self.deadline)
        except InvalidCertificateError, UndecidedError:
            return False
        if len(points) > self.lower:
            self.best, self.nearest_miss = Verdict("yes", self.concepts, points, table=table), None
        return True

    def _confirm(self, points: tuple[Point, ...], weights: Vector) -> Verdict | None:
        leaf = self.concepts.structure
        if weights and isinstance(leaf, ConeLeaf) and not chosen_solver():
            with suppress(InvalidCertificateError):
                verify_theorem(leaf, points, weights)
                return Verdict("yes", self.concepts, points, weights=integral(weights))
        return None

    def progress(self, doing: str) -> str:
        most = f", at most {self.upper.value:,}" if self.upper else ""
        return f"{self.lower:,} shattered{most}; {doing}"

    def report(self, doing: str) -> None:
        report(self.progress(doing))
