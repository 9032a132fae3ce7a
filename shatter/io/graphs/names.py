"""The vertex names of a list: putting numbers in order, and spotting names that are mistakes."""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from shatter.errors import quoted
from shatter.io.formats.entries import is_number
from shatter.io.graph import GraphFile
from shatter.io.source import Source
from shatter.io.tables.cells import CAPTION, NOT_FINITE, TOTAL, near_twins, whole

_GAP = re.compile(r"[\s,;|]+")
_WEIGHED = re.compile(r"(.+?) *[:=(\[].*\d")
_MOST_TYPED = 1000  # a list with more vertices is not likely to hold typing mistakes


def by_number(graph: GraphFile) -> GraphFile:
    """If the vertices are whole numbers, put them in numerical order. 3.0 is 3, but 03 is not."""
    names = list(map(str, graph.names))
    numbers = np.array(list(takewhile(lambda number: number is not None, map(whole, names))))
    if len(numbers) < len(names):
        return graph
    if re.search(r"[.,eE]", "".join(names)):  # as pandas writes a column with blanks
        numbers, places = np.unique(numbers, return_inverse=True)
        names = list(map(str, numbers))
    else:
        order = np.argsort(numbers, kind="stable")
        names, places = list(map(names.__getitem__, order.tolist())), np.argsort(order)
    ends = places[graph.sources], places[graph.targets]
    return GraphFile.from_arcs(names, *ends, directed=graph.directed, description=graph.description)


def checked(source: Source, graph: GraphFile, told: bool) -> GraphFile:
    """Refuse a list in which a name shows that some line was not read as its writer meant."""
    for name, cause in () if told else _suspects(graph):
        text = source.text if source.data else ""  # a workbook has none
        line = text.count("\n", 0, text.find(name)) + 1 if name in text else None
        raise source.error(f"{quoted(name)} {cause}; if it is one name, give --format", line)
    return graph


def _suspects(graph: GraphFile) -> Iterator[tuple[str, str]]:
    names = list(map(str, graph.names))
    words, no_arcs = [name for name in names if not name.isdecimal()], not len(graph.sources)
    if len(words) == 1 < len(names) and (NOT_FINITE.fullmatch(words[0]) or words[0] in "-∅"):
        yield words[0], "is among numbered vertices; leave a missing vertex blank"
    if [name.lower() for name in names[:2]] == ["from", "to"]:
        yield names[0], "looks like a heading; start its line with #"
    for name in {"-", "–", "none", "None"}.intersection(words):
        if names.index(name) not in graph.sources:
            yield name, "may mean that there is no vertex; leave it out"
    typed = names if len(names) <= _MOST_TYPED else []
    numbers = [name for name in typed if is_number(name) and name.count(".") < 2]
    are_weights = set(numbers) == {"0", "1"} or not any(map(str.isdecimal, numbers))
    if numbers and are_weights and len(names) > len(numbers) + 1:
        yield numbers[0], "looks like a weight or an entry of a matrix; write a table"
    for place in {0, len(names) - 1}:
        is_total = place and TOTAL.fullmatch(names[place]) and "total" in names[place].lower()
        if (is_total or CAPTION.fullmatch(names[place])) and place not in graph.targets:
            yield names[place], "looks like a caption or a row of totals; remove it"
    if no_arcs and all(re.fullmatch(r"[01]{2,}", name) for name in names):
        yield names[0], "looks like a row of a matrix that is not square; correct it"
    odd = [word for word in words if not word.replace("_", "").isalnum()]
    known, before_colons = set(names if odd else ()), {name.partition(":")[0] for name in odd}
    for name in odd:
        parts = _GAP.split(name)
        if len(parts) > 1 and all(part in known or part.isdecimal() for part in parts):
            yield name, "looks like several vertices; part them as the others are, or by commas"
        if (weighed := _WEIGHED.match(name[:200])) and weighed[1] in known:
            yield name, "looks like a vertex and a weight; leave the weights out"
        if (after := name.partition(":")[2]).isalpha() and after in before_colons:
            yield name, "looks like a vertex and a neighbour; put a space after the colon"
        if any(name.count(pair[0]) != name.count(pair[1]) for pair in ("()", "[]", "{}")):
            yield name, "has an unmatched bracket; quote names that hold the separator"
        if "->" in name or (no_arcs and not re.fullmatch(r"[\w ]+", name)):
            yield name, "is not a pair of vertices; put a separator between them"
    for other, name in near_twins(typed):
        if name[2:]:
            yield name, f"is nearly {quoted(other)}; spell each vertex in one way"
