"""How many labellings a class realises on given points, and which."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from shatter.classes.base import ConceptClass
from shatter.classes.catalogue import ClassLike
from shatter.classes.cone_leaf import ConeLeaf
from shatter.classes.traces import MAX_TRACES, Sample, labels_of
from shatter.engine.cones.arrangement import cone_count, is_countable
from shatter.engine.inputs import PointsLike, prepare
from shatter.engine.realize import sample_of
from shatter.errors import UndecidedError, counted
from shatter.exact.numbers import Point, number_text
from shatter.interval import Basis, Interval
from shatter.runtime import Deadline, report

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from shatter.finite import FiniteClass

_WORTH_LISTING = 50_000


@dataclass(frozen=True, repr=False)
class Count(Interval[int]):
    """Between `lower` and `upper` labellings are realised: the same number, unless work stopped."""

    concept_class: ConceptClass
    points: tuple[Point, ...]
    lower: int
    upper: int
    stopped: str | None = None
    _list: Callable[[], Sequence[int]] = field(default=tuple, compare=False)
    lower_basis: Basis = "exhaustive"
    upper_basis: Basis = "exhaustive"

    @cached_property
    def masks(self) -> Sequence[int]:
        """The labellings in order, each as an integer whose bit i is the label of point i."""
        if self.stopped:
            raise UndecidedError(f"the labellings were not all listed: {self.stopped}")
        return self._list()

    @property
    def labellings(self) -> list[tuple[int, ...]]:
        return [labels_of(mask, len(self.points)) for mask in self.masks]

    @property
    def matrix(self) -> NDArray[np.uint8]:
        """The finite class: a 0/1 row for each labelling, and a column for each point."""
        import numpy as np

        n, width = len(self.points), (len(self.points) + 7) // 8
        data = b"".join(mask.to_bytes(width, "little") for mask in self.masks)
        rows = np.frombuffer(data, np.uint8).reshape(-1, width)
        return np.unpackbits(rows, axis=1, count=n, bitorder="little")

    def as_finite(self, names: Sequence[Hashable] | None = None) -> "FiniteClass":  # noqa: UP037
        """The same for `shatter.finite`. The points go by these names, or else by their places."""
        from shatter.finite import FiniteClass

        concepts = [f"{mask:0{len(self.points)}b}"[::-1] for mask in self.masks]
        of = FiniteClass.from_table(self.matrix, names, concepts)
        return replace(of, description=f"the labellings by {self.concept_class.name} of the points")

    def __repr__(self) -> str:
        n = len(self.points)
        total = f"{2**n:,}" if n <= 40 else f"2^{n}"
        of = f"of the {total} labellings of {counted(n, 'point')}"
        if not self.stopped:
            return f"{self.concept_class} realises {self.lower:,} {of}."
        upper = f"{self.upper:,}" if self.upper < 10**30 else f"10^{len(number_text(self.upper))}"
        return f"{self.concept_class} realises from {self.lower:,} to {upper} {of}: {self.stopped}."


def count(
    points: PointsLike,
    concept_class: ClassLike,
    *,
    k: int | None = None,
    time_limit: float | None = None,
) -> Count:
    """The labellings that a class realises on the points.

    >>> count([0, 1, 2], "threshold").labellings
    [(0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1)]
    """
    exact, concepts = prepare(points, concept_class, k)
    return count_traces(concepts, exact, Deadline(time_limit))


def count_traces(
    concepts: ConceptClass, points: tuple[Point, ...], deadline: Deadline, limit: int | None = None
) -> Count:
    """Count on an eighth, a quarter and half of the points first, for bounds if work must stop.

    A caller that gives a `limit` wants the labellings, and no more than that many are listed.
    """
    n, lower, done = len(points), 1, 0
    for size in [n >> shift for shift in range(n.bit_length(), 0, -1) if n >> shift >= 8] + [n]:
        report(f"listing labellings: {lower:,} on the first {done:,} of {n:,} points")
        try:
            sample = sample_of(points[:size], deadline, limit or MAX_TRACES)
            lower, listing = _counted(concepts, sample, may_wait=limit is None)
        except (TimeoutError, UndecidedError) as stop:
            upper = min(lower << n - done, concepts.growth(n))
            return Count(concepts, points, lower, upper, str(stop))
        done = size
    return Count(concepts, points, lower, lower, None, listing)


def _counted(
    concepts: ConceptClass, sample: Sample, may_wait: bool
) -> tuple[int, Callable[[], Sequence[int]]]:
    """The number of traces, and a way to list them. Counting cells is the quicker job."""
    leaf, many = concepts.structure, concepts.growth(len(sample.points)) > _WORTH_LISTING
    if may_wait and many and isinstance(leaf, ConeLeaf) and is_countable(leaf):
        number, left = cone_count(leaf, sample), sample.deadline.remaining
        return number, partial(_listed, concepts, sample.points, number, left)
    masks = concepts.traces(sample).masks
    return len(masks), partial(sorted, masks)


def _listed(
    concepts: ConceptClass, points: Sequence[Point], number: int, seconds: float
) -> list[int]:
    sample = sample_of(points, Deadline(seconds))
    try:
        sample.afford(number)
        return sorted(concepts.traces(sample).masks)
    except TimeoutError as stop:
        raise UndecidedError(f"the {number:,} labellings were not all listed: {stop}") from None
