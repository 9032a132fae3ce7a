"""The bound that prunes the search for an independent set: a partition into cliques, sharpened.

An independent set has at most one vertex in each clique. And where choosing one vertex from
each of several cliques leads to a contradiction, those cliques count for one less. The idea is
from Li and Quan, An efficient branch-and-bound algorithm based on MaxSAT for the maximum clique
problem, 2010. Sets of vertices are rows of 64-bit words.
"""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from shatter.compiled.bits import lowest_bit
from shatter.compiled.jit import inline, step
from shatter.io.graph import Indices

type Bits = NDArray[np.uint64]
ONE = np.uint64(1)
ZERO = cast(int, np.int64(0))  # given a literal, numba would compile each callee once more


class Partition(NamedTuple):
    """Working space. A clique is *spent* once a contradiction has used it."""

    pool: Bits
    """The vertices that may still join the clique being grown."""
    unspent: Bits
    alive: Bits
    """The vertices of unspent cliques that the current chain of choices has not ruled out."""
    members: Indices
    starts: Indices
    """Clique c is `members[starts[c] : starts[c + 1]]`."""
    clique_of: Indices
    left: Indices
    """How many members of each clique are alive."""
    ruled_out_by: Indices
    """The clique whose last member ruled a vertex out, or -1 for the vertex under test."""
    queue: Indices
    blamed: Indices
    visited: Indices

    @classmethod
    def for_graph(cls, size: int, words: int) -> Partition:
        return cls(*np.zeros((3, words), np.uint64), *np.zeros((8, size + 2), np.int64))


@inline
def has(bits: Bits, v: int) -> bool:
    return bool(bits[v >> 6] >> np.uint64(v & 63) & ONE)


@inline
def flip(bits: Bits, v: int) -> None:
    bits[v >> 6] ^= ONE << np.uint64(v & 63)


@step
def find_branches(graph: Bits, vertices: Bits, room: int, branches: Bits, work: Partition) -> None:
    """Leave in `branches` vertices without which no independent set has over `room` members."""
    for w in range(len(vertices)):
        branches[w] = vertices[w]
    cliques = ZERO
    while _grow_clique(graph, branches, cliques, work):
        cliques += 1
    if cliques <= room:
        return
    for w in range(len(vertices)):
        work.unspent[w] = vertices[w]
    for i in range(work.starts[room], work.starts[cliques]):
        flip(work.unspent, work.members[i])
    for extra in range(room, cliques):
        # Only one member of a clique can be chosen, so its members may share their culprits.
        for c in range(room):
            work.blamed[c] = 0
        for i in range(work.starts[extra], work.starts[extra + 1]):
            emptied = _propagate(graph, work.members[i], room, work)
            if emptied >= 0:
                _blame(emptied, room, work)
            else:
                flip(branches, work.members[i])
        for c in range(room):
            if work.blamed[c]:
                for i in range(work.starts[c], work.starts[c + 1]):
                    flip(work.unspent, work.members[i])


@step
def _grow_clique(graph: Bits, vertices: Bits, clique: int, work: Partition) -> bool:
    """Move a maximal clique out of `vertices`, lowest first. False if there are none left."""
    pool, words, end = work.pool, len(vertices), work.starts[clique]
    for w in range(words):
        pool[w] = vertices[w]
    for w in range(words):
        while pool[w]:
            v = 64 * w + lowest_bit(pool[w])
            flip(vertices, v)
            work.members[end], work.clique_of[v] = v, clique
            end += 1
            for later in range(w, words):
                pool[later] &= graph[v, later]
    work.starts[clique + 1] = end
    return bool(end > work.starts[clique])


@step
def _propagate(graph: Bits, v: int, cliques: int, work: Partition) -> int:
    """Choose v, and then each clique's last member. Returns a clique that this empties, or -1."""
    alive, left = work.alive, work.left
    for w in range(len(alive)):
        alive[w] = work.unspent[w]
    head = tail = 0
    for c in range(cliques):
        left[c] = work.starts[c + 1] - work.starts[c]
        work.queue[tail] = c
        tail += left[c] == 1 and has(alive, work.members[work.starts[c]])
    cause = -1
    while True:
        for w in range(len(alive)):
            lost = alive[w] & graph[v, w]
            alive[w] ^= lost
            while lost:
                u = 64 * w + lowest_bit(lost)
                lost &= lost - ONE
                c = work.clique_of[u]
                work.ruled_out_by[u] = cause
                left[c] -= 1
                if left[c] == 0:
                    return int(c)
                work.queue[tail] = c
                tail += left[c] == 1
        if head == tail:
            return -1
        cause = work.queue[head]
        head += 1
        i = work.starts[cause]
        while not has(alive, work.members[i]):
            i += 1
        v = work.members[i]


@step
def _blame(emptied: int, cliques: int, work: Partition) -> None:
    """Mark the cliques that the contradiction rests on, working back from the emptied one."""
    for c in range(cliques):
        work.visited[c] = 0
    work.queue[0], work.visited[emptied], pending = emptied, 1, 1
    while pending:
        pending -= 1
        c = work.queue[pending]
        work.blamed[c] = 1
        for i in range(work.starts[c], work.starts[c + 1]):
            u = work.members[i]
            cause = work.ruled_out_by[u]
            if not has(work.alive, u) and cause >= 0 and not work.visited[cause]:
                work.queue[pending], work.visited[cause] = cause, 1
                pending += 1
