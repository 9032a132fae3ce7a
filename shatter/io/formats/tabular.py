"""Getting rows of cells from whatever holds a table: text, JSON, a workbook, an array, a frame."""

import re
from typing import Any

from shatter.errors import InputError
from shatter.io.formats.arrays import from_frame, is_frame
from shatter.io.formats.catalogue import stated_format
from shatter.io.formats.delimited import split_rows
from shatter.io.formats.json_rows import json_rows
from shatter.io.formats.notation import is_notated, notated_rows, one_list_a_line
from shatter.io.formats.rows import Rows
from shatter.io.source import Source, read_source

_LISTS = re.compile(r"(?:#.*+\s++)*+(?:\w++ *+= *+)?(?:array)?[(\[{]")


def load(data: Any) -> Source | Rows:
    """The rows of a data frame, a path or a `Source`, but delimited text is not yet split."""
    if is_frame(data):
        return from_frame(data)
    source = data if isinstance(data, Source) else read_source(data)
    format = stated_format(source)
    if format and format.holds == "table":
        rows: Rows = format.read(source)
        return rows
    if format and format.reader and format.name != "json":
        raise source.error(f"this is in the {format.holds} format {format.name}, not a table")
    opening = source.data[:10_000].replace(b"\0", b"").decode("utf-8-sig", "ignore").lstrip()
    if source.suffix == ".json" or opening.startswith(("[", "{")):
        try:
            data = source.json()
        except InputError:  # it may yet be several whole lists, as they are printed
            text = one_list_a_line(source).text.strip()
            if "\n" not in text or text.count("[") != text.count("]") or not is_notated(text):
                raise
        else:
            return json_rows(source.by_rows(), data)
    if _LISTS.match(opening):
        opening = (source := one_list_a_line(source)).text
    return notated_rows(source) if is_notated(opening) else source


def rows_of(data: Any) -> Rows:
    """Every row as text."""
    rows = data if isinstance(data, Rows) else load(data)
    return split_rows(rows) if isinstance(rows, Source) else rows.in_full()
