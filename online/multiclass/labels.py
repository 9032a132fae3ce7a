"""The labels that a learner chooses among, and their numbers 0, …, K − 1 in compiled code."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from online.checks import Integers
from shatter.errors import InputError, listed, quoted, whole_number

MAX_CLASSES = 10_000

type Label = Hashable


class Labels:
    """Distinct labels in a fixed order. Ties between classes go to the earlier one.

    >>> Labels(["cat", "dog"]).numbers(["dog", "dog", "cat"])
    array([1, 1, 0])
    >>> Labels(3).names
    (0, 1, 2)
    """

    def __init__(self, labels: int | Iterable[Label]) -> None:
        if isinstance(labels, str) or not np.iterable(labels):
            labels = range(whole_number(labels, "the number of classes", 2, MAX_CLASSES))
        self.names: tuple[Label, ...] = tuple(as_list(labels))
        whole_number(len(self.names), "the number of classes", 2, MAX_CLASSES)
        self._numbers = {name: k for k, name in enumerate(_distinct(self.names))}
        if len(self._numbers) < len(self.names):
            raise InputError(f"the labels repeat: {listed(self.names)}")

    @classmethod
    def found_in(cls, labels: Iterable[Label]) -> Labels:
        """The labels that occur, sorted if they can be."""
        names: list[Any] = _distinct(as_list(labels))
        with suppress(TypeError):
            names = sorted(names)
        return cls(names)

    def __len__(self) -> int:
        return len(self.names)

    def number(self, label: Label) -> int:
        try:
            return self._numbers[label]
        except KeyError, TypeError:
            raise InputError(
                f"the label {quoted(label)} is not one of {listed(list(map(repr, self.names)))}"
            ) from None

    def numbers(self, labels: Iterable[Label]) -> Integers:
        if (numbers := self._as_their_own_numbers(labels)) is not None:
            return numbers
        labels = as_list(labels)
        with suppress(KeyError, TypeError):
            return np.fromiter(map(self._numbers.__getitem__, labels), np.int64, len(labels))
        return np.array([self.number(label) for label in labels])  # names the unknown one

    def _as_their_own_numbers(self, labels: object) -> Integers | None:
        """The quick way for an array, where the labels are 0, …, K − 1, as they often are."""
        numeric = isinstance(labels, np.ndarray) and labels.dtype.kind in "biuf"
        array: Any = labels
        if not (numeric and array.ndim == 1 and self.names == tuple(range(len(self)))):
            return None
        if not (array.min(initial=0) >= 0 and array.max(initial=0) < len(self)):
            return None
        numbers = np.ascontiguousarray(array, np.int64)
        return numbers if array.dtype.kind != "f" or (numbers == array).all() else None


def as_list(labels: Any) -> list[Label]:
    """Labels as plain Python values."""
    if not np.iterable(labels):
        raise InputError(f"expected a sequence of labels, not {quoted(labels)}")
    return list(labels.tolist() if hasattr(labels, "tolist") else labels)


def as_table(cells: Any, what: str) -> NDArray[Any]:
    """Rows of labels as an array."""
    table = None
    with suppress(ValueError):  # rows that NumPy cannot line up
        has_array = hasattr(cells, "__array__")
        table = np.asarray(cells) if has_array else np.array(as_list(cells), dtype=object)
    if table is None or table.ndim != 2 or not table.shape[1]:
        raise InputError(f"{what} is a table, with rows of labels of one length")
    return table


def _distinct(labels: Iterable[Label]) -> list[Label]:
    try:
        names = list(dict.fromkeys(labels))
    except TypeError:
        raise InputError("each label must be one value, such as a number or a text") from None
    if any(name is None or name != name for name in names):
        raise InputError("a label is missing: it is None or NaN")
    return names
