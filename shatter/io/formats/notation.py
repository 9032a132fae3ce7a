"""Rows as people type them and programs print them: `A = {1, 2}`, `P(0, 1)`, `[[0 1] [1 1]]`."""

import re
from dataclasses import replace

from shatter.io.formats.delimited import split_rows
from shatter.io.formats.rows import Rows
from shatter.io.source import Source

EMPTY = "∅"
_NAME = re.compile(
    r"""\s*+(?:
        ([^\s#%{\[][^:={\[]{0,200})[:=](?=[\s{\[(∅]|$)       # A = or A:
      | (\d++)(?:\)|\.(?=\ ++[^-+.\d]))\s                   # 1) or 1.
      | \[(\d++),\]                                         # as R prints a matrix
      | (?!(?:frozen)?set\b)(\w++)\ ?(?=\([^(),;]++[,;][^()]*+\),?$)   # P(0, 1)
    )""",
    re.VERBOSE,
)
_R_HEADING = re.compile(r"\[,(\d++)\]")
_ENCLOSED = re.compile(r"(?:\{(.*)\}|\[(.*)\]|(?:frozen)?(?:set)?\(\{?([^(){}]*)\}?\)|∅)[,;]?")
_QUOTED_WORD = re.compile(r"(?<![^\s,])'([^'\"]*+)'(?![^\s,])")
_GROUP = re.compile(r"[(\[{][^()\[\]{}:]*+[)\]}]")
_AROUND_GROUPS = re.compile(r"(?:\s*+\w++ *+=)?(?:[\s,()\[\]{}]++|array\b|set\b|dtype=\w++)*+")
_COMMENT = re.compile(r"^#.*", re.MULTILINE)


def split_notation(source: Source) -> tuple[Rows, dict[int, str], set[int]]:
    """The rows without names and brackets; the names by line; and the lines that had brackets."""
    names: dict[int, str] = {}
    enclosed: set[int] = set()
    if not any(mark in source.text for mark in ("{", "[", ")", ":", "=", ". ")):
        return split_rows(source), names, enclosed
    lines = _R_HEADING.sub(r"V\1", source.text).split("\n")
    for number, line in enumerate(lines, 1):
        if name := _NAME.match(line):
            names[number] = "".join(filter(None, name.groups())).strip()
            line = line[name.end() :].strip() or EMPTY
        if inside := _ENCLOSED.fullmatch(line.strip()):
            enclosed.add(number)
            line = _QUOTED_WORD.sub(r'"\1"', "".join(filter(None, inside.groups()))).strip()
        if (name or inside) and line.startswith(("#", "%")):
            raise source.error("a row cannot start with # or %, which start a comment", number)
        lines[number - 1] = line or EMPTY * bool(inside)
    return split_rows(Source(source.name, "\n".join(lines).encode())), names, enclosed


def one_list_a_line(source: Source) -> Source:
    """If a file is nothing but lists, however nested and wrapped, the innermost ones."""
    text = _COMMENT.sub("", source.text)
    groups = _GROUP.findall(text)
    is_laid_out = groups == [line for row in text.split("\n") if (line := row.strip(" ,"))]
    is_whole = len(groups) > 1 and sum(map(text.count, "([{")) == sum(map(text.count, ")]}"))
    if is_laid_out or not is_whole or not _AROUND_GROUPS.fullmatch(_GROUP.sub("", text)):
        return source
    return Source(source.name, "\n".join(" ".join(group.split()) for group in groups).encode())


def is_notated(text: str) -> bool:
    """Whether most of the opening lines have brackets or numbers after a name."""
    lines = [line for row in text[:10_000].split("\n")[:50] if (line := row.strip())]
    names = filter(None, (_NAME.match(line) for line in lines if line[0] not in '"('))
    count = sum(_heads_numbers(name) for name in names)
    count += sum(bool(_ENCLOSED.fullmatch(line)) for line in lines if '":' not in line)
    return count > 0 and 2 * count >= sum(line[0] not in "#%" for line in lines)


def _heads_numbers(name: re.Match[str]) -> bool:
    """A colon may just as well stand within a cell, as in "Part 2: the return"."""
    is_one_cell = not re.search(r"[;\t|,]", name[1] or "")
    is_numeric = re.match(r"\s*[-+−.\d(\[{]", name.string[name.end() :])
    return is_one_cell and bool(is_numeric or not name[1])


def notated_rows(source: Source) -> Rows:
    """The rows as a table, whose first column holds the names if there are any."""
    rows, names, enclosed = split_notation(source)
    rows = replace(rows, notes=("printed lists",), bare=True) if enclosed else rows
    if not any(line in names for line in rows.lines[-2:]):  # a title may have a colon
        return rows
    cells = [[names.get(n, ""), *row * (row != [EMPTY])] for n, row in zip(rows.lines, rows.cells)]
    return replace(rows, cells=cells, named=True)
