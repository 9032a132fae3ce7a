"""A finite class: distinct concepts on named points, kept as a sparse table."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
from numbers import Real
from typing import Any, cast

import numpy as np
from scipy.sparse import csr_array, issparse

from shatter.errors import InputError, counted, listed, of_kind, quoted
from shatter.exact.numbers import to_fraction
from shatter.finite.sparse import Matrix, distinct_rows, from_cells
from shatter.io.formats.arrays import from_frame, is_frame
from shatter.io.graph import GraphLike, as_graph
from shatter.io.tables import AS_FOUND, Purpose
from shatter.io.tables.header import lay_out
from shatter.io.tables.roles import with_roles

type Names = Sequence[Hashable]
type ClassLike = Any
"""A FiniteClass, or anything that `as_class` makes one from."""

MAX_SIZE = 2**25
"""The most points, and the most concepts."""


@dataclass(frozen=True, eq=False, repr=False)
class FiniteClass:
    """Concept `concepts[i]` gives point `points[j]` the label `labels[matrix[i, j]]`.

    Build one with a `from_…` method. Of equal concepts, only the first is kept.

    >>> FiniteClass.from_sets([{"a"}, {"a", "b"}, {"a"}])
    <class of 2 concepts on 2 points>
    """

    matrix: Matrix
    points: Names
    concepts: Names
    labels: Names = (0, 1)
    repeats: int = 0
    """How many of the given concepts were dropped as repeats."""
    description: str = ""
    """How the class was read, in words."""

    @classmethod
    def from_sets(
        cls, sets: Iterable[Iterable[Hashable]], points: Iterable[Hashable] | None = None
    ) -> FiniteClass:
        """From sets, or a mapping from names to sets. `points` may add some that are in none."""
        names = tuple(sets) if isinstance(sets, Mapping) else None
        try:
            members = list(map(tuple, sets.values() if isinstance(sets, Mapping) else sets))
            met = dict.fromkeys(chain.from_iterable(members))
        except TypeError as error:
            raise InputError(f"each concept must be a set of hashable points: {error}") from None
        domain = _in_order(met) if points is None else _names(points, "point")
        index = {point: j for j, point in enumerate(domain)}
        if unknown := [point for point in met if point not in index]:
            raise InputError(f"a set holds {quoted(unknown[0])}, which is not one of the points")
        rows = np.repeat(np.arange(len(members)), np.fromiter(map(len, members), np.int64))
        columns = np.fromiter(map(index.__getitem__, chain.from_iterable(members)), np.int32)
        return cls._distinct(from_cells(rows, columns, (len(members), len(domain))), domain, names)

    @classmethod
    def from_table(
        cls, table: Any, points: Names | None = None, concepts: Names | None = None
    ) -> FiniteClass:
        """From an array, sparse matrix or data frame of labels, with a row for each concept."""
        if is_frame(table):
            columns, headings, names = _frame_values(table)
            alike = len({column.dtype for column in columns}) == 1
            table = np.stack(columns, axis=1) if alike else list(zip(*columns))
            points = headings if points is None else points
            concepts = names if concepts is None else concepts
        try:
            matrix, labels = _sparse_labels(table) if issparse(table) else _dense_labels(table)
        except (TypeError, ValueError) as error:
            raise InputError(f"this is not a table of labels: {error}") from None
        if np.ma.is_masked(table) or any(label is None or label != label for label in labels):
            raise InputError("the table has a missing value (NaN or None)")
        return cls._distinct(matrix, points, concepts, labels)

    @classmethod
    def from_predicates(
        cls, predicates: Iterable[Callable[[Any], object]], points: Iterable[Any]
    ) -> FiniteClass:
        """From functions, or a mapping from names to functions, and the points to try them on.

        >>> FiniteClass.from_predicates([str.isupper, str.isdigit], "aB3").as_sets()
        {0: ('B',), 1: ('3',)}
        """
        of_kind(predicates, Iterable, "a list of functions")
        named = predicates if isinstance(predicates, Mapping) else dict(enumerate(predicates))
        if not all(map(callable, named.values())):
            raise InputError("each predicate must be a function of a point")
        domain = list(of_kind(points, Iterable, "a list of points"))
        table = np.array([[bool(test(x)) for x in domain] for test in named.values()])
        names = [x if isinstance(x, Hashable) else tuple(np.ravel(x).tolist()) for x in domain]
        return cls.from_table(table.reshape(len(named), len(domain)), names, tuple(named))

    @classmethod
    def from_graph(
        cls, graph: GraphLike, *, closed: bool = True, directed: bool = False
    ) -> FiniteClass:
        """From each vertex's neighbours, or its out-neighbours if `directed`.

        A closed neighbourhood holds the vertex itself. An open one does only if it has a loop.
        """
        arcs = as_graph(graph)
        own = np.arange(len(arcs.names) if closed else 0)
        tails, heads = [arcs.sources, own], [arcs.targets, own]
        if arcs.directed and not directed:
            tails, heads = [*tails, arcs.targets], [*heads, arcs.sources]
        shape = len(arcs.names), len(arcs.names)
        matrix = from_cells(np.concatenate(tails), np.concatenate(heads), shape)
        return cls._distinct(matrix, arcs.names, arcs.names)

    @classmethod
    def _distinct(
        cls, matrix: Matrix, points: Names | None, concepts: Names | None, labels: Names = (0, 1)
    ) -> FiniteClass:
        height, width = matrix.shape
        if max(height, width) > MAX_SIZE:
            raise InputError(f"a class is limited to {MAX_SIZE:,} concepts, and as many points")
        points, concepts = _checked(points, width, "point"), _checked(concepts, height, "concept")
        kept = distinct_rows(matrix)
        if len(kept) < height:
            matrix, concepts = matrix[kept], tuple(map(concepts.__getitem__, kept.tolist()))
        return cls(matrix, points, concepts, labels, height - len(kept))

    @property
    def binary(self) -> bool:
        return len(self.labels) <= 2

    @cached_property
    def values(self) -> tuple[Fraction, ...]:
        """The labels as exact numbers. A float means the decimal that it prints as."""
        return tuple(map(to_fraction, self.labels))

    def require_binary(self, purpose: str) -> None:
        if not self.binary:
            raise InputError(
                f"{purpose} needs two labels, but the class has {len(self.labels):,} "
                f"({listed([*map(quoted, self.labels)], 5)}); natarajan, ds, graph, pseudo and "
                "fat-shattering take any number"
            )

    def as_sets(self) -> dict[Hashable, tuple[Hashable, ...]]:
        """For each concept, the points to which it does not give the first label."""
        members = tuple(map(self.points.__getitem__, self.matrix.indices.tolist()))
        ends = self.matrix.indptr.tolist()
        return {name: members[a:b] for name, a, b in zip(self.concepts, ends, ends[1:])}

    def __len__(self) -> int:
        return len(self.concepts)

    def __str__(self) -> str:
        labels = "" if self.binary else f" with {len(self.labels):,} labels"
        return f"{counted(len(self), 'concept')} on {counted(len(self.points), 'point')}{labels}"

    def __repr__(self) -> str:
        return f"<class of {self}>"


def as_class(concepts: ClassLike, *, multiclass: bool = False) -> FiniteClass:
    """A class from an iterable or mapping of sets, a table, or a graph's closed neighbourhoods.

    The result of `count` gives the labellings of its points.

    Sequences of one length are the rows of a table if they hold only 0 and 1 (or −1 and 1), if
    one repeats a value, or if a `multiclass` table is expected. Other sequences are sets.

    >>> as_class([[0, 1, 1], [1, 0, 0]]).as_sets(), as_class([[0, 1], [1, 2]]).as_sets()
    ({0: (1, 2), 1: (0,)}, {0: (0, 1), 1: (1, 2)})
    """
    if isinstance(concepts, FiniteClass):
        return concepts
    if hasattr(concepts, "as_finite"):
        return as_class(concepts.as_finite())
    if hasattr(concepts, "adjacency") or hasattr(concepts, "targets"):
        return FiniteClass.from_graph(concepts)
    if getattr(concepts, "ndim", 1) != 1:
        return FiniteClass.from_table(concepts)
    if isinstance(concepts, str | bytes) or not isinstance(concepts, Iterable):
        kinds = "sets, a table or a graph (read_class reads a file)"
        raise InputError(f"a class is given as {kinds}, not as {type(concepts).__name__}")
    names = tuple(concepts) if isinstance(concepts, Mapping) else None
    rows = list(concepts.values() if isinstance(concepts, Mapping) else concepts)
    if any(map(callable, rows)):
        raise InputError("predicates need points: use FiniteClass.from_predicates")
    if any(isinstance(row, Mapping) for row in rows):
        raise InputError("a concept is a set or a row of labels, not a mapping")
    if table := _as_rows(rows, multiclass):
        return FiniteClass.from_table(table, concepts=names)
    return FiniteClass.from_sets(rows if names is None else concepts)


def _as_rows(rows: list[Any], multiclass: bool) -> list[list[Any]] | None:
    if not all(isinstance(row, list | tuple | str | np.ndarray) for row in rows):
        return None
    with suppress(TypeError):  # `from_sets` explains what cannot be hashed
        values, even = set(chain.from_iterable(rows)), len(set(map(len, rows))) == 1
        binary = any(values <= pair for pair in ({0, 1}, {-1, 1}, {"0", "1"}))
        repeats = any(len(set(row)) < len(row) for row in rows)
        if even and (binary or multiclass or repeats):
            return list(map(list, rows))
        if (binary or multiclass) and repeats:
            raise InputError("the rows of the table differ in length")
        if even and len(rows[0]) > 1 and any(map(_is_fractional, values)):
            raise InputError(
                "these rows look like a table of reals, which pseudo and fat-shattering measure; "
                "if they are sets of points, give each as a set"
            )
    return None


def _is_fractional(value: object) -> bool:
    return isinstance(value, Real) and value % 1 != 0


def _in_order(points: Iterable[Any]) -> tuple[Hashable, ...]:
    """Sorted, so that a result never depends on the order in which Python walks a set."""
    try:
        return tuple(sorted(points))
    except TypeError:
        return tuple(sorted(points, key=repr))


def _names(given: Iterable[Hashable], what: str) -> tuple[Hashable, ...]:
    try:
        hash(names := tuple(given))
    except TypeError as error:
        raise InputError(f"the {what}s must be a list of hashable names: {error}") from None
    return names


def _checked(names: Names | None, count: int, what: str) -> Names:
    if names is None:
        return range(count)
    names = _names(names, what)
    if len(names) != count:
        raise InputError(f"there are {counted(len(names), 'name')} for {counted(count, what)}")
    if len(set(names)) < count:
        seen: dict[Hashable, int] = {}
        twice = next(name for i, name in enumerate(names) if seen.setdefault(name, i) != i)
        raise InputError(f"two {what}s have the name {quoted(twice)}")
    return names


def _dense_labels(table: Any) -> tuple[Matrix, Names]:
    values = np.asarray(table)
    if values.ndim != 2:
        raise ValueError(f"it has {counted(values.ndim, 'axis', 'axes')}, not 2")
    for zero, one in ((0, 1), ("0", "1")):
        ones = values == one
        if (ones | (values == zero)).all():
            return csr_array(ones).astype(np.int32), (0, 1)
    if hasattr(table, "dtype") and values.dtype != object:
        distinct, codes = np.unique(values, return_inverse=True)
        labels = tuple(map(_plain, distinct))
    else:  # one type for all the cells would round large integers, or take 1 for "1"
        cells = list(map(_plain, chain.from_iterable(table)))
        labels = _in_order(set(cells))
        place = {label: code for code, label in enumerate(labels)}
        codes = np.array([place[cell] for cell in cells])
    return csr_array(codes.reshape(len(values), values.shape[1]), dtype=np.int32), labels


def _plain(label: Any) -> Hashable:
    """NumPy's values as Python's. A short float stays the decimal that it prints as."""
    if isinstance(label, np.float16 | np.float32):
        return float(str(label))
    return cast(Hashable, label.item() if isinstance(label, np.generic) else label)


def _sparse_labels(table: Any) -> tuple[Matrix, Names]:
    if table.ndim != 2:
        raise ValueError("it must have 2 axes")
    cells = csr_array(table, copy=True)
    cells.sum_duplicates()
    cells.eliminate_zeros()
    labels, codes = np.unique(cells.data, return_inverse=True)
    matrix = csr_array((codes + 1, cells.indices, cells.indptr), cells.shape, dtype=np.int32)
    return matrix, (0, 1) if (labels == 1).all() else (0, *map(_plain, labels))


def _frame_values(frame: Any) -> tuple[list[Any], Names, Names]:
    """A data frame's columns of labels, their headings, and the rows' names, all as they stand."""
    table = lay_out(from_frame(frame, bare=True), Purpose("point", "matrix"), AS_FOUND)
    table, headings = with_roles(table, AS_FOUND), list(frame.columns)
    names = getattr(frame, "index", range(len(frame)))
    if table.naming is not None:
        names = frame[headings[table.naming]].to_list()
    columns = [table.arrays[j] for j in table.values]
    return columns, [headings[j] for j in table.values], tuple(names)
