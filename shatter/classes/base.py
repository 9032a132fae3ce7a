"""What every concept class can say about itself."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from shatter.classes.members import Member
from shatter.classes.structure import Structure, Undeclared
from shatter.classes.traces import Sample, Traces
from shatter.errors import InputError
from shatter.exact.numbers import Point

_LARGEST_BOUND = 2**20


class WrongDimensionError(InputError):
    """A class was asked for in a dimension that it does not have."""


class ConceptClass(ABC):
    """A family of subsets of R^dim, its *members*.

    `structure` and `growth` are theorems about one family, so they are never inherited: a subclass
    that does not state its own has none.
    """

    name: str
    """The expression that gives this class back, such as "union(polygon(3), 2)"."""
    dim: int
    parts: tuple[ConceptClass, ...] = ()
    legend: tuple[str, ...] = ()
    """Sentences that say how the class's name was read, where that could be mistaken."""

    def __init_subclass__(cls) -> None:
        for theorem in {"structure", "growth"} - vars(cls).keys():
            setattr(cls, theorem, vars(ConceptClass)[theorem])

    @cached_property
    def structure(self) -> Structure:
        return Undeclared()

    def growth(self, n: int) -> int:
        """An upper bound on the number of traces on any n points."""
        return 1 << n

    @abstractmethod
    def admits(self, member: Member) -> bool:
        """Whether a set is one of this class's members."""

    @abstractmethod
    def traces(self, sample: Sample, inside: int = 0, outside: int = 0) -> Traces[Member]:
        """The traces on the sample that hold all of `inside` and none of `outside`.

        Given `inside`, a trace may be left out in favour of a smaller one; given `outside`, in
        favour of a larger one. With neither, the list is complete.
        """

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the parameters in the formulas that the class was given by."""
        return tuple(dict.fromkeys(name for part in self.parts for name in part.parameters))

    def as_written(self, member: Member, points: Sequence[Point]) -> Member:
        """A member with the same trace, in the terms of the formulas that give the class."""
        return member

    def counting_bound(self) -> int | None:
        """A bound on the VC dimension, if any: one point more has fewer traces than labellings."""

        def too_many(n: int) -> bool:
            return self.growth(n) < 1 << n

        high = 1
        while not too_many(high):
            if high >= _LARGEST_BOUND:
                return None
            high *= 2
        return bisect_left(range(high), True, key=too_many) - 1

    def leaves(self) -> Iterator[ConceptClass]:
        """The classes that this one is composed of, or itself."""
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.leaves()

    def __eq__(self, other: object) -> bool:
        """Equal classes have the same members. A shared name alone shows nothing."""
        return isinstance(other, ConceptClass) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash((self.name, self.dim))

    def _identity(self) -> tuple[object, ...]:
        return type(self), self.name, self.dim, self.parts, self.structure

    def __repr__(self) -> str:
        return f"{self.name} in dimension {self.dim}"
