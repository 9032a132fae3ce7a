"""Each known format is read by its specification, or refused by name. None passes for a table."""

import io
import random
import re
import zipfile
from contextlib import suppress

import networkx as nx
import numpy as np
import openpyxl
import pytest
from sklearn.datasets import dump_svmlight_file

from shatter import InputError, finite, read_graph, read_points
from shatter.io.examples import read_examples
from shatter.io.formats.catalogue import FORMATS
from shatter.io.graphs import read_graphs


def arcs(graph):
    pairs = zip(graph.named(graph.sources), graph.named(graph.targets))
    return {f"{a}>{b}" for a, b in pairs} | {
        name for i, name in enumerate(graph.names) if i not in {*graph.sources, *graph.targets}
    }


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


PATH = "1>2 2>1 2>3 3>2 4"
GRAPHS = [
    ("g.sif", "a pp b c\nb pd b\nd\n", "a>b a>c b>b d"),
    ("g.sif", "a\tbinds to\tb\n\nc\n", "a>b c"),
    ("g.tgf", "1 a\n2 b\n3\n#\n1 2 some label\n2 2\n", "a>b b>b 3"),
    ("g.txt", "1 a\n2 b\n#\n1 2\n", "a>b"),
    ("g.graph", "% path\n4 2\n2\n1 3\n% between\n2\n\n", PATH),
    ("g.graph", "4 2 1\n2 7\n1 7 3 9\n2 9\n", PATH),
    ("g.graph", "4 2 011 2\n5 5 2 7\n5 5 1 7 3 9\n5 5 2 9\n5 5\n", PATH),
    ("g.graph", "4 2 100\n8 2\n8 1 3\n8 2\n8\n", PATH),
    ("g.gr", "c path\np ds 4 2\n1 2\n2 3\n", PATH),
    ("g.txt", "Bg\n", "0>1 1>0 1>2 2>1"),
    (
        "g.gml",
        "graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 Target 1 ] ]",
        "1>2",
    ),
    ("g.dot", 'graph { edge [dir=forward]; a -- b [dir=""]; b -- c }', "a>b b>a b>c"),
    ("g.dot", "strict digraph { a -> b [dir=both]; a -> b [dir=forward] }", "a>b"),
    ("g.dot", "strict digraph { a -> b [dir=back]; a -> b }", "b>a"),
    ("g.dot", "strict graph { a -- b; b -- a [dir=forward] }", "a>b"),
    (
        "g.dot",
        "digraph { subgraph s { edge [dir=both] } c -> d; subgraph s { a -> b } }",
        "a>b b>a c>d",
    ),
    (
        "g.json",
        '{"graph": {"nodes": {"a": {}, "b": {}}, "edges": [{"source": "a", "target": "b"}]}}',
        "a>b",
    ),
    (
        "g.json",
        '{"graphs": [{"directed": false, "edges": [{"source": 1, "target": 2}]}]}',
        "1>2 2>1",
    ),
    ("g.json", '{"links": [{"source": "a", "target": "b", "directed": 1}]}', "a>b"),
    (
        "g.xml",
        '<?xml version="1.0" encoding="ISO-8859-7"?>'
        '<graphml><graph><node id="λ"/></graph></graphml>'.encode("iso-8859-7"),
        "λ",
    ),
    ("g.xlsx", workbook([["My graph"], [], ["to", "from"], [2, 1], [3, 2]]), "1>2 2>3"),
    ("g.csv", "V1,V2,V3\n1,1,0\n0,0,1\n0,0,0\n", "V1>V1 V1>V2 V2>V3"),
    ("g.csv", "source,target\n#tea,#cake\n# a remark\n#cake,scone\n", "#tea>#cake #cake>scone"),
    ("g.txt", "   source  target\n0       1       2\n1       2       3\n", "1>2 2>3"),
    ("g.txt", "   0  1\n0  0  1\n1  0  1\n", "0>1 1>1"),
    ("g.txt", "3\n0 1 0\n0 0 1\n0 0 1\n", "0>1 1>2 2>2"),
    ("g.csv", "#tea,#cake\nscone,#tea\n", "#tea>#cake scone>#tea"),
    ("g.txt", "[(0, 1), (1, 2), (5, 5)]\n", "0>1 1>2 5>5"),
    ("g.txt", "[[0 1 0]\n [0 0 1]\n [0 0 1]]\n", "0>1 1>2 2>2"),
]
CLASSES = [
    ("h.hgr", "c sets\np hs 3 3\n2 3\nc between\n1\n1 3\n"),
    ("h.txt", "p htd 3 3\n1 2 3\n2 1\n3 1 3\n"),
    ("h.hgr", "% sets\n3 3\n2 3\n1\n1 3\n"),
    ("h.hgr", "3 3 1\n9 2 3\n9 1\n9 1 3\n"),
    ("h.hgr", "3 3 10\n2 3\n1\n1 3\n7\n7\n7\n"),
    ("h.hgr", "3 3 11\n9 2 3\n9 1\n9 1 3\n7\n7\n7\n"),
    ("c.cxt", "B\n\n3\n3\n\nf\ng\nh\nis red\n2\n3\n.XX\nX..\nx.x\n"),
    ("c.txt", "B\nA title\n3\n3\nf\ng\nh\na\nb\nc\n.XX\nX..\nX.X\n"),
    ("c.csv", ",a,b,c\nf,,X,X\ng,x,,\nh,X,,X\n"),
    ("c.csv", "Fruit\n\nname;a;b;c\nf;;×;×\ng;×\nh;×;;×\n"),
    ("c.csv", ",a,b,c\nf,,1,1\ng,1,,\nh,1,,1\n"),
    ("c.json", "[[2, 3], [1], [1, 3]]"),
    ("c.csv", "a,b,c\n,X,X\nX,,\nX,,X\n"),
    ("c.txt", "[0, 1, 1]\n[1, 0, 0]\n[1, 0, 1]\n"),
    ("c.txt", "# printed\n[0, 1, 1]\n[1, 0, 0]\n[1, 0, 1]\n"),
    ("c.csv", ",a,b,c,\nf,,X,X,\ng,x,,,\nh,X,,X,\n"),
    ("c.csv", "```\n0,1,1\n1,0,0\n1,0,1\n```\n"),
    ("c.csv", "action,comedy,drama\n0,1,1\n1,0,0\n1,0,1\n"),
    ("c.csv", "a,b,c,who\n0,1,1,f\n1,0,0,g\n1,0,1,h\n"),
    ("c.txt", "f = [0, 1, 1]\ng = [1, 0, 0]\nh = [1, 0, 1]\n"),
    ("c.txt", "M = {{0,1,1},{1,0,0},{1,0,1}}"),
    ("c.txt", "[{2, 3}, {1}, {1, 3}]"),
    (
        "c.txt",
        "     [,1] [,2] [,3]\n[1,]    0    1    1\n[2,]    1    0    0\n[3,]    1    0    1\n",
    ),
    ("c.txt", "3 3\n0 1 1\n1 0 0\n1 0 1\n"),
    ("c.csv", ",a,b,c\n0,✗,✓,✓\n1,✓,✗,✗\n2,✓,✗,✓\n"),
    ("c.txt", "(0, 1, 1)\n(1, 0, 0)\n(1, 0, 1)\n"),
    ("c.txt", "[[0 1 1]\n [1 0 0]\n [1 0 1]]\n"),
    ("c.txt", "array([[False,  True,  True],\n [ True, False, False],\n [ True, False,  True]])"),
    ("c.json", '[{"a":0,"b":1,"c":1}, {"a":1,"b":0,"c":0}, {"a":1,"b":0,"c":1}]'),
    ("c.xlsx", workbook([["a", "b", "c"], [None, "x", "x"], ["x"], ["x", None, "x"]])),
    ("c.json", "[[0,1,1],[1,0,0],[1,0,1]]"),
    (
        "c.json",
        "[\n [\n  false,\n  true,\n  true\n ],\n [true, false, false], [true, false, true]]",
    ),
    (
        "c.xlsx",
        workbook([[None, "a", "b", "c"], ["f", None, "x", "x"], ["g", "x"], ["h", "x", None, "x"]]),
    ),
    (
        "c.xlsx",
        workbook([[False, True, True], [True, False, False], [True, False, True]], [["notes"]]),
    ),
]
EXAMPLES = [
    ("e.svm", "# two\n+1 1:0.5 3:1 # first\n-1 qid:2 2:-2e0\n"),
    ("e", "1 0:.5 2:1\n-1 1:-2\n"),
    (
        "e.xlsx",
        workbook(
            [["Trial"], [], ["id", "a", "b", "c", "kind"], [7, 0.5, 0, 1, 1], [9, 0, -2, 0, -1]]
        ),
    ),
    ("e.json", '[{"a": 0.5, "b": 0, "c": 1, "label": 1}, {"a": 0, "b": -2, "c": 0, "label": -1}]'),
]


def brief(value):
    return str(value)[:30]


@pytest.mark.parametrize(("name", "contents", "expected"), GRAPHS, ids=brief)
def test_graphs(file, name, contents, expected):
    assert arcs(read_graph(file(contents, name))) == set(expected.split())


@pytest.mark.parametrize(("name", "contents"), CLASSES, ids=brief)
def test_classes(file, name, contents):
    matrix = finite.read_class(file(contents, name)).matrix
    assert matrix.toarray().tolist() == [[0, 1, 1], [1, 0, 0], [1, 0, 1]]


@pytest.mark.parametrize(("name", "contents"), EXAMPLES, ids=brief)
def test_examples(file, name, contents):
    found = read_examples(file(contents, name))
    assert (found.features.tolist(), found.labels) == ([[0.5, 0, 1], [0, -2, 0]], [1, -1])


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_as_scikit_learn_writes_it(tmp_path, zero_based):
    rng = np.random.default_rng(0)
    x, y = rng.integers(-2, 3, (400, 6)) / 4, rng.integers(3, size=400)
    x[0] = 0
    dump_svmlight_file(x, y, str(tmp_path / "data"), zero_based=zero_based, comment="made up")
    found = read_examples(tmp_path / "data")
    assert (found.features.tolist(), found.labels) == (x.tolist(), y.tolist())


@pytest.mark.parametrize("write", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
def test_several_graphs_get_a_line_each(cli, file, write):
    graphs = [nx.path_graph(2), nx.petersen_graph(), nx.gnp_random_graph(70, 0.04, seed=0)]
    path = file(b"".join(write(graph, header=False) for graph in graphs), "graphs")
    for found, graph in zip(read_graphs(path), graphs, strict=True):
        assert nx.utils.edges_equal(found.to_networkx().edges, nx.relabel_nodes(graph, str).edges)
    assert [each["nodes"] for each in cli("observe", path, "--json").json["graphs"]] == [2, 10, 70]
    assert [each["vc"]["lower"] for each in cli("dims", path, "--json").json["graphs"]][:2] == [
        0,
        2,
    ]
    assert cli("dims", path).out.count("\n") == cli("observe", path).out.count("\n") == 4
    with pytest.raises(InputError, match="3 graphs"):
        read_graph(path)


@pytest.mark.parametrize(
    ("command", "name", "contents", "cause"),
    [
        ("observe", "g.txt", "nodedef>name VARCHAR\n1\nedgedef>node1,node2\n1,1\n", "GDF.*GraphML"),
        ("observe", "g.txt", "DL n=4\nformat = edgelist1\ndata:\n1 2\n", "UCINET DL"),
        ("dims", "g.txt", "LEDA.GRAPH\nstring\nint\n-1\n0\n0\n", "LEDA"),
        ("observe", "g.json", '[{"metaData": []}, {"nodes": [{"@id": 0}]}]', "CX"),
        ("dims", "t.dat", "% iris\n@RELATION iris\n@DATA\n1,0\n", "ARFF.*CSV"),
        ("dims", "t.dat", b"PAR1\x15\x04\x15", "Parquet"),
        ("dims", "scp.txt", "20 30\n" + "1 " * 30 + "\n" + "2\n1 30\n" * 20, "OR-Library"),
        ("dims", "h.txt", "3 4\n1 2\n1 2 3\n4\n", "could count what follows"),
        ("dims", "h.hgr", "p hs 3 3\n1 2\n3\n", "3 sets announced, 2 found"),
        ("dims", "h.hgr", "2 3\n1 2\n4\n", "'4' is not a vertex from 1 to 3"),
        ("dims", "h.hgr", "1 99999999999\n1\n", "limit"),
        ("dims", "c.cxt", "B\n\n2\n1\n\nf\ng\na\nX\n", "cut short"),
        ("dims", "c.csv", "0.5,1,0,0,1\n1,0,0,1,1\n0,0,1,1,1\n", "'0.5' is a real number"),
        ("dims", "c.csv", "0.5,1.5,2.5,3.5,4.5\n0.1,0.2,0.3,0.4,0.6\n", "is a real number"),
        ("observe", "h.hgr", "p hs 3 1\n1 2 3\n", "not a graph"),
        ("observe", "e.svm", "1 1:1 2:1\n", "not a graph"),
        ("observe", "g.graph", "3 2\n2\n1 3\n", "4 neighbours announced, 3 found"),
        ("observe", "g.graph", "3 1\n2\n3\n\n", "only one of its ends"),
        ("observe", "g.g6", "I?h]@e\n", "cut short"),
        ("observe", "g.s6", ":~~~~~~~~\n", "limit"),
        ("observe", "g.sif", "a pp b\nb pp\n", "line 2"),
        ("observe", "g.tgf", "1 a\n2 b\n", "cut short"),
        ("observe", "g.col", "p edge 4 4\ne 1 2\ne 2 3\n", "cut short"),
        ("observe", "g.mtx", "%%MatrixMarket matrix coordinate real odd\n1 1 0\n", "'odd'"),
        ("observe", "g.paj", "*Network a\n*Vertices 1\n*Vector v\n*Network b\n", "several"),
        ("observe", "g.csv", ",p,q,r\na,1,1,0\nb,0,0,1\n", "square"),
        ("observe", "g.xlsx", workbook([[1, 2]])[:-30], "damaged"),
        ("observe", "g.xlsx", workbook([[1, 2], ["#REF!", "#REF!"], [2, 3]]), "may hold errors"),
        ("observe", "g.adjlist", "# made\n0 2\n1 {}\n2 {}\n1 0\n2 0\n", "multiline"),
        ("observe", "g.json", '{"source": [0, 1], "target": [1, 2]}', "by its columns"),
    ],
    ids=brief,
)
def test_refusals_name_the_cause(cli, file, command, name, contents, cause):
    assert re.search(cause, cli(command, file(contents, name)).refusal)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("5\n3\n0 1\n1 2\n2 3\n", {"--header": (5, 3), "--no-header": (5, 3)}),
        ("4 2\n1 2\n2 3\n", {"--header": (4, 2), "--no-header": (4, 3)}),
        ("from,to,weight\na,b,1\nb,c,0\n", {"--columns 1,2": (3, 2), "--columns 1,2,3": (3, 1)}),
        ("3 2\n2\n1 3\n2\n", {"--format metis": (3, 4), "--format edgelist": (3, 2)}),
        ("a\tpp\tb\nb\tpp\tc\nc\tpp\ta\n", {"--columns 1,3": (3, 3)}),
        ("year,who,whom\n2001,a,b\n2001,b,c\n2002,c,a\n", {"--columns 2,3": (3, 3)}),
        (",p,q,r\na,1,1,0\nb,0,0,1\n", {"--format matrix": (5, 3)}),
        ("who,whom\na,b\nb,c\nc,a\n", {"--header": (3, 3), "--no-header": (5, 4)}),
    ],
)
def test_a_second_reading_is_asked_about(cli, file, text, readings):
    for option, sizes in readings.items():
        assert option in cli("observe", file(text)).refusal
        found = cli("observe", file(text), *option.split(), "--json").json
        assert (found["nodes"], found["arcs"]) == sizes


def test_a_hidden_sheet_is_passed_over(file):
    book = openpyxl.load_workbook(io.BytesIO(workbook([[1, 2]], [[3, 4]])))
    book.worksheets[1].sheet_state = "hidden"
    book.save(data := io.BytesIO())
    assert read_points(file(data.getvalue())).points == ((3, 4),)


def test_a_vast_sheet_with_two_cells_is_refused(file):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(data := io.BytesIO())
    with pytest.raises(InputError, match="past the limit"):
        read_points(file(data.getvalue()))


@pytest.mark.parametrize("format", [name for name in FORMATS if FORMATS[name].holds != "table"])
def test_any_format_may_be_told_of_any_file(file, format):
    for name, contents, *_ in GRAPHS + CLASSES:
        with suppress(InputError):
            assert finite.read_class(file(contents, name), format=format).points


def damaged(contents, rng):
    data = bytearray(contents.encode() if isinstance(contents, str) else contents)
    if data.startswith(b"PK") and rng.random() < 0.8:  # damage a part, and keep the archive whole
        whole, copy = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
        victim = rng.choice(
            [part for part in whole.namelist() if "sheet" in part or "book" in part]
        )
        with zipfile.ZipFile(copy, "w") as archive:
            for part in whole.namelist():
                text = whole.read(part)
                archive.writestr(part, damaged(text, rng) if part == victim else text)
        return copy.getvalue()
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        scraps = [
            *(bytes([c]) for c in b' \n\t,;:"#%-.019X[]{}~?\xff'),
            b"",
            b"9" * 30,
            "²".encode(),
        ]
        data[at : at + rng.choice([0, 1, 1, 3, 99])] = rng.choice(scraps)
    return bytes(data)


def test_damaged_files_are_read_or_refused(file):
    rng, read = random.Random(0), 0
    for _ in range(600):
        name, contents, *_ = rng.choice(GRAPHS + CLASSES + EXAMPLES)
        path = file(damaged(contents, rng), name)
        told = rng.choice(
            [{}] * 6
            + [
                {"header": True},
                {"header": False},
                {"ignore": 1},
                {"columns": "2,1"},
                {"drop_incomplete": True},
            ]
        )
        for reader in (read_graph, finite.read_class, read_examples, read_points):
            try:
                read += bool(reader(path, **told))
            except InputError as error:
                assert "\n" not in str(error)
    assert read > 100
