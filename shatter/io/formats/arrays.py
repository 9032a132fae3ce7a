"""Tables that are arrays already: data frames and NumPy's .npy files."""

import re
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from shatter.errors import InputError
from shatter.io.formats.rows import OPENING, Rows, as_text, check_size
from shatter.io.source import Source


def from_arrays(
    source: Source, how: str, header: list[str], arrays: Sequence[Any], bare: bool = True
) -> Rows:
    """From whole columns. Only their opening is turned into text."""
    if not arrays or not len(arrays[0]):
        raise source.error("the table holds no data")
    cells = list(map(list, zip(*(as_text(array[:OPENING]) for array in arrays))))
    lines = range(1, len(arrays[0]) + 1)
    return Rows(source, (how,), cells, lines, header, bare=bare, arrays=arrays)


class _Frame(Source):
    def error(self, cause: str, line: int | None = None, column: int | None = None) -> InputError:
        """In the library, options are keywords."""
        text = re.sub(r"--(label|positive|columns|ignore) ([^\s;:]*[^\s;:,])", r'\1="\2"', cause)
        text = text.replace("--drop-incomplete", "drop_incomplete=True")
        where = " (read_points, read_examples and the like take a frame with these keywords)"
        return super().error(text + where * (text != cause), line, column)


def is_frame(data: object) -> bool:
    return hasattr(data, "columns") and hasattr(data, "to_numpy")


def from_frame(frame: Any, bare: bool = False) -> Rows:
    """A data frame's columns, without its index. Merely numbered columns have no header."""
    source, names = _Frame("the data frame", b"", "row"), list(frame.columns)
    if len(set(names)) < len(names):
        raise source.error("two columns have the same name")
    header = [] if names == list(range(len(names))) else list(map(str, names))
    return from_arrays(source, "a data frame", header, [frame[n].to_numpy() for n in names], bare)


def read_npy(source: Source) -> Rows:
    from tokenize import TokenError

    import numpy as np

    try:
        array = np.load(file := BytesIO(source.data), allow_pickle=False)
    except ValueError, TypeError, SyntaxError, TokenError, MemoryError, OverflowError:
        raise source.error("this NumPy file is damaged, cut short or not of real numbers") from None
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2) or not array.size or file.read(1):
        found = f"an array of {array.dtype.name} with shape {array.shape}"
        raise source.error(f"expected one array with rows of real numbers, not {found}")
    array = (array.view(np.uint8) if array.dtype == bool else array).reshape(len(array), -1)
    check_size(source, *array.shape)
    return from_arrays(source.by_rows(), "a NumPy array", [], list(array.T))
