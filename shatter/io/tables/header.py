"""Telling the titles, header and units of any table or list from its data.

A row is set aside only if it cannot be data. A row of data with a slip in it is kept, so that
reading its values fails and says where. `first_row` judges a row that could be either.
"""

import re
from dataclasses import fields, replace
from itertools import chain, compress, zip_longest

from shatter.errors import counted, one_or_more
from shatter.io.formats.rows import Rows, check_size, filled, usual_width
from shatter.io.tables import cells, first_row
from shatter.io.tables.arcs import ends_named
from shatter.io.tables.cells import SAMPLE, is_word, recur
from shatter.io.tables.choices import Choices
from shatter.io.tables.first_row import lacks_corner
from shatter.io.tables.table import Purpose, Table

MAX_TITLES = 12


def lay_out(rows: Rows, purpose: Purpose, choices: Choices, *, asks: bool = True) -> Table:
    """The table below its head, with no roles yet and no empty columns."""
    found = {field.name: getattr(rows, field.name) for field in fields(Rows)}
    table = Table(**found, purpose=purpose).compacted()
    if table.header is None:
        table = _below_head(table, choices, asks).compacted()
    if not purpose.is_list:
        check_size(rows.source, len(table.cells), width := usual_width(table.cells))
        for i, row in enumerate(table.cells):
            if len(row) != width:
                raise table.error(f"this row has {counted(len(row), 'value')}, not {width}", i)
    return table


def _below_head(table: Table, choices: Choices, asks: bool) -> Table:
    told, is_list, valued = choices.header, table.purpose.is_list, _value_columns(table)
    start, width = _first_data_row(table, valued), len(valued)
    if told is not False:
        if is_list and (place := _known_header(table, choices)) is not None:
            return _from(table, place + 1, table.cells[place])
        if start and not told and table.purpose.holds == "sets":
            raise first_row.question(table, "be a title or a header")
        if start and (headed := _below_words(table, start, width, sure=bool(told))):
            return headed
    counts, height = first_row.counts(rest := table.after(start))
    is_too_short = not is_list and len(filled(rest.cells[0])) < width
    if counts and (told or is_too_short):
        return replace(_from(table, start + height), announced=counts)
    if told is False:  # only what is too short or too long for data is a title
        widths = [len(filled(row)) for row in table.cells[:start]]
        return _from(table, 0 if is_list else [*widths, width].index(width))
    if told or first_row.is_header(rest):
        return _from(table, start + 1, rest.cells[0])
    if asks and (doubt := "count what follows" if counts else first_row.doubt(rest)):
        raise first_row.question(rest, doubt)
    comment = list(table.comment)
    is_header = ends_named(comment, rest.cells) if is_list else any(map(is_word, comment))
    return _from(table, start, comment if is_header and len(comment) == width else [], height=0)


def _from(table: Table, start: int, header: list[str] | None = None, height: int = 1) -> Table:
    """The rows from `start` on. The header, with any units, takes up `height` rows above them."""
    if not (below := table.cells[start : start + SAMPLE]):
        raise table.error("there are no rows below the header")
    if header and lacks_corner(header, below, table.purpose):
        header = ["", *header]
    elif header and not table.purpose.is_list:
        width = usual_width(below)
        header = [*header, *[""] * width][:width]
    titles = start - height * bool(header)
    return replace(table.after(start), header=header or []).noting(
        "with a header" if header else "no header",
        "a row of units skipped" * (height > 1),
        f"{counted(titles, 'title row')} skipped" * (titles > 0),
    )


def _value_columns(table: Table) -> list[bool]:
    """For each column, whether it mostly holds values."""
    is_value, sample = table.purpose.is_value, table.cells[:SAMPLE] + table.cells[SAMPLE:][-SAMPLE:]
    valued = [row for row in sample if any(map(is_value, row))]
    if not valued and table.purpose.holds in ("numbers", "rewards"):
        raise table.error("there are no rows of numbers")
    if table.purpose.is_list:
        sample = sample[len(sample) // 2 :]
    else:
        width = usual_width(valued or sample)
        sample = [row for row in valued or sample if len(row) == width]
    columns = map(filled, zip_longest(*sample[-10:], fillvalue=""))
    return [0 < len(column) <= 2 * sum(map(is_value, column)) for column in columns]


def _first_data_row(table: Table, valued: list[bool]) -> int:
    """The first row of values, or the first of the spoilt rows between it and the header."""
    rows, is_list, is_value = table.cells[:SAMPLE], table.purpose.is_list, table.purpose.is_value
    start = 0
    for i, row in enumerate(rows[: min(MAX_TITLES, len(rows) - 1)] if is_list else rows):
        is_lone = len(valued) > 1 and is_word(row[0]) and not any(row[1:])
        if is_list:  # there, only a phrase is unlike a member
            is_lone = is_lone and " " in row[0] and not any(" " in r[0] for r in rows[i + 1 :])
        is_full = (is_list or len(row) == len(valued)) and not is_lone
        judged = filled(compress(row, valued) if is_full else row)  # names say nothing of a row
        is_clean = (is_full or len(judged) > 1) and all(map(is_value, judged))
        if is_clean and (judged or not (is_list and any(valued))):
            break
        words = sum(is_word(cell) and not is_value(cell) for cell in judged)
        numbers = sum(is_value(cell) and not is_word(cell) for cell in judged)
        if words > numbers and (is_list or not (numbers or is_lone)):
            start = i + 1  # whatever stands above a header is a title
        elif start == i and (cells.are_units(row) or (2 * words > len(judged) and not is_full)):
            start += 1
    titles = filter(is_word, chain.from_iterable(rows[:start]))
    return 0 if start == len(rows) or (is_list and recur(titles, rows[start:])) else start


def _known_header(table: Table, choices: Choices) -> int | None:
    """The row of a list with a heading that an option names, or with the headings of arcs."""
    names = one_or_more([choices.columns or [], choices.ignore or []])
    asked = set(filter(is_word, map(str.lower, map(str, names))))
    for i, row in enumerate(table.cells[:MAX_TITLES]):
        if asked.intersection(map(str.lower, row)):
            return i
        below = table.cells[i + 1 : SAMPLE]
        if table.purpose.holds == "arcs" and ends_named(row, below, sure=not i):
            return i
    return None


def _below_words(table: Table, start: int, width: int, sure: bool) -> Table | None:
    """The table below the header that is among the rows above `start`, unless all are titles."""
    rows, below = table.cells, table.cells[start : start + SAMPLE]
    height = 1 + (start > 1 and cells.are_units(rows[start - 1]) and len(rows[start - 2]) >= width)
    row = rows[place := start - height]
    is_title = width > 1 and not any(row[1:])
    is_cornered = lacks_corner(row, below, table.purpose)
    if table.purpose.is_list:
        is_sentence = table.separator == " " and cells.is_sentence(row)
        is_cornered = is_cornered and not is_sentence
        could_be_title = table.purpose.holds == "arcs" and (is_title or is_sentence)
        words_follow = is_title and is_word(below[0][0])  # and may be the header
        if could_be_title and (words_follow or first_row.counts(table.after(start))[0]):
            return None
        is_header = sure or (not is_title and (is_cornered or len(row) >= len(below[0])))
        return _from(table, start, row, height) if is_header else None
    is_full = len(row) == width and not is_title
    adjoins = place > 0 and table.lines[place - 1] == table.lines[place] - 1
    for rival in rows[place - adjoins if is_full else 0 : place]:
        if len(rival) == width and all(rival[1:]) and cells.are_headings(rival, table.separator):
            cause = "this row below the header is not data; correct it, or start it with '# '"
            raise table.error(cause, place)
    is_named = cells.is_text([other[0] for other in below]) or (sure and not is_title)
    if is_full or (is_cornered and is_named):
        return _from(table, start, row, height)
    _require_title(table.after(place), below, is_cornered)
    return None


def _require_title(table: Table, below: list[list[str]], is_cornered: bool) -> None:
    """A first row that does not fit the rows below must not look like a header."""
    row, names, width = table.cells[0], [other[0] for other in below], usual_width(below)
    adjoins = table.lines[1] == table.lines[0] + 1
    is_serial = adjoins and not cells.is_sentence(row) and len(names) > 2 and cells.steps(names)
    numbered = is_cornered and bool(cells.is_count(names) or is_serial)
    if any(row[1:]) and (table.separator != " " or numbered or cells.are_headings(row, " ")):
        cause = f"the header has {len(row)} columns, but the rows have {width}"
        advice = "if the first column numbers the rows, add --header; " * numbered
        raise table.error(f"{cause}; {advice}if this is a title, start it with #", 0)
    are_decimals = all(re.fullmatch(r"[-+−]?\d+,\d*", ",".join(other)) for other in below)
    if are_decimals and adjoins and len(row) == 1 and " " not in row[0] and table.separator == ",":
        cause = "the rows could be one column with decimal commas, or two: head each column"
        raise table.error(cause, 0)
