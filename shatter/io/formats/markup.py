"""GraphML and GEXF, read as a stream of XML elements, with nested graphs flattened."""

from typing import NoReturn
from xml.parsers import expat

from shatter.errors import InputError, counted, quoted
from shatter.io.formats.builder import Builder, Direction
from shatter.io.graph import GraphFile
from shatter.io.source import Source

_DIRECTED = {
    **dict.fromkeys(["directed", "true", "1"], True),
    **dict.fromkeys(["undirected", "mutual", "false", "0"], False),
}
# Each root element, with the format's name and the direction of a graph that states none.
_DIALECTS = {
    "graphml": ("GraphML", Direction(True, "as it states no direction")),
    "gexf": ("GEXF", Direction(False, "as GEXF is by default")),
}
_HOLDERS = ("graph", "nodes", "edges")


def read_xml(source: Source) -> GraphFile:
    """Read GraphML or GEXF. A file that defines entities is refused before any is expanded."""
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.builder = source, Builder(source)
        self.parser = expat.ParserCreate()
        self.path: list[str] = []
        self.dialect, self.direction = _DIALECTS["graphml"]
        self.defaults: list[bool] = []  # the direction of each open graph
        self.vertices: list[tuple[str, list[str]]] = []  # each open node's id, and label so far
        self.ends: dict[bool, list[str]] = {True: [], False: []}
        self.label_keys: set[str] = set()
        self.label_depth = self.graphs = self.nested = 0

    def read(self) -> GraphFile:
        self.parser.StartDoctypeDeclHandler = self._doctype
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        try:
            self.parser.Parse(self.source.data.lstrip(), True)
        except expat.ExpatError as error:
            cause = f"not valid XML: {expat.ErrorString(error.code)}"
            raise self.source.error(cause, error.lineno, error.offset + 1) from None
        except InputError:
            raise
        except LookupError, ValueError:
            raise self.source.error("the declared encoding is not read: save as UTF-8") from None
        for directed, ends in self.ends.items():
            self.builder.connect(ends, directed)
        self.builder.require_declared()
        nested = f", {counted(self.nested, 'nested graph')} included" if self.nested else ""
        return self.builder.finish(self.dialect + nested, self.direction)

    def _doctype(self, _name: str, _system: object, _public: object, has_subset: bool) -> None:
        if has_subset:
            self._refuse("the XML defines its own entities, which is not safe to read")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        parent = self.path[-1] if self.path else None
        self.path.append(tag)
        if tag == "edge" and parent in _HOLDERS and self.defaults:
            stated = attributes.get("type" if self.dialect == "GEXF" else "directed")
            directed = self._is_directed(stated) if stated else self.defaults[-1]
            if directed != self.direction.directed:
                self.direction = Direction(self.direction.directed)
            self.ends[directed] += self._get(attributes, "source"), self._get(attributes, "target")
        elif tag == "node" and parent in _HOLDERS:
            self.vertices.append((self._get(attributes, "id"), [attributes.get("label", "")]))
        elif tag == "graph":
            self._start_graph(attributes.get("edgedefault") or attributes.get("defaultedgetype"))
        elif tag == "key" and attributes.get("attr.name", "").lower() in ("label", "name"):
            self.label_keys.add(self._get(attributes, "id"))
        elif tag == "NodeLabel" or (parent == "node" and attributes.get("key") in self.label_keys):
            self._start_label()
        elif tag == "hyperedge":
            self._refuse("a hyperedge has no meaning in a graph of arcs")
        elif parent is None:
            if tag not in _DIALECTS:
                self._refuse(f"this XML is {quoted(tag)}, not GraphML or GEXF")
            self.dialect, self.direction = _DIALECTS[tag]

    def _start_graph(self, stated: str | None) -> None:
        inherited = self.defaults[-1] if self.defaults else self.direction.directed
        self.defaults.append(self._is_directed(stated) if stated else inherited)
        if len(self.defaults) > 1:
            self.nested += 1
            return
        self.graphs += 1
        if self.graphs > 1:
            self._refuse("a second graph starts here; keep one graph in a file")
        if stated:
            self.direction = Direction(self.defaults[0])

    def _start_label(self) -> None:
        if self.vertices and not self.label_depth and not "".join(self.vertices[-1][1]).strip():
            self.label_depth = len(self.path)
            self.parser.CharacterDataHandler = self.vertices[-1][1].append

    def _end(self, _tag: str) -> None:
        if len(self.path) == self.label_depth:
            self.label_depth, self.parser.CharacterDataHandler = 0, None
        tag = self.path.pop()
        if tag == "graph":
            self.defaults.pop()
        elif tag == "node" and self.path[-1] in _HOLDERS:
            vertex, label = self.vertices.pop()
            self.builder.declare(vertex, "".join(label), self.parser.CurrentLineNumber)

    def _is_directed(self, word: str) -> bool:
        if word.lower() not in _DIRECTED:
            self._refuse(f"{quoted(word)} is not a direction")
        return _DIRECTED[word.lower()]

    def _get(self, attributes: dict[str, str], name: str) -> str:
        if name not in attributes:
            self._refuse(f"this {self.path[-1]} has no {name}")
        return attributes[name]

    def _refuse(self, cause: str) -> NoReturn:
        raise self.source.error(cause, self.parser.CurrentLineNumber)
