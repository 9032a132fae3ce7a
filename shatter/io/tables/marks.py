"""Tables of two marks, however they are written: 0 and 1, yes and no, crosses, or rows as 0110."""

import re
from dataclasses import replace

from shatter.io.formats.rows import Rows
from shatter.io.tables.cells import CROSSES, SAMPLE, SIGNS, looks_numeric

_BITS = re.compile(r"[01]{2,}|[-+]{2,}")


def in_digits(rows: Rows) -> Rows:
    """The rows with a 0 or a 1 in each cell, if they are written as words, crosses or 0110."""
    cells, is_wide = rows.cells, rows.width > 1
    lower = cells[len(cells) // 2 :][-SAMPLE:]
    marks = {cell for row in lower for cell in row[is_wide:]}
    if marks and all(mark.casefold() in SIGNS for mark in marks):
        return replace(rows, cells=[[SIGNS.get(c.casefold(), c) for c in row] for row in cells])
    # Ones and blanks are crosses only below a header, where no other number shows a gap.
    ones = not any(map(looks_numeric, cells[0])) and all({*r[1:]} <= {"", "1"} for r in cells[1:])
    is_crosses = (ones and "" in marks) if "1" in marks else marks <= CROSSES.keys()
    if is_crosses and is_wide and rows.separator != " ":
        return _from_crosses(rows.compacted())
    named = len(cells[-1]) == 2 and not looks_numeric(cells[-1][0])
    packed = sum(len(row) == 1 + named and bool(_BITS.fullmatch(row[-1])) for row in lower)
    if 2 * packed > len(lower):
        cells = [[*row[:-1], *row[-1]] if _BITS.fullmatch(row[-1]) else row for row in cells]
        return in_digits(replace(rows, cells=cells, notes=("in bits",)))
    return rows


def _from_crosses(rows: Rows) -> Rows:
    """A row that is all crosses and blanks, after its name if it has one, is data."""
    named = rows.cells[-1][0] not in CROSSES
    is_blank = rows.source.data and re.search(r"(?m)^[,;\t|]+$", rows.source.text)
    if not named and (is_blank or (rows.source.unit == "row" and rows.has_gaps)):
        raise rows.error("an empty row could be the empty set: name each row")
    is_data = [CROSSES.keys() >= set(row[named:]) for row in rows.cells]
    start = 0 if all(is_data) or rows.header is not None else is_data.index(False) + 1
    full = rows.padded(start)
    body = [row[:named] + [CROSSES.get(cell, cell) for cell in row[named:]] for row in full]
    return replace(rows, cells=rows.cells[:start] + body, notes=("crosses", *rows.notes))
