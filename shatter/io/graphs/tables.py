"""Reading a table as an edge list, an adjacency list or a matrix: whichever it can only be."""

import re
from contextlib import suppress

from shatter.io.formats.builder import Direction
from shatter.io.formats.delimited import split_rows
from shatter.io.formats.long_text import opening_of, with_rest
from shatter.io.formats.metis import could_be_metis
from shatter.io.formats.notation import is_notated, notated_rows
from shatter.io.formats.rows import Rows
from shatter.io.graph import GraphFile
from shatter.io.graphs.building import adjacency_list, edge_list, matrix
from shatter.io.graphs.names import checked
from shatter.io.graphs.typed import is_typed, read_typed
from shatter.io.source import Source
from shatter.io.tables import Choices, Table
from shatter.io.tables.arcs import ARCS, ends_named, find_ends, list_formats, refuse_zero_weights
from shatter.io.tables.header import lay_out
from shatter.io.tables.square import find_square, is_certain, is_plausible, not_square

BY_DEFAULT = Direction(True, "as tables are by default")

# How SNAP and KONECT state the direction in a comment.
_STATED = re.compile(
    r"^[#%]+ *(?:(undirected|sym)|directed|asym)\b(?! or )( *[:=] *(?:false|no|0)\b)?", re.I | re.M
)
_TRAILING_COMMENT = re.compile(r"[ \t][#%](?:[ \t][^\n]*)?$", re.M)
# Without its space, a comment must follow a whole arc: the second cell could be a #tag.
_TIGHT_COMMENT = re.compile(r"^([^\s,;\"]++[ \t]++[^\s,;\"]++)[ \t]++#[^\n,;]*+$", re.M)
_MARKDOWN = re.compile(r"^(?=[^\n]*---)[-|:+ ]++$", re.M)
_ATTRIBUTES = re.compile(r"[ \t,;]\{(?:\}|'[^\n]*)$", re.M)  # as networkx writes them


def read_text(source: Source, format: str | None, choices: Choices, told: bool) -> GraphFile:
    """Read a table in the given format, or else in the only one that is plausible.

    An extension gives the format, but only an option has `told` it, and vouches for the rest.
    """
    if not format and could_be_metis(source):
        raise source.error("this could be METIS: give --format metis, or else --format edgelist")
    stated = _STATED.search(source.text[:2000])
    direction = Direction(bool(stated[1]) == bool(stated[2])) if stated else BY_DEFAULT
    source = _without_asides(source)
    if format != "matrix" and is_typed(source):
        choices.refuse("is for tables, and this is a list with arrows or colons")
        return checked(source, read_typed(source, direction), told)
    if "{" not in source.text and is_notated(source.text):  # braces hold sets
        return read_cells(notated_rows(source), direction, format, choices, told)
    long = None
    if format != "matrix" and (opening := opening_of(source)):
        with suppress(ValueError):  # row by row, the whole file may answer what its opening asks
            table = lay_out(opening, ARCS, choices, asks=not told)
            if 1 + len(table.chosen(choices.ignore)) < table.width < 20:
                long, _ = with_rest(table, source)
    if long:
        return _read_list(long, None, direction, format, choices, told)
    return read_cells(split_rows(source), direction, format, choices, told)


def read_cells(
    rows: Rows, direction: Direction, format: str | None, choices: Choices, told: bool
) -> GraphFile:
    could_be_matrix = format in (None, "matrix") and not choices.columns
    square = find_square(rows, choices) if could_be_matrix else None
    if square and not format and ends_named(square.header or [], square.cells):
        square = square if set(square.headings or ()) == set(square.names or ()) else None
    if square and (format or is_certain(square)):
        return matrix(square, direction)
    if format == "matrix":
        if not (oblong := find_square(rows, choices, two_mode=True)):
            raise not_square(rows)
        return matrix(oblong, direction, two_mode=True)
    table = lay_out(rows, ARCS, choices, asks=not told)
    return _read_list(table, square, direction, format, choices, told)


def _read_list(
    table: Table,
    square: Table | None,
    direction: Direction,
    format: str | None,
    choices: Choices,
    told: bool,
) -> GraphFile:
    """Read a list in each plausible way, and as a matrix if it is `square`. All must agree."""
    ends, ignored = find_ends(table, choices, told), set(table.chosen(choices.ignore))
    table = table.without_incomplete(ends.tail, ends.head) if choices.drop_incomplete else table
    kept = table.leaving_out(ignored)
    format = ends.format if choices.columns else format or ends.format
    formats = [format] if format else list_formats(kept, bool(set(range(ends.tail)) - ignored))
    readings = {}
    if "edgelist" in formats:
        readings["edgelist"] = edge_list(table, ends, direction, drops_zeros=bool(choices.columns))
    if "adjlist" in formats:
        readings["adjlist"] = adjacency_list(kept, direction)
    if square and (is_plausible(square) or not readings):
        readings["matrix"] = matrix(square, direction)
    if not readings:
        raise not_square(table)
    first, *others = readings.values()
    if any(_arcs(first) != _arcs(other) for other in others):
        options = " or ".join(f"--format {each}" for each in readings)
        raise table.error(f"this table can be read in more than one way: give {options}")
    if [*readings] == ["edgelist"] and not (told or choices.columns):
        refuse_zero_weights(table, ends)
    return checked(table.source, first, told or not formats)


def _arcs(graph: GraphFile) -> tuple[set[object], set[object]]:
    return set(graph.names), set(zip(graph.named(graph.sources), graph.named(graph.targets)))


def _without_asides(source: Source) -> Source:
    """Drop what ends a line but is no cell, and the rules of Markdown."""
    text = _ATTRIBUTES.sub("", source.text) if "{" in source.text else source.text
    if "#" in text or "%" in text:  # an odd quotation mark shows that the sign is in a name
        text = _TRAILING_COMMENT.sub(lambda aside: aside[0] * (aside[0].count('"') % 2), text)
    if " #" in text and "," not in text and "\t" not in text:
        text = _TIGHT_COMMENT.sub(r"\1", text)
    text = _MARKDOWN.sub("", text) if "---" in text else text
    return source if text == source.text else Source(source.name, text.encode())
