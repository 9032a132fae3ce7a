"""The graph of a table, once it is known to be an edge list, an adjacency list or a matrix."""

from itertools import repeat

import numpy as np

from shatter.errors import InputError, counted, quoted
from shatter.io.formats.builder import Builder, Direction, check_size
from shatter.io.formats.entries import is_arc
from shatter.io.formats.long_text import Coded
from shatter.io.formats.rows import filled
from shatter.io.graph import GraphFile
from shatter.io.graphs.names import by_number
from shatter.io.tables import Table
from shatter.io.tables.arcs import Ends
from shatter.io.tables.cells import matching
from shatter.io.tables.roles import refuse_totals
from shatter.io.tables.square import are_defaults

_DIRECTIONS = {"directed": True, "true": True, "undirected": False, "false": False}


def edge_list(table: Table, ends: Ends, direction: Direction, drops_zeros: bool) -> GraphFile:
    """Each row is an arc or a lone vertex."""
    builder, switch = Builder(table.source), ends.weight if drops_zeros else None
    header = table.heading(ends.tail), table.heading(ends.head)
    coded = [table.arrays[table.places[j]] for j in (ends.tail, ends.head) if table.arrays]
    is_plain = switch is None and ends.direction is None
    is_coded = coded and isinstance(coded[0], Coded)  # no longer, once rows have been dropped
    if is_coded and is_plain and all({"", header[0]}.isdisjoint(column.cells) for column in coded):
        _connect_coded(builder, coded[0], coded[1], direction.directed)
    else:
        roles = ends.tail, ends.head, switch, ends.direction
        columns = (repeat("") if j is None else table.column(j) for j in roles)
        for i, (tail, head, weight, kind) in enumerate(zip(*columns)):
            if not tail:
                cause = "the arc has no source; to skip such rows, add --drop-incomplete"
                raise table.error(cause, i)
            if not head or (weight and is_arc(weight) is False):
                builder.mention(filled([tail, head]))
            elif kind and (stated := _DIRECTIONS.get(kind.lower())) is not None:
                builder.add(tail, head, stated)
                direction = Direction(direction.directed)
            elif tail != header[0] or head != header[1]:  # as in files joined end to end
                builder.add(tail, head, direction.directed)
    if len(builder.index) < table.announced:  # some vertices are isolated
        check_size(table.source, vertices=table.announced)
        first = int("0" not in builder.index)
        builder.mention(map(str, range(first, first + table.announced)))
    others = table.width - 2 - (switch is not None)
    ignored = f"{counted(others, 'other column')} ignored" * (others > 0)
    table = table.noting(ignored, "weight 0 taken for no arc" * (switch is not None))
    return by_number(builder.finish(f"an edge list, {table.description}", direction))


def _connect_coded(builder: Builder, tails: Coded, heads: Coded, directed: bool) -> None:
    """Look up each name just once, in the order of its first mention."""
    names = np.concatenate([tails.cells, heads.cells])
    codes = np.column_stack([tails.codes, heads.codes + len(tails.cells)]).ravel()
    mentioned = np.full(len(names), len(codes))
    np.minimum.at(mentioned, codes, np.arange(len(codes)))
    order, numbers = np.argsort(mentioned), np.empty(len(names), np.int64)
    numbers[order] = builder.mention(names[order])
    builder.connect_numbered(numbers[codes], directed)


def adjacency_list(table: Table, direction: Direction) -> GraphFile:
    """Each row is a vertex and then its out-neighbours."""
    builder, tails = Builder(table.source), table.column(0)
    if not all(tails):
        raise table.error("the row names no vertex", tails.index(""))
    builder.mention(tails)
    for row in table.in_full().cells:
        builder.connect_all(row[:1], filled(row[1:]), direction.directed)
    return by_number(builder.finish(f"an adjacency list, {table.description}", direction))


def matrix(table: Table, direction: Direction, two_mode: bool = False) -> GraphFile:
    """Row a, column b is the arc a → b unless it is 0."""
    refuse_totals(table)
    tails, heads = np.argwhere(table.read(_is_arc)).T
    headings = table.headings or []
    names = table.names or headings or list(map(str, range(len(table.cells))))
    if two_mode:
        names, heads = names + headings, heads + len(names)
    if len(set(names)) < len(names):
        raise table.error("two rows or columns of the matrix have the same name")
    if headings and not two_mode and not are_defaults(headings, names):
        if -1 in (columns := matching(names, headings)):
            i = columns.index(-1)
            raise table.error(f"the matrix has a row {quoted(names[i])}, but no such column", i)
        heads = np.argsort(columns)[heads]
    kind = "a two-mode matrix" if two_mode else "an adjacency matrix"
    kind += " with labels" if table.header or table.names else " without labels"
    how = ", ".join([kind, *(note for note in table.notes if not note.endswith("header"))])
    return GraphFile.from_arcs(
        names, tails, heads, directed=direction.directed, description=f"{how}; {direction}"
    )


def _is_arc(cell: str) -> bool:
    if (entry := is_arc(cell)) is None:
        raise InputError(f"{quoted(cell)} is not a number")
    return entry
