"""Rows of cells, whichever format held them. Cells stay text, and rows may differ in length."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count, takewhile
from typing import Any, Self

from shatter.errors import InputError
from shatter.io.source import Source

MAX_COLUMNS, MAX_CELLS = 100_000, 100_000_000
OPENING = 250
"""How many rows of a long table are held as text."""


@dataclass(frozen=True, eq=False)
class Rows:
    """A file's rows, without empty rows and comments."""

    source: Source
    notes: tuple[str, ...]
    """How they were read, in words."""
    cells: list[list[str]]
    lines: Sequence[int]
    """The line on which each row starts."""
    header: list[str] | None = None
    """Empty if there is none, and None until that is known."""
    separator: str = ","
    comment: Sequence[str] = ()
    """The last comment above the rows, split like them: a header may hide there."""
    bare: bool = False
    """Whether this is a program's array, in which every column of numbers is meant as values."""
    named: bool = False
    """Whether the first column is names, as the notation `A = (1, 2)` shows."""
    places: Sequence[int] = range(2**31)
    """Where each column stands in the file."""
    arrays: Sequence[Any] = ()
    """The whole columns of a long table, by their places. Its `cells` are just the opening."""

    @classmethod
    def of(cls, source: Source, how: str, cells: list[list[str]], **rest: Any) -> Self:
        """From one list of cells for each line."""
        if not (lines := [line for line, row in enumerate(cells, 1) if any(row)]):
            raise source.error("the file holds no data")
        return cls(source, (how,), list(filter(any, cells)), lines, **rest)

    @property
    def description(self) -> str:
        return ", ".join(self.notes)

    @cached_property
    def width(self) -> int:
        return max(map(len, self.cells))

    @property
    def has_gaps(self) -> bool:
        """Whether some line among the rows holds none."""
        return self.lines[-1] - self.lines[0] >= len(self.lines)

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *filter(None, notes)))

    def error(self, cause: str, row: int | None = None, column: int | None = None) -> InputError:
        line = None if row is None else self.lines[row]
        return self.source.error(cause, line, None if column is None else column + 1)

    def column(self, j: int, rows: slice = slice(None)) -> list[str]:
        if self.arrays:
            return as_text(self.arrays[self.places[j]][rows])
        return [row[j] if j < len(row) else "" for row in self.cells[rows]]

    def across(self, columns: Iterable[int]) -> list[list[str]]:
        """These columns, row by row."""
        return list(map(list, zip(*map(self.column, columns))))

    def after(self, start: int) -> Self:
        return replace(self, cells=self.cells[start:], lines=self.lines[start:])

    def without(self, columns: set[int]) -> Self:
        if not columns:
            return self
        kept = [j for j in range(max(self.width, len(self.header or ()))) if j not in columns]
        rows = [self.header or [], *self.cells]
        header, *cells = ([cell for j, cell in enumerate(row) if j not in columns] for row in rows)
        places = [self.places[j] for j in kept]
        return replace(self, header=self.header and header, cells=cells, places=places)

    def padded(self, start: int = 0) -> list[list[str]]:
        """The rows from `start` on, with the blanks that were left off their ends."""
        check_size(self.source, len(self.cells), self.width)
        return [row + [""] * (self.width - len(row)) for row in self.cells[start:]]

    def compacted(self) -> Self:
        """Without empty columns, such as a spreadsheet's margin."""
        widest = max(rows := [self.header or [], *self.cells], key=len)
        gaps = {j for j, cell in enumerate(widest) if not (cell or self.arrays)}
        for row in takewhile(lambda _: gaps, rows):
            gaps.difference_update(compress(count(), row))
        if len(gaps) == len(widest):
            raise self.error("the table holds no data")
        return self.without(gaps)

    def in_full(self) -> Self:
        """With every row as text, and not just the opening."""
        if not self.arrays:
            return self
        return replace(self, cells=self.across(range(self.width)), arrays=())


def filled(cells: Iterable[str]) -> list[str]:
    return list(filter(None, cells))


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest length. In a tie it is a late row's, since titles come first."""
    return Counter(map(len, reversed(rows))).most_common(1)[0][0]


def as_text(array: Any) -> list[str]:
    """A float means the decimal that it prints as, in its own precision."""
    return list(map(str, array.tolist() if array.dtype in ("float64", "object") else array))


def check_size(source: Source, height: int, width: int) -> None:
    if width > MAX_COLUMNS or height * width > MAX_CELLS:
        limits = f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
        raise source.error(f"a table of {height:,} × {width:,} is past the limit of {limits}")
