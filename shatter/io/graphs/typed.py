"""Lists as people type them: `a -> b`, `a -> b, c`, `a -- b` and `a: b c`."""

import re

from shatter.errors import quoted
from shatter.io.formats.builder import Builder, Direction
from shatter.io.graph import GraphFile
from shatter.io.graphs.names import by_number
from shatter.io.source import Source

_ARROW = re.compile(r"(<[-=]++>|↔|(?<=\s)[-–—]{1,3}(?=\s)|[-=]{1,3}>|→|<-{1,3}|←)")
_ONE_ARC = re.compile(r"(\w++) ?-> ?(\w++)")
_COLON = re.compile(r"([^:,;\t]+):(?=[\s\[{]|$)(.*)")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)]) +(?=\w.*(?:->|→|--|: ))")
_BOTH_WAYS = re.compile(r"<.+>|↔|[-–—]+")


def is_typed(source: Source) -> bool:
    """Whether most lines have an arrow, or a vertex and a colon. A dash may be part of a name."""
    lines = [line[:200] for _, line in _lines(source.text[:10_000])]
    typed = sum(
        bool(_COLON.match(line))
        or (bool(_ARROW.search(line)) and not re.search(r"[,;\t|]", _ARROW.split(line)[0].strip()))
        for line in lines
        if not re.search(" [-–—] ", line) or not re.search(r"[,;\t|]", line)
    )
    return 2 * typed > len(lines) - sum(line.isalnum() for line in lines) and typed > 0


def read_typed(source: Source, direction: Direction) -> GraphFile:
    builder, stated = Builder(source), Direction(direction.directed)
    for number, line in _lines(source.text):
        if arc := _ONE_ARC.fullmatch(line):  # the common case, at a fifth of the cost
            direction = stated
            builder.add(arc[1], arc[2], directed=True)
        elif len(parts := _ARROW.split(line)) > 1:
            direction = stated
            groups = [_vertices(part) for part in parts[::2]]
            builder.mention(vertex for group in groups for vertex in group)
            for left, arrow, right in zip(groups, parts[1::2], groups[1:]):
                tails, heads = (right, left) if arrow[0] in "<←" else (left, right)
                builder.connect_all(tails, heads, not _BOTH_WAYS.fullmatch(arrow))
        elif colon := _COLON.match(line):
            tail, heads = _vertices(colon[1]), _vertices(colon[2])
            if len(heads) == 1 and " " not in colon[1].strip():
                heads = heads[0].split()
            builder.mention(tail)
            builder.connect_all(tail, heads, direction.directed)
        elif len(line.split()) == 1:
            builder.mention(_vertices(line))
        else:
            raise source.error(f"{quoted(line)} has no arrow or colon, unlike other lines", number)
    return by_number(builder.finish("a list with arrows or colons", direction))


def _lines(text: str) -> list[tuple[int, str]]:
    stripped = (_BULLET.sub("", line.strip()) for line in text.split("\n"))
    lines = ((i, line) for i, line in enumerate(stripped, 1) if line and line[0] not in "#%")
    return [(i, arc) for i, line in lines for arc in _arcs_on(line)]


def _arcs_on(line: str) -> list[str]:
    """`1 -> 2, 1 -> 3` is two arcs, and no chain."""
    if "," not in line and ";" not in line:
        return [line]
    pieces = list(map(str.strip, line.rstrip(",; ").replace(";", ",").split(",")))
    return pieces if pieces[1:] and all(map(_ARROW.search, pieces)) else [line]


def _vertices(text: str) -> list[str]:
    names = (name.strip().strip("\"'") for name in re.split("[,;\t]", text.strip(" \t[]{};")))
    return [name for name in names if name not in ("", "∅")]
