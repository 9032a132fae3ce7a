"""Splitting text at its separator. Lines that start with # or % are comments."""

import csv
import re
from collections.abc import Callable
from itertools import dropwhile, pairwise

from shatter.errors import counted
from shatter.io.formats.entries import is_number
from shatter.io.formats.rows import Rows
from shatter.io.source import Source

MAX_LINES = 10_000_000
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}

# A spreadsheet's error value in the first column is a bad cell, not a comment.
_COMMENT = re.compile(r"\s*+(?:#(?!N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|##+[,;\t])|%|```\w*$)")
_TIGHT = re.compile(r'[#%][^\s#%"](?:[^"]++|"[^"]*+")*+')
_REMARK = re.compile(r"(?<=\d)[ \t]+# [^\"]{0,200}+$")
_SEPARATOR_LINE = re.compile(r'"?sep=([\t;|, ])"?[ \t]*', re.IGNORECASE)
_SPACED_DECIMALS = re.compile(r"(?=.*?\d +[-+−]?\d)(?:[^\s,]++(?:,\d[^\s,]*+)?(?: ++|$))++")
_TABS = re.compile(r"\t[\t ]*")
_SAMPLE = 500


def split_rows(source: Source) -> Rows:
    if source.text.count("\n") > MAX_LINES:
        raise source.error(f"the file is past the limit of {MAX_LINES:,} lines")
    lines, comments = source.text.split("\n"), {}
    if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
        lines[0] = ""
    for i, line in enumerate(lines if any(mark in source.text for mark in "#%`") else ()):
        if _COMMENT.match(line):
            comments[i], lines[i] = line.lstrip(), ""
        elif "#" in line:
            lines[i] = _REMARK.sub("", line)
    # Lines from all over the file, with a letter in place of each quoted cell.
    sample = lines[:_SAMPLE] + lines[_SAMPLE :: len(lines) // _SAMPLE + 1]
    sample = [re.sub(r'"[^"]*"', "q", line[:10_000]) for line in sample if line.strip()]
    separator = declared[1] if declared else _separator([line.strip() for line in sample])
    if separator == "\t" and _tabs_only_align(sample, _TABS.split):
        lines = [_TABS.sub("\t", line.strip()) for line in lines]
    elif separator == "\t" and _tabs_only_align(sample, str.split):
        separator = " "
    cells = _split(source, lines, separator)
    _restore_corner(lines, cells)
    if tight := {i: text for i, text in comments.items() if _TIGHT.fullmatch(text)}:
        _restore_rows(cells, {i: _split(source, [text], separator)[0] for i, text in tight.items()})

    top = next((i for i, row in enumerate(cells) if any(row)), 0)
    above = [text.lstrip("#% \t").replace('"', "") for i, text in comments.items() if i < top]
    comment = _split(source, [*filter(None, above)][-1:] or [""], separator)[0]
    how = f"separated by {SEPARATORS[separator]}"
    if among := sum(i > top and not any(cells[i]) for i in comments):
        how += f", {counted(among, 'comment')} among the rows"
    return Rows.of(source, how, cells, separator=separator, comment=comment)


def _restore_corner(lines: list[str], cells: list[list[str]]) -> None:
    """pandas and R print no heading above the rows' names: it is flush right, or all is quoted."""
    for (top, header), (below, row) in pairwise(zip(lines[:20], cells)):
        is_flush = top[:1] == " " != below[:1] and len(top.rstrip()) == len(below.rstrip())
        is_quoted = re.match(r'"\D', top) and re.match(r'"\d+"', below)
        if (is_flush or is_quoted) and header and len(header) + 1 == len(row):
            header.insert(0, "")


def _restore_rows(cells: list[list[str]], marked: dict[int, list[str]]) -> None:
    """A full row such as `#1,0,0` is no comment below a header, or beside rows with names."""
    last = next(filter(any, reversed(cells)), [])
    top = next((i for i, row in enumerate(cells) if len(row) == len(last) and any(row)), 0)
    if all(map(is_number, cells[top])):
        return
    are_named = not is_number(cells[top][0]) and len(last) > 1
    for i, row in marked.items():
        is_like_them = are_named and re.match(r"[-+.]?\d|[#%]", row[-1])
        if len(row) == len(last) and (i > top or is_like_them):
            cells[i] = row


def _separator(sample: list[str]) -> str:
    """The first separator, in the order of SEPARATORS, that is in a fair share of the lines.

    The later ones also occur inside cells, as decimal commas and as the spaces of names.
    """
    # A mark that is in the first line alone is likely to be the punctuation of a title.
    marks = [mark for mark in SEPARATORS if any(mark in line for line in sample[1:])]
    counts = {mark: sum(mark in line for line in sample) for mark in marks or SEPARATORS}
    mark = next((mark for mark, n in counts.items() if 0 < 2 * n >= max(counts.values())), " ")
    with_commas = [line for line in sample if mark == "," and re.search(r",\d", line)]
    return " " if with_commas and all(map(_SPACED_DECIMALS.fullmatch, with_commas)) else mark


def _tabs_only_align(sample: list[str], split: Callable[[str], list[str]]) -> bool:
    """Whether lines with unequal numbers of tabs, unlike a table with gaps, split evenly."""
    body = list(dropwhile(lambda line: "\t" not in line and re.search(r"[^\W\d]", line), sample))
    tabs = {line.count("\t") for line in body}
    return len(tabs) > 1 and len({len(split(line.strip())) for line in body}) == 1


def _split(source: Source, lines: list[str], separator: str) -> list[list[str]]:
    """The cells that start on each line."""
    text = "".join(lines)
    if separator == " ":
        if '"' not in text:
            return [line.split() for line in lines]
        lines = [line.replace("\t", " ").strip() for line in lines]
    elif text.isascii() and not any(mark in text for mark in set(' \t"') - {separator}):
        return [line.split(separator) for line in lines]
    # The csv module allows no padding between a closing quotation mark and the separator.
    padding = re.compile(rf'(?<=[^"{separator}]") +(?=[{separator}])')
    tidy = ((padding.sub("", line) if '" ' in line else line).rstrip(" ") + "\n" for line in lines)
    reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=True)
    cells: list[list[str]] = []
    try:
        for row in reader:
            cells.append(list(map(str.strip, row)))
            cells += [[]] * (reader.line_num - len(cells))
    except csv.Error as error:
        cause = f"a quotation mark is misplaced or a cell is too long ({error})"
        raise source.error(cause, len(cells) + 1) from None
    return cells
