"""Operations on sparse tables that several searches need. A row is a concept, a column a point."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

type Matrix = csr_array[np.int32]
type Indices = NDArray[np.int64]
type Words = NDArray[np.uint64]

_BLOCK = 512


def from_cells(
    rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], labels: ArrayLike | None = None
) -> Matrix:
    """The table with these cells set: to their labels, or else to 1 however often they come."""
    cells = np.asarray(rows, dtype=np.int32), np.asarray(columns, dtype=np.int32)
    values = np.asarray(np.ones(len(cells[0])) if labels is None else labels, dtype=np.int32)
    matrix = csr_array((values, cells), shape=shape)
    if labels is None:
        matrix.data.fill(1)
    return matrix


def transposed(matrix: Matrix) -> Matrix:
    return matrix.T.tocsr()


def row_of_each_cell(matrix: Matrix) -> Indices:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def first_copies(matrix: Matrix) -> Indices:
    """For each row, the first row that equals it. Only rows whose hashes meet are compared."""
    weights = np.random.default_rng(0).integers(2**63, size=matrix.shape[1])
    hashes = np.asarray(matrix @ weights)
    ordered = np.sort(hashes)
    suspects = np.flatnonzero(np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]]))
    first = np.arange(matrix.shape[0])
    if len(suspects):
        part = matrix[suspects]
        cells = np.stack([part.indices, part.data], axis=1, dtype=np.int32).tobytes()
        ends = (8 * part.indptr.astype(np.int64)).tolist()
        seen: dict[bytes, int] = {}
        first[suspects] = [
            seen.setdefault(cells[start:end], row)
            for row, start, end in zip(suspects.tolist(), ends, ends[1:])
        ]
    return first


def distinct_rows(matrix: Matrix) -> Indices:
    """The rows that equal no earlier row."""
    return np.flatnonzero(first_copies(matrix) == np.arange(matrix.shape[0]))


def holder_counts(matrix: Matrix) -> tuple[Indices, Indices]:
    """For each point, how many concepts hold it, and how many give it its rarer label."""
    holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return holders, np.minimum(holders, matrix.shape[0] - holders)


def minorities(matrix: Matrix, most: int | None = None) -> tuple[Indices, Matrix]:
    """The points that split the concepts, one for each way to split them, the most even first.

    Beside them is a table with a row for each: the concepts that give it its rarer label. No
    binary measure but the dual one changes when a point's labels are swapped. Only the `most`
    most even points are looked at, so a smaller `most` gives the start of the same list.
    """
    count, (holders, rarer) = matrix.shape[0], holder_counts(matrix)
    points = np.argsort(-rarer, kind="stable")[: np.count_nonzero(rarer)][:most]
    sides = transposed(matrix[:, points])
    in_first = sides.indices[sides.indptr[:-1]] == 0  # settles an even split
    swapped = np.flatnonzero(2 * holders[points] + in_first > count)
    if len(swapped):  # these rows are at least half full, so no sparse table is made dense
        rows, cells = np.repeat(swapped, count), np.tile(np.arange(count), len(swapped))
        sides = abs(sides - from_cells(rows, cells, sides.shape))
    kept = distinct_rows(sides)
    return points[kept], sides[kept]


def packed(matrix: Matrix) -> Words:
    """Each row as a bitset, in 64-bit words."""
    width = (matrix.shape[1] + 63) // 64
    words = np.zeros(matrix.shape[0] * width, dtype=np.uint64)
    bits = np.uint64(1) << (matrix.indices & 63).astype(np.uint64)
    np.add.at(words, row_of_each_cell(matrix) * width + (matrix.indices >> 6), bits)
    return words.reshape(matrix.shape[0], width)


def full_set(size: int) -> Words:
    """The bitset of 0, …, size − 1."""
    words = np.full((size + 63) // 64, 2**64 - 1, dtype=np.uint64)
    words[-1:] >>= np.uint64(-size % 64)
    return words


def members(bitsets: Words) -> tuple[tuple[int, ...], ...]:
    """What each row of bitsets holds. Only the words that are not 0 are unpacked."""
    rows, words = np.nonzero(bitsets)
    bits = np.unpackbits(bitsets[rows, words].view(np.uint8), bitorder="little")
    word, bit = np.divmod(np.flatnonzero(bits), 64)
    held = tuple((64 * words[word] + bit).tolist())
    ends = np.searchsorted(rows[word], np.arange(len(bitsets) + 1)).tolist()
    return tuple(held[start:end] for start, end in pairwise(ends))


def distances(matrix: Matrix) -> NDArray[np.int32]:
    """For every two rows of 0 and 1, the number of columns in which they differ."""
    exact = np.float32 if matrix.shape[1] < 2**24 else np.float64
    table: NDArray[np.floating] = np.asarray(matrix.toarray(), dtype=exact)
    apart = np.empty((len(table), len(table)), dtype=np.int32)
    for start in range(0, len(table), _BLOCK):
        block = table[start : start + _BLOCK]
        apart[start : start + _BLOCK] = (1 - 2 * block) @ table.T + block.sum(axis=1)[:, None]
    return apart
