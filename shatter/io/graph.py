"""A graph as names and two index arrays: light enough for millions of arcs."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shatter.errors import InputError, counted

if TYPE_CHECKING:
    import networkx as nx

type Indices = NDArray[np.int64]
type GraphLike = "nx.Graph[Any] | GraphFile"

MAX_VERTICES = 5_000_000
MAX_ARCS = 30_000_000


@dataclass(frozen=True, eq=False, repr=False)
class GraphFile:
    """Vertex i is `names[i]`, and arc j runs from `sources[j]` to `targets[j]`.

    The arcs are distinct, and sorted by source and then target. An undirected edge is two arcs,
    and a loop is one.

    >>> GraphFile.from_arcs("abc", [0, 2, 0], [1, 2, 1], directed=False)
    <undirected graph: 3 vertices, 3 arcs, 1 loop>
    """

    names: tuple[Hashable, ...]
    sources: Indices
    targets: Indices
    directed: bool
    description: str
    """How the graph was read, in words."""

    @classmethod
    def from_arcs(
        cls,
        names: Iterable[Hashable],
        sources: ArrayLike,
        targets: ArrayLike,
        *,
        directed: bool = True,
        description: str = "",
    ) -> GraphFile:
        """Build from arcs in any order, repeated or not. An undirected edge may be given once."""
        names = tuple(names)
        tails, heads = np.asarray(sources, dtype=np.int64), np.asarray(targets, dtype=np.int64)
        keys = tails << 32 | heads
        if not directed:
            keys = np.concatenate([keys, heads << 32 | tails])
        if not (keys[:-1] < keys[1:]).all():
            keys.sort()
            keys = keys[np.diff(keys, prepend=-1) != 0]
        tails, heads = keys >> 32, keys & 0xFFFFFFFF
        tails.flags.writeable = heads.flags.writeable = False
        return cls(names, tails, heads, directed, description)

    @classmethod
    def from_networkx(cls, graph: nx.Graph[Any]) -> GraphFile:
        """The vertices in the graph's own order. Parallel edges count once."""
        names, adjacency = tuple(graph), dict(graph.adjacency())
        rows = [adjacency[name] for name in names]
        heads: Iterable[Any] = chain.from_iterable(rows)
        if names != tuple(range(len(names))):
            heads = map({name: i for i, name in enumerate(names)}.__getitem__, heads)
        tails = np.repeat(np.arange(len(names)), list(map(len, rows)))
        arcs = cls.from_arcs(names, tails, np.fromiter(heads, np.int64, len(tails)))
        return replace(arcs, directed=graph.is_directed(), description="a networkx graph")

    def to_networkx(self) -> nx.Graph[Any]:
        """A DiGraph, or a Graph if undirected, with the vertices in the same order."""
        import networkx as nx

        graph: nx.Graph[Any] = nx.DiGraph() if self.directed else nx.Graph()
        graph.add_nodes_from(self.names)
        graph.add_edges_from(zip(self.named(self.sources), self.named(self.targets)))
        return graph

    def named(self, vertices: ArrayLike) -> tuple[Hashable, ...]:
        """The names of the vertices with these indices."""
        return tuple(map(self.names.__getitem__, np.asarray(vertices).tolist()))

    @property
    def loops(self) -> Indices:
        """The vertices that have a loop."""
        return np.compress(self.sources == self.targets, self.sources)

    def proper_arcs(self) -> tuple[Indices, Indices]:
        """The sources and targets of the arcs that are not loops."""
        proper = self.sources != self.targets
        if proper.all():
            return self.sources, self.targets
        return self.sources[proper], self.targets[proper]

    def starts(self) -> Indices:
        """The out-neighbours of vertex i are `targets[starts[i] : starts[i + 1]]`."""
        return np.searchsorted(self.sources, np.arange(len(self.names) + 1)).astype(np.int64)

    def undirected(self) -> GraphFile:
        """The graph with the reverse of every arc added."""
        if not self.directed:
            return self
        description = f"{self.description}; made undirected"
        return self.from_arcs(
            self.names, self.sources, self.targets, directed=False, description=description
        )

    def with_loops(self) -> GraphFile:
        """The graph with a loop at every vertex."""
        every = np.arange(len(self.names))
        added = counted(len(every) - len(self.loops), "loop")
        return self.from_arcs(
            self.names,
            np.concatenate([self.sources, every]),
            np.concatenate([self.targets, every]),
            directed=self.directed,
            description=f"{self.description}; {added} added",
        )

    @property
    def summary(self) -> str:
        vertices = counted(len(self.names), "vertex", "vertices")
        return (
            f"{vertices}, {counted(len(self.sources), 'arc')}, {counted(len(self.loops), 'loop')}"
        )

    def __repr__(self) -> str:
        return f"<{'directed' if self.directed else 'undirected'} graph: {self.summary}>"


def as_graph(graph: GraphLike) -> GraphFile:
    """A caller's graph, of either type, in the light form."""
    if not isinstance(graph, GraphFile):
        import networkx as nx

        if not isinstance(graph, nx.Graph):
            raise InputError(
                f"expected a networkx graph or what read_graph returns, not {type(graph).__name__}"
            )
        graph = GraphFile.from_networkx(graph)
    if not graph.names:
        raise InputError("the graph has no vertices")
    return graph
