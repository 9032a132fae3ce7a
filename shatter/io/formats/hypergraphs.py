"""Hypergraphs on the points 1, …, n, with a set on each line: PACE's format and hMETIS."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from shatter.io.formats.numbered import Numbered, count_in, require_count, split_lines
from shatter.io.source import Source


@dataclass(frozen=True)
class SetFile:
    sets: dict[str, list[str]]
    """Each set under its name, or else under its line."""
    points: list[str]
    description: str


def read_pace(source: Source) -> SetFile:
    """`p hs POINTS SETS`. After `p htd`, each line starts with the number of its set."""
    (top, header), *rows = list(split_lines(source.text, "c")) or [(1, [])]
    if len(header) != 4 or header[:2] not in (["p", "hs"], ["p", "htd"]):
        raise source.error("expected `p hs POINTS SETS`", top)
    require_count(source, len(rows), count_in(source, header[3], top), "set")
    points = Numbered(source, header[2], top)
    return _sets(points, rows, header[1] == "htd", "a PACE hypergraph")


def read_hmetis(source: Source) -> SetFile:
    """`SETS POINTS [code]`. Code 1 starts each set with a weight; 10 adds one for each point."""
    (top, header), *rows = list(split_lines(source.text, "%")) or [(1, [])]
    code = "".join(header[2:]).lstrip("0")
    if len(header) not in (2, 3) or code not in ("", "1", "10", "11"):
        raise source.error("expected `SETS POINTS`, and perhaps the code 1, 10 or 11", top)
    count, points = count_in(source, header[0], top), Numbered(source, header[1], top)
    require_count(source, len(rows), count + points.size * (len(code) == 2), "line")
    description = "hMETIS" + ", weights ignored" * bool(code)
    return _sets(points, rows[:count], code.endswith("1"), description)


def refuse_set_cover(source: Source) -> None:
    """OR-Library's `ROWS COLUMNS`, a cost for each column, and then each row after its size."""
    if not re.fullmatch(r"\s*+\d++ ++\d++ *+\n[\d\s]{100,}+", source.text):
        return
    height, width, *numbers = source.text.split()
    rows, place = int(height[:10]), int(width[:10])
    while rows and place < len(numbers):
        place, rows = place + 1 + int(numbers[place][:10]), rows - 1
    if not rows and place == len(numbers) > 50:
        cause = "this is an OR-Library set-covering problem, which is not read"
        raise source.error(f"{cause}: write one set a line, without costs and sizes")


def _sets(
    points: Numbered, rows: Sequence[tuple[int, list[str]]], skip: int, description: str
) -> SetFile:
    sets = {f"line {n}": [points.vertex(cell, n) for cell in cells[skip:]] for n, cells in rows}
    return SetFile(sets, list(points.vertices), description)
