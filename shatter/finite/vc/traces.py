"""The concepts, grouped by their trace on a stack of points. Each step costs one sparse column."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatter.compiled.jit import inline
from shatter.finite.sparse import Indices, Matrix

type Unsigned = NDArray[np.uint32]
"""For indices in hot loops: numba tests every signed index for being negative."""


class Traces(NamedTuple):
    starts: Unsigned
    holders: Unsigned
    """Point x is in the concepts `holders[starts[x] : starts[x + 1]]`."""
    stack: Indices
    groups: Indices
    """`groups[d]` is the number of traces on the first d points of the stack."""
    group: Unsigned
    """The group of each concept."""
    size: Indices
    parent: Indices
    """The group that each group was split from."""
    inside: Indices
    """How many concepts of each group hold the point that was last tallied."""


def no_traces(columns: Matrix) -> Traces:
    """The empty stack, for a table with a row for each point."""
    points, concepts = columns.shape
    stack, groups = np.zeros((2, points + 1), dtype=np.int64)
    size, parent, inside = np.zeros((3, concepts), dtype=np.int64)
    groups[0], size[0] = 1, concepts
    starts, holders = columns.indptr.astype(np.uint32), columns.indices.astype(np.uint32)
    group = np.zeros(concepts, dtype=np.uint32)
    return Traces(starts, holders, stack, groups, group, size, parent, inside)


@inline
def tally(traces: Traces, depth: int, point: int) -> int:
    """Count the point's holders in each group, and return the smallest part it would leave."""
    inside = traces.inside
    for g in range(traces.groups[depth]):
        inside[g] = 0
    for cell in range(traces.starts[point], traces.starts[point + 1]):
        inside[traces.group[traces.holders[cell]]] += 1
    smallest = len(inside)
    for g in range(traces.groups[depth]):
        smallest = min(smallest, min(inside[g], traces.size[g] - inside[g]))
    return smallest


@inline
def push(traces: Traces, depth: int, point: int) -> None:
    """Split the groups by the point that was just tallied. Its holders move to new groups."""
    count, target = traces.groups[depth], traces.inside
    for g in range(count):
        moving, target[g] = target[g], g
        if 0 < moving < traces.size[g]:
            traces.size[g] -= moving
            traces.size[count], traces.parent[count], target[g] = moving, g, count
            count += 1
    for cell in range(traces.starts[point], traces.starts[point + 1]):
        concept = traces.holders[cell]
        traces.group[concept] = target[traces.group[concept]]
    traces.stack[depth], traces.groups[depth + 1] = point, count


@inline
def pop(traces: Traces, depth: int) -> None:
    """Undo the push at this depth, which must be the last."""
    point, count = traces.stack[depth], traces.groups[depth]
    for g in range(count, traces.groups[depth + 1]):
        traces.size[traces.parent[g]] += traces.size[g]
    for cell in range(traces.starts[point], traces.starts[point + 1]):
        concept = traces.holders[cell]
        if traces.group[concept] >= count:
            traces.group[concept] = traces.parent[traces.group[concept]]
