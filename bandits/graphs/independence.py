"""The independence number: shrink the graph, split what is left, and search each part."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bandits.graphs import sketch
from bandits.graphs.incidence import Packed, Sets, components, copied, grouped, pack
from bandits.graphs.optimum import DEFAULT_TIME_LIMIT, Optimum, goes_on, largest, portion, settle
from bandits.graphs.shrinking import Shrinking
from shatter.io.graph import Indices
from shatter.io.graphs import GraphLike, as_graph
from shatter.runtime import Deadline, report

if TYPE_CHECKING:
    from bandits.graphs.independent_search import IndependentSearch

_NAME = "independence number"
_SMALL = 50  # up to here, branching in Python is over before a kernel has loaded
_MOST_FOR_BITS = 4_000
_MOST_FOR_SOLVER = 20_000
_FIRST_TRY_SECONDS = 1.0


def independence_number(
    graph: GraphLike, *, time_limit: float | None = DEFAULT_TIME_LIMIT
) -> Optimum[int]:
    """α, the size of a largest set of vertices with no arc between two of them.

    Loops and direction are ignored. At the time limit the result is a pair of true bounds, and
    the witness is an independent set as large as the lower one.

    >>> import networkx as nx
    >>> independence_number(nx.petersen_graph()).value
    4

    The regret of a strongly observable graph is √(αT), up to logarithms (Alon et al., 2015).
    """
    deadline = Deadline(time_limit)
    graph = as_graph(graph).undirected()
    best, upper = _bounds(len(graph.names), *graph.proper_arcs(), deadline)
    return largest(_NAME, graph.named(sorted(best)), upper, deadline)


def _bounds(size: int, tails: Indices, heads: Indices, deadline: Deadline) -> tuple[list[int], int]:
    """An independent set and a bound, by the cheapest means that settles them."""
    best, upper = [0], sketch.counting_bound(size, len(tails))
    dense = _SMALL < size <= _MOST_FOR_BITS and 4 * len(tails) > size * size
    if dense and goes_on(_NAME, upper - 1, deadline):  # shrinking would cost more than searching
        search = _on_bits(Packed(np.searchsorted(tails, np.arange(size + 1)), heads))
        found, complete = search.beat(1, portion(deadline, 1 / 4, _FIRST_TRY_SECONDS))
        best = found.tolist() or best
        upper = len(best) if complete else upper
    if len(best) < upper and sketch.has_time_for_sets(len(tails), deadline):
        report(f"{_NAME}: shrinking the graph")
        neighbours = grouped(tails, heads)
        isolated = [v for v in range(size) if v not in neighbours]
        chosen, bound = _largest(Shrinking(neighbours), deadline)
        best, upper = max(best, [*isolated, *chosen], key=len), min(upper, len(isolated) + bound)
    if len(best) < upper:
        best = max(best, sketch.rough_independent_set(size, tails, heads), key=len)
        upper = min(upper, sketch.matching_bound(size, tails, heads))
    return best, upper


def _largest(whole: Shrinking, deadline: Deadline) -> tuple[set[int], int]:
    """An independent set, and a bound on all of them."""
    whole.shrink(deadline)
    if not sketch.has_time_for_sets(sum(map(len, whole.graph.values())), deadline):
        return whole.lift([]), whole.gain + len(whole.graph)
    parts = [_Part(piece, whole.matched) for piece in _pieces(whole.graph)]
    settle(parts, deadline)
    best = whole.lift(v for part in parts for v in part.best)
    return best, whole.gain + sum(part.upper for part in parts)


def _pieces(graph: Sets) -> list[Sets]:
    return [{v: graph[v] for v in piece} for piece in sorted(components(graph), key=len)]


def _on_bits(graph: Packed) -> IndependentSearch:
    from bandits.graphs.independent_search import IndependentSearch

    return IndependentSearch(graph)


class _Part:
    """A component that the rules cannot shrink, with its best set and bound so far."""

    def __init__(self, graph: Sets, matched: bool) -> None:
        self.graph = graph
        self.vertices = sorted(graph, key=lambda v: len(graph[v]))
        self.best = self._greedy_set()
        self.upper = self._clique_count()
        if matched:
            self.upper = min(self.upper, len(graph) // 2)

    @property
    def gap(self) -> int:
        return self.upper - len(self.best)

    def improve(self, deadline: Deadline) -> None:
        size = len(self.graph)
        if size <= _SMALL:
            self._branch(deadline)
            return
        if size > _MOST_FOR_SOLVER and deadline.remaining < math.inf:
            self._walk(deadline, steps=2**62)
            return
        # The search on bits is the better prover unless the graph is both large and sparse.
        dense = size <= 400 or 20 * sum(map(len, self.graph.values())) >= size * size
        on_bits = dense and size <= _MOST_FOR_BITS
        if on_bits or size <= _MOST_FOR_BITS // 4:
            self._search(deadline, 1 / 4, _FIRST_TRY_SECONDS)
        self._walk(portion(deadline, 1 / 3), steps=1000 * size)
        if on_bits:
            self._search(deadline, 5 / 6)
            self._lower_the_bound(deadline)
        else:
            self._solve(deadline)

    def _greedy_set(self) -> set[int]:
        chosen: set[int] = set()
        for v in self.vertices:
            if chosen.isdisjoint(self.graph[v]):
                chosen.add(v)
        return chosen

    def _clique_count(self) -> int:
        """The size of a greedy partition into cliques. No set has two vertices in one of them."""
        graph, left, count = self.graph, set(self.graph), 0
        for v in self.vertices:
            if v in left:
                count += 1
                left.remove(v)
                pool = graph[v] & left
                while pool:
                    u = pool.pop()
                    left.remove(u)
                    pool &= graph[u]
        return count

    def _branch(self, deadline: Deadline) -> None:
        """A largest set holds the vertex of highest degree, or it does not."""
        bounds = []
        for decide in (Shrinking.delete, Shrinking.take):
            case = Shrinking(copied(self.graph))
            decide(case, self.vertices[-1])
            best, upper = _largest(case, deadline)
            self.best = max(self.best, best, key=len)
            bounds.append(upper)
            if not self.gap:
                return
        self.upper = min(self.upper, max(bounds))

    @cached_property
    def _packed(self) -> Packed:
        return pack(self.graph, list(self.graph))

    @cached_property
    def _bits(self) -> IndependentSearch:
        return _on_bits(self._packed)

    def _offer(self, places: list[int]) -> None:
        if len(places) > len(self.best):
            vertices = list(self.graph)
            self.best = {vertices[i] for i in places}

    def _wants(self, deadline: Deadline) -> bool:
        return goes_on(_NAME, self.gap, deadline)

    def _search(self, deadline: Deadline, share: float, most: float = math.inf) -> None:
        if self._wants(deadline):
            search = self._bits  # made ready before its share of the time starts to run
            self._beat(search, len(self.best), portion(deadline, share, most))

    def _lower_the_bound(self, deadline: Deadline) -> None:
        """Ruling out sets far larger than the best is quick, so come down from above."""
        while self._wants(deadline):
            self._beat(self._bits, self.upper - 1 - self.gap // 10, deadline)

    def _beat(self, search: IndependentSearch, size: int, deadline: Deadline) -> None:
        found, complete = search.beat(size, deadline)
        self._offer(found.tolist())
        if complete:
            self.upper = max(size, len(self.best))

    def _walk(self, deadline: Deadline, steps: int) -> None:
        """Look for a smaller vertex cover, which is the complement of a larger set."""
        if not self._wants(deadline):
            return
        from bandits.graphs.local_search import improve_cover

        tails, heads, size = self._packed.owners, self._packed.items, len(self.graph)
        ends = np.stack([tails, heads], axis=1)[tails < heads].ravel()
        edges_at = Packed(np.arange(0, len(ends) + 1, 2), ends).transposed()
        cover = np.flatnonzero([v not in self.best for v in self.graph])
        cover = improve_cover(edges_at, cover, size - self.upper, steps, deadline)
        self._offer(np.delete(np.arange(size), cover).tolist())

    def _solve(self, deadline: Deadline) -> None:
        if not self._wants(deadline):
            return
        from bandits.graphs.choosing import Choice

        choice = Choice(self.graph, self.best)
        for clique in self._edge_cliques():
            if deadline.expired:
                return
            choice.model.add_at_most_one(choice.of(clique))
        self.best, self.upper = choice.most(self.upper, deadline)

    def _edge_cliques(self) -> Iterator[list[int]]:
        """Maximal cliques that hold every edge between them, for a tighter LP than edges give."""
        graph = self.graph
        bare = copied(graph)
        for v in self.vertices:
            while bare[v]:
                clique, pool = [v], graph[v]
                while pool:
                    u = max(pool & bare[v] or pool, key=lambda u: len(graph[u] & pool))
                    clique.append(u)
                    pool = pool & graph[u]
                for u in clique:
                    bare[u].difference_update(clique)
                yield clique
