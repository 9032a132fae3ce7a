"""Tables in JSON: lists of rows or of records."""

from typing import Any

from shatter.io.formats.rows import Rows, check_size
from shatter.io.source import Source


def json_rows(source: Source, data: Any) -> Rows:
    """A list of rows, of records or of numbers, perhaps as "points" beside "labels" and "names"."""
    fields = {key.casefold(): data[key] for key in data} if isinstance(data, dict) else {}
    data = fields.get("points", data)
    if not isinstance(data, list) or not data:
        raise source.error('expected a list of rows, as [[0, 0], [1, 2]], perhaps under "points"')
    header: list[str] = []
    if has_keys := all(isinstance(record, dict) for record in data):
        records = list(map(_flat, data))
        header = list(dict.fromkeys(key for record in records for key in record))
        check_size(source, len(records), len(header))
        data = [list(map(record.get, header)) for record in records]
    cells = [_texts(source, row, i) for i, row in enumerate(data, 1)]
    for key in ("labels", "names"):
        if (column := fields.get(key)) is not None:
            if not isinstance(column, list) or len(column) != len(cells):
                raise source.error(f"expected a list of {len(cells):,} {key}, one for each point")
            header = [*(header or (f"x{j + 1}" for j in range(len(cells[0])))), key]
            cells = [[*row, cell] for row, cell in zip(cells, _texts(source, column))]
    could_be_header = not header and any(map(str.isidentifier, cells[0]))
    lines = range(1, len(cells) + 1)
    known = None if could_be_header else header
    return Rows(source, ("JSON",), cells, lines, known, bare=not has_keys)


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """A field that holds a list, as in {"at": [0, 1]}, gives a column for each entry."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        is_list = isinstance(value, list)
        flat |= {f"{key} {j}": x for j, x in enumerate(value, 1)} if is_list else {key: value}
    return flat


def _texts(source: Source, row: Any, place: int | None = None) -> list[str]:
    values = row if isinstance(row, list) else [row]
    if not {list, dict}.isdisjoint(map(type, values)):
        raise source.error("a cell holds a list or an object, which is not a number", place)
    return ["" if value is None else str(value) for value in values] or [""]
