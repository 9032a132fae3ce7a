"""Long delimited text: its opening shows the layout, and one library call loads the rest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import normalize

import numpy as np

from shatter.io.formats.delimited import split_rows
from shatter.io.formats.rows import OPENING, Rows
from shatter.io.source import Source

_SHORT, _SLICE = 2**19, 2**24  # bytes
_OPENING = re.compile(rb"(?:[^\r\n\0]*+\r?\n){%d}(?=\s*+\S)" % OPENING)
_NO_ROW = re.compile(rb"\n(?=[#%]|\W*?\n)")
_GAPS = ("", "?", "NA", "N/A", "NaN", "nan", "NULL", "null", "None")
_IRREGULAR = re.compile(r'[#%`"]|.*(?:[\t\0]| # )')


@dataclass(frozen=True)
class Coded:
    """A long column of text: row i holds `cells[codes[i]]`."""

    cells: Any
    codes: Any

    def __getitem__(self, rows: Any) -> Any:
        return self.cells[self.codes[rows]]


def opening_of(source: Source) -> Rows | None:
    """The first rows, if the file is long and they can be judged alone."""
    match = len(source.data) > _SHORT and _OPENING.match(source.data)
    if not match or match[0].count(b'"') % 2 or len(_NO_ROW.findall(match[0])) > 30:
        return None
    rows = split_rows(replace(source, data=match[0]))
    counts = {cell for row in rows.cells[:4] for cell in row[:3] if cell.isdecimal() and cell[2:]}
    height = source.data.count(b"\n", 0, _end(source.data)) if counts else 0
    could_count = any(str(height - above) in counts for above in range(rows.lines[0] + 3))
    return None if could_count else rows


def with_rest[R: Rows](
    opening: R, source: Source, numbers: Sequence[int] = (), decimal: str = "."
) -> tuple[R, Any]:
    """The whole table, and the columns of `numbers` as one array, with NaN for a gap.

    Whatever is out of the ordinary raises ValueError, and is left to reading row by row.
    """
    import pyarrow as pa

    lines = range(opening.lines[0], source.data.count(b"\n", 0, _end(source.data)) + 2)
    floats = [opening.places[j] for j in numbers]
    block, done, parts = np.empty((len(lines), len(floats))), 0, []
    for part in _parts(opening, source.data, floats, decimal):
        if part.num_columns <= opening.places[opening.width - 1]:
            raise ValueError("the columns are not those of the opening")
        if floats:
            block[done : done + len(part)] = part.select(floats).to_tensor(null_to_nan=True)
        worded = sorted(set(range(part.num_columns)) - set(floats))
        parts.append(part.select(worded))
        done += len(part)
    texts = dict(zip(worded, map(_coded, pa.concat_tables(parts).columns)))
    del part, parts
    pa.default_memory_pool().release_unused()

    is_empty = np.isnan(block).all(axis=1)
    for column in texts.values():
        is_empty &= (column.cells == "")[column.codes]
    unused = texts.keys() - opening.places[: opening.width]
    if done != len(lines) or is_empty.any() or any(texts[j].cells.any() for j in unused):
        raise ValueError("a line is not one row, or an empty column has a cell after all")
    columns = texts | dict(zip(floats, block.T))
    arrays = [columns[place] for place in sorted(columns)]
    return replace(opening, source=source, arrays=arrays, lines=lines), block


def _parts(opening: Rows, data: bytes, floats: list[int], decimal: str) -> Iterator[Any]:
    """Arrow's tables of the rows, a slice at a time to spare memory. It refuses uneven rows."""
    import pyarrow as pa
    from pyarrow import csv

    head = opening.source.data.split(b"\n", opening.lines[0] - 1)[-1]
    is_aligned = opening.separator == " " and re.search(rb"(?m)^ |  |\t| \r?$", head)
    unheaded = csv.ReadOptions(autogenerate_column_names=True)
    separated = csv.ParseOptions(delimiter=opening.separator)
    kinds = csv.ConvertOptions(null_values=_GAPS, decimal_point=decimal)
    kinds.column_types = {f"f{place}": pa.float64() for place in floats}
    kinds.default_column_type = pa.dictionary(pa.int32(), pa.string())
    start, end = len(opening.source.data) - len(head), _end(data)
    while start < end:
        stop = data.find(b"\n", start + _SLICE, end) + 1 or end
        text = _single_spaced(data[start:stop]) if is_aligned else memoryview(data)[start:stop]
        yield csv.read_csv(pa.BufferReader(text), unheaded, separated, kinds)
        start = stop


def _end(data: bytes) -> int:
    """Where the last row ends."""
    return len(data) - len(data[-100:]) + len(data[-100:].rstrip(b"\r\n"))


def _single_spaced(text: bytes) -> bytes:
    """Keep the last blank between two cells, and no other."""
    codes = np.frombuffer(text, np.uint8)
    kept = (codes != ord(" ")) & (codes != ord("\t"))
    kept[:-1] |= codes[1:] > ord(" ")
    return bytes(codes[kept]).replace(b"\t", b" ").replace(b"\n ", b"\n").lstrip(b" ")


def _coded(column: Any) -> Coded:
    coded = column.combine_chunks()
    cells = [normalize("NFC", cell.strip()) for cell in coded.dictionary.to_pylist()]
    if any(map(_IRREGULAR.match, cells)):
        raise ValueError("a cell may be a comment, or quoted after a space")
    return Coded(np.array(cells, object), np.from_dlpack(coded.indices))
