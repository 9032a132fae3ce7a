"""Matching the vertices of a feedback graph to the arms of a bandit."""

from collections.abc import Sequence
from os import PathLike

import numpy as np

from bandits.graphs import load_graph
from shatter.errors import InputError, counted, quoted
from shatter.io.graphs import GraphFile, GraphLike, as_graph


def graph_on_arms(graph: GraphLike | str, arms: Sequence[str]) -> tuple[GraphFile, list[str]]:
    """The graph on the arms' numbers, and the name of each arm's vertex. `arms` are their names.

    Vertices go to the arms of the same names if they can. Otherwise numbered vertices are taken in
    increasing order, since an edge list may mention them in any, and others as the graph has them.

    >>> import networkx as nx
    >>> graph_on_arms(nx.DiGraph([(3, 1), (1, 2)]), ["0", "1", "2"])
    (<directed graph: 3 vertices, 2 arcs, 0 loops>, ['1', '2', '3'])
    """
    graph = (
        load_graph(graph, size=len(arms)) if isinstance(graph, str | PathLike) else as_graph(graph)
    )
    if len(graph.names) != len(arms):
        vertices = counted(len(graph.names), "vertex", "vertices")
        raise InputError(f"the feedback graph has {vertices}, but there are {len(arms):,} arms")
    names = [str(name) for name in graph.names]
    order = _arm_order(names, arms)
    arm_of = np.argsort(order)
    numbered = GraphFile.from_arcs(
        range(len(arms)),
        arm_of[graph.sources],
        arm_of[graph.targets],
        directed=graph.directed,
        description=graph.description,
    )
    return numbered, [names[place] for place in order]


def numbered_graph(graph: GraphLike | str | None, arms: int) -> GraphFile:
    """The graph with the arms' numbers for names. None stands for bandit feedback."""
    if graph is None:
        return GraphFile.from_arcs(range(arms), range(arms), range(arms))
    return graph_on_arms(graph, [str(arm) for arm in range(arms)])[0]


def _arm_order(vertices: list[str], arms: Sequence[str]) -> list[int]:
    """For each arm, the place of its vertex."""
    place = {name.casefold(): i for i, name in enumerate(vertices)}
    wanted = [name.casefold() for name in arms]
    if len(place) == len(vertices) and place.keys() == set(wanted):
        return [place[name] for name in wanted]
    if all(name.isdecimal() for name in vertices):
        return sorted(range(len(vertices)), key=lambda i: (len(vertices[i]), vertices[i]))
    strays = [name for name in arms if name.casefold() not in place]
    if 0 < len(strays) < len(arms) and not all(name.isdecimal() for name in arms):
        raise InputError(f"the feedback graph names some of the arms, but not {quoted(strays[0])}")
    return list(range(len(vertices)))
