"""A table's values as floats. A long table is judged by its opening, and loaded in one call."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatter.errors import InputError, quoted
from shatter.io.formats.long_text import opening_of, with_rest
from shatter.io.formats.rows import Rows
from shatter.io.formats.tabular import load
from shatter.io.source import Source
from shatter.io.tables import cells
from shatter.io.tables.choices import AS_FOUND, Choices
from shatter.io.tables.decimals import spelled_out
from shatter.io.tables.header import lay_out
from shatter.io.tables.roles import read_table, refuse_totals, with_roles
from shatter.io.tables.table import Purpose, Table

type Floats = NDArray[np.float64]


def read_floats(data: Any, purpose: Purpose, choices: Choices = AS_FOUND) -> tuple[Floats, Table]:
    """Read a file or a data frame as finite floats; "-" is standard input."""
    loaded = load(data)
    opening = opening_of(loaded) if isinstance(loaded, Source) else loaded.arrays and loaded
    if isinstance(opening, Rows):
        roles = with_roles(table := lay_out(opening, purpose, choices), choices)
        with suppress(ValueError, TypeError):  # reading cell by cell will find the place
            return _whole_table(loaded, table, roles, choices)
    table = read_table(loaded, purpose, choices)
    return floats_in(table), table


def floats_in(table: Table) -> Floats:
    def real(cell: str) -> float:
        try:
            return float(table.number(cell))
        except OverflowError:
            raise InputError(f"{quoted(cell)} is too large for a float") from None

    with suppress(ValueError):  # decimals need no exact arithmetic
        texts: Iterable[str] = chain.from_iterable(table.texts())
        if (mark := table.decimal_mark) != ".":
            texts = (spelled_out(cell, mark) for cell in texts)
        values = np.fromiter(map(float, texts), float).reshape(len(table.lines), -1)
        if np.isfinite(values).all():
            return values
    return np.array(table.read(real))


def _whole_table(
    loaded: Source | Rows, table: Table, roles: Table, choices: Choices
) -> tuple[Floats, Table]:
    """Load the values that the opening shows, and let the whole columns confirm the labels."""
    if isinstance(loaded, Source):  # with no evidence for a decimal point, allow none
        whole, values = with_rest(roles, loaded, roles.values, table.decimal_mark or "\1")
        table = replace(table, arrays=whole.arrays, lines=whole.lines)
        table = whole if table.purpose.label == "never" else with_roles(table, choices)
    else:
        columns = [table.arrays[j] for j in roles.values]
        table, values = roles, np.column_stack(columns).astype(float, copy=False)
    refuse_totals(table)
    if choices.drop_incomplete:
        complete = ~np.isnan(values).any(axis=1)
        if table.label is not None:
            labels = table.column(table.label)
            complete &= ~np.isin(labels, list(filter(cells.is_missing_label, set(labels))))
        values, table = values[complete], table.keeping(complete)
    if table.values != roles.values or not np.isfinite(values).all():
        raise ValueError("a column or a cell is not as the opening shows")
    return values, table
