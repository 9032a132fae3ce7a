"""The feedback graphs that have names, and the graph that a command-line argument stands for."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from shatter.errors import InputError, look_up, of_kind, whole_number
from shatter.io.graphs import GraphFile, read_graphs
from shatter.io.tables import Choices

if TYPE_CHECKING:
    import networkx as nx

MAX_SIZE = 2_000
DEFAULT_SIZE = 5


@dataclass(frozen=True)
class Family:
    summary: str
    reveals: Callable[[Any, Any, int], Any]
    """Whether playing a reveals b among k actions, for arrays a and b that broadcast."""
    size: int | None = None
    """The number of actions, where the problem fixes it."""


GRAPHS = {
    "bandit": Family("each action reveals its own loss", lambda a, b, k: a == b),
    "full-information": Family("each action reveals every loss", lambda a, b, k: True),
    "loopless-clique": Family("each action reveals every loss but its own", lambda a, b, k: a != b),
    "apple-tasting": Family(
        "of two actions, 0 reveals both losses and 1 nothing", lambda a, b, k: a == 0, size=2
    ),
    "revealing-action": Family(
        "action 0 reveals every loss, and the others nothing", lambda a, b, k: a == 0
    ),
    "loopy-star": Family(
        "action 0 reveals every loss, and the others their own", lambda a, b, k: (a == 0) | (a == b)
    ),
    "total-order": Family(
        "each action reveals its own loss and those of all later ones", lambda a, b, k: a <= b
    ),
    "cycle": Family(
        "each action reveals the loss of the next, in a ring", lambda a, b, k: (a + 1) % k == b
    ),
    "ring": Family(
        "each action reveals its own loss and its two neighbours'",
        lambda a, b, k: (a - b + 1) % k <= 2,
    ),
    "hidden-action": Family(
        "bandit feedback, but nothing reveals the last action's loss",
        lambda a, b, k: (a == b) & (b < k - 1),
    ),
}
_NAME_AND_SIZE = re.compile(r"([a-z][a-z _-]*)(?::\s*(\d{1,9})|\(\s*(\d{1,9})\s*\))?", re.I)


def named_graph(name: str, size: int | None = None) -> "nx.Graph[Any]":  # noqa: UP037
    """A graph of GRAPHS, as a DiGraph on the actions 0, …, size − 1.

    >>> list(named_graph("revealing-action", 3).edges)
    [(0, 0), (0, 1), (0, 2)]
    """
    return _build(name, size).to_networkx()


def load_graph(argument: str | PathLike[str], **options: Any) -> GraphFile:
    """The graph in a file or, if there is no such file, a named graph such as `bandit:8`.

    The options are those of `load_graphs`.

    >>> load_graph("loopless-clique:4"), load_graph("cycle", size=3, self_loops=True)
    (<directed graph: 4 vertices, 12 arcs, 0 loops>, <directed graph: 3 vertices, 6 arcs, 3 loops>)
    """
    first, *others = load_graphs(argument, **options)
    if others:
        raise InputError(f"{argument} holds {len(others) + 1:,} graphs; keep the line of one")
    return first


def load_graphs(
    argument: str | PathLike[str],
    *,
    size: int | None = None,
    format: str | None = None,
    undirected: bool = False,
    self_loops: bool = False,
    **choices: Any,
) -> list[GraphFile]:
    """A file in graph6 may hold several. `size` serves for a name that is written without one."""
    argument = str(of_kind(argument, str | PathLike, "a graph's file or name"))
    named = _NAME_AND_SIZE.fullmatch(argument)
    if named and format is None and len(argument) < 100 and not Path(argument).is_file():
        written = named[2] or named[3]
        graphs = [_build(named[1], int(written) if written else size, "file or named graph")]
        Choices(**choices).refuse("is for files, not for named graphs")
    else:
        graphs = read_graphs(argument, format=format, **choices)
    graphs = [graph.undirected() if undirected else graph for graph in graphs]
    return [graph.with_loops() if self_loops else graph for graph in graphs]


def _build(name: str, size: int | None, what: str = "named graph") -> GraphFile:
    family = look_up(GRAPHS, name, what)
    if size is None:
        size = family.size or DEFAULT_SIZE
    size = whole_number(size, "the number of actions of a named graph", 1, MAX_SIZE)
    if family.size not in (None, size):
        raise InputError(f"{name} has {family.size} actions, not {size:,}")
    actions = np.arange(size, dtype=np.int16)
    arcs = np.broadcast_to(family.reveals(actions[:, None], actions, size), (size, size))
    description = f"a named graph ({family.summary})"
    return GraphFile.from_arcs(range(size), *np.nonzero(arcs), description=description)
