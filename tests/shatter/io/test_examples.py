import pytest

from shatter import InputError
from shatter.io.examples import read_examples, read_measurements, read_vectors

FEATURES, LABELS = [[1.5, 2], [-3, 4], [5, 0.25]], ["cat", "dog", "cat"]


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,cat\n-3,4,dog\n5,0.25,cat\n",
        "a,b,pet\r\n1.5,2,cat\r\n\r\n-3,4,dog\r\n5,0.25,cat",
        "a;b;pet\n1,5;2;cat\n-3;4;dog\n5;0,25;cat\n",
        "1.5 2 cat\n-3 4 dog\n5 1/4 cat\n",
        "Pets seen\n\na\tb\tpet\n1.5\t2\t cat \n-3\t4\tdog\n5\t.25\tCAT\n",
        ",a,b,pet\n0,1.5,2,cat\n1,-3,4,dog\n2,5,0.25,cat\n",
        "Id,a,b,pet\n7,1.5,2,cat\n9,-3,4,dog\n8,5,0.25,cat\n",
        "0,1,label\n1.5,2,cat\n-3,4,dog\n5,0.25,cat\n",
        ",0,1,label\n0,1.5,2,cat\n1,-3,4,dog\n2,5,0.25,cat\n",
    ],
)
def test_ways_of_saving_one_table(file, text):
    examples = read_examples(file(text))
    assert (examples.features.tolist(), examples.labels) == (FEATURES, LABELS)


@pytest.mark.parametrize("label", ["PET", 1, "1"])
def test_a_chosen_label_column(file, label):
    examples = read_examples(file("pet,a,b\ncat,1.5,2\ndog,-3,4\ncat,5,0.25\n"), label=label)
    assert (examples.features.tolist(), examples.labels) == (FEATURES, LABELS)


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["1", "1.0", "+1", "-1", "2.5", "5/2"], [1, 1, 1, -1, 2.5, 2.5]),
        (["cat", "cat", "Cat.", "ｃａｔ"], ["cat"] * 4),
        (["A", "a", "A"], ["A", "a", "A"]),
        (["soft", "none", "1st"], ["soft", "none", "1st"]),
        (["+", "-", "+"], ["+", "-", "+"]),
    ],
)
def test_what_counts_as_one_label(file, cells, labels):
    text = "x,y,kind\n" + "".join(f"5,7,{cell}\n" for cell in cells)
    assert read_examples(file(text)).labels == labels


def test_a_first_example_that_counts_is_kept(file):
    assert read_examples(file("0,1,a\n1,0,b\n")).labels == ["a", "b"]


def test_measurements_and_vectors(file):
    path = file("x,y\n" + "".join(f"{i},{i / 4}\n" for i in range(40)))
    assert read_measurements(path).labels == [i / 4 for i in range(40)]
    assert read_measurements(file("a;y\n1,5;2,125\n5;3,925\n", "commas")).labels == [2.125, 3.925]
    assert read_vectors(path).features.shape == (40, 2)
    with pytest.raises(InputError, match="40 different values in 40 rows"):
        read_examples(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y,c\n1,2,a\n3,nan,b\n", "line 3, column 2"),
        ("x,y,c\n1,2,a\n3,,b\n", "line 3, column 2: a number is missing"),
        ("x,y,c\n1,2,a\n3,4,\n5,6,b\n", "line 3"),
        ("x,y,c\n1,2,a\n3,4,NA\n", "line 3, column 3: the label is missing"),
        ("x,y,c\n1,2,a\n3,4,?\n", "line 3, column 3: the label is missing"),
        ("pet,x,y\ncat,1,2\ndog,3,4\n", "give --label 1"),
        ("label,x,y\n0,1,2\n1,3,4\n", "give --label 1 or --label 3"),
        ("x,y\n1,0.5\n2,0.7\n3,0.9\n", "3 different values in 3 rows"),
        ("1\n2\n", "at least 1 feature"),
        ("0,1,2\n" + "7,8,0\n9,9,1\n" * 10, "line 1: .* could number the columns"),
    ],
)
def test_refusals_name_the_place_and_the_cause(file, text, message):
    with pytest.raises(InputError, match=message):
        read_examples(file(text))
