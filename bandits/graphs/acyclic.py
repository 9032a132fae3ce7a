"""The largest acyclic subgraph: shrink the graph, then forbid each cycle that CP-SAT meets."""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from heapq import heapify, heappop, heappush

from bandits.graphs.incidence import Sets, copied, grouped
from bandits.graphs.independence import independence_number
from bandits.graphs.optimum import DEFAULT_TIME_LIMIT, Optimum, goes_on, largest, portion
from bandits.graphs.sketch import has_time_for_sets
from shatter.io.graphs import GraphFile, GraphLike, as_graph
from shatter.runtime import Deadline

_NAME = "largest acyclic subgraph"


def largest_acyclic_subgraph(
    graph: GraphLike, *, time_limit: float | None = DEFAULT_TIME_LIMIT
) -> Optimum[int]:
    """The size of a largest set of vertices with no directed cycle among them, loops aside.

    It is at least α, and equal to α if every arc has its reverse. The witness is listed so that
    all its arcs point forwards.

    >>> import networkx as nx
    >>> largest_acyclic_subgraph(nx.DiGraph([(0, 1), (1, 2), (2, 0), (2, 2)])).value
    2

    Wen, Han and Zhou, Stochastic contextual bandits with graph feedback: from independence
    number to MAS number, 2024.
    """
    deadline, graph = Deadline(time_limit), as_graph(graph)
    symmetric = len(graph.undirected().sources) == len(graph.sources)
    if symmetric or not has_time_for_sets(10 * len(graph.sources), deadline):
        alpha = independence_number(graph, time_limit=time_limit)
        upper = alpha.upper if symmetric else len(graph.names)
        return largest(_NAME, alpha.witness, upper, deadline)
    core = _Digraph.of(graph)
    whole = copied(core.ins)
    core.shrink()
    best, upper = _search(core, deadline)
    kept = best | core.kept
    order = TopologicalSorter({v: sorted(whole[v] & kept) for v in sorted(kept)}).static_order()
    return largest(_NAME, graph.named(list(order)), len(core.kept) + upper, deadline)


class _Digraph:
    """A graph that is shrunk in place, with the vertices that it is safe to keep."""

    def __init__(self, outs: Sets, ins: Sets) -> None:
        self.outs, self.ins = outs, ins
        self.kept: set[int] = set()
        self._changed = list(outs)

    @classmethod
    def of(cls, graph: GraphFile) -> _Digraph:
        tails, heads = graph.proper_arcs()
        sides = grouped(tails, heads), grouped(heads, tails)
        return cls(*({v: side.get(v, set()) for v in range(len(graph.names))} for side in sides))

    def delete(self, v: int) -> None:
        for side, other in ((self.outs, self.ins), (self.ins, self.outs)):
            for u in side.pop(v) - {v}:
                other[u].remove(v)
                self._changed.append(u)

    def shrink(self) -> None:
        """Keep a vertex with at most one way in or out, and join its neighbours past it.

        Each cycle through it also passes that one neighbour, which is as good to give up. A loop
        that arises stands for a cycle on which only its own vertex can still be given up.
        """
        while self._changed:
            v = self._changed.pop()
            if v not in self.outs:
                continue
            ins, outs = self.ins[v], self.outs[v]
            if v in outs:
                self.delete(v)
            elif min(len(ins), len(outs)) <= 1:
                self.kept.add(v)
                self.delete(v)
                for u in ins:
                    self.outs[u] |= outs
                for w in outs:
                    self.ins[w] |= ins

    def greedy(self, allowed: set[int]) -> set[int]:
        """An acyclic set: give up the vertex with the most paths through it, and shrink again."""
        rest = _Digraph(
            *({v: side[v] & allowed for v in allowed} for side in (self.outs, self.ins))
        )
        rest.shrink()
        queue = [(-rest._paths(v), v) for v in rest.outs]
        heapify(queue)
        while rest.outs:
            promised, v = heappop(queue)
            if v in rest.outs and rest._paths(v) < -promised:
                heappush(queue, (-rest._paths(v), v))
            elif v in rest.outs:
                rest.delete(v)
                rest.shrink()
        return rest.kept

    def _paths(self, v: int) -> int:
        return len(self.ins[v]) * len(self.outs[v])

    def short_cycles(self, allowed: set[int], deadline: Deadline) -> Iterator[frozenset[int]]:
        """For each arc among the allowed vertices, a shortest cycle that it closes."""
        for start in allowed:
            if deadline.expired:
                return
            parent, queue, closing = {start: start}, [start], self.ins[start] & allowed
            for v in queue:
                if v in closing:
                    closing.remove(v)
                    yield frozenset(_path(parent, v))
                    if not closing:
                        break
                    continue  # a longer cycle through v would hold this one
                for w in self.outs[v]:
                    if w in allowed and w not in parent:
                        parent[w] = v
                        queue.append(w)


def _path(parent: dict[int, int], v: int) -> Iterator[int]:
    yield v
    while parent[v] != v:
        v = parent[v]
        yield v


def _search(core: _Digraph, deadline: Deadline) -> tuple[set[int], int]:
    """The largest set that avoids the cycles met so far is a bound; its own cycles come next."""
    candidate = set(core.outs)
    best, upper = core.greedy(candidate), max(0, len(candidate) - 1)
    cycles: set[frozenset[int]] = set()
    while goes_on(_NAME, upper - len(best), deadline):
        from bandits.graphs.choosing import Choice

        cycles.update(core.short_cycles(candidate, portion(deadline, 1 / 4)))
        choice = Choice(core.outs, best)
        for cycle in cycles:
            choice.model.add_bool_or(~chosen for chosen in choice.of(cycle))
        candidate, upper = choice.most(upper, deadline)
        best = max(best, core.greedy(candidate), key=len)
    return best, upper
