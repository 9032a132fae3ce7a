"""Winnow, which learns an OR of a few features among many, and the search for such an OR.

Littlestone, *Learning Quickly When Irrelevant Attributes Abound* (1988).
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from online.checks import Floats, Integers, as_floats, require_room, vector
from online.multiclass.labels import Label, Labels
from online.vectors import dot
from shatter.compiled.jit import inline
from shatter.errors import InputError, counted, whole_number

type Bits = NDArray[np.bool_]


@inline
def fires(weights: Floats, x: Bits) -> int:
    """1 if the weights of the features that are on add up to the threshold, n."""
    return 1 if dot(weights, x) >= len(x) else 0


@inline
def winnow_step(weights: Floats, exponents: Integers, x: Bits, truth: int) -> int:
    """Predict, and on a mistake double or halve the weight of each feature that is on.

    A weight is 2 to its exponent. The exponent is the truth, so one that underflows can come back.
    """
    guess = fires(weights, x)
    if guess != truth:
        for i in range(len(x)):
            if x[i]:
                exponents[i] += truth - guess
                weights[i] = math.ldexp(1.0, exponents[i])
    return guess


class Winnow:
    """Say yes if ⟨w, x⟩ ≥ n, for n features of 0 or 1. Every weight starts at 1.

    A missed yes doubles the weights of the features that are on, and a false yes halves them.
    `labels` are the names of no and yes, in that order.

    >>> learner = Winnow(4)
    >>> learner.update([1, 1, 0, 0], 1), learner.weights, learner.predict([1, 1, 0, 0])
    (0, array([2., 2., 1., 1.]), 1)
    """

    name = "Winnow"

    def __init__(self, dim: int, labels: int | Iterable[Label] = 2) -> None:
        self.dim, self.labels = whole_number(dim, "the dimension", 1), Labels(labels)
        if len(self.labels) != 2:
            raise InputError(f"Winnow needs two classes, not {len(self.labels):,}")
        require_room(2, "classes", self.dim)
        self._weights, self._exponents = np.ones(self.dim), np.zeros(self.dim, np.int64)
        self.rounds = self.mistakes = 0

    def __repr__(self) -> str:
        record = f"{counted(self.mistakes, 'mistake')} in {counted(self.rounds, 'round')}"
        return f"<{self.name}: {record}>"

    @property
    def weights(self) -> Floats:
        return self._weights.copy()

    def predict(self, x: ArrayLike) -> Label:
        return self.labels.names[fires(self._weights, as_bits(vector(x, self.dim, "x")))]

    def update(self, x: ArrayLike, label: Label) -> Label:
        """Play one round. Returns the prediction, which was made before the label was seen."""
        truth, bits = self.labels.number(label), as_bits(vector(x, self.dim, "x"))
        guess = winnow_step(self._weights, self._exponents, bits, truth)
        self.rounds += 1
        self.mistakes += guess != truth
        return self.labels.names[guess]

    def examples(self, xs: Any) -> Bits:
        """A row of features for each round, checked."""
        bits = as_bits(xs)
        if bits.ndim != 2 or bits.shape[1] != self.dim:
            width = counted(self.dim, "number")
            raise InputError(f"the features must be rows of {width}, not of shape {bits.shape}")
        return bits


def as_bits(values: Any) -> Bits:
    if isinstance(values, np.ndarray) and values.dtype == np.bool_:
        return np.ascontiguousarray(values)
    numbers = as_floats(values, "the features")
    bits: Bits = numbers == 1
    if (others := numbers != bits).any():
        raise InputError(f"Winnow needs features that are 0 or 1, not {numbers[others][0]:g}")
    return bits


def fitting_disjunction(x: Bits, yes: Bits) -> list[int] | None:
    """Features whose OR is `yes` in every row, or None if there are none.

    Only a feature that is off in every no can take part. The fewest is a set cover, so they are
    chosen greedily, and any that the others make needless is then dropped.

    >>> x = np.array([[1, 1, 0], [0, 1, 0], [0, 1, 1]], bool)
    >>> fitting_disjunction(x, np.array([True, False, True]))
    [0, 2]
    """
    allowed = np.flatnonzero(~x[~yes].any(axis=0))
    table = x[yes][:, allowed]
    if not table.any(axis=1).all():
        return None
    chosen: list[int] = []
    gains, covers = table.sum(axis=0), np.zeros(len(table), np.int64)
    while gains.any():
        chosen.append(int(gains.argmax()))
        column = table[:, chosen[-1]]
        gains -= table[column & (covers == 0)].sum(axis=0)
        covers += column
    for j in list(chosen):
        if (covers[table[:, j]] > 1).all():
            covers -= table[:, j]
            chosen.remove(j)
    return sorted(allowed[chosen].tolist())
