"""Graphs in JSON: node-link data as networkx, D3, sigma.js and Cytoscape write it."""

import json
import re
from typing import Any

from shatter.errors import quoted
from shatter.io.formats.builder import Builder, Direction
from shatter.io.graph import GraphFile
from shatter.io.source import Source

# A list, or a flat record that is no edge.
_FIRST_ROW = rb'[\[(]|\d[^\n]*\],?\s++\[|\{(?![^}]*?"(?:source|from)")[^{}\[\]]*+\}'
_ROWS = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe)?\s*+(?:array\()?\[\s*+(?:%b)" % _FIRST_ROW)
_EDGE_KEYS = ("links", "edges", "arcs", "adjacency")
_TRUTH = {"true": True, "1": True, "directed": True, "false": False, "0": False}
_TRUTH |= {"undirected": False, "mixed": True}


def holds_rows(source: Source) -> bool:
    """Whether a file is a table in brackets, such as `[[0, 1], [1, 2]]`, and not node-link data."""
    return bool(_ROWS.match(source.data[:1000].replace(b"\0", b"")))


def read_node_link(source: Source) -> GraphFile:
    """Node-link data, JSON Graph Format, or an object that lists each vertex's neighbours."""
    data, default = source.json(), Direction(False, "as node-link JSON is by default")
    if isinstance(data, list):
        if data and isinstance(data[0], dict) and "from" in data[0]:
            default = Direction(True, "as `from` and `to` say")
        data = {"edges": data}
    if not isinstance(data, dict):
        raise source.error("expected a JSON object with `nodes` and `links` or `edges`")
    if isinstance(graphs := data.get("graphs"), list) and all(type(g) is dict for g in graphs):
        if len(graphs) != 1:
            raise source.error(f"the file holds {len(graphs):,} graphs; keep one graph in a file")
        data = {"graph": graphs[0]}
    for wrapper in ("graph", "elements"):
        inner = data.get(wrapper)
        if isinstance(inner, dict) and inner.keys() & {"nodes", "edges"} and "nodes" not in data:
            data = data | inner
            if wrapper == "graph":
                default = Direction(True, "as JSON Graph Format is by default")
    if "hyperedges" in data:
        raise source.error("a hyperedge has no meaning in a graph of arcs")
    if any(key in data for key in ("nodes", *_EDGE_KEYS)):
        return _node_link(source, data, _direction(source, data, default))
    if "loss" in data and "feedback" in data:
        raise source.error("this is a game, not a graph: give it to `shatter game`")
    if not data or not all(isinstance(heads, list | dict) for heads in data.values()):
        raise source.error("expected `nodes` and `links` or `edges`, or a list for each vertex")
    entries = (entry for row in data.values() if isinstance(row, dict) for entry in row.values())
    if {"source", "target"} <= data.keys() or any(entry in (0, "0.0") for entry in entries):
        raise source.error("this could be a table saved by its columns: save it as CSV")
    builder = Builder(source)
    builder.mention(data)
    for tail, heads in data.items():
        if any(isinstance(head, list | dict) or head in ("", None) for head in heads):
            raise source.error(f"the neighbours of {quoted(tail)} must be names or numbers")
        builder.connect_all([tail], list(map(_name, heads)), directed=True)
    return builder.finish("an adjacency list in JSON", Direction(True, "as lists are by default"))


def _node_link(source: Source, data: dict[str, Any], direction: Direction) -> GraphFile:
    builder = Builder(source)
    ids = _declare(builder, data.get("nodes", data.get("vertices", [])))
    ends: dict[bool, list[Any]] = {True: [], False: []}
    for number, edge in enumerate(_edges(source, data, ids), 1):
        directed = direction.directed
        if isinstance(edge, dict):
            edge = _unwrapped(edge)
            if "directed" in edge or "undirected" in edge:
                stated = edge["directed"] if "directed" in edge else edge["undirected"]
                directed = _truth(source, stated) == ("directed" in edge)
                direction = Direction(direction.directed)
            edge = [edge.get("source", edge.get("from")), edge.get("target", edge.get("to"))]
        if not isinstance(edge, list) or len(edge) < 2 or edge[0] is None or edge[1] is None:
            raise source.error(f"edge {number:,} needs a `source` and a `target`")
        ends[directed] += edge[:2]
    # D3's older files give places in the list of nodes, and are the ones whose ends match no id.
    by_place = all(
        type(end) is int and 0 <= end < len(ids) and str(end) not in builder.index
        for pairs in ends.values()
        for end in pairs
    )
    for directed, pairs in ends.items():
        builder.connect(list(map(ids.__getitem__ if by_place else _name, pairs)), directed)
    if ids:
        builder.require_declared()
    return builder.finish("node-link JSON", direction)


def _direction(source: Source, data: dict[str, Any], default: Direction) -> Direction:
    options = data.get("options")
    stated = data.get("directed", options.get("type") if isinstance(options, dict) else None)
    if stated is None:
        return Direction(True) if "arcs" in data else default
    return Direction(_truth(source, stated))


def _truth(source: Source, stated: object) -> bool:
    if _name(stated).lower() not in _TRUTH:
        raise source.error(f"`directed` must be true or false, not {quoted(stated)}")
    return _TRUTH[_name(stated).lower()]


def _declare(builder: Builder, nodes: object) -> list[str]:
    """Add the nodes, and return their ids. A node with no id is known by its place."""
    if not isinstance(nodes, list | dict):
        raise builder.source.error("`nodes` must be a list")
    labels = [_unwrapped(node) if isinstance(node, dict) else {"id": node} for node in nodes]
    for key in ("id", "key", "name", "label"):
        ids = [_name(node[key]) for node in labels if key in node]
        if len(ids) == len(labels) and (key == "id" or len(set(ids)) == len(ids)):
            break
    else:
        ids = list(map(str, range(len(labels))))
    for vertex in ids:
        builder.declare(vertex)
    return ids


def _edges(source: Source, data: dict[str, Any], ids: list[str]) -> list[Any]:
    keys = [key for key in _EDGE_KEYS if key in data]
    filled = [key for key in keys if data[key]]
    if not keys or len(filled) > 1 or not all(isinstance(data[key], list) for key in keys):
        raise source.error("expected one list of edges, under `links` or `edges`")
    edges: list[Any] = data[(filled or keys)[0]]
    if filled != ["adjacency"]:
        return edges
    if len(edges) != len(ids) or not all(
        isinstance(row, list) and all(isinstance(head, dict) for head in row) for row in edges
    ):
        raise source.error("`adjacency` must hold, for each node, a list of objects with an `id`")
    return [[tail, head.get("id")] for tail, row in zip(ids, edges) for head in row]


def _unwrapped(item: dict[str, Any]) -> dict[str, Any]:
    """Cytoscape keeps an element's fields under `data`."""
    return item["data"] | item if isinstance(item.get("data"), dict) else item


def _name(value: object) -> str:
    if type(value) is str or type(value) is int:
        return str(value)
    if isinstance(value, dict) and isinstance(value.get("id"), str | int):
        return str(value["id"])  # D3 puts the nodes themselves into its links
    return json.dumps(value)
