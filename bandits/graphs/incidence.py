"""A family of sets in its two forms: Python sets to edit, and flat arrays for the kernels."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from shatter.io.graph import Indices

type Sets = dict[int, set[int]]


class Packed(NamedTuple):
    """Set i is `items[starts[i] : starts[i + 1]]`."""

    starts: Indices
    items: Indices

    @property
    def owners(self) -> Indices:
        """The set that each entry of `items` belongs to."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def transposed(self) -> Packed:
        """For each item, the sets that hold it."""
        starts = np.concatenate([[0], np.cumsum(np.bincount(self.items))])
        return Packed(starts, _sorted_pairs(self.items, self.owners)[1])


def _sorted_pairs(first: Indices, second: Indices) -> tuple[Indices, Indices]:
    pairs = np.sort(first << 32 | second)
    return pairs >> 32, pairs & 0xFFFFFFFF


def grouped(keys: Indices, items: Indices) -> Sets:
    """The set of items under each key, given pairs of a key and an item."""
    keys, items = _sorted_pairs(keys, items)
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    # Each number is made once, and shared by all the sets that hold it.
    members = np.arange(items.max(initial=0) + 1).astype(object)[items].tolist()
    spans = pairwise([*firsts.tolist(), len(members)])
    return {key: set(members[a:b]) for key, (a, b) in zip(keys[firsts].tolist(), spans)}


def pack(sets: Sets, universe: list[int]) -> Packed:
    """The sets in order, with each item replaced by its place in `universe`."""
    starts = np.cumsum([0, *map(len, sets.values())])
    items = np.fromiter(chain.from_iterable(sets.values()), np.int64, starts[-1])
    place = np.empty(max(universe, default=0) + 1, np.int64)
    place[universe] = np.arange(len(universe))
    return Packed(starts, place[items])


def copied(sets: Sets) -> Sets:
    return {key: items.copy() for key, items in sets.items()}


def components(graph: Sets) -> Iterator[list[int]]:
    """The connected components of a graph that is given by its neighbourhoods."""
    seen: set[int] = set()
    for root in graph:
        if root not in seen:
            seen.add(root)
            component = [root]
            for v in component:
                new = graph[v] - seen
                seen |= new
                component += new
            yield component
