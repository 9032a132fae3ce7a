"""Tables of labels with a row for each concept: 0 and 1, crosses, or many classes."""

from collections import defaultdict
from fractions import Fraction
from itertools import count

import numpy as np
from numpy.typing import NDArray

from shatter.errors import InputError, quoted
from shatter.io.formats.entries import is_number
from shatter.io.formats.rows import Rows
from shatter.io.tables import Choices, Purpose, Table, read_table
from shatter.io.tables.cells import NOT_FINITE, is_missing
from shatter.io.tables.marks import in_digits

type Label = int | Fraction | str


def read_labels(
    rows: Rows, choices: Choices, multiclass: bool
) -> tuple[NDArray[np.int32], tuple[Label, ...], Table]:
    """Each entry as a place among the labels; the labels; and the table, for its names."""
    table = read_table(in_digits(rows), Purpose("point", "matrix", any_numbers=multiclass), choices)
    found: dict[Label, int] = defaultdict(count().__next__)
    codes = np.array(table.read(lambda cell: found[_label(table, multiclass, cell)]), np.int32)
    if len(found) > 2 and not multiclass:
        times = np.bincount(codes.ravel())
        stray = min(found, key=lambda label: (label in (0, 1), times[found[label]]))
        i, j = np.argwhere(codes == found[stray])[0].tolist()
        cause = f"{quoted(stray)} is one of {len(found):,} labels"
        takers = "natarajan and ds, or graph, pseudo and fat-shattering,"
        raise table.error(f"{cause}; only {takers} take more", i, table.values[j])
    labels = sorted({0, 1} if found.keys() <= {0, 1} else found, key=lambda y: (type(y) is str, y))
    places = {label: place for place, label in enumerate(labels)}
    return np.array([places[label] for label in found], np.int32)[codes], tuple(labels), table


def _label(table: Table, multiclass: bool, cell: str) -> Label:
    if cell in ("", "?") or NOT_FINITE.fullmatch(cell):
        advice = "; to skip such rows, add --drop-incomplete" * is_missing(cell)
        raise InputError(f"a label is missing{advice}")
    if not is_number(cell):
        return cell
    if not (number := table.number(cell)).is_integer() and not multiclass:
        cause = "is a real number; this measure takes 0 and 1, unlike pseudo and fat-shattering"
        raise InputError(f"{quoted(cell)} {cause}")
    return int(number) if number.is_integer() else number
