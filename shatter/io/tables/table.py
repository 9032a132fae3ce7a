"""A table below its header: the roles of its columns, and what its values mean."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import compress
from numbers import Integral
from typing import Any, Literal, Self

from shatter.errors import InputError, counted, listed, quoted
from shatter.exact.numbers import parse_number
from shatter.io.formats.rows import Rows
from shatter.io.tables import cells
from shatter.io.tables.decimals import shows_decimals, spelled_out


@dataclass(frozen=True)
class Purpose:
    """What the program reads a table for."""

    noun: str
    """What a column of values is: a coordinate, a feature, an arm."""
    holds: Literal["numbers", "rewards", "matrix", "arcs", "sets"] = "numbers"
    """A matrix may hold words, and only its outer columns can be anything but values."""
    label: Literal["never", "optional", "required"] = "never"
    any_numbers: bool = False
    """Whether a matrix may hold more than 0 and 1, so that other numbers need not be names."""
    is_value: Callable[[str], bool] = cells.looks_numeric

    @property
    def is_list(self) -> bool:
        """Whether rows may differ in length."""
        return self.holds in ("arcs", "sets")


@dataclass(frozen=True, eq=False, kw_only=True)
class Table(Rows):
    """A column that is neither values nor labels has been set aside."""

    purpose: Purpose
    values: Sequence[int] = ()
    label: int | None = None
    naming: int | None = None
    """The column that tells the rows apart, if one does."""
    announced: int = 0
    """The number of rows, or of a graph's vertices, if a line above the rows gives it."""

    @property
    def headings(self) -> list[str] | None:
        """Those of the values."""
        return [self.header[j] for j in self.values] if self.header else None

    @property
    def names(self) -> list[str] | None:
        return None if self.naming is None else self.column(self.naming)

    def heading(self, j: int) -> str:
        return self.header[j] if self.header and j < len(self.header) else ""

    def called(self, j: int) -> str:
        return f"column {j + 1}" + (f" ({quoted(self.heading(j))})" if self.heading(j) else "")

    def chosen(self, option: Any) -> list[int]:
        """Columns by heading, by place from 1 or as a range 2-5: in a list, or between commas.

        A bare number is a place, even where the headings are numbers, if there is such a place.
        """
        if not isinstance(option, str | Integral):
            items = () if option is None else option
            return list(dict.fromkeys(j for item in items for j in self.chosen(item)))
        name, header = str(option).strip(), self.header or ()
        span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", name)
        if span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= self.width:
            return list(range(int(span[1]) - 1, int(span[2] or span[1])))
        found = [j for j, heading in enumerate(header) if heading == name]
        found = found or [j for j, heading in enumerate(header) if heading.lower() == name.lower()]
        if len(found) > 1:
            raise self.error(f"columns {as_option(found)} are headed {quoted(name)}: give a place")
        if not found and "," not in name:
            headings = f"a heading ({listed(header)}) or " if header else ""
            raise self.error(f"there is no column {quoted(name)}: give {headings}1 to {self.width}")
        return found or self.chosen(filter(None, name.split(",")))

    def set_aside(self, columns: Iterable[int]) -> Self:
        names = list(map(self.called, sorted(columns)))
        return self.noting(f"{listed(names, 8)} set aside") if names else self

    def leaving_out(self, columns: set[int]) -> Self:
        """Without these columns, and with a note that says so."""
        return self.set_aside(columns).without(columns)

    def without_incomplete(self, *columns: int | None) -> Self:
        complete = [True] * len(self.lines)
        for j in (j for j in columns if j is not None):
            is_word = j == self.label or self.purpose.is_list
            is_gap = cache(cells.is_missing_label if is_word else cells.is_missing)
            complete = [ok and not is_gap(cell) for ok, cell in zip(complete, self.column(j))]
        return self.keeping(complete)

    def keeping(self, complete: Any) -> Self:
        if not (lines := list(compress(self.lines, complete))):
            raise self.error("every row lacks a value: leave out the emptiest columns by --ignore")
        arrays = [array[complete] for array in self.arrays]
        rows = self.cells if arrays else list(compress(self.cells, complete))
        dropped = f"{counted(len(self.lines) - len(lines), 'incomplete row')} dropped"
        return replace(self, cells=rows, lines=lines, arrays=arrays).noting(dropped)

    def texts(self) -> list[list[str]]:
        """The values, row by row."""
        if list(self.values) == list(range(self.width)) and not self.arrays:
            return self.cells
        return self.across(self.values)

    def read[T](self, meaning: Callable[[str], T]) -> list[list[T]]:
        """The meaning of each value. Equal cells are read once, and a refusal gets its place."""
        known = cache(meaning)
        try:
            return [list(map(known, row)) for row in self.texts()]
        except InputError:
            for i, row in enumerate(self.texts()):
                for j, cell in zip(self.values, row):
                    try:
                        known(cell)
                    except InputError as error:
                        raise self.error(f"{error}{self._advice(cell, i, j)}", i, j) from None
            raise

    def _advice(self, cell: str, i: int, j: int) -> str:
        if self.purpose.holds == "matrix":
            return ""
        if re.search(r"\d[)\]]|[(\[]\W?\d|\d +\W?\d|\d%", cell):
            return "; write each row as plain numbers, with one separator"
        if cells.is_missing(cell) and not all(map(cells.is_missing, self.column(j))):
            return "; to skip such rows, add --drop-incomplete"
        could_head = "; if this row holds headings, add --header" * (not i and not self.header)
        return f"; to leave the column out, add --ignore {j + 1}{could_head}"

    def exact(self) -> list[list[Fraction]]:
        return self.read(self.number)

    def number(self, cell: str) -> Fraction:
        if not cell[-1:].isdecimal() and cells.is_missing(cell):
            raise InputError("a number is missing" + f" ({quoted(cell)})" * bool(cell))
        return parse_number(spelled_out(cell, self.decimal_mark))

    @cached_property
    def decimal_mark(self) -> str | None:
        """Semicolons hint at 1.000 for a thousand, so there a decimal point needs evidence."""
        if shows_decimals(self.cells, ","):
            return ","
        return "." if self.separator != ";" or shows_decimals(self.cells, ".") else None


def as_option(columns: Iterable[int]) -> str:
    """Columns as an option takes them.

    >>> as_option([0, 1, 2, 4]), as_option([3, 4])
    ('1-3,5', '4,5')
    """
    places = {j + 1 for j in columns}
    inner = {j for j in places if j - 1 in places and j + 1 in places}
    return re.sub(r",(?:-,)+", "-", ",".join("-" if j in inner else str(j) for j in sorted(places)))
