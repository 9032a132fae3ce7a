"""Collecting the vertices and edges that a reader meets, within the size limits."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from shatter.errors import quoted
from shatter.io.graph import MAX_ARCS, MAX_VERTICES, GraphFile, Indices
from shatter.io.source import Source


class Direction(NamedTuple):
    """Whether a file's edges are taken as directed, and on what grounds."""

    directed: bool
    why: str = "as the file states"

    def __str__(self) -> str:
        return f"{'directed' if self.directed else 'undirected'}, {self.why}"


class Builder:
    """A graph in the making. Vertices are numbered in the order of their first mention."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.index: dict[str, int] = defaultdict(count().__next__)
        self._labels: dict[str, str | None] = {}
        # The ends of the arcs (True) and of the undirected edges (False), one pair after another.
        self._ends = {True: array("q"), False: array("q")}

    def declare(self, vertex: str, label: str | None = None, line: int | None = None) -> None:
        """Add a vertex that the file introduces by its id."""
        if vertex in self._labels:
            raise self.source.error(f"the vertex {quoted(vertex)} is declared twice", line)
        self._labels[vertex] = " ".join(label.split()) if label else None
        self.mention([vertex])

    def mention(self, vertices: Iterable[str]) -> list[int]:
        """The numbers of these vertices, which are added if they are new."""
        return list(map(self.index.__getitem__, vertices))

    def add(self, tail: str, head: str, directed: bool) -> None:
        ends = self._ends[directed]
        ends.append(self.index[tail])
        ends.append(self.index[head])

    def connect(self, ends: Sequence[str], directed: bool) -> None:
        """Add edges, given as tail, head, tail, head and so on."""
        self._ends[directed].fromlist(self.mention(ends))

    def connect_numbered(self, ends: Indices, directed: bool) -> None:
        """`connect`, for vertices by the numbers that `mention` gave them."""
        self._ends[directed].frombytes(ends.tobytes())

    def connect_all(self, tails: Sequence[str], heads: Sequence[str], directed: bool) -> None:
        """Add an edge from each tail to each head."""
        edges = (len(self._ends[True]) + len(self._ends[False])) // 2
        check_size(self.source, arcs=edges + len(tails) * len(heads))
        for tail in tails:
            ends = [tail] * (2 * len(heads))
            ends[1::2] = heads
            self.connect(ends, directed)

    def require_declared(self) -> None:
        """In formats that list their vertices, an edge to any other is a mistake."""
        for vertex in self.index:
            if vertex not in self._labels:
                raise self.source.error(f"an edge ends at {quoted(vertex)}, which is not a vertex")

    def finish(self, description: str, direction: Direction) -> GraphFile:
        """The graph. It is directed if any edge is; with no edge at all, `direction` decides."""
        arcs, edges = (np.asarray(self._ends[kind]).reshape(-1, 2) for kind in (True, False))
        if not self.index:
            raise self.source.error("the graph has no vertices")
        check_size(self.source, len(self.index), len(arcs) + len(edges))
        if len(arcs) or len(edges):
            direction = direction._replace(directed=len(arcs) > 0)
        partly = "partly " if len(arcs) and len(edges) else ""
        pairs = np.concatenate([arcs, edges, edges[:, ::-1]]) if partly or len(arcs) else edges
        return GraphFile.from_arcs(
            self._names(),
            pairs[:, 0],
            pairs[:, 1],
            directed=direction.directed,
            description=f"{description}; {partly}{direction}",
        )

    def _names(self) -> Iterable[str]:
        """Labels where the file has them, unless two vertices would then share a name."""
        if any(self._labels.values()):
            labels = [self._labels.get(vertex) or vertex for vertex in self.index]
            if len(set(labels)) == len(labels):
                return labels
        return self.index


def check_size(source: Source, vertices: int = 0, arcs: int = 0) -> None:
    if vertices > MAX_VERTICES:
        raise source.error(f"the graph is past the limit of {MAX_VERTICES:,} vertices")
    if arcs > MAX_ARCS:
        raise source.error(f"the graph is past the limit of {MAX_ARCS:,} edges")
