"""The roles of columns, and the options that settle them."""

import io

import pandas as pd
import pytest

import shatter
from bandits import read_rewards
from bandits.games import Game
from shatter import InputError, read_points
from shatter.io.examples import read_advice, read_examples

XOR = "0,0,1\n1,1,1\n0,1,0\n1,0,0\n"
PASSENGERS = """PassengerId,Survived,Name,Sex,Age,Ticket,Fare,Cabin
1,0,"Ash, Mr. Al",male,22,A/5 21171,7.25,
2,1,"Birch, Mrs. Bo",female,38,PC 17599,71.28,C85
3,1,"Cedar, Miss. Cy",female,,113803,7.92,
4,1,"Dill, Mrs. Di",female,35,PC 17599,53.1,C123
5,0,"Elm, Mr. Ed",male,35,373450,8.05,
6,0,"Fir, Mr. Flo",male,54,PP 9549,5.86,
"""


@pytest.mark.parametrize(
    ("header", "dimension"),
    [("x1,x2,y", 2), ("u,v,Outcome", 2), ("x,y,z", 3), ("x1,x2,x3", 3), ("a,b,c", 3), ("# xor", 3)],
)
def test_a_last_column_is_labels_unless_headed_as_the_others(file, header, dimension):
    found = read_points(file(f"{header}\n{XOR}"))
    assert (len(found.points[0]), found.labels) == (
        dimension,
        (1, 1, 0, 0) if dimension == 2 else None,
    )
    assert len(read_points(file(f"{header}\n{XOR}"), columns="1-3").points[0]) == 3


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"smokes,drinks,ill\n{XOR}", "--label 3, or else --columns 1-3"),
        ("1,5,3\n2,1,4\n3,2,2\n4,7,1\n", "--ignore 1, or else --columns 1-3"),
        ("Account number,u,v\n5107,1,1\n5033,2,5\n5151,3,3\n5290,1,4\n", "--ignore 1"),
        (f"x1,x2,y_true\n{XOR}", "--label 3"),
        ("age,ill,mass\n31,0,5.5\n45,1,2.5\n28,1,7.1\n60,0,1.2\n", "--label 2"),
        ("X.1,X,mass\n1,1,0.5\n2,2,0.1\n3,3,0.7\n", "--ignore 1"),
        ("colour,u,v\nred,1,2\nblue,4,1\nred,2,3\n", "--ignore 1"),
        ("0,1\n5.5,0.5\n3.5,4.5\n", "--header or --no-header"),
        ("3 2\n5 5\n1 7\n4 4\n", "count what follows"),
        ("x,y\n1,2\n3,\n4,4\n", "line 3, column 2: .* --drop-incomplete"),
    ],
)
def test_doubts_name_their_options(file, text, advice):
    with pytest.raises(InputError, match=advice):
        read_points(file(text))


def test_plain_points_are_not_doubted(file):
    for text in (
        "0,0\n1,0\n2,1\n3,5\n",
        "1 1 1\n2 4 8\n3 9 27\n4 16 64\n",
        "x,v\n1,.5\n2,.1\n3,.7\n",
    ):
        assert (
            len(read_points(file(text)).points[0])
            == text.split("\n")[1].replace(" ", ",").count(",") + 1
        )


def test_a_real_table_takes_one_command(cli, file):
    path, options = file(PASSENGERS), ["--label", "survived"]
    advice = cli("online", "classify", path, *options).refusal.rpartition("add ")[2].split()
    assert advice == ["--ignore", "4,6,8", "--drop-incomplete"]
    assert cli("online", "classify", path, *options, *advice, "--json").json["rounds"] == 5
    told = "--label", "Sex", "--positive", "female", "--columns", "age,fare", "--drop-incomplete"
    found = cli("check", path, "--class", "halfspace", *told, "--json").json
    assert (found["verdict"], found["dim"], found["labels"]) == ("yes", 2, [0, 1, 1, 0, 0])
    assert "1 incomplete row dropped" in found["read_as"]
    assert "column 8 ('Cabin') set aside" in found["read_as"]


def test_a_full_row_that_starts_with_a_hash_is_kept(file):
    found = read_points(file("name,x,y\n#1,0,0\n# B,1,0\nC,0,1\n%2,1,1\n"))
    assert found.names == ("#1", "C", "%2")
    assert read_points(file("#1,0,0\nB,1,0\n")).names == ("#1", "B")
    assert "1 comment among the rows" in found.description


def test_rounds_are_no_arms_and_a_log_is_no_table(file):
    for first in ("year 2001 2002 2003", "day 1 1 2", "time 0.5 1.0 1.5", "X 1 2 3"):
        rows = zip(first.split(), ["A,B", "0,1", "1,0", "0,1"])
        assert read_rewards(file("\n".join(map(",".join, rows)))).names == ("A", "B")
    with pytest.raises(InputError, match="shows a log"):
        read_rewards(file("round,arm,reward\n1,0,1\n2,1,0\n3,0,0\n"))


def test_a_length_is_no_arm_and_an_outcome_no_feature(file):
    with pytest.raises(InputError, match=r"number of rounds.*--ignore 1"):
        read_rewards(file("length,A,B\n500,0.1,0.9\n200,0.4,0.2\n"))
    with pytest.raises(InputError, match="--label 2 or --label 3"):
        read_examples(file("mass,y,fold\n0.5,1,1\n0.1,0,2\n0.7,0,3\n0.2,1,1\n"))


def test_two_phases_may_be_counted(file):
    with pytest.raises(InputError, match="--ignore 1, or else --columns 1-3"):
        read_rewards(file("1,0.5,0.2\n2,0.1,0.9\n"))
    assert read_rewards(file("0,1,0\n1,0,1\n")).expected.shape == (2, 3)


def test_labels_are_not_taken_for_a_header_a_total_or_a_feature(file):
    found = read_examples(file(",,cat\n3,4,dog\n5,1,cat\n2,2,dog\n"), drop_incomplete=True)
    assert found.features.tolist() == [[3, 4], [5, 1], [2, 2]]
    grades = file("grade,a,b\naverage,1,2\npoor,3,4\naverage,2,2\n")
    assert read_examples(grades, label="grade").labels == ["average", "poor", "average"]
    with pytest.raises(InputError, match="--label 2 or --label 3"):
        read_examples(file("69,yes,25\n104,yes,168\n190,no,43\n117,no,174\n"))


@pytest.mark.parametrize("days", ["1 2 3", "1990 1991 1992", "2020-01-01 2020-01-02 2020-01-03"])
def test_advice_is_spelt_as_the_labels_are(file, days):
    text = "day,Ada,Ben,sky\n{},Rain,sun,rain\n{},sun,rain,sun\n{},sun,sun,rain\n"
    found = read_advice(file(text.format(*days.split())))
    assert (found.features.tolist()[0], found.labels) == (["rain", "sun"], ["rain", "sun", "rain"])


def test_a_data_frame_is_read_as_its_file_is():
    frame = pd.read_csv(io.StringIO(PASSENGERS))
    with pytest.raises(InputError, match='ignore="4,6,8" drop_incomplete=True'):
        read_points(frame, label="Survived")
    points = read_points(frame, label="Survived", ignore="4,6,8", drop_incomplete=True)
    assert (points.labels, points.names[0]) == ((0, 1, 1, 0, 0), "Ash, Mr. Al")
    assert shatter.check(points, "halfspace").labels == points.labels


def test_odd_data_frames():
    with pytest.raises(InputError, match="no data"):
        shatter.finite.read_class(pd.DataFrame([["", ""], ["", ""]]))
    days = pd.to_datetime(["2020-01-01", "2020-01-02"]).as_unit("ns")
    frame = pd.DataFrame({"name": days, "a": [0, 1], "b": [1, 1]})
    assert shatter.finite.FiniteClass.from_table(frame).concepts == tuple(days)
    losses = pd.DataFrame([[0, 1], [1, 0]], columns=[False, True])
    assert Game(losses, losses).loss == ((0, 1), (1, 0))
