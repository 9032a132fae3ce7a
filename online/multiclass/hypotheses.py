"""The classes of hypotheses that Halving chooses among: a table, or a net of linear predictors."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from online.checks import Floats, place_of, positive, require_room, rows, vector
from online.multiclass.labels import Label, Labels, as_list, as_table
from online.vectors import dot
from shatter.compiled.jit import kernel
from shatter.errors import InputError, counted, whole_number

if TYPE_CHECKING:
    from shatter.finite.concepts import FiniteClass

MAX_NET = 40_000_000
"""Up to this size, the K net points of a hypothesis fit in the bit fields of one 32-bit code."""

type Members = NDArray[np.uint32]
type Votes = NDArray[np.uint16]


@kernel
def ballot(data: Any, classes: int, members: Members, examples: Any, t: int, votes: Votes) -> int:
    """Fill in each member's vote on example t, and return the class with the most votes."""
    if examples.ndim == 1:  # numba compiles only the branch that fits the class
        for i in range(len(members)):
            votes[i] = data[examples[t], members[i]]
    else:
        _linear_votes(data, classes, members, examples[t], votes)
    tally = np.empty(classes, np.int64)
    for k in range(classes):
        tally[k] = 0
    for i in range(len(members)):
        tally[votes[i]] += 1
    winner = 0
    for k in range(classes):
        winner = k if tally[k] > tally[winner] else winner
    return winner


@kernel
def _linear_votes(net: Floats, classes: int, members: Members, x: Floats, votes: Votes) -> None:
    scores = np.empty(len(net))  # a net point's score is the same in every hypothesis that uses it
    for i in range(len(net)):
        scores[i] = dot(net[i], x)
    bits = 1
    while 1 << bits < len(net):
        bits += 1
    for i in range(len(members)):
        code, vote, best = np.int64(members[i]), 0, -np.inf
        for k in range(classes):
            score = scores[np.uint64(code & ((1 << bits) - 1))]
            vote, best = (k, score) if score > best else (vote, best)
            code >>= bits
        votes[i] = vote


class Hypotheses(ABC):
    """A finite class. Each member has a code, which `ballot` reads together with `data`."""

    labels: Labels
    data: NDArray[Any]

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def members(self) -> Members:
        """The code of every hypothesis."""

    @abstractmethod
    def examples(self, xs: Any) -> NDArray[Any]:
        """A sequence of examples, checked, as `ballot` takes them."""

    def example(self, x: Any) -> NDArray[Any]:
        """One example, as a sequence of one."""
        return self.examples([x])


class HypothesisTable(Hypotheses):
    """A row of labels for each hypothesis, and a column for each point. An example is a column.

    The labels are those in the table, unless they are given. The table may also be a `FiniteClass`,
    or a list of sets, and an example is then one of its points.

    >>> HypothesisTable([["a", "a", "b"], ["a", "c", "b"]])
    <2 hypotheses on 3 points, with 3 labels>
    """

    def __init__(self, table: Any, labels: int | Iterable[Label] | None = None) -> None:
        self._places: dict[Hashable, int] | None = None
        """The column of each point, if the points have names."""
        if (concepts := _finite_class(table)) is not None:
            require_room(len(concepts), "hypotheses", len(concepts.points))
            self._places = {point: j for j, point in enumerate(concepts.points)}
            self.labels = Labels(concepts.labels if labels is None else labels)
            numbers = self.labels.numbers(concepts.labels)[concepts.matrix.toarray()]
        else:
            cells = as_table(table, "a class of hypotheses")
            self.labels = Labels.found_in(cells.ravel()) if labels is None else Labels(labels)
            numbers = self.labels.numbers(cells.ravel()).reshape(cells.shape)
        if not numbers.size:
            raise InputError("a class of hypotheses needs at least one hypothesis and one point")
        self.data = np.ascontiguousarray(numbers.T, np.uint16)

    def __len__(self) -> int:
        return len(self.data[0])

    def __repr__(self) -> str:
        size = counted(len(self), "hypothesis", "hypotheses")
        return f"<{size} on {counted(len(self.data), 'point')}, with {len(self.labels)} labels>"

    def members(self) -> Members:
        return np.arange(len(self), dtype=np.uint32)

    def examples(self, xs: Any) -> NDArray[np.int64]:
        points: list[Any] = as_list(xs)
        if self._places is not None:
            return np.array([place_of(point, self._places) for point in points], np.int64)
        last = len(self.data) - 1
        if set(map(type, points)) != {int} or min(points) < 0 or max(points) > last:
            points = [whole_number(point, "a point's number", 0, last) for point in points]
        return np.array(points, np.int64)


def _finite_class(table: Any) -> FiniteClass | None:
    """The class that is given as one or as sets. None for a plain table, which may repeat rows."""
    if isinstance(table, np.ndarray):
        return None
    from shatter.finite.concepts import FiniteClass, as_class

    members = table.values() if isinstance(table, Mapping) else table
    sets = isinstance(members, Collection) and all(isinstance(each, Set) for each in members)
    return as_class(table) if isinstance(table, FiniteClass) or sets else None


class LinearNet(Hypotheses):
    """The linear predictors whose K weight vectors come from a grid over the unit ball.

    Every point of the ball is less than γ/2 from the grid. So if ‖x‖ ≤ 1 and the data have margin
    γ, rounding the best weights to the grid gives a hypothesis that is never wrong.

    >>> LinearNet(2, 3, margin=0.5)
    <net of 50,653 linear predictors: 37 weight vectors for each of 3 classes>
    """

    def __init__(self, dim: int, labels: int | Iterable[Label], margin: float) -> None:
        self.dim, self.labels = whole_number(dim, "the dimension", 1), Labels(labels)
        margin, classes = positive(margin, "the margin"), len(self.labels)
        if margin > 2:
            raise InputError(f"a margin in the unit ball is at most 2, not {margin:g}")
        # The corner of a cell is √d/2 spacings from its centre.
        spacing = margin / math.sqrt(self.dim) * (1 - 1e-9)
        grid = _grid(self.dim, spacing, most=int(MAX_NET ** (1 / classes)))
        if grid is None:
            raise InputError(
                f"the net for {classes} classes in dimension {self.dim:,} at margin {margin:.3g} "
                f"is past the limit of {MAX_NET:,} hypotheses: use the bandit Perceptron"
            )
        self.data = grid

    def __len__(self) -> int:
        return int(len(self.data) ** len(self.labels))

    def __repr__(self) -> str:
        each = f"{len(self.data):,} weight vectors for each of {len(self.labels)} classes"
        return f"<net of {len(self):,} linear predictors: {each}>"

    def members(self) -> Members:
        points = np.arange(len(self.data), dtype=np.uint32)
        codes: NDArray[Any] = points
        for _ in range(len(self.labels) - 1):
            codes = (codes[:, None] << (len(points) - 1).bit_length() | points).ravel()
        return codes

    def examples(self, xs: Any) -> Floats:
        return rows(xs, self.dim, "the features")

    def example(self, x: Any) -> Floats:
        return self.examples(vector(x, self.dim, "x")[None])


def _grid(dim: int, spacing: float, most: int) -> Floats | None:
    """The centres of the cells that meet the unit ball, or None if there are more than `most`."""
    reach = int(1 / spacing + 0.5)
    if 2 * reach + 1 > most:
        return None
    line = spacing * np.arange(-reach, reach + 1)
    gaps = np.maximum(abs(line) - spacing / 2, 0) ** 2
    points, distances = np.empty((1, 0)), np.zeros(1)
    for _ in range(dim):  # a further coordinate can be 0, so the count never falls
        old, new = np.nonzero(distances[:, None] + gaps <= 1)
        if len(old) > most:
            return None
        points, distances = np.column_stack([points[old], line[new]]), distances[old] + gaps[new]
    return points
