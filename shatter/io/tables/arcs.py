"""Lists of arcs: which columns hold their ends, and whether further cells are neighbours."""

import re
from dataclasses import dataclass

from shatter.io.formats.entries import is_arc, is_number
from shatter.io.formats.rows import filled
from shatter.io.tables import cells
from shatter.io.tables.cells import SAMPLE, is_count, is_text, plain
from shatter.io.tables.choices import Choices
from shatter.io.tables.table import Purpose, Table, as_option

ARCS = Purpose("vertex", "arcs")
WIDEST_EDGE = 4  # two vertices, a weight and a time
_FILLER = re.compile(r"\W|node|vertex|name|label|index|(?<!m)id")
_FRACTIONAL = re.compile(r"[-+−]?\d*[.,]\d*[1-9]\d*")


@dataclass(frozen=True)
class Ends:
    """The roles of a list's columns, as places in it."""

    tail: int
    head: int
    weight: int | None
    direction: int | None
    """Gephi's column that says Directed or Undirected."""
    format: str | None
    """The one that the header or an option shows, if any does."""


def find_ends(table: Table, choices: Choices, told: bool) -> Ends:
    """A format that is `told` vouches for the first two columns."""
    ignored = set(table.chosen(choices.ignore))
    free = [j for j in range(max(table.width, len(ignored) + 2)) if j not in ignored]
    headed = {plain(table.heading(j)): j for j in free[:100]}
    direction = headed.get("type", headed.get("directed"))
    if choices.columns:
        if len(picked := table.chosen(choices.columns)) not in (2, 3):
            raise table.error("--columns takes the source, the target and perhaps the weight")
        return Ends(picked[0], picked[1], picked[2] if picked[2:] else None, direction, "edgelist")
    named = [free[j] for j in ends_named(list(map(table.heading, free)), table.cells)]
    rest = free
    while table.header and 2 < len(rest) > len(free) - 3 and _is_index(table, *rest[:2]):
        rest = rest[1:]
    tail, head = named if len(named) == 2 else rest[:2]
    if not (told or named) and rest is free and (pair := _other_ends(table, free[:3])):
        cause = f"the arcs could be in other columns: add --columns {as_option(pair)}"
        raise table.error(f"{cause}, or --format edgelist for the first two, or --format adjlist")
    # Weights are headed as such, or stand just after the ends unless that column is a time.
    after = [j for j in free if j > max(tail, head)]
    is_weight = (len(after) == 1 or not table.header) and headed.keys().isdisjoint(cells.TIMES)
    weights = [j for word, j in headed.items() if word in cells.WEIGHTS] + after * is_weight
    weight = next((j for j in weights if j != direction), None)
    format = "adjlist" if len(named) == 1 else "edgelist" if named else None
    return Ends(tail, head, weight, direction, format)


def ends_named(row: list[str], below: list[list[str]], sure: bool = True) -> list[int]:
    """The columns of tails and heads, if this row names them; one column for lists of neighbours.

    Unless `sure`, even the usual headings must not come up again.
    """
    keys, below = [_FILLER.sub("", plain(cell)) for cell in row[:100]], below[:SAMPLE]
    if len(keys) == 2 and cells.NEIGHBOURS.fullmatch(keys[1]):
        return [0]
    tails = [j for j, key in enumerate(keys) if key in cells.SOURCES]
    heads = [j for j, key in enumerate(keys) if key in cells.TARGETS]
    if tails and heads and (sure or not cells.recur(row, below)):
        return [tails[0], heads[0]]
    is_matrix = len(row) > 2 and cells.are_bits([cell for r in below for cell in r[1:]] or "?")
    for j in range(min(len(row) - 1, 2)) if below and not is_matrix else ():
        pair, words = row[j : j + 2], plain(" ".join(row[j : j + 2]))
        if words and any(map(cells.ENDS.fullmatch, (words, " ".join(keys[j : j + 2])))):
            # Among the vertices v3 and v4, or k and m, the pairs v1, v2 and i, j are more of them.
            stem, names = words.split()[0], {plain(r[0]).split(" ")[0] for r in below}
            letters = len(pair[0]) == 1 and any(len(name) == 1 and name > "g" for name in names)
            in_series = letters or stem in names or f"{stem} 3" in map(plain, row[:4])
            if not in_series and not cells.recur(pair, below):
                return [j, j + 1]
    return []


def _is_index(table: Table, j: int, following: int) -> bool:
    """R and pandas number the rows. An `id` or a `name` is a vertex if the next column has it."""
    if (words := plain(table.heading(j))) in ("id", "name"):
        return len(set(table.column(j)) - set(table.column(following))) == len(table.lines)
    if cells.IDENTIFIER.fullmatch(words) or cells.COUNTER.fullmatch(words):
        return words == "index" or is_count(table.column(j, slice(SAMPLE)))
    return not table.heading(j)


def _other_ends(table: Table, columns: list[int]) -> tuple[int, int] | None:
    """Two of three columns that are more like each other than the first two are."""
    if len(columns) < 3 or len({len(filled(row)) for row in table.cells[:SAMPLE]}) > 1:
        return None
    (i, j, k), tails = columns, table.column(columns[0])
    first, second, third = set(tails), set(table.column(j)), set(table.column(k))
    is_distinct, are_alike = len(first) == len(tails), is_text(second) == is_text(third)
    if is_distinct and are_alike and plain(table.heading(i)) == "id":
        return j, k
    if len(tails) < 3 or not are_alike:
        return None
    is_index = is_count(tails) or (is_distinct and not first & (second | third))
    if is_text(second) and not is_text(first) and (table.header or second & third or is_index):
        return j, k
    if is_text(second) and len(second) < len(third) and not second & (first | third):
        return i, k  # the second holds kinds of edge, as in SIF
    could_be_arcs = len(second & third) > 1 and (len(second) < len(tails) or table.header)
    return (j, k) if is_index and could_be_arcs else None


def refuse_zero_weights(table: Table, ends: Ends) -> None:
    """A matrix in long form has a row for each pair, and a 0 where there is no arc."""
    if ends.weight is None:
        return
    weights, pair = table.column(ends.weight), f"--columns {ends.tail + 1},{ends.head + 1}"
    if zeros := {cell for cell in set(weights) if cell and is_arc(cell) is False}:
        cause = f"add {pair} if each row is an arc, or {pair},{ends.weight + 1} if 0 means none"
        row = next(i for i, cell in enumerate(weights) if cell in zeros)
        raise table.error(f"this weight is 0: {cause}", row)


def list_formats(table: Table, is_indexed: bool) -> list[str]:
    """Up to two columns the formats agree. Past that, cells are attributes or neighbours."""
    if table.width <= 2 or not any(any(row[2:]) for row in table.cells):
        return ["edgelist"]
    tails = set(table.column(0))
    tails_repeat = len(tails) < len(table.lines)
    rows = list(map(filled, (table if tails_repeat else table.in_full()).cells))
    widths, widest = set(map(len, rows)) - {1}, max(map(len, rows))
    vertices, extras = {c for r in rows for c in r[:2]}, {c for r in rows for c in r[2:]}
    neighbours_repeat = any(len(set(row[1:])) < len(row) - 1 for row in rows)
    if _is_oblong(table, is_text(tails) and not tails_repeat, neighbours_repeat, is_indexed):
        return []
    if is_indexed or any(map(_FRACTIONAL.fullmatch, vertices)):
        return ["edgelist"] * is_indexed

    if table.header and not is_number(table.header[-1]):
        edges = widest <= len(table.header)
    else:
        is_tall = tails_repeat and len(rows) > 2 * widest
        edges = len(widths - {2}) <= 1 and (widest <= WIDEST_EDGE or is_tall)
    strangers, kinds = extras - vertices, set(map(is_number, vertices))
    alike = all(is_number(c) in kinds and (c.isdecimal() or not is_number(c)) for c in strangers)
    lists = alike and not neighbours_repeat and not (tails_repeat and (True in kinds or strangers))
    if edges and lists and len(widths) > 1:
        edges = tails_repeat or not tails >= vertices | extras  # unless each vertex has one row
    elif edges and lists and strangers and all(map(is_number, strangers)):
        # These are weights, unless they complete a numbering of the vertices.
        lists = is_count(sorted(vertices | extras, key=lambda cell: (len(cell), cell)))
    return ["edgelist"] * edges + ["adjlist"] * lists


def _is_oblong(table: Table, is_named: bool, repeats: bool, is_indexed: bool) -> bool:
    """Whether the cells after each row's name are entries, as in a two-mode network."""
    entries = {cell for row in table.cells[:SAMPLE] for cell in row[1:]} - {""}
    if cells.are_bits(entries):
        return is_named or repeats
    is_wide = (is_named and table.width > 3) or (is_indexed and table.width > WIDEST_EDGE)
    return is_wide and len(set(map(len, table.cells[-9:]))) == 1 and all(map(is_number, entries))
