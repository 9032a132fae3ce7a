"""Traces: the subsets that a class cuts out of points, as masks with bit i for point i."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from shatter.classes.members import Member
from shatter.classes.structure import Solved
from shatter.errors import UndecidedError
from shatter.exact.numbers import Point
from shatter.runtime import Deadline

type Operation = Callable[[int, int], int]
"""`operator.and_` or `operator.or_`."""

MAX_TRACES = 5_000_000


def mask_of(labels: Iterable[object]) -> int:
    return int("".join("1" if label else "0" for label in labels)[::-1] or "0", 2)


def labels_of(mask: int, count: int) -> tuple[int, ...]:
    return tuple(map(int, f"{mask:0{count}b}"[::-1][:count]))


def trace_of(member: Member, points: Iterable[Point]) -> int:
    return mask_of(point in member for point in points)


@dataclass(frozen=True)
class Traces[T]:
    """A family of masks, and for each of them, on demand, something that cuts it out."""

    masks: Collection[int]
    witness: Callable[[int], T]

    def only(self, inside: int, outside: int) -> Traces[T]:
        """Those that hold all of `inside` and none of `outside`."""
        if not inside | outside:
            return self
        return Traces([m for m in self.masks if m & (inside | outside) == inside], self.witness)

    def map[U](self, function: Callable[[T], U]) -> Traces[U]:
        return Traces(self.masks, lambda mask: function(self.witness(mask)))


@dataclass(frozen=True)
class Sample:
    """The points on which traces are listed."""

    points: Sequence[Point]
    deadline: Deadline
    supplied: Callable[[Solved], Traces[Member]]
    """Cone classes and formulas need a solver, or a certificate: the caller has their traces."""
    limit: int = MAX_TRACES

    @property
    def full(self) -> int:
        return (1 << len(self.points)) - 1

    def afford(self, count: int) -> None:
        """Stop at the deadline, or when a list of traces outgrows the limit."""
        self.deadline.check()
        if count * (1 + len(self.points) // 256) > self.limit:
            raise UndecidedError("there are too many labellings to list")

    def combine[T](
        self, operation: Operation, families: Sequence[Traces[T]], extreme: bool = False
    ) -> Traces[tuple[T, ...]]:
        """All the intersections, or unions, of one trace from each family.

        With `extreme`, the smallest intersections or the largest unions are enough.
        """
        choices = [_extremes(operation, f.masks) if extreme else f.masks for f in families]
        levels = [choices[0]]
        for masks in choices[1:]:
            level: set[int] = set()
            shorter, longer = sorted((levels[-1], masks), key=len)
            for mask in shorter:
                level.update(map(operation, longer, [mask] * len(longer)))
                self.afford(len(level))
            prune = extreme and len(levels) + 1 < len(choices)
            levels.append(_extremes(operation, level) if prune else level)

        def witness(mask: int) -> tuple[T, ...]:
            parts = []
            for level, masks in zip(levels[-2::-1], choices[:0:-1]):
                last = [b for b in masks if operation(b, mask) == mask]
                rest = (a for a in level if operation(a, mask) == mask)
                mask, part = next((a, b) for a in rest for b in last if operation(a, b) == mask)
                parts.append(part)
            return tuple(f.witness(part) for f, part in zip(families, [mask, *parts[::-1]]))

        return Traces(levels[-1], witness)


def _extremes(operation: Operation, masks: Collection[int]) -> list[int]:
    """The masks that no other absorbs: the minimal ones under "and", the maximal under "or"."""
    kept: list[int] = []
    for mask in sorted(masks, key=int.bit_count, reverse=bool(operation(0, 1))):
        if all(operation(mask, other) != other for other in kept):
            kept.append(mask)
    return kept
