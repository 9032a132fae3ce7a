"""Graphviz's DOT language, with its subgraphs, chains of edges, ports and arrowheads."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NoReturn

from shatter.errors import quoted
from shatter.io.formats.builder import Builder, Direction, check_size
from shatter.io.graph import GraphFile
from shatter.io.source import Source

type Vertices = dict[str, None]
"""A set that keeps its order."""

_SKIP = r"(?:\s++|(?://|#)[^\n]*+|/\*(?s:.*?)\*/)*+"
_STRING = r'"(?:[^"\\]++|\\(?s:.))*+"'
_TOKEN = re.compile(
    rf"{_SKIP}(?:(?P<word>-?\.?[\w\x80-\U0010ffff][\w.\x80-\U0010ffff]*+)"
    rf"|(?P<string>{_STRING})|(?P<mark>->|--|\S|\Z))"
)
_BRACKET = re.compile("[<>]")
_KEYWORDS = {"strict", "graph", "digraph", "subgraph", "node", "edge"}
_PLAIN_NAME = rf'(?:(?!(?i:{"|".join(_KEYWORDS)})\b)(\w++)|"([^"\\]++)")'
# A whole statement of one edge, with no `dir`. Nearly all of a long file is these.
_PLAIN_EDGE = re.compile(
    rf"\s*+{_PLAIN_NAME} *+(->|--) *+{_PLAIN_NAME}"
    rf'(?: *+\[(?:(?!"?dir)(?:[\w.]++|[ =,;-]|{_STRING}))*+\])?+(?: *+;|(?= *+\n\s*+[\w"}}]))'
)
_MAX_DEPTH = 100


def read_dot(source: Source) -> GraphFile:
    """An edge points as it is drawn, so `dir=both`, `dir=none` and `dir=back` count."""
    return _Parser(source).graph()


def _tokens(text: str, place: int = 0) -> Iterator[tuple[str, str, int]]:
    """Each token's kind ("name", or else a keyword or mark itself), text and place."""
    while match := _TOKEN.match(text, place):
        word, string, mark = match.groups()
        place = match.end()
        if word:
            yield word.lower() if word.lower() in _KEYWORDS else "name", word, place
        elif string:
            yield "name", string[1:-1].replace("\\\n", "").replace('\\"', '"'), place
        elif mark == "<" and (end := _end_of_html(text, place)):
            yield "name", text[place : end - 1], end
            place = end
        else:
            yield mark, mark, place


def _end_of_html(text: str, place: int) -> int | None:
    depth = 1
    for bracket in _BRACKET.finditer(text, place):
        depth += 1 if bracket[0] == "<" else -1
        if not depth:
            return bracket.end()
    return None


class _Parser:
    """Recursive descent, one method a rule of the grammar."""

    def __init__(self, source: Source) -> None:
        self.source, self.builder = source, Builder(source)
        self.tokens = _tokens(source.text)
        self.kind, self.text, self.place = next(self.tokens)
        self.start = 0  # where the text after the previous token starts
        self.subgraphs: dict[str, Vertices] = {}
        self.defaults: dict[str, str] = {}  # the `dir` that each named subgraph has set
        self.strict_edges: dict[tuple[str, str], str] | None = None  # each with its `dir`
        self.arrow = "->"
        self.redirected = False
        self.mentions = 0  # a named subgraph mentions all its vertices each time that it is used

    def graph(self) -> GraphFile:
        if self._accept("strict") and "dir" in self.source.text:
            self.strict_edges = {}
        directed = self._accept("digraph")
        if not directed:
            self._expect("graph")
        self.arrow = "->" if directed else "--"
        if self.kind == "name":
            self._name()
        self._block({}, "", depth=0)
        for (tail, head), heads in (self.strict_edges or {}).items():
            self._draw([tail], [head], heads)
        self._accept(";")
        if self.kind:
            self._refuse("more follows the graph's closing brace; keep one graph in a file")
        description = "DOT, with the arrowheads that `dir` sets" if self.redirected else "DOT"
        return self.builder.finish(description, Direction(directed))

    def _block(self, members: Vertices, heads: str, depth: int, name: str = "") -> None:
        """Statements in braces. `heads` is the `dir` of an edge that gives none."""
        heads = self.defaults.get(name, heads)
        if depth > _MAX_DEPTH:
            self._refuse(f"subgraphs are nested past the limit of {_MAX_DEPTH}")
        self._expect("{")
        while not self._accept("}"):
            if self._accept("edge"):
                if (stated := self._attributes().get("dir")) is not None:
                    heads = stated
                    self.defaults |= {name: heads} if name else {}
            elif self._accept("node") or self._accept("graph"):
                self._attributes()
            elif not self._accept(";") and not self._plain_edges(members, heads):
                self._statement(members, heads, depth)

    def _plain_edges(self, members: Vertices, heads: str) -> bool:
        """Read a run of one-edge statements without tokens, if one starts here."""
        if heads or self.strict_edges is not None:
            return False
        text, place = self.source.text, self.start
        ends: list[str] = []
        while (edge := _PLAIN_EDGE.match(text, place)) and edge[3] == self.arrow:
            ends += edge[1] or edge[2], edge[4] or edge[5]
            place = edge.end()
        if not ends:
            return False
        members.update(dict.fromkeys(ends))
        self.builder.connect(ends, self.arrow == "->")
        self.start, self.tokens = place, _tokens(text, place)
        self.kind, self.text, self.place = next(self.tokens)
        return True

    def _draw(self, left: list[str], right: list[str], heads: str) -> None:
        """An empty or unknown `dir` is the usual one for the kind of graph."""
        usual = "forward" if self.arrow == "->" else "none"
        heads = heads.lower() if heads.lower() in ("forward", "back", "both", "none") else usual
        self.redirected |= heads != usual
        tails, ends = (right, left) if heads == "back" else (left, right)
        self.builder.connect_all(tails, ends, heads not in ("both", "none"))

    def _merge(
        self,
        edges: dict[tuple[str, str], str],
        tail: str,
        head: str,
        heads: str,
        stated: str | None,
    ) -> None:
        """In a strict graph, a repeated edge is the first one, to which it gives its attributes."""
        key = (head, tail) if self.arrow == "--" and (head, tail) in edges else (tail, head)
        edges[key] = edges.get(key, heads) if stated is None else stated

    def _statement(self, members: Vertices, heads: str, depth: int) -> None:
        first = self._name() if self.kind == "name" else None
        if first is not None and self._accept("="):
            self._name()
            return
        groups = [self._operand(first, heads, depth)]
        while self.kind in ("->", "--"):
            self._expect(self.arrow)
            groups.append(self._operand(None, heads, depth))
        stated = self._attributes().get("dir")
        for group in groups:
            members.update(group)
        for left, right in pairwise(map(list, groups)):
            if self.strict_edges is None:
                self._draw(left, right, heads if stated is None else stated)
                continue
            self.mentions += len(left) * len(right)
            check_size(self.source, arcs=self.mentions)
            for tail, head in product(left, right):
                self._merge(self.strict_edges, tail, head, heads, stated)

    def _operand(self, first: str | None, heads: str, depth: int) -> Vertices:
        """A subgraph, or vertices with commas between, of which the first may have been read."""
        vertices: Vertices = {}
        if first is None and self.kind in ("subgraph", "{"):
            name = self._name() if self._accept("subgraph") and self.kind == "name" else ""
            vertices = self.subgraphs.setdefault(name, vertices) if name else vertices
            if self.kind == "{":
                self._block(vertices, heads, depth + 1, name)
            self.mentions += len(vertices)
            check_size(self.source, arcs=self.mentions)
            return vertices
        vertices[self._name() if first is None else first] = None
        while self.kind in (":", ","):
            is_port = self.kind == ":"
            self._expect(self.kind)
            name = self._name()
            if not is_port:
                vertices[name] = None
        self.builder.mention(vertices)
        return vertices

    def _attributes(self) -> dict[str, str]:
        attributes = {}
        while self._accept("["):
            while not self._accept("]"):
                key = self._name()
                attributes[key] = self._name() if self._accept("=") else "true"
                if self.kind in (",", ";"):
                    self._expect(self.kind)
        return attributes

    def _name(self) -> str:
        parts = [self._expect("name")]
        while self._accept("+"):
            parts.append(self._expect("name"))
        return "".join(parts)

    def _accept(self, kind: str) -> bool:
        if self.kind != kind:
            return False
        self.start = self.place
        self.kind, self.text, self.place = next(self.tokens)
        return True

    def _expect(self, kind: str) -> str:
        text = self.text
        if not self._accept(kind):
            wanted = "a name" if kind == "name" else f"`{kind}`"
            found = quoted(text) if self.kind else "the end of the file"
            self._refuse(f"not valid DOT: expected {wanted}, but found {found}")
        return text

    def _refuse(self, cause: str) -> NoReturn:
        raise self.source.error(cause, self.source.text.count("\n", 0, self.place) + 1)
