"""A table gives the numbers that its writer meant, or a message; never other numbers."""

import gzip
import io
import random
import string
import zipfile
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatter.errors import InputError
from shatter.io.source import Source, read_source
from shatter.io.tables import Purpose, read_floats, read_table

VALUES = Purpose("value")


def table(text):
    return read_table(Source("t.csv", text.encode() if isinstance(text, str) else text), VALUES)


def floats(text):
    return read_floats(Source("t.csv", text.encode()), VALUES)[0]


def numbers(text):
    return table(text).exact()


EXPECTED = [[Fraction(3, 2), 2], [-3, Fraction(1, 4)]]
SAME = {
    "plain": "1.5,2\n-3,0.25",
    "header": "x,y\n1.5,2\n-3,0.25\n",
    "padded": "x , y \n 1.5 , 2\n-3 , 1/4 ,\n,,\n",
    "quoted": '"x" , "y"\n"1.5" ,"2"\n"-3","0.25"',
    "old line ends": "x,y\r1.5,2\r-3,0.25\r",
    "declared": "sep=;\nx;y\n1,5;2\n-3;0,25",
    "decimal commas": "1,5;2\n−3;0,25",
    "quoted decimal commas": '"1,5",2\n-3,"0,25"',
    "spaced decimal commas": "Points, final\n\n1,5 2\n-3 0,25",
    "tabbed decimal commas": "1,5\t2\n-3\t0,25",
    "aligned by tabs": "x\t\ty\n1.5\t2\n-3\t\t\t0.25",
    "aligned names": "New York\t1.5\t2\nRome\t\t-3\t0.25",
    "tabs and spaces": "1.5 2\n-3\t0.25",
    "title": "My points\n\nx,y\n1.5,2\n-3,0.25",
    "title alone": "My points\n1.5,2\n-3,0.25",
    "punctuated title": "Points; second try\n1.5,2\n-3,0.25",
    "title with numbers": "Experiment 3\n2024-01-05\nx y\n1.5 2\n-3 0.25",
    "title with a count": "2 points in the plane\n1.5 2\n-3 0.25",
    "title of two words": "Two points\nx y\n1.5 2\n-3 0.25",
    "preamble": "Exported,2024-01-05\nx,y\n1.5,2\n-3,0.25",
    "units": "x,y\ncm,(kg)\n1.5,2\n-3,0.25",
    "units of some columns": "name,x,y\n,[-],%\na,1.5,2\nb,-3,0.25",
    "a padded title and units": "Points,,\nx,y,\ncm,cm,\n1.5,2,\n-3,0.25,",
    "a heading like a truth value": "no,x,y\n1,1.5,2\n2,-3,0.25",
    "numbered header with no corner": "1 2\na 1.5 2\nb -3 0.25",
    "a header of truth values": "yes,no\n1.5,2\n-3,0.25",
    "ordinal header": "1st,2nd\n1.5,2\n-3,0.25",
    "comments": "# two points\n1.5 2  # the first\n% and then\n-3 0.25",
    "markdown": "| x | y |\n|---|--:|\n| 1.5 | 2 |\n| -3 | 0.25 |",
    "margin": "Title,,\n,,\n,x,y\n,1.5,2\n,-3,0.25",
    "names": "p1,1.5,2\np2,-3,0.25",
    "outline names": "1a,1.5,2\n1b,-3,0.25",
    "a name like a missing value": "NA,1.5,2\nEU,-3,0.25",
    "short header of R": "x y\na 1.5 2\nb -3 0.25",
    "typed names": "a: 1.5, 2\nb: -3, 0.25",
    "colons in names": "film,x,y\nAlien: Romulus,1.5,2\nDune: Two,-3,0.25",
    "a name like a total": "average,1.5,2\nhigh,-3,0.25",
    "equations": "Two points\nA = (1.5, 2)\nB = (-3, 0.25)",
    "as in school": "P(1.5; 2)\nQ(-3; 0.25)",
    "a numbered list": "1) 1.5, 2\n2) -3, 0.25",
    "a matrix of R": "     [,1] [,2]\n[1,]  1.5 2.00\n[2,] -3.0 0.25",
    "shuffled rows of R": '"mass" "size"\n"17" 1.5 2\n"3" -3 0.25',
    "phases": "phase,a,b\n1,1.5,2\n2,-3,0.25",
    "numbered header": ",0,1\na,1.5,2\nb,-3,0.25",
    "numbered header with a corner": "name,10,20\na,1.5,2\nb,-3,0.25",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_layouts_give_the_same_numbers(text):
    assert numbers(text) == EXPECTED


REFUSED = [
    ("", "empty"),
    ("# nothing\n", "no data"),
    ("x,y\n", "no rows of numbers"),
    ("1,2\n3\n4,5", "line 2: this row has 1 value, not 2"),
    ("1\n3,4\n5,6", "line 1: this row has 1 value"),
    ("1,2,3\nx,y\n3,4\n5,6", "line 1: this row has 3 values"),
    ("1,2x\n3,4", "line 1, column 2"),
    ("1,abc\n3,4\n5,6", "line 1, column 2"),
    ("abc,2\n3,4\n5,6", "line 1, column 1"),
    ("O,2,4\n3,4,5\n5,6,7", "line 1, column 1"),
    ("l.5\n2\n3", "line 1"),
    ("--1\n2\n3", "line 1"),
    ("?,?\n2,3\n4,5", "line 1"),
    ("-,-\n2,3\n4,5", "line 1"),
    ("NaN,NaN\n2,3", "line 1"),
    ("#N/A,1\n2,3", "line 1"),
    ("1,1\n####,1\n2,3", "line 2"),
    (",3\n1,2\n3,4", "line 1, column 1: a number is missing"),
    (",1\n0,4\n1,6", "line 1, column 1: a number is missing"),
    (",0\n3,4\n5,6", "line 1, column 1: a number is missing"),
    ("x,y\nabc,def\n1,2", "line 2: this row below the header"),
    ("x y\nabc def\n1 2", "line 2: this row below the header"),
    ("x\nabc\n1\n2", "line 2: this row below the header"),
    ("name,x,y\nA,,\nB,1,2", "line 2"),
    ("A,?,?\nB,1,2", "line 1"),
    ("x,y\n1,2\nx,y\n3,4", "line 3"),
    ("x,y,z\n1,,2\n3,,4", "line 2, column 2: a number is missing"),
    ("1\t\t2\n\t3\t4", "a number is missing"),
    ("12kg,1\n15kg,2", "'12kg'"),
    ("x,y\n0,5,1,5\n2,5,3,5", "the header has 2 columns, but the rows have 4"),
    ("x y\n0 5 1\n7 5 3", "the header has 2 columns, but the rows have 3"),
    ("x,y,z\n1,2\n3,4", "the header has 3 columns"),
    ("moment curve\n1 1 1\n2 4 8\n3 9 27", "if this is a title"),
    ("x\n1,5\n2,25", "decimal commas"),
    ("1,234;5\n6;7", "thousands"),
    ("1.234;5\n6;7", "thousands"),
    ("1.234;5,5\n6;7", "thousands"),
    ("0,1\n0.5,1.0\n2.0,3.5", "could number the columns"),
    ("1,2\n0.5,1.0\nNA,2.5\n2.0,3.5", "could number the columns"),
    ("0\n0.5\n2.0\n1.5", "could number the columns"),
    ("1,2,3\n0.5,1.5,70\n2.5,3.5,81", "could number the columns"),
    (",a,b\nname,,\nA,1,0\nB,0,1", "line 2: this row below the header"),
    ("a,b\n20%,90%\n70%,10%", "plain numbers"),
    ("a,1\nb,2\nTotal,3", "totals"),
    ("a,1\nb,2\nMean,1.5\nStd,0.7", "line 3: .* totals"),
    ("name,x\na,1\nb,2\n,3", "line 4: .* totals"),
    ("A 1.5, 2\nB 3, 4", "could end in a value"),
    ("(1.5, 2) +\n(3, 4) -", "plain numbers, with one separator"),
    ("mass size\n17 1.5 2\n3 4 5\n8 1 1", "numbers the rows, add --header"),
    ("[\n[1, 2],\n[3, 4],", "not valid JSON"),
    ('1,"2\n3,4', "quotation mark"),
    ("1e999999999,1", "exponent"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSED)
def test_doubtful_tables_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        numbers(text)


@pytest.mark.parametrize(
    ("cell", "value"),
    [("1,234.5", "1234.5"), ("1.234.567,5", "1234567.5"), ("1\u202f234,5", "1234.5")],
)
def test_thousands_that_can_be_read_one_way(cell, value):
    assert numbers(f"{cell};1\n2;3")[0][0] == Fraction(value)


def test_three_decimals_need_evidence_only_among_semicolons():
    for text in ("1.234,5", "1.234;0.5", "1,234;0,5"):
        assert numbers(text)[0][0] == Fraction("1.234")
    with pytest.raises(InputError, match="thousands"):
        floats("1.234;5")


def test_too_many_lines(monkeypatch):
    monkeypatch.setattr("shatter.io.formats.delimited.MAX_LINES", 2)
    with pytest.raises(InputError, match="limit of 2 lines"):
        table("1\n2\n3\n")


@pytest.mark.parametrize("counts", ["3", "3\n2", "2\n3"])
def test_counts_that_are_too_short_for_data_are_skipped(counts):
    assert numbers(f"{counts}\n7 2\n3 4\n5 9") == [[7, 2], [3, 4], [5, 9]]


def test_rows_that_only_resemble_a_header_are_data():
    assert len(numbers("0,1\n0.5,0.5\n1.5,2")) == 3
    assert len(numbers("A,0,1\nB,1,0")) == 2


def test_header_is_found_above_units_below_a_title_and_in_a_comment():
    for text in ("x,y,label\ncm,cm,\n1,2,1", "My three columns\nx y label\n1 2 1"):
        assert table(text).header == ["x", "y", "label"]
    assert table("# x y Label\n1 2 1").header[2] == "Label"
    assert table('"x" "y"\n"1" 5 6\n"2" 7 8').header == ["", "x", "y"]


def test_floats_agree_with_exact_numbers():
    for text in ("1.5,2\n-3,0.25", "1,5;2\n-3;1/4"):
        assert floats(text).tolist() == EXPECTED
    for cell in ("nan", "1e400"):
        with pytest.raises(InputError, match="line 2, column 1"):
            floats(f"1,2\n{cell},3")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë", "é", "Größe", "São Paulo", "µ"])
def test_encodings(encoding, name):
    found = table(f"name,x\r\n{name},1\r\nb,2\r\n".encode(encoding))
    assert (found.header, found.cells[0]) == (["name", "x"], [name, "1"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_first_character_never_decides_the_encoding(encoding):
    for first in string.punctuation + "é€½ \t":
        assert Source("t", f"{first} Zoë,5 €\n".encode(encoding)).text == f"{first} Zoë,5 €\n"


@given(st.text("12,\n −é½中😀Ж\u202f°", min_size=1).filter(str.strip))
def test_utf_8_is_never_taken_for_something_else(text):
    assert Source("t", text.encode()).text == text
    assert Source("t", "1.5,−2\n1234.25,0.5\n3,4000\n".encode()).text[4] == "−"


def test_a_workbook_is_named_as_such():
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "<v>1</v>\n1,2\n3,4\n")
    with pytest.raises(InputError, match=r"no \.xlsx workbook"):
        table(workbook.getvalue())


def test_sources(file, tmp_path, monkeypatch):
    packed = gzip.compress(b"1,2\n" * 100)
    source = read_source(file(packed, "a.CSV.gz"))
    assert (source.suffix, source.text) == (".csv", "1,2\n" * 100)
    with pytest.raises(InputError, match="damaged"):
        read_source(file(packed[:-9]))
    with pytest.raises(InputError, match="no such file"):
        read_source(tmp_path / "absent")
    monkeypatch.setattr("shatter.io.source.MAX_BYTES", 399)
    with pytest.raises(InputError, match="past the limit"):
        read_source(file(packed))


@given(st.randoms(), st.sampled_from([",", ", ", ";", "\t", " ", "   ", "|"]))
def test_any_layout_of_any_numbers(rng, separator):
    width, named = rng.randint(2, 4), rng.random() < 0.5
    values = [[rng.randint(-30, 30) / 4 for _ in range(width)] for _ in range(rng.randint(1, 6))]
    mark = "," if separator in ";\t" and rng.random() < 0.5 else "."
    rows = [
        [f"p{i}"] * named + [f"{x:g}".replace(".", mark) for x in row]
        for i, row in enumerate(values)
    ]
    if rng.random() < 0.5:
        rows.insert(0, ["name"] * named + [f"x{j}" for j in range(width)])
    assert numbers("\n".join(separator.join(row) for row in rows)) == values


def test_one_slip_never_loses_a_row_or_a_column():
    rng = random.Random(0)
    for _ in range(1500):
        height, width = rng.randint(3, 5), rng.randint(2, 4)
        rows = [[str(rng.randint(2, 99)) for _ in range(width)] for _ in range(height)]
        slip = rng.choice(["x", "1o", "", "?", "NA", "1..2", "two", "1 2 a", "$3", "-"])
        rows[rng.randrange(height)][rng.randrange(width)] = slip
        header = [[f"x{j}" for j in range(width)]] * rng.randint(0, 1)
        text = "\n".join(map(rng.choice(",;\t").join, header + rows))
        with pytest.raises(InputError):
            numbers(text)
