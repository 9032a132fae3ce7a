"""A finite class as the verifier sees it, and the evidence for one of its measures.

Points and concepts are numbered from 0. A concept is a dictionary from points to labels, which
leaves out the label 0.
"""

from dataclasses import dataclass
from fractions import Fraction

from shatter.exact.numbers import Exact

type Concept = dict[int, int]


@dataclass(frozen=True)
class Evidence:
    """Bounds on a measure, and a witness. The measure's check says how that is laid out."""

    measure: str
    lower: int | Exact
    upper: int | Exact
    points: tuple[int, ...] = ()
    concepts: tuple[int, ...] = ()
    sets: tuple[tuple[int, ...], ...] = ()
    decoded: tuple[tuple[int, ...], ...] = ()
    scale: Exact | None = None
    """The margin or the radius, for a measure that has one."""


@dataclass(frozen=True)
class Table:
    """Distinct concepts on a number of points."""

    concepts: list[Concept]
    points: int
    values: tuple[Fraction, ...] = ()
    """The number that each label stands for, if a measure needs it."""

    def chosen(self, evidence: Evidence) -> list[Concept]:
        return [self.concepts[c] for c in evidence.concepts]

    def masks(self) -> list[int]:
        """Each concept as an integer in which bit x is set if point x does not have the label 0."""
        return [sum(1 << point for point in concept) for concept in self.concepts]
