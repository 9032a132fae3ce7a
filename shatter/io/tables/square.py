"""Whether a table is an adjacency matrix, and which of its rows and columns are names."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from shatter.errors import InputError, counted
from shatter.io.formats.entries import is_arc, is_number
from shatter.io.formats.rows import Rows
from shatter.io.tables.cells import are_bits, is_count
from shatter.io.tables.choices import Choices
from shatter.io.tables.header import MAX_TITLES, lay_out
from shatter.io.tables.marks import in_digits
from shatter.io.tables.table import Purpose, Table


def find_square(rows: Rows, choices: Choices, two_mode: bool = False) -> Table | None:
    """The table as a square of entries, with a header or without, or else as a `two_mode` one."""
    if len(rows.cells) > max(rows.width, len(rows.cells[-1][0])) + MAX_TITLES and not two_mode:
        return None
    if (rows.width > 2 and not rows.cells[0][0]) or rows.width == 1:  # crosses, or rows as 0110
        rows = in_digits(rows)
    if not rows.cells[0][0] and not any("0" in row[1:] for row in rows.cells[1:]):
        rows = replace(rows, cells=rows.padded())  # blanks stand for 0
    for told in (None, True, False) if choices.header is None else (choices.header,):
        with suppress(InputError):
            table = lay_out(rows, Purpose("vertex", "matrix"), replace(choices, header=told))
            table = table.leaving_out(set(table.chosen(choices.ignore)))
            named = two_mode or table.width - len(table.cells)
            table = replace(table, values=range(named, table.width), naming=0 if named else None)
            if two_mode:
                headings = set(table.headings or ())
                return table if headings and headings.isdisjoint(table.column(0)) else None
            if named in (0, 1) and _is_square(table, sure=bool(choices.header)):
                return table
    return None


def _is_square(table: Table, sure: bool) -> bool:
    names, headings, block = table.names, table.headings, table.texts()
    entries = [is_arc(cell) for row in block[:30] for cell in row[-30:]]
    edges = block[0], [row[0] for row in block], [row[-1] for row in block]
    if 2 * entries.count(None) >= len(entries):
        return False
    if len(block) > 2 and any(set(map(is_arc, edge[1:])) == {None} for edge in edges):
        return False  # a row or a column of words, as a header or a list has
    if not headings:
        return not names or (len(names) > 1 and not any(map(is_number, names)))
    if names:
        corner, shared = table.heading(0), len(set(names) & set(headings))
        if all(map(is_number, headings)):  # they could be the first row of a list
            return sure or (shared == len(names) and not is_number(corner))
        return sure or not corner or 2 * shared > len(names) or are_defaults(headings, names)
    numbered = is_count(headings) and len(headings) > 2
    return sure or numbered or (len(headings) > 1 and not any(map(is_number, headings)))


def are_defaults(headings: list[str], names: list[str]) -> bool:
    """Whether the headings just number the columns, as R does, and the names the rows."""
    return [re.sub(r"^[VX](?=\d)", "", heading) for heading in headings] == names


def is_certain(square: Table) -> bool:
    """Whether it has names both ways, or is all 0 and 1 and too wide for a list of those two."""
    entries = square.texts()
    weighted = all(row[2:] == ["1.0"] and "." not in row[0] for row in entries)
    is_binary = len(entries) > 2 and are_bits(set(chain(*entries)) - {""}) and not weighted
    return is_binary or bool(square.header and square.names)


def is_plausible(square: Table) -> bool:
    """Weights are symmetric or have zeros, and a short list skips no vertex number."""
    entries = square.texts()
    zeros = sum(is_arc(cell) is False for cell in chain(*entries))
    if len(entries) <= 2:
        return are_bits(set(chain(*entries))) or bool(square.header and zeros)
    ends = {cell for row in entries for cell in row[:2]}
    gapless = ends <= set(map(str, range(len(ends) + 1)))
    return entries == list(map(list, zip(*entries))) or zeros >= (len(entries) if gapless else 1)


def not_square(rows: Rows) -> InputError:
    """Why a table that ought to be a matrix is none."""
    width = len(rows.cells[len(rows.cells) // 2])
    for i, row in enumerate(rows.cells):
        if i and len(row) != width:
            cause = f"this row of the matrix has {counted(len(row), 'cell')}, not {width}"
            return rows.error(cause, i)
    return rows.error(
        f"an adjacency matrix is a square of numbers, but this table has "
        f"{counted(len(rows.lines), 'row')} of {counted(width, 'cell')}; "
        "give --format matrix if rows and columns are named for two sets of vertices, "
        "or --format edgelist or --format adjlist for a list"
    )
