"""The result that every measure gives."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import numpy as np

from shatter.certificates.finite_dimensions import DimensionsCertificate
from shatter.certificates.finite_evidence import Evidence
from shatter.certificates.finite_kinds import KINDS, title_of
from shatter.errors import InputError
from shatter.finite.concepts import FiniteClass
from shatter.finite.searches import MEASURES
from shatter.finite.sparse import holder_counts
from shatter.finite.witnesses import Estimate
from shatter.interval import Basis, Interval


@dataclass(frozen=True, repr=False)
class Dimension[N](Interval[N]):
    """True bounds on one measure of a class. They meet unless the search was stopped."""

    of: FiniteClass = field(compare=False)
    evidence: Evidence
    stopped: str | None = None
    estimate: Estimate | None = None
    """For a Rademacher complexity that is not exact. It is no bound."""

    @property
    def measure(self) -> str:
        return self.evidence.measure

    @property
    def lower(self) -> N:
        return cast(N, self.evidence.lower)

    @property
    def upper(self) -> N:
        return cast(N, self.evidence.upper)

    @property
    def lower_basis(self) -> Basis:
        return self._basis("lower")

    @property
    def upper_basis(self) -> Basis:
        return self._basis("upper")

    def _basis(self, side: str) -> Basis:
        proves = KINDS[self.measure].proves
        if proves != "both":
            return "proved" if side == proves else "exhaustive"
        varying = np.count_nonzero(holder_counts(self.of.matrix)[1])
        return "exhaustive" if self.exact and varying > len(self.evidence.points) else "proved"

    @cached_property
    def witness(self) -> Any:
        """What shows the proved side, under the class's own names."""
        return MEASURES[self.measure].witness(self.of, self.evidence)

    def certificate(self, *others: Dimension[Any]) -> DimensionsCertificate:
        """The class and the witness, with those of other dimensions of the same FiniteClass."""
        if not all(isinstance(other, Dimension) and other.of is self.of for other in others):
            raise InputError("one certificate holds the dimensions of one FiniteClass")
        matrix, ends = self.of.matrix, self.of.matrix.indptr.tolist()
        members, labels = (
            tuple(map(tuple(cells.tolist()).__getitem__, map(slice, ends, ends[1:])))
            for cells in (matrix.indices, matrix.data)
        )
        evidence = tuple(dimension.evidence for dimension in (self, *others))
        numeric = any(KINDS[each.measure].labels == "numbers" for each in evidence)
        return DimensionsCertificate(
            tuple(map(str, self.of.points)),
            tuple(map(str, self.of.concepts)),
            members,
            () if self.of.binary else labels,
            evidence,
            self.of.values if numeric else (),
        )

    def __str__(self) -> str:
        value = self.lower if self.exact else f"between {self.lower} and {self.upper}"
        return f"{title_of(self.evidence)} {value}"

    def __repr__(self) -> str:
        return f"<{self}>"
