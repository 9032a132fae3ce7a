"""LIBSVM and SVMlight: a label, then `index:value` for each feature that is not 0."""

import re

import numpy as np

from shatter.io.formats.arrays import from_arrays
from shatter.io.formats.rows import Rows, check_size
from shatter.io.source import Source

_NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"
_LINE = re.compile(rf"\s*+([^\s:,]++)(?:\s++qid:\d++)?+((?:\s++\d{{1,9}}+:{_NUMBER})*+)\s*+", re.A)


def read_libsvm(source: Source) -> Rows:
    """Indices count from 1, or from 0 if some index is 0."""
    labels, features, lines = [], [], []
    for number, line in enumerate(source.text.split("\n"), 1):
        if line := line.partition("#")[0].strip():
            if not (example := _LINE.fullmatch(line)):
                raise source.error("expected one label, then pairs such as 3:0.5", number)
            labels.append(example[1])
            features.append(example[2])
            lines.append(number)
    rows = np.repeat(np.arange(len(labels)), [pairs.count(":") for pairs in features])
    if not len(rows):
        raise source.error("no line has a pair such as 3:0.5")
    indices, values = np.fromstring("".join(features).replace(":", " "), sep=" ").reshape(-1, 2).T
    if len(unordered := rows[1:][(np.diff(rows) == 0) & (np.diff(indices) <= 0)]):
        raise source.error("the indices of a line must rise", lines[unordered[0]])
    first, last = min(int(indices.min()), 1), int(indices.max())
    check_size(source, len(labels), last + 1 - first)
    columns = np.zeros((last + 1 - first, len(labels)))
    columns[indices.astype(int) - first, rows] = values
    headings = [*(f"x{index}" for index in range(first, last + 1)), "label"]
    return from_arrays(source.by_rows(), "LIBSVM", headings, [*columns, np.array(labels, object)])
