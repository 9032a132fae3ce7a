"""The size of a best set of vertices: bounds that are true whenever the search stops."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

from shatter.errors import listed
from shatter.interval import Basis, Interval
from shatter.runtime import Deadline, report

DEFAULT_TIME_LIMIT = 10.0


@dataclass(frozen=True, repr=False)
class Optimum[N: (int, Fraction)](Interval[N]):
    """The witness attains one bound. The other rests on counting, or on a complete search."""

    name: str
    lower: N
    upper: N
    witness: tuple[Hashable, ...]
    lower_basis: Basis
    upper_basis: Basis
    stopped: str | None

    @property
    def range(self) -> str:
        """The number or its bounds in words. A long fraction is rounded outwards."""
        lower, upper = Fraction(self.lower), Fraction(self.upper)
        low, high = (
            _rounded(lower, math.floor(lower * 1000)),
            _rounded(upper, math.ceil(upper * 1000)),
        )
        if self.exact:
            return low if low == high else f"about {float(lower):,.3f}"
        return f"between {low} and {high}"

    def __repr__(self) -> str:
        return f"<{self.name} {self.range}: {{{listed(self.witness)}}}>"


def largest(
    name: str, witness: tuple[Hashable, ...], upper: int, deadline: Deadline
) -> Optimum[int]:
    """The result of a search for a largest set."""
    stopped = deadline.reason if len(witness) < upper else None
    return Optimum(name, len(witness), upper, witness, "proved", "exhaustive", stopped)


def smallest(
    name: str, witness: tuple[Hashable, ...], lower: int, deadline: Deadline
) -> Optimum[int]:
    """The result of a search for a smallest set."""
    stopped = deadline.reason if lower < len(witness) else None
    return Optimum(name, lower, len(witness), witness, "exhaustive", "proved", stopped)


def _rounded(number: Fraction, thousandths: int) -> str:
    if number.is_integer():
        return f"{number.numerator:,}"
    return str(number) if number.denominator < 1000 else f"{thousandths / 1000:,.3f}"


class Part(Protocol):
    """A piece of a problem that can be solved apart from the others."""

    @property
    def gap(self) -> int:
        """How far its bounds are from settling it."""

    def improve(self, deadline: Deadline) -> None:
        """Narrow the bounds; with no limit on the time, until they meet."""


def settle(parts: Sequence[Part], deadline: Deadline) -> None:
    """Share the time evenly, and give what the easy parts leave to the hard ones."""
    while parts := [part for part in parts if part.gap]:
        for done, part in enumerate(parts):
            if deadline.expired:
                return
            part.improve(deadline.within(deadline.remaining / (len(parts) - done)))


def goes_on(name: str, gap: int, deadline: Deadline) -> bool:
    """Whether a next step is worth starting. Reports the progress so far."""
    report(f"{name}: the bounds are {gap:,} apart")
    return gap > 0 and not deadline.expired


def portion(deadline: Deadline, share: float, most: float = math.inf) -> Deadline:
    """A deadline for one step: a share of the time that is left, up to `most` seconds."""
    return deadline.within(min(share * deadline.remaining, most))
