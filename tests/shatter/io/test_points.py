import io
import json
import random
import sys
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from shatter.errors import InputError
from shatter.io.points import parse_labels, read_points

POINTS = ((Fraction(1, 10), 2), (-3, Fraction(1, 4)))
AB = ("a", "b")


def npy(array, **options):
    data = io.BytesIO()
    np.save(data, array, **options)
    return data.getvalue()


@pytest.mark.parametrize(
    ("contents", "labels", "names"),
    [
        ("0.1,2\n-3,1/4", None, None),
        ("x y\n1e-1 2\n-3 .25", None, None),
        ("(0.1, 2),\n(-3, 1/4)", None, None),
        ("a,0.1,2\nb,-3,0.25", None, AB),
        ("Point 1 0.1 2\nPoint 2 -3 0.25", None, ("1", "2")),
        ("0.1,2,a\n-3,0.25,b", None, AB),
        ("label,x,y\na,0.1,2\nb,-3,0.25", None, AB),
        (",0,1\n0,0.1,2\n1,-3,0.25", None, ("0", "1")),
        ("#,x,y\n1,0.1,2\n2,-3,0.25", None, ("1", "2")),
        ("Point,x,y\n1,0.1,2\n2,-3,0.25", None, ("1", "2")),
        ("ID;x;y\n17;0,1;2\n3M;-3;0,25", None, ("17", "3M")),
        ("id,name,x,y,Class\n7,a,0.1,2,+1\n9,b,-3,0.25,-1", (1, 0), AB),
        ("target\tx\ty\nFALSE\t0.1\t2\nTRUE\t-3\t0.25", (0, 1), None),
        ("x,y,label\n0.1,2,in\n-3,0.25,out", (1, 0), None),
        ('[[0.1, 2], [-3, "1/4"]]', None, None),
        ('{"lower": 2, "points": [["1/10", "2"], ["-3", "1/4"]], "labels": null}', None, None),
        ('{"points": [[0.1, 2], [-3, 0.25]], "labels": [true, false]}', (1, 0), None),
        ('[{"x": 0.1, "y": 2, "label": 1}, {"label": 0, "y": 0.25, "x": -3}]', (1, 0), None),
        ('[{"name": "a", "at": [0.1, 2]}, {"name": "b", "at": [-3, 0.25]}]', None, AB),
        *[(npy(np.array(POINTS, dtype=kind)), None, None) for kind in ("f2", "f4", "f8", ">f8")],
        (npy(np.array(POINTS, dtype=float, order="F")), None, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_formats(file, contents, labels, names):
    found = read_points(file(contents, "points"))
    assert (found.points, found.labels, found.names) == (POINTS, labels, names)


@pytest.mark.parametrize("contents", ["1\n2", "x\n1\n2", "[1, 2]", npy(np.array([1, 2]))])
def test_points_on_a_line(file, contents):
    assert read_points(file(contents)).points == ((1,), (2,))


def test_a_column_holds_labels_only_when_told(file):
    path = file("x,y\n5,1\n6,0")
    assert read_points(path).labels is None
    told = [read_points(path, label=label) for label in ("Y", "2", 2)]
    told += [read_points(file(c), label=2) for c in ("[[5,1],[6,0]]", npy([[5, 1], [6, 0]]))]
    told += [read_points(file('[{"x":5,"y":1},{"x":6,"y":0}]'), label="y")]
    assert {(found.points, found.labels) for found in told} == {(((5,), (6,)), (1, 0))}
    with pytest.raises(InputError, match="no column 'z'"):
        read_points(file("x,y\n5,1"), label="z")


def test_a_row_below_the_header_is_never_counts(file):
    assert len(read_points(file("x,y\n3,2\n0,0\n1,5\n4,1\n"), header=True).points) == 4
    with pytest.raises(InputError, match="line 2, column 2"):
        read_points(file("x,y\n3,\n0,0\n1,5\n4,1\n"))


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"0.1 2\n-3 0.25\n")))
    found = read_points("-")
    assert (found.points, found.name) == (POINTS, "standard input")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("1,2\n3,nan", "line 2, column 2"),
        ("1,abc", "column 2 holds text"),
        ("1,2,true\n3,4,false", "looks like labels"),
        ("x,label\n1,0\n2,2", "labels 0, 2: .* --positive 0"),
        ("x,label\n1,0\n2,-1", "labels 0, -1"),
        ("class,x,label\n1,0,1", "could each be"),
        ("label\n1\n0", "at least 1 coordinate"),
        ("x,y\n1,pi\n2,e", "text such as 'pi'"),
        ("x,class\n1,cat\n2,dog", "--positive cat"),
        ("1," * 10_001, "limit of 10,000"),
        ("[]", "a list of rows"),
        ("[[], []]", "no data"),
        ("[[1, 2], [3], [4, 5]]", "row 2: this row has 1 value, not 2"),
        ("[[1, NaN]]", "row 1, column 2: .*'NaN'"),
        ("[[1, [2]]]", "not a number"),
        ("[[1e999999999]]", "exponent"),
        ("[" * 100_000, "nested too deeply"),
        ('{"x": [1]}', 'under "points"'),
        ('{"points": [1, 2], "points": [3]}', "twice"),
        ('{"points": [1, 2], "labels": [1]}', "2 labels"),
        ('[{"x": 1}, {"y": 1}]', "row 1, column 2: a number is missing"),
        (npy([[1, np.inf]]), "not a finite number"),
        (npy(np.zeros((2, 2, 2))), "shape"),
        (npy(np.array([{}]), allow_pickle=True), "real numbers"),
        (npy(np.zeros((2, 2)))[:-1], "cut short"),
        (npy(np.zeros((2, 2))).replace(b"(2, 2), }" + b" " * 11, b"(999999999999, 2), }"), "short"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(file, contents, cause):
    with pytest.raises(InputError, match=cause):
        read_points(file(contents))


@pytest.mark.parametrize(
    "labels",
    ["1,0,1", "101", "+-+", "+1 -1 +1", "[1, 0, 1]", "In;out;IN", "true,false,true,", [1.0, 0, 1]],
)
def test_labels(labels):
    assert parse_labels(labels) == parse_labels(np.array([True, False, True])) == (1, 0, 1)


@pytest.mark.parametrize("labels", ["", "1,,0", "1,2", "1,0,-1", 1, [None], [[1]]])
def test_bad_labels(labels):
    with pytest.raises(InputError):
        parse_labels(labels)


@pytest.mark.filterwarnings("ignore:Reading `.npy`")
def test_damaged_files_are_read_or_refused(file):
    rng, read = random.Random(0), 0
    samples = [
        b'T\n"name",x,y,label\n,cm,cm\na,1,"2,5",1\nb,3/4,4,0\n',
        b"# x y\n1\t2\n3\t\t4\n",
        json.dumps({"points": [{"x": 1, "id": 2, "label": 1}], "labels": [1]}).encode(),
        npy(np.eye(2)),
    ]
    for _ in range(1000):
        data = bytearray(rng.choice(samples))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 2)] = rng.choices(b',;\t\n "#019.-e[]{(\xff', k=1)
        with suppress(InputError):
            found = read_points(file(bytes(data)))
            assert len(set(map(len, found.points))) == 1
            read += 1
    assert read > 50
