"""Handing a graph file to the reader of its format."""

from typing import Any

from shatter.errors import look_up
from shatter.io.formats import catalogue
from shatter.io.formats.node_link import holds_rows
from shatter.io.formats.tabular import rows_of
from shatter.io.graph import GraphFile
from shatter.io.graphs.tables import BY_DEFAULT, read_cells, read_text
from shatter.io.source import PathLike, Source, collector_paused, read_source
from shatter.io.tables import AS_FOUND, Choices
from shatter.runtime import uncounted

FORMATS = {name: format for name, format in catalogue.FORMATS.items() if format.holds == "graph"}


def read_graph(path: PathLike, *, format: str | None = None, **choices: Any) -> GraphFile:
    """Read a graph in any format of FORMATS, gzipped or not; "-" is standard input.

    A file that states its direction is believed. Otherwise tables are directed and node-link
    JSON is not. A table that can be read in two ways is refused until `format`, or a keyword of
    `Choices`, says which.
    """
    return parse_graph(read_source(path), format=format, choices=Choices(**choices))


def read_graphs(path: PathLike, *, format: str | None = None, **choices: Any) -> list[GraphFile]:
    """`read_graph` for a file that may hold several, as one in graph6 or sparse6 can."""
    return parse_graphs(read_source(path), format, Choices(**choices))


def parse_graph(
    source: Source, *, format: str | None = None, choices: Choices = AS_FOUND
) -> GraphFile:
    """`read_graph` for a file that is already in memory.

    >>> graph = parse_graph(Source("arcs.csv", b"from,to\\na,a\\na,b\\nc\\n"))
    >>> graph, graph.names
    (<directed graph: 3 vertices, 2 arcs, 1 loop>, ('a', 'b', 'c'))
    """
    first, *others = parse_graphs(source, format, choices)
    if others:
        raise source.error(f"the file holds {len(others) + 1:,} graphs; keep the line of one")
    return first


@uncounted()
@collector_paused()
def parse_graphs(source: Source, format: str | None, choices: Choices) -> list[GraphFile]:
    choices.refuse("has no meaning for a graph", "label", "positive")
    known = look_up(FORMATS, format, "graph format") if format else catalogue.stated_format(source)
    layout = known.name if known and not known.reader else None
    is_binary = source.data.startswith(tuple(catalogue.BINARY))
    if is_binary or ((layout or not known or known.name == "json") and holds_rows(source)):
        return [read_cells(rows_of(source), BY_DEFAULT, layout, choices, bool(format))]
    if known and known.holds != "graph":
        raise source.error(f"this is in the {known.holds} format {known.name}, not a graph")
    if layout and source.text.lstrip().startswith(('{"', "{\n")):
        known = FORMATS["json"]
    if not known or not known.reader:
        return [read_text(source, layout, choices, told=bool(format))]
    choices.refuse(f"is for tables, and this is {known.name}")
    found = known.read(source)
    return found if isinstance(found, list) else [found]
