"""What the formats share that count their vertices and number them from 1."""

import re
from collections.abc import Iterator, Sequence

from shatter.errors import counted, quoted
from shatter.io.formats.builder import Builder, Direction, check_size
from shatter.io.formats.entries import is_arc
from shatter.io.graph import GraphFile
from shatter.io.source import Source

type Lines = Iterator[tuple[int, list[str]]]

_CELL = re.compile(r'"([^"]*)"|(\S+)')


class Numbered:
    """A graph on the vertices 1, …, n, which refuses an edge to any other."""

    def __init__(self, source: Source, count: str, line: int) -> None:
        self.source, self.size = source, count_in(source, count, line)
        check_size(source, vertices=self.size)
        self.vertices = {vertex: vertex for vertex in map(str, range(1, self.size + 1))}
        self.labels: dict[str, str] = {}
        self.ends: dict[bool, list[str]] = {True: [], False: []}

    def vertex(self, cell: str, line: int) -> str:
        if vertex := self.vertices.get(cell) or self.vertices.get(cell.lstrip("0")):
            return vertex
        raise self.source.error(f"{quoted(cell)} is not a vertex from 1 to {self.size:,}", line)

    def connect(self, cells: Sequence[str], directed: bool, line: int) -> None:
        if len(cells) < 2:
            raise self.source.error("an edge needs two vertices", line)
        self.ends[directed] += self.vertex(cells[0], line), self.vertex(cells[1], line)

    def fill(self, places: Iterator[tuple[int, int]], rows: Lines, directed: bool) -> None:
        """Add an edge for each entry that is not 0. The entries run on from line to line."""
        for line, cells in rows:
            for cell in cells:
                place = next(places, None)
                if place is None:
                    raise self.source.error("the matrix has too many entries", line)
                if entry(self.source, cell, line):
                    self.connect([str(place[0]), str(place[1])], directed, line)
        if next(places, None):
            raise self.source.error("the matrix has too few entries: is the file cut short?")

    def finish(self, description: str, directed: bool) -> GraphFile:
        builder = Builder(self.source)
        builder.mention(map(str, range(1, self.size + 1)))
        for vertex, label in self.labels.items():
            builder.declare(vertex, label)
        for kind, ends in self.ends.items():
            builder.connect(ends, kind)
        return builder.finish(description, Direction(directed))


def split_lines(text: str, comments: str | tuple[str, ...], first_line: int = 1) -> Lines:
    for number, line in enumerate(text.split("\n"), first_line):
        cells = list(map("".join, _CELL.findall(line))) if '"' in line else line.split()
        if cells and not cells[0].startswith(comments):
            yield number, cells


def count_in(source: Source, cell: str, line: int) -> int:
    if not cell.isdecimal() or len(cell) > 18:
        raise source.error(f"{quoted(cell)} is not a count", line)
    return int(cell)


def entry(source: Source, cell: str, line: int) -> bool:
    if (arc := is_arc(cell)) is None:
        raise source.error(f"{quoted(cell)} is not a number", line)
    return arc


def require_count(source: Source, found: int, declared: int, *noun: str) -> None:
    if found != declared:
        cause = f"{counted(declared, *noun)} announced, {found:,} found"
        raise source.error(cause + ": is the file cut short?" * (found < declared))
