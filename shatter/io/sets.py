"""Files with one set a line: `1 2 3`, `milk, eggs`, `{a, b}`, `A = {1, 2}`, or `{}` for none."""

import re
from collections.abc import Collection
from itertools import chain

from shatter.errors import quoted
from shatter.io.formats.hypergraphs import SetFile
from shatter.io.formats.notation import EMPTY, one_list_a_line, split_notation
from shatter.io.formats.rows import Rows
from shatter.io.source import Source
from shatter.io.tables import AS_FOUND, Choices
from shatter.io.tables.members import find_members

_NESTED = re.compile(r"(?:\A\s*+|\n)(?:\w++ *+= *+)?[\[{]\s*+[\[{(]")
# Padding a column of integers turns them into 1.0, 2.0, …
_NO_PART = re.compile(rf"^{EMPTY}$|^([-+]?\d++)\.0++$")


def read_sets(source: Source | Rows, choices: Choices = AS_FOUND) -> SetFile:
    """Read the sets. An empty line is no set at all.

    >>> read_sets(Source("sets.txt", b"A = {2, 10}\\nB = {}\\n")).sets
    {'A': ['2', '10'], 'B': []}
    """
    choices.refuse("has no meaning for sets", "label", "positive", "drop_incomplete")
    rows, names, enclosed = (source, {}, set()) if isinstance(source, Rows) else _split(source)
    # The empty set has to be in braces, so it says nothing of the others.
    braced = any(line in enclosed and row != [EMPTY] for line, row in zip(rows.lines, rows.cells))
    rows, found = find_members(rows, choices, vouched=bool(names) or braced)
    spelling = {cell: _NO_PART.sub(r"\1", cell) for cell in set(chain.from_iterable(rows.cells))}
    _refuse_run_together(rows, spelling)
    sets, names = rows.cells, names or found
    if not all(cell and cell == point for cell, point in spelling.items()):
        sets = [[point for cell in row if (point := spelling[cell])] for row in sets]

    named: dict[str, list[str]] = {}
    for i, (line, members) in enumerate(zip(rows.lines, sets)):
        if braced and line not in enclosed and line not in names:
            raise rows.error("other lines are sets in braces, but this is not; start it with #", i)
        if names and line not in names:
            raise rows.error("this set has no name, but others have", i)
        if named.setdefault(name := names.get(line, f"line {line}"), members) is not members:
            raise rows.error(f"two sets have the name {quoted(name)}", i)
    how = f"one set a line, {'each after its name, ' * bool(names)}{rows.description}"
    if rows.has_gaps:
        how += ", lines with no set skipped (the empty set is written {})"
    return SetFile(named, sorted(set(spelling.values()) - {""}, key=_natural), how)


def _split(source: Source) -> tuple[Rows, dict[int, str], set[int]]:
    is_one_list = _NESTED.match(source.text) and len(_NESTED.findall(source.text)) == 1
    return split_notation(one_list_a_line(source) if is_one_list else source)


def _natural(name: str) -> list[tuple[int, str]]:
    """A key that puts x2 before x10."""
    return [(len(part) * (i % 2), part) for i, part in enumerate(re.split(r"(\d+)", name))]


def _refuse_run_together(rows: Rows, cells: Collection[str]) -> None:
    """A cell that holds a bracket or several members is no point."""
    for cell in (cell for cell in cells if not cell.isalnum()):
        first, *more = re.split(r" *[,;|] *", cell)
        is_list = more and (rows.separator == " " or any(p in cells for p in (first, *more) if p))
        if re.search(r"[][{}]", cell) or cell.count("(") > cell.count(")"):
            cause = "brackets must enclose the whole of one set on a line"
        elif is_list or re.fullmatch(r"\d+([\s,;|]+\d+)+", cell):
            cause = f"the file is {rows.notes[0]}, so {quoted(cell)} would be one point"
            cause += "; use one separator throughout, outside quotation marks"
        else:
            continue
        raise rows.error(cause, next(i for i, row in enumerate(rows.cells) if cell in row))
