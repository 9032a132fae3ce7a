"""Whether a file with no format of its own holds a graph, sets or a matrix of labels."""

import re
from itertools import chain

from shatter.io.formats.entries import is_number
from shatter.io.formats.notation import one_list_a_line, split_notation
from shatter.io.formats.rows import Rows, filled, usual_width
from shatter.io.source import Source
from shatter.io.tables.arcs import WIDEST_EDGE
from shatter.io.tables.cells import SAMPLE, are_bits, is_corner, looks_numeric, whole
from shatter.io.tables.marks import in_digits

_BRACKET = r"(?:[{∅]|frozenset|\[(?!,))"
_IN_BRACKETS = re.compile(rf"\A(?:array)?\(|^(?![#%])(?:.{{0,200}}[:=] )?[ \t]*{_BRACKET}", re.M)
_BITS_IN_BRACES = re.compile(r"\{(?:[, ]*+-?[01]\b){3,}+ *\}")


def kind_in_brackets(source: Source) -> str | None:
    """This is the rule of `as_class`, and braces hold sets unless bits repeat in them."""
    if not any(mark in source.text for mark in "{[(∅") or not _IN_BRACKETS.search(source.text):
        return None
    if "{" in source.text and not _BITS_IN_BRACES.search(source.text):
        return "sets"
    rows, _, enclosed = split_notation(one_list_a_line(source))
    lists = [row for row, line in zip(rows.cells, rows.lines) if line in enclosed] or rows.cells
    repeats = any(len(set(row)) < len(row) for row in lists)
    is_even = len(set(map(len, lists))) == 1 and "{" not in source.text
    return "matrix" if are_bits(set(chain.from_iterable(lists))) + repeats + is_even > 1 else "sets"


def only_kind(rows: Rows, multiclass: bool) -> str:
    untitled = rows.after(1) if len(rows.cells) > 9 else rows  # a title may stand in a margin
    if _looks_binary(in_digits(untitled.compacted()).cells[-SAMPLE:]):
        return "matrix"
    if len(rows.cells) == 1 and is_corner(rows.cells[0][0]):
        raise rows.error("there are no rows below the header; if this is a set, add --as sets")
    cells = [row if all(row) else filled(row) for row in rows.cells]
    width = usual_width(cells[::-1])
    others = sum(len(row) != width for row in cells)
    even = others <= 1 + len(cells) / 4 and len(cells[-1]) == width
    unweighed = cells[-1][:2] + cells[-1][WIDEST_EDGE:]
    has_reals = any(is_number(c) and "." in c and whole(c) is None for c in unweighed)
    if even and (multiclass or has_reals):
        return "matrix"
    if even and 2 <= width <= WIDEST_EDGE:
        cause = "each line could be an edge, a set or a row of labels"
        raise rows.error(f"{cause}: add --as graph, --as sets or --as matrix")
    if even and any(len(set(row)) < len(row) for row in cells):
        raise rows.error("a line repeats a value: add --as matrix, or else --as sets")
    is_closed = sorted(row[0] for row in cells if row) == sorted(set(chain.from_iterable(cells)))
    if width > 1 and is_closed and not rows.named:
        raise rows.error("this could be an adjacency list: add --as graph or --as sets")
    return "sets"


def _looks_binary(sample: list[list[str]]) -> bool:
    """Whether most rows, after any names, or else most columns, hold nothing but two labels."""
    width = usual_width(sample)
    named = int(width > 2 or (width > 1 and not any(looks_numeric(row[0]) for row in sample)))
    full = [row for row in sample if len(row) >= width]
    by_rows = 2 * sum(are_bits(row[named:]) for row in full) > len(sample) - (width > 2)
    columns = sum(map(are_bits, zip(*full[1:]))) if len(full) > 3 else 0
    return by_rows or (columns > 2 and 2 * columns > width and 2 * len(full) > len(sample))
