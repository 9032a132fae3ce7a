"""Reading tables and point files, beside the standard library and NumPy."""

import csv
import json
import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
from harness import Row, Setting, best_time, command_row, process

from shatter.io.points import read_points
from shatter.io.tables import Purpose, read_floats


def exact_csv(path: Path) -> list[list[Fraction]]:
    with path.open() as file:
        return [list(map(Fraction, row)) for row in csv.reader(file)]


def exact_json(path: Path) -> list[list[Fraction]]:
    return json.loads(path.read_text(), parse_float=Fraction)


def exact_npy(path: Path) -> list[list[Fraction]]:
    return [[Fraction(repr(x)) for x in row] for row in np.load(path).tolist()]


def floats(path: Path) -> np.ndarray:
    return read_floats(path, Purpose("feature"))[0]


def exact_rows(scratch: Path, rng: np.random.Generator) -> Iterator[Row]:
    text, document, array = (scratch / f"points.{end}" for end in ("csv", "json", "npy"))

    def compare(case, path, peer_name, peer, read=read_points, note=""):
        seconds, peer_seconds = (best_time(partial(f, path), 2) for f in (read, peer))
        return Row(case, seconds, peer_name, peer_seconds, note)

    for count, dimension in ((100_000, 3), (2_000, 200)):
        size, points = f"{count:,} points in R^{dimension}", rng.normal(size=(count, dimension))
        np.savetxt(text, (points * 100).astype(int), "%d", ",")
        yield compare(f"CSV of integers, {size}", text, "csv and Fraction", exact_csv)
        np.savetxt(text, points, "%.9f", ",")
        yield compare(f"CSV of decimals, {size}", text, "csv and Fraction", exact_csv)
        loadtxt = partial(np.loadtxt, delimiter=",")
        note = "the peer is told the layout"
        yield compare(f"CSV as floats, {size}", text, "numpy.loadtxt", loadtxt, floats, note)
        document.write_text(json.dumps(points.tolist()))
        yield compare(f"JSON, {size}", document, "json and Fraction", exact_json)
        np.save(array, points)
        yield compare(f".npy, {size}", array, "numpy.load and Fraction", exact_npy)


def whole_processes(scratch: Path, rng: np.random.Generator) -> Iterator[Row]:
    """A million examples with 20 features, in three classes that overlap a little."""
    path = scratch / "examples.csv"
    with path.open("w") as file:
        file.write(",".join([*(f"x{j}" for j in range(20)), "label\n"]))
        weights, line = rng.normal(size=(20, 3)), "%.6f," * 20 + "%d\n"
        for _ in range(100):
            x = rng.normal(size=(10_000, 20))
            labels = (x @ weights + rng.normal(size=(len(x), 3))).argmax(axis=1)
            file.write(line * len(x) % tuple(np.column_stack([x, labels]).ravel().tolist()))
    ours = f"from shatter.io.examples import read_examples; read_examples({str(path)!r})"
    peer = f"import numpy; numpy.loadtxt({str(path)!r}, delimiter=',', skiprows=1)"
    run, peer_run = (process([sys.executable, "-c", code]) for code in (ours, peer))
    case = "process: read 1,000,000 examples with 20 features"
    yield Row(case, run.seconds, "numpy.loadtxt", peer_run.seconds, f"{run.megabytes:.0f} MB")
    yield command_row("classify 1,000,000 examples with 20 features", "online", "classify", path)


def rows(setting: Setting) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    yield from exact_rows(setting.scratch, rng)
    yield from whole_processes(setting.scratch, rng)
