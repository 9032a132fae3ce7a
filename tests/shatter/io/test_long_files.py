"""A long file is judged by its opening and loaded in one call, to the same result as row by row."""

import random

import numpy as np
import pandas as pd
import pytest

from shatter import InputError, read_graph
from shatter.io.examples import read_examples, read_measurements, read_vectors


@pytest.fixture
def both_ways(monkeypatch):
    """Check that the two ways agree, and give their result or their message."""

    monkeypatch.setattr("shatter.io.formats.long_text._SLICE", 2000)

    def outcome(read, path, shortest, told):
        monkeypatch.setattr("shatter.io.formats.long_text._SHORT", shortest)
        try:
            found = read(path, **told)
        except InputError as error:
            return str(error)
        if read is read_graph:
            return found.names, found.sources.tolist(), found.targets.tolist(), found.description
        return found.features.tolist(), found.labels, found.description

    def compare(read, path, **told):
        quickly = outcome(read, path, 0, told)
        assert quickly == outcome(read, path, 2**40, told)
        return quickly

    return compare


def with_a_late_oddity(frame, rng, odd_cells):
    separator = rng.choice(",;\t")
    lines = frame.to_csv(sep=separator, index=rng.random() < 0.3).splitlines()
    if rng.random() < 0.2:
        separator, lines = "  ", frame.to_string(index=False).splitlines()
    cells = lines[-1].split(separator if separator.strip(" ") else None)
    odd = [[], ["# note"], cells[1:], [*cells, "1"], [*cells[:-1], ""], ["Total", *cells[1:]]]
    odd += [[lines[0]], *([*cells[:-2], cell, cells[-1]] for cell in odd_cells)]
    odd += [[*cells[:-1], cell] for cell in odd_cells]
    lines[rng.choice([270, 300])] = separator.join(rng.choice([cells] * 12 + odd))
    text = rng.choice(["", "\ufeff", "A title\n"]) + rng.choice(["\n", "\r\n"]).join(lines)
    return text.replace(".", ",") if separator == ";" else text


def test_tables_of_numbers(file, both_ways):
    rng, values, read_well = random.Random(0), np.random.default_rng(0).normal(size=(300, 3)), 0
    for _ in range(80):
        frame = pd.DataFrame(values, columns=["u", "v", "w"])
        read = rng.choice([read_vectors, read_measurements, read_examples])
        if read is read_examples:
            frame["kind"] = rng.choices(["a", "b", "é"], k=len(frame))
        text = with_a_late_oddity(frame, rng, ["", "?", "inf", "1/4", "x", '" 2"', "1 # why"])
        read_well += type(both_ways(read, file(text), drop_incomplete=rng.random() < 0.5)) is tuple
    assert read_well > 40


def test_edge_lists(file, both_ways):
    rng, read_well = random.Random(0), 0
    for _ in range(80):
        names = rng.choice([range(40), [f"n{i}" for i in range(40)]])
        frame = pd.DataFrame({end: rng.choices(names, k=300) for end in ("from", "to")})
        if rng.random() < 0.5:
            frame["weight"] = rng.choices([0.5, 2.5], k=300)
        text = with_a_late_oddity(frame, rng, ["", "0", "NA", '" 2"', "#7"])
        told = rng.choice([{}, {}, {"columns": "to,from"}, {"drop_incomplete": True}])
        read_well += type(both_ways(read_graph, file(text), **told)) is tuple
    assert read_well > 40


ARCS = "".join(f"{i % 90 + 1} {i * 7 % 89 + 1}\n" for i in range(600))
SORTED = "".join(f"{int(i >= 300)},{i * 7 % 10},{i * 3 % 11},{i % 7}\n" for i in range(600))
NEIGHBOURS = "".join(
    f"{i} {(i + 1) % 900} {(i + 400) % 900} {(i + 500) % 900}\n" for i in range(900)
)


@pytest.mark.parametrize(
    ("read", "text", "question"),
    [
        (read_graph, f"95 600\n{ARCS}\n\n", "count what follows"),
        (read_vectors, f"600 2\n{ARCS}\n", "count what follows"),
        (read_examples, f"sick,age,bp,visits\n{SORTED}", "--label 1 or --label 4"),
        (read_graph, NEIGHBOURS, "--format adjlist"),
    ],
    ids=["counts of arcs", "counts of rows", "sorted labels", "neighbours"],
)
def test_what_only_the_whole_file_shows_is_asked_about(file, both_ways, read, text, question):
    assert question in both_ways(read, file(text))


def test_a_column_that_counts_only_for_a_while_is_kept(file, both_ways):
    rows = "".join(f"{i % 300},{i * i % 97},{i % 7 + 1}\n" for i in range(600))
    assert len(both_ways(read_graph, file(f"id,parent,weight\n{rows}"))[0]) == 300


def test_lone_vertices_may_fill_the_opening(file, both_ways):
    text = "".join(f"{i}\n" for i in range(300)) + ARCS.replace(" ", ",")
    assert len(both_ways(read_graph, file(text))[1]) == 600


def test_a_header_may_mix_tabs_and_spaces(file, both_ways):
    rows = "".join(f"n{i}\t{i % 97 / 100}\t{i % 2}\n" for i in range(600))
    assert both_ways(read_examples, file(f"name\tx y\n{rows}"))[1] == [0, 1] * 300


def test_a_clean_table_is_never_held_as_text(file, monkeypatch):
    monkeypatch.setattr("shatter.io.source.MAX_TEXT", 200_000)
    text = "u,v,kind\n" + "0.123456789,-1234.56789,a\n0.5,1e-3,b\n" * 30_000
    assert read_examples(file(text)).features.shape == (60_000, 2)
    with pytest.raises(InputError, match="only a clean table"):
        read_examples(file(text + "1,x,a\n"))
