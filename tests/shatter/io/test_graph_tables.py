"""Edge lists, adjacency lists and matrices, as people save and type them."""

import gzip
import random

import networkx as nx
import numpy as np
import pytest

from shatter import InputError
from shatter.io.graphs import parse_graph, read_graph
from shatter.io.source import Source


def read(text, format=None, name="graph.txt"):
    return parse_graph(Source(name, text.encode()), format=format)


def brief(graph):
    """Arcs as `tail>head`, and isolated vertices by name."""
    arcs = list(zip(graph.named(graph.sources), graph.named(graph.targets)))
    alone = set(graph.names) - {end for arc in arcs for end in arc}
    return {f"{a}>{b}" for a, b in arcs} | alone


LETTERS = {"a>a", "a>b", "b>c", "d"}
NUMBERS = {"0>0", "0>1", "1>2", "3"}


@pytest.mark.parametrize(
    "text",
    [
        "a a\na b\nb c\nd\n",
        "a,a\na,b\na,b\nb,c\nd,\n",
        "# note\n% note\na\ta  # own loss\n\na\tb\nb\tc\nd\n",
        "Source;Target;Weight\na;a;0,5\na;b;1\nb;c;2\nd;;\n",
        "weight,to,from\n1,a,a\n1,b,a\n2,c,b\n,,d\n",
        "# target source\na a\nb a\nc b\n",
        "My graph\n\nfrom,to\na,a\na,b\nb,c\nd\n",
        "My graph\n\na,a\na,b\nb,c\nd\n",
        "node1,node2\na,a\na,b\nb,c\nd\n",
        "u v\na a\na b\nb c\nd\n",
        "who,whom,strength\na,a,1\na,b,1\nb,c,3\nd\n",
        ",source,target\n0,a,a\n1,a,b\n2,b,c\n3,d,\n",
        ",who,whom\n0,a,a\n1,a,b\n2,b,c\n3,d,\n",
        "id,who,whom\n7,a,a\n5,a,b\n9,b,c\n2,d,\n",
        "Road network\nstart stop km\na a 1\na b 570\nb c 140\nd\n",
        "from,to\na,a\na,b\nfrom,to\nb,c\nd\n",
        ",0,1\n0,a,a\n1,a,b\n2,b,c\n3,d,\n",
        ",,\n,from,to\n,a,a\n,a,b\n,b,c\n,d,\n",
        "a a {}\na b {'weight': 3, 'colour': 'red'}\nb c {}\nd\n",
        "a a 0.5\na b\nb c 2\nd\n",
        "a a b\nb c\nc\nd\n",
        "```\na a #own\na b\nb c\nd\n```\n",
        "| From | To |\n|---|---|\n| a | a |\n| a | b |\n| b | c |\n| d | |\n",
        ",A,B,C,D\na,1,1,0,0\nb,0,0,1,0\nc,0,0,0,0\nd,0,0,0,0\n",
        "node,neighbours\na,a,b\nb,c\nd\n",
        "a: a b\nb: c\nd:\n",
        "a: a, b\nb: c\nd: ∅\n",
        ",a,b,c,d\na,1,2\nb,,,3\nc\nd\n",
        "a: [a, b]\nb: [c]\nd: []\n",
        "a -> a, b\nb->c\nd\n",
        "1. a -> a, b\n2. b -> c\nd\n",
        "- a -> a, b\n- b -> c\nd\n",
        "('a', 'a')\n('a', 'b')\n('b', 'c')\n('d')\n",
        ",a,b,c,d\na,x,x,,\nb,,,x,\nc,,,,\nd,,,,\n",
        "a → a → b\nc <- b\nd\n",
        ",a,b,c,d\na,1,1,0,0\nb,0,0,1,0\nc,0,0,0,0\nd,0,0,0,0\n",
        "from/to;d;c;b;a\na;0;0;0,5;2\nb;0;1;0;0\nc;0;0;0;0\nd;0;0;0;0\n",
        ",a,b,c,d\na,1,1,,\nb,,,1,\nc,,,,\nd,,,,\n",
        "A title\na b c d\na 1 1 0 0\nb 0 0 1 0\nc 0 0 0 0\nd 0 0 0 0\n",
        "a,b,c,d\nTRUE,TRUE,FALSE,FALSE\nno,no,yes,no\n0,0,0,0\n0,0,0,0\n",
        "a 1 1 0 0\nb 0 0 1 0\nc 0 0 0 0\nd 0 0 0 0\n",
        '{"a": ["a", "b"], "b": ["c"], "d": []}',
    ],
)
def test_one_graph_in_many_forms(text):
    graph = read(text)
    assert brief(graph) == LETTERS - ({"d"} if "# target" in text else set())
    assert graph.directed


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n3\n0 1\n0 0\n",
        "Exported today\nleft right\n0 0\n0 1\n1 2\n3\n",
        "Graph with 4 nodes\n0 0\n0 1\n1 2\n3\n",
        "a,b,2020\n0,0,0.5\n0,1,0.7\n1,2,0.1\n3\n",
        "edge no,a,b\n1,0,0\n2,0,1\n3,1,2\n4,3,\n",
        "source,target\n0,0.0\n0,1.0\n1,2.0\n3,\n",
        "0 0 7\n0 1 1\n1 2 1\n3\n",
        "0 0 1\n1 2\n2\n3\n",
        "1 1 0 0\n0 0 1 0\n0 0 0 0\n0 0 0 0\n",
        "0.5 2 0 0\n0 0 1e-400 0\n0 0 0 0\n0 0 0.0 0\n",
        "0,1,2,3\n1,1,0,0\n0,0,1,0\n0,0,0,0\n0,0,0,0\n",
        ",0,1,2,3\n0,1,1,0,0\n1,0,0,1,0\n2,0,0,0,0\n3,0,0,0,0\n",
        "1100\n0010\n0000\n0000\n",
        "0 1 2 3\n0 1 1 0 0\n1 0 0 1 0\n2 0 0 0 0\n3 0 0 0 0\n",
        '[{"u": 0, "v": 0}, {"u": 0, "v": 1}, {"u": 1, "v": 2}, {"u": 3}]',
        "[[0, 0], [0, 1], [1, 2], [3]]",
        "0->0, 0->1, 1 ==> 2\n3\n",
        "[[1,1,0,0],[0,0,1,0],[0,0,0,0],[0,0,0,0]]",
    ],
)
def test_numbered_vertices_come_in_order(text):
    graph = read(text)
    assert (brief(graph), graph.names) == (NUMBERS, ("0", "1", "2", "3"))


@pytest.mark.parametrize(
    ("text", "arcs"),
    [
        ("0 1\n1 0\n", {"0>1", "1>0"}),  # the two readings agree
        ("1 2\n1 1\n2 2\n", {"1>2", "1>1", "2>2"}),
        ("0 1 0.5\n1 2 0.3\n2 0 0.1\n", {"0>1", "1>2", "2>0"}),
        ("0 1 1\n1 2 1\n2 0 1\n", {"0>1", "1>2", "2>0"}),
        ("0 1 1\n1 0 1\n1 1 1\n0 2 1\n", {"0>1", "1>0", "1>1", "0>2"}),
        ("source,target\n0,1\n1,1\n", {"0>1", "1>1"}),
        ("start end\nend start\n", {"start>end", "end>start"}),
        ("v1 v2\nv3 v4\n", {"v1>v2", "v3>v4"}),
        ("New York,Arm #1\nArm #1,St. Louis\n", {"New York>Arm #1", "Arm #1>St. Louis"}),
        ('"from" "to"\n"1" "a" "b"\n"2" "b" "b"\n', {"a>b", "b>b"}),
        ('"","V1","V2"\n"1",0,1\n"2",0,1\n', {"1>2", "2>2"}),
        ("1.1 1.10\n007 7\n", {"1.1>1.10", "007>7"}),
        ("name,friend,since\na,b,2001\nb,c,2003\nc,a,1999\n", {"a>b", "b>c", "c>a"}),
        ("a b #first\nb c  # second, or third\n", {"a>b", "b>c"}),
        ("from,to,time\na,b,0\nb,c,1\n", {"a>b", "b>c"}),
        (",src,r,dst\nsrc,0,1,0\nr,0,0,1\ndst,0,0,0\n", {"src>r", "r>dst"}),
        ('[{"from": "a", "to": "b"}]', {"a>b"}),
        ('[{"source": "a", "target": "b"}]', {"a>b", "b>a"}),
        ("1 – 2\n2 --- 3\n", {"1>2", "2>1", "2>3", "3>2"}),
        ("1;1\n2;3;2\n3;3;2\n", {"1>1", "2>3", "2>2", "3>3", "3>2"}),
        (
            "1,4,3\n2,4,2,1\n3,4,2,3\n4,2,3,4\n",
            {"1>3", "1>4", "2>1", "2>2", "2>4", "3>2", "3>3", "3>4", "4>2", "4>3", "4>4"},
        ),
        ("GO:12,GO:13\nGO:13,9:30\n", {"GO:12>GO:13", "GO:13>9:30"}),
        ("a\n", {"a"}),
        ("My graph\n1 2 5\n2 3 7\n3 1 9\n", {"1>2", "2>3", "3>1"}),
        ("0 1 1.0\n1 0 1.0\n1 1 1.0\n", {"0>1", "1>0", "1>1"}),
        ("ada #maths\na A\n", {"ada>#maths", "a>A"}),
        ("1.0E+01 2E+00\n2 10\n", {"10>2", "2>10"}),
    ],
)
def test_look_alikes(text, arcs):
    assert brief(read(text)) == arcs


@pytest.mark.parametrize(
    ("text", "arcs"),
    [
        ("# Undirected graph: roads\n1 2\n", {"1>2", "2>1"}),
        ("% sym unweighted\n1 2\n", {"1>2", "2>1"}),
        ("# directed: false\n1 2\n", {"1>2", "2>1"}),
        ("# Directed graph\n1 2\n", {"1>2"}),
        ("a -- b\nb -> c\n", {"a>b", "b>a", "b>c"}),
        ("Source,Target,Type\na,b,Undirected\nb,c,Directed\n", {"a>b", "b>a", "b>c"}),
    ],
)
def test_a_stated_direction_is_believed(text, arcs):
    graph = read(text)
    assert brief(graph) == arcs
    assert "as the file states" in graph.description


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("0 0\n0 1\n", {"edgelist": {"0>0", "0>1"}, "matrix": {"1>1", "0"}}),
        ("a,b\n1,1\n0,1\n", {"edgelist": {"1>1", "0>1"}, "matrix": {"a>a", "a>b", "b>b"}}),
        ("0 5 2\n3 9 4\n1 7 9\n", {"edgelist": {"0>5", "3>9", "1>7"}}),
        ("a b c\nd e f\n", {"edgelist": {"a>b", "d>e"}, "adjlist": {"a>b", "a>c", "d>e", "d>f"}}),
        ("1 2 3\n3 1 2\n", {"edgelist": {"1>2", "3>1"}, "adjlist": {"1>2", "1>3", "3>1", "3>2"}}),
    ],
)
def test_two_readings_need_a_format(text, readings):
    with pytest.raises(InputError) as refusal:
        read(text)
    for format, arcs in readings.items():
        assert f"--format {format}" in str(refusal.value)
        assert brief(read(text, format)) == arcs


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 1 0 1\n1 0 1 0\n0 1 0 1\n", "3 rows of 4 cells"),
        ("0 1 0 1\n1 0 1\n0 1 0 1\n0 0 0 1\n", "line 2: this row of the matrix has 3 cells"),
        (",a,b\na,1,x\nb,0,1\n", "line 2, column 3: 'x' is not a number"),
        (",a,b\na,1,nan\nb,0,1\n", "'nan' is not a number"),
        (",a,b\nc,1,0\nd,0,1\n", "a row 'c', but no such column"),
        (",a,a\na,1,0\na,0,1\n", "the same name"),
        ("from,to\na,b\n,c\n", "line 3: the arc has no source"),
        ("1,2\n2,3\n3 1\n", "line 3: '3 1' looks like several vertices"),
        ("1,2\n2,3\n3,NA\n", "'NA' is among numbered vertices"),
        ("1-2\n2-3\n", "not a pair of vertices"),
        ("011\n101\n", "row of a matrix"),
        ("3 3\n0 1\n1 2\n2 0\n", "could count what follows"),
        ("My small graph\na b\nb c\nc a\n", "could be a title"),
        (",2\n2,3\n3,1\n", "line 1: the arc has no source"),
        ("x,1,1,0\n0,0,1,0\n1,1,1,0\n0,0,0,1\n", "line 1, column 1: 'x' is not a number"),
        ("0,1\na,b\nb,c\nc,a\n", "could number the columns"),
        ("id,parent,depth\n2,1,1\n3,1,1\n4,2,2\n", "--columns 2,3, or --format edgelist"),
        ("1 2 0\n2 3 5\n1 3 7\n1 4 2\n", "line 1: this weight is 0"),
        ("0 -> 0 1\n1 -> 2\n", "line 1: '0 1' looks like several vertices; .* by commas"),
        ("a: 0 1 1\nb: 1 0 0\nc: 1 0 0\n", "'0' looks like a weight or an entry"),
        ("a -> b, 0.5\nb -> c, 0.2\n", "line 1: '0.5' looks like a weight"),
        ('[["Ann", "ann"], ["ann", "Bob"]]', "is nearly"),
        ("id,who,whom,weight\n1,4,1,5\n2,2,5,12\n", "--columns 2,3"),
        ("My graph\n4 3\n0 1\n1 2\n2 3\n", "line 2: '4 3' could count what follows"),
        ("from -> to\na -> b\n", "line 1: 'from' looks like a heading"),
        ("a: b, c\nb: none\nc: a\n", "line 2: 'none' may mean"),
        ("a:b,c\nb:c,d\nc:a\n", "put a space after the colon"),
        ("Ada,Bob\nBob,ada\n", "'ada' is nearly 'Ada'"),
        ("from,to,n\na,b,1\nTotal,,1\n", "row of totals"),
        (",a,b,All\na,0,1,1\nb,1,1,2\nAll,1,2,3\n", "row of totals"),
        ("a -> b: 5\nb -> a: 2\n", "a vertex and a weight"),
        ("Vertices: a, b\na -> b\n", "a caption"),
        ("source,target\n", "no rows below the header"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", "|"])
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_separators_encodings_and_line_ends(file, separator, encoding, end):
    text = "from,to\nZoë,Zoë\nZoë,José\nRenée\n".replace(",", separator).replace("\n", end)
    path = file(gzip.compress(text.encode(encoding)), "graph.csv.gz")
    assert brief(read_graph(path)) == {"Zoë>Zoë", "Zoë>José", "Renée"}


def test_short_rows_are_not_padded_past_the_limit():
    names = [f"v{i}" for i in range(20_000)]
    with pytest.raises(InputError, match="past the limit"):
        read(",".join(["", *names]) + "\n" + "".join(f"{name},2\n" for name in names))


def test_advice_counts_the_columns_that_are_ignored(file):
    path = file("w,source,target,weight\n9,a,b,0\n8,b,c,1\n")
    with pytest.raises(InputError, match="--columns 2,3 if each row is an arc"):
        read_graph(path, ignore=1)
    assert brief(read_graph(path, ignore=1, columns="2-4")) == {"a", "b>c"}


def test_a_title_is_not_the_header_that_an_option_announces(file):
    assert brief(read_graph(file("My results\n\nwho,whom\na,b\n"), header=True)) == {"a>b"}


def test_headings_that_an_option_names_are_the_header(file):
    path = file("when,boss,worker\n2020,a,b\n2021,b,c\n")
    assert brief(read_graph(path, columns="boss,worker")) == {"a>b", "b>c"}


def test_an_extension_names_the_format_but_excuses_no_mistake():
    assert brief(read("0 0\n0 1\n", name="apple.edgelist")) == {"0>0", "0>1"}
    with pytest.raises(InputError, match="several vertices"):
        read("1,2\n2,3\n3 1\n", name="mixed.edgelist")


def test_random_tables_are_read_rightly_or_refused():
    rng, refused = random.Random(0), 0
    for seed in range(150):
        size = rng.randint(2, 7)
        graph = nx.gnp_random_graph(size, rng.random(), seed, directed=True)
        graph.add_edges_from((v, v) for v in graph if rng.random() < 0.5)
        arcs = {f"{a}>{b}" for a, b in graph.edges} | set(map(str, nx.isolates(graph)))
        lone = [[v] for v in nx.isolates(graph)]
        for format, rows in (
            ("edgelist", [*graph.edges, *lone]),
            ("edgelist", [*([a, b, rng.randint(1, 9)] for a, b in graph.edges), *lone]),
            ("adjlist", [[v, *graph[v]] for v in graph]),
            ("matrix", nx.to_numpy_array(graph, dtype=int)),
        ):
            text = "\n".join(" ".join(map(str, row)) for row in rows)
            assert brief(read(text, format)) == arcs, text
            try:
                assert brief(read(text)) == arcs, text
            except InputError as error:
                assert "--format" in str(error), text
                refused += 1
    assert refused < 60


@pytest.mark.parametrize(
    ("header", "row", "ending"),
    [
        ("", "{} {}\n", ""),
        ("weight,target,source\n", "0.5, {1}, {0}\n", "\n\n"),
        ("", "{}\t{}\t1\n", "# a late comment\n"),
    ],
)
def test_long_files_agree_with_their_arcs(header, row, ending):
    arcs = np.random.default_rng(0).integers(3000, size=(30_000, 2)).tolist()
    graph = read(header + "".join(row.format(*arc) for arc in arcs) + ending)
    assert brief(graph) == {f"{a}>{b}" for a, b in arcs}


@pytest.mark.parametrize("text", ["1 2 3 4\n", "0 1 2\n1 3 4\n"])
def test_extra_cells_that_complete_the_numbering_may_be_neighbours(text, cli, file):
    assert "--format adjlist" in cli("observe", file(text, "graph.txt")).refusal
