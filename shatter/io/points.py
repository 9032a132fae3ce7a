"""Points, exactly, with their names and labels."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from shatter.errors import InputError, counted, listed, quoted
from shatter.io.tables import Choices, Purpose, Table, read_table
from shatter.io.tables.cells import SIDES, whole
from shatter.io.tables.classes import classes_in
from shatter.runtime import uncounted

MAX_DIMENSION, MAX_COORDINATES = 10_000, 30_000_000
_POINTS = Purpose("coordinate", label="optional")


@dataclass(frozen=True, repr=False)
class PointFile:
    """Exact points of one dimension, and what else their file says of them."""

    points: tuple[tuple[Fraction, ...], ...]
    labels: tuple[int, ...] | None
    """1 for inside, 0 for outside."""
    names: tuple[str, ...] | None
    name: str
    """The file's name, for messages."""
    description: str
    """How the file was read, in words."""

    def __repr__(self) -> str:
        size = f"{counted(len(self.points), 'point')} of dimension {len(self.points[0])}"
        return f"<PointFile {self.name}: {size}{', with labels' if self.labels else ''}>"


@uncounted()
def read_points(path: Any, *, labelled: bool = True, **choices: Any) -> PointFile:
    """Read a file or a data frame with a row for each point; "-" is standard input.

    The keywords are those of `Choices`, such as `label`. Unless `labelled`, a column of labels is
    just set aside, whatever it holds.
    """
    told = Choices(**choices)
    table = read_table(path, _POINTS, told)
    count, dimension = len(table.cells), len(table.values)
    if dimension > MAX_DIMENSION or count * dimension > MAX_COORDINATES:
        limits = f"{MAX_DIMENSION:,} dimensions and {MAX_COORDINATES:,} coordinates"
        raise table.error(f"{count:,} points in R^{dimension} are past the limit of {limits}")
    labels = None
    if table.label is None:
        told.refuse("needs a column of labels: add --label", "positive")
    elif labelled:
        labels, table = _sides(table, table.label, told.positive)
    points, names = tuple(map(tuple, table.exact())), tuple(table.names or ()) or None
    return PointFile(points, labels, names, table.source.name, table.description)


def _sides(table: Table, column: int, positive: str | None) -> tuple[tuple[int, ...], Table]:
    (classes,), table = classes_in(table, positive)
    try:
        return parse_labels(classes), table
    except InputError:
        names = list(dict.fromkeys(classes))
        cause = f"{table.called(column)} holds the labels {listed(names, 6)}"
        advice = f"say which is inside, as in --positive {shlex.quote(str(names[0]))}"
        raise table.error(f"{cause}: {advice}") from None


def parse_labels(labels: str | Iterable[object]) -> tuple[int, ...]:
    """A labelling as 1 for inside and 0 for outside, from text or a sequence.

    >>> parse_labels("1,0,1"), parse_labels("+-+"), parse_labels([True, -1, "in"])
    ((1, 0, 1), (1, 0, 1), (1, 0, 1))
    """
    if isinstance(labels, str):
        text = labels.strip().strip("[]()").strip().removesuffix(",")
        joined = re.fullmatch(r"[01]*|[-+]*", text)
        labels = list(text) if joined else re.split(r"\s*[,;]\s*|\s+", text)
    if not isinstance(labels, Iterable):
        raise InputError(f"labels are a list such as 1,0,1, not {quoted(labels)}")
    signs = [_sign(str(label)) for label in labels]
    if not signs:
        raise InputError("there are no labels: give a list such as 1,0,1")
    if 0 in signs and -1 in signs:
        raise InputError("the labels mix 0 and -1: use 1 and 0, or +1 and -1")
    return tuple(int(sign == 1) for sign in signs)


def _sign(label: str) -> int:
    word = label.strip().casefold()
    if (sign := whole(SIDES.get(word, word))) in (-1, 0, 1):
        return sign
    raise InputError(f"{quoted(label)} is not a label: use 1/0, +1/-1, true/false or in/out")
