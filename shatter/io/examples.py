"""Labelled tables: a row for each example, with numeric features and one column of labels."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatter.errors import counted
from shatter.io.tables import Choices, Purpose, read_floats, read_table
from shatter.io.tables.classes import classes_in
from shatter.io.tables.floats import floats_in
from shatter.runtime import uncounted

_EXAMPLES = Purpose("feature", label="required")


@dataclass(frozen=True, repr=False, eq=False)
class Examples:
    """Features, with a row for each example, and what the file says of each."""

    features: NDArray[Any]
    labels: list[str] | list[int] | list[float]
    """Numbers if all of them are numbers. Empty for a table with no label column."""
    name: str
    """The file's name, for messages."""
    description: str
    """How the file was read, in words."""

    def __repr__(self) -> str:
        count, dim = self.features.shape
        return f"<Examples {self.name}: {counted(count, 'row')} of {counted(dim, 'feature')}>"


@uncounted()
def read_examples(path: Any, **choices: Any) -> Examples:
    """Read examples for classification from a file or a data frame; "-" is standard input.

    The labels are texts or numbers. They are in the last column, unless `label` names another by
    its heading or its place counted from 1. The other keywords are those of `Choices`.
    """
    features, table = read_floats(path, _EXAMPLES, told := Choices(**choices))
    (labels,), table = classes_in(table, told.positive)
    return Examples(features, labels, table.source.name, table.description)


@uncounted()
def read_advice(path: Any, **choices: Any) -> Examples:
    """Read examples whose features are labels too: those that some experts predict."""
    table = read_table(path, Purpose("expert", "matrix", "required"), told := Choices(**choices))
    (labels, *advice), table = classes_in(table, told.positive, *table.values)
    return Examples(np.column_stack(advice), labels, table.source.name, table.description)


@uncounted()
def read_measurements(path: Any, **choices: Any) -> Examples:
    """Read examples for regression, whose labels are any numbers."""
    (told := Choices(**choices)).refuse("is for classes, and these labels are numbers", "positive")
    features, table = read_floats(path, _EXAMPLES, told)
    labels = floats_in(replace(table, values=[table.label or 0]))
    return Examples(features, labels.ravel().tolist(), table.source.name, table.description)


@uncounted()
def read_vectors(path: Any, **choices: Any) -> Examples:
    """Read a table that has no label column."""
    vectors, table = read_floats(path, Purpose("coordinate"), Choices(**choices))
    return Examples(vectors, [], table.source.name, table.description)
