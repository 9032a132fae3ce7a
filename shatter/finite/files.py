"""Reading a class from a file that holds a table of labels, one set a line, or a graph."""

from dataclasses import replace
from typing import Any

from shatter.errors import InputError, look_up
from shatter.finite.concepts import FiniteClass
from shatter.io.formats.arrays import is_frame
from shatter.io.formats.catalogue import FORMATS, Format, stated_format
from shatter.io.formats.hypergraphs import SetFile, refuse_set_cover
from shatter.io.formats.metis import could_be_metis
from shatter.io.formats.node_link import holds_rows
from shatter.io.formats.rows import Rows
from shatter.io.formats.tabular import rows_of
from shatter.io.graphs import GraphFile, parse_graphs
from shatter.io.labels import read_labels
from shatter.io.sets import read_sets
from shatter.io.source import Source, collector_paused, read_source
from shatter.io.tables import Choices
from shatter.io.tables.kinds import kind_in_brackets, only_kind
from shatter.runtime import uncounted

_READINGS = {name: name for name in ("graph", "sets", "matrix")}


def read_class(path: Any, reading: str | None = None, **options: Any) -> FiniteClass:
    """Read a file as a "graph", as "sets" or as a "matrix"; "-" is standard input.

    With no `reading`, a file that could be more than one of them is refused. A matrix may have
    more than two labels only if `multiclass`. `closed`, `directed` and `format` are as in
    `FiniteClass.from_graph` and `read_graph`, and the other keywords are those of `Choices`.
    """
    first, *others = read_classes(path, reading, **options)
    if others:
        raise InputError(f"{path}: the file holds {len(others) + 1:,} graphs; use read_classes")
    return first


@uncounted()
@collector_paused()
def read_classes(
    path: Any,
    reading: str | None = None,
    *,
    multiclass: bool = False,
    closed: bool = True,
    directed: bool = False,
    format: str | None = None,
    **choices: Any,
) -> list[FiniteClass]:
    """`read_class` for a file that may hold several graphs, as one in graph6 can."""
    told, reading = Choices(**choices), reading and look_up(_READINGS, reading, "reading")
    if is_frame(path):
        return [_from_rows(rows_of(path), told, multiclass)]
    source = read_source(path)
    known = look_up(FORMATS, format, "format") if format else stated_format(source)
    if directed or not closed or (format and known and known.holds == "graph"):
        if reading not in (None, "graph"):
            raise InputError("--open, --directed and a graph's --format are only for graphs")
        reading = "graph"
    if known and known.holds == "sets":
        if reading == "graph":
            raise source.error(f"this is in the sets format {known.name}, not a graph")
        told.refuse(f"is for tables, and this is {known.name}")
        return [_from_sets(known.read(source))]
    is_graph = known and known.holds == "graph" and known.reader and known.name != "json"
    if reading == "sets" and known and is_graph:
        raise source.error(f"this is in the graph format {known.name}: leave out --as sets")

    rows = None
    if not reading and not (reading := _stated_reading(source, known)):
        rows = rows_of(source)
        reading = only_kind(rows, multiclass)
    if reading == "graph":
        return [_from_graph(each, closed, directed) for each in parse_graphs(source, format, told)]
    if reading == "sets":
        if is_text := not known or known.holds != "table":
            refuse_set_cover(source)
        return [_from_sets(read_sets(source if is_text else rows_of(source), told))]
    return [_from_rows(rows or rows_of(source), told, multiclass)]


def _from_graph(graph: GraphFile, closed: bool, directed: bool) -> FiniteClass:
    kind = "out-neighbourhoods" if directed and graph.directed else "neighbourhoods"
    how = f"a graph's {'closed' if closed else 'open'} {kind}, from {graph.description}"
    how += "; directions ignored" * (graph.directed and not directed)
    return replace(FiniteClass.from_graph(graph, closed=closed, directed=directed), description=how)


def _from_sets(file: SetFile) -> FiniteClass:
    return replace(FiniteClass.from_sets(file.sets, file.points), description=file.description)


def _from_rows(rows: Rows, choices: Choices, multiclass: bool) -> FiniteClass:
    codes, labels, table = read_labels(rows, choices, multiclass)
    points = table.headings or [str(j + 1) for j in range(len(table.values))]
    concepts = table.names or [f"{rows.source.unit} {line}" for line in table.lines]
    try:
        of = FiniteClass.from_table(codes, points, concepts)
    except InputError as error:
        raise rows.error(str(error)) from None
    return replace(of, labels=labels, description=f"a row for each concept, {table.description}")


def _stated_reading(source: Source, known: Format | None) -> str | None:
    if known and known.holds == "table":
        return None
    if known and holds_rows(source) and '":' in source.text:  # records
        return "matrix"
    # `{}` and `[[` open sets as well as JSON.
    is_graph = (known.name != "json" or '":' in source.text) if known else could_be_metis(source)
    return "graph" if is_graph else kind_in_brackets(source)
