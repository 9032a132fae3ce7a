import csv
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from shatter import InputError, finite

DATA = Path(__file__).parents[4] / "shared" / "data" / "set-systems"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared")

TABLES = [
    "0,1,1\n1,0,0\n0,0,0\n",
    "a,b,c\n0,1,1\n1,0,0\n0,0,0\n",
    "1,2,3\n0,1,1\n1,0,0\n0,0,0\n",
    "0,1,2\n0,1,1\n1,0,0\n0,0,0\n",
    ",0,1,2\n0,0,1,1\n1,1,0,0\n2,0,0,0\n",
    ",10,20,30\nf,0,1,1\ng,1,0,0\nh,0,0,0\n",
    "id,a,b,c\n1,0,1,1\n0,1,0,0\n2,0,0,0\n",
    "f 0 1 1\ng 1 0 0\nh 0 0 0\n",
    '"(0, 1)","(2, 3)","(4, 5)"\n0,1,1\n1,0,0\n0,0,0\n',
    "My class\n\na;b;c\n0,0;1,0;1,0\n1,0;0,0;0,0\n\n0,0;0,0;0,0\n",
    "a,b,c\nFALSE,TRUE,TRUE\nTRUE,FALSE,FALSE\nFALSE,FALSE,FALSE\n",
    "- + +\n+ - -\n- - -\n",
    "-1\t1\t1\n1\t-1\t-1\n-1\t-1\t-1\n",
    "0.0e+00 1.0e+00 1.0e+00\n1E+00 0E+00 0E+00\n0 0 0\n",
    "011\n100\n000\n",
    "-++\n+--\n---\n",
    "1 2 3\nf 0 1 1\ng 1 0 0\nh 0 0 0\n",
    "f 011\ng 100\nh 000\n",
]
SETS = [
    "2 10\n1\n{}\n",
    "# a comment\n10, 2\n\n1,\n∅\n",
    "{2, 10}\n{1}\n{}\n",
    "{10 2 2},\n{1},\nset()\n",
    "frozenset({2, 10})\nfrozenset({1})\nfrozenset()\n",
    "[2, 10]\n[1]\n[]\n",
    "f = {2, 10}\ng = {1}\nh = {}\n",
    "f: 2 10\ng: 1\nh:\n",
    "f,2.0,10\ng,1,\nh,,\n",
    "{'x2', 'x10'}\n{x1}\n{}\n",
    "1) x2 x10\n2) x1\n3) {}\n",
    "{x2, x10}\n{x1}\n{}\n",
]


@pytest.mark.parametrize("text", TABLES + SETS)
def test_every_spelling_gives_the_same_class(file, text):
    assert finite.read_class(file(text)).matrix.toarray().tolist() == [
        [0, 1, 1],
        [1, 0, 0],
        [0, 0, 0],
    ]


def test_names_are_kept(file):
    assert finite.read_class(file(",a,b\nf,0,1\ng,1,1\n")).as_sets() == {
        "f": ("b",),
        "g": ("a", "b"),
    }
    basket = finite.read_class(file("tea,brown bread\n\nmilk\nmilk,tea,eggs\ntea\n"))
    assert basket.as_sets()["line 1"] == ("brown bread", "tea")


def test_labels_may_be_words(file):
    of = finite.read_class(file("name,x,y\nf,cat,dog\ng,dog,dog\nh,emu,cat\n"), multiclass=True)
    assert (of.points, of.concepts, of.labels) == (
        ("x", "y"),
        ("f", "g", "h"),
        ("cat", "dog", "emu"),
    )


def test_a_column_that_shares_labels_holds_no_names(file):
    of = finite.read_class(file("a,b,c\nyes,no,no\nno,yes,yes\nno,no,maybe\n"), multiclass=True)
    assert of.points == ("a", "b", "c")


def test_two_columns_are_a_graph_or_sets_as_asked(file):
    path = file("a b\nb c\n", "pairs.txt")
    assert finite.read_class(path, "sets").as_sets() == {"line 1": ("a", "b"), "line 2": ("b", "c")}
    assert len(finite.read_class(path, "graph")) == 3
    assert len(finite.read_class(path, closed=False)) == 2
    assert len(finite.read_class(file("1 2\n2 3\n", "path.edgelist"))) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2\n2 3\n3 4\n", "--as graph, --as sets"),
        ("1 2 3 4 5\n2 1\n3 1 4\n4 1 3\n5\n", "adjacency list"),
        ("a,b,c\n-,-,-\n0,1,1\n1,0,0\n1,1,1\n", "line 2"),
        ("1 2 2 3 4\n3 3 1 2 4\n", "repeats a value"),
        ("0,1,1\n1,0,2\n0,0,1\n1,1,1\n", "line 2, column 3: '2' is one of 3 labels"),
        ("0,1,1\n1,,0\n0,0,1\n1,1,1\n", "line 2, column 2: a label is missing"),
        (",1,0\n1,1,0\n0,0,1\n1,1,1\n", "line 1, column 1: a label is missing"),
        ("0,1,1\n1,0\n0,0,1\n1,1,1\n", "line 2: this row has 2 values"),
        ("0110\n101\n0011\n1111\n", "line 2: this row has 3 values"),
        ("a,a,b\n0,1,1\n1,0,0\n", "two points have the name 'a'"),
        ("My sets\n1 2 3\n4\n2 5 6 7\n", "line 1: .* could be a title"),
        ("Sets of run 3\n\ne h a\nf\nf h\n", "line 1: .* could be a title"),
        ("item1,item2,item3\ntea\ntea,milk\nmilk\neggs\n", "line 1: .* could be a title"),
        ("My shopping,,\ntea\ntea,milk,eggs\nmilk\ntea,eggs\n", "line 1: .* could be a title"),
        ("concept,a,b,c,d,e\n", "no rows below the header"),
        ("S1=1,2,3,4,5\nS2=2,3\nS3=1,3,4\n", "could end in a member"),
        ("{(1,2),(2,3)}\n{(1,2)}\n{(3,1)}\n", "brackets must enclose"),
        ("f,0,\ng,1,0\nh,1,1\nk,0,1\n", "line 1, column 3: a label is missing"),
        ("Title\n{1}\n{2}\n", "line 1: other lines are sets in braces"),
        ("{1, 2}, {3}\n", "line 1: brackets must enclose"),
        ("{1, 2\n{3}\n", "line 1: "),
        ("1 2 3\n4,5\n6 7 8 9\n1 2\n3 4 5 6 7\n", "line 2: .* use one separator"),
        ("f: 1\nf: 2 3 4\n", "line 2: two sets have the name 'f'"),
    ],
)
def test_what_is_unclear_is_refused(file, text, cause):
    with pytest.raises(InputError, match=cause):
        finite.read_class(file(text))


@pytest.mark.parametrize(
    ("text", "advice", "told"),
    [
        ("T1,q,r,t\nT2,p\nT3,p,q\n", "--ignore 1", {"ignore": 1}),
        ("1,q,r,t\n2,p\n3,p,q\n", "--ignore 1", {"ignore": 1}),
        (",0,1,2\n0,q,r,t\n1,p,,\n2,p,q,\n", "--header", {"header": True}),
        ("0,1,2\n5,6,7\n4,,\n4,5,\n", "--header", {"header": True}),
        ('"V1","V2","V3"\n"q","r","t"\n"p",NA,NA\n"p","q",NA\n', "--header", {"header": True}),
    ],
)
def test_counters_headings_and_padding_are_no_members(file, text, advice, told):
    with pytest.raises(InputError, match=advice):
        finite.read_class(file(text), "sets")
    matrix = finite.read_class(file(text), "sets", **told).matrix
    assert matrix.toarray().tolist() == [[0, 1, 1, 1], [1, 0, 0, 0], [1, 1, 0, 0]]


def test_minus_one_ends_bare_sets_and_is_a_member_in_braces(file):
    assert finite.read_class(file("1 -1\n2 3 4 5 6 -1\n"), "sets").points == tuple("123456")
    assert "-1" in finite.read_class(file("-3 -2 -1\n-2 -1\n"), "sets").points
    assert "-1" in finite.read_class(file("{1, -1}\n{2, -1}\n")).points


def test_damaged_files_never_crash(file):
    rng = random.Random(0)
    for _ in range(600):
        text = list(rng.choice(TABLES + SETS))
        for _ in range(rng.randint(1, 4)):
            place = rng.randrange(len(text))
            text[place : place + rng.randint(0, 3)] = rng.choice('012,; \n{}[]:="#a-∅')
        with suppress(InputError):
            reading = rng.choice([None, "sets", "matrix"])
            of = finite.read_class(file("".join(text)), reading, multiclass=rng.random() < 0.5)
            assert of.matrix.shape == (len(of.concepts), len(of.points))


@needs_data
def test_published_networks_and_transactions():
    for case in json.loads((DATA / "expected.json").read_text()):
        path = DATA / case["file"]
        assert finite.vc_dimension(finite.read_class(path, case["as"])).value == case["vc"], case
        if "vc_open" in case:
            assert (
                finite.vc_dimension(finite.read_class(path, closed=False)).value == case["vc_open"]
            )


@needs_data
def test_published_quadratic_residues():
    rows = csv.reader((DATA / "quadratic_residues.csv").read_text().splitlines())
    expected = {int(q): int(vc) for q, vc in rows if int(q) <= 139}
    found = {q: finite.vc_dimension(finite.family("quadratic-residues", q)).value for q in expected}
    assert found == expected
