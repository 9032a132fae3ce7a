"""Rows that are sets: telling their members from names, counters and padding."""

import re
from dataclasses import replace
from itertools import chain

from shatter.io.formats.notation import EMPTY
from shatter.io.formats.rows import Rows
from shatter.io.tables import cells
from shatter.io.tables.choices import Choices
from shatter.io.tables.header import lay_out
from shatter.io.tables.table import Purpose, Table

_NUMBERS = re.compile(rf"|{EMPTY}|[-+]?\d[\d\s,;|]*(\.0+)?")


def find_members(rows: Rows, choices: Choices, vouched: bool) -> tuple[Table, dict[int, str]]:
    """The rows of members, and their names by line. Names or braces have `vouched` for them."""
    told = replace(choices, header=bool(choices.header)) if vouched else choices
    table = lay_out(rows, Purpose("member", "sets"), told)
    every, corner = set(range(table.width)), cells.plain(table.heading(0))
    aside = every - set(table.chosen(choices.columns) or every) | set(table.chosen(choices.ignore))
    if table.header and not choices.columns and cells.IDENTIFIER.fullmatch(corner or "id"):
        aside.add(0)
    table = table.leaving_out(aside)
    table = table if vouched else _without_padding(table)
    if vouched or choices.columns or 0 in aside:
        return table, {}
    return _after_names(table, asks=choices.header is None)


def _after_names(table: Table, asks: bool) -> tuple[Table, dict[int, str]]:
    """Words before numbers are names. Stray words, or a first column that counts, are unclear."""
    firsts = table.column(0)
    rest = set(chain.from_iterable(row[1:] for row in table.cells)) - {"", EMPTY}
    words = {cell for cell in chain(firsts, rest) if not _NUMBERS.fullmatch(cell)}
    if rest and words == set(firsts) and words.isdisjoint(rest):
        if re.search(r"[=:]\d+$", firsts[0]):
            raise table.error("the name could end in a member: put a space after = or :", 0)
        return table.without({0}), dict(zip(table.lines, firsts))
    worded = [i for i, row in enumerate(table.cells if words else ()) if words.intersection(row)]
    if asks and 0 < 2 * len(worded) <= len(firsts):
        cause = "this could be a title, among sets of numbers"
        raise table.error(f"{cause}: start it with #, or else add --no-header", worded[0])
    stem = firsts[0].rstrip("0123456789")  # as in T1, T2, T3
    is_apart = len(firsts) > 2 and rest and rest.isdisjoint(firsts)
    if is_apart and cells.steps([first.removeprefix(stem) for first in firsts]) == {1}:
        advice = f"add --ignore 1, or else --columns 1-{table.width}"
        raise table.error(f"column 1 could count the sets: {advice}")
    return table, {}


def _without_padding(table: Table) -> Table:
    """R fills short rows with NA, which a header or a repeat shows. Others end each with -1."""
    rows, ends = table.cells, {row[-1] for row in table.cells if row}
    for gap in ends & {"NA", "NaN", "nan", "None", "-1"}:
        ends_all = ends == {gap} and all(row[1:] and "-" not in "".join(row[:-1]) for row in rows)
        if (ends_all if gap == "-1" else table.header) or any(row.count(gap) > 1 for row in rows):
            kept = [[cell for cell in row if cell != gap] for row in rows]
            return replace(table, cells=kept).noting(f"{gap} taken for padding")
    return table
