"""Products of half-lines and cones of positive definite matrices, tested exactly."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from shatter.exact.matrices import Matrix, Vector, integral, solve

_KEPT_BITS = (48, 192, 768)


@dataclass(frozen=True)
class Cone:
    """The vectors whose `scalars` first entries are positive and whose blocks are definite.

    A vector lists the scalars, then the upper triangle of each symmetric block, row by row.
    The cone is its own dual under the product `dot(paired(x), y)`.

    >>> Cone(1, (2,)).contains([5, 2, 1, 1]), Cone(1, (2,)).contains([5, 1, 1, 1])
    (True, False)
    """

    scalars: int
    blocks: tuple[int, ...] = ()

    @cached_property
    def centre(self) -> list[int]:
        """Ones and identity matrices."""
        identities = ([[int(i == j) for j in range(n)] for i in range(n)] for n in self.blocks)
        return self.join([1] * self.scalars, identities)

    def paired(self, vector: Sequence[int]) -> list[int]:
        """The vector with its off-diagonal entries doubled, as each stands for two."""
        return [x if diagonal else 2 * x for x, diagonal in zip(vector, self.centre)]

    def split[T](self, vector: Sequence[T]) -> tuple[Sequence[T], list[list[list[T]]]]:
        """The scalars, and each block as a full matrix."""
        matrices = [[[vector[i] for i in row] for row in block] for block in self._places]
        return vector[: self.scalars], matrices

    @staticmethod
    def join[T](scalars: Iterable[T], matrices: Iterable[Sequence[Sequence[T]]]) -> list[T]:
        return [*scalars, *(x for m in matrices for i, row in enumerate(m) for x in row[i:])]

    def contains(self, vector: Vector, *, strictly: bool = True) -> bool:
        scalars, matrices = self.split(integral(vector)) if self.blocks else (vector, [])
        return all(x > 0 if strictly else x >= 0 for x in scalars) and all(
            _is_definite(matrix, strictly) for matrix in matrices
        )

    @cached_property
    def _places(self) -> list[list[list[int]]]:
        place, blocks = self.scalars, []
        for size in self.blocks:
            block = [[0] * size for _ in range(size)]
            for i in range(size):
                for j in range(i, size):
                    block[i][j] = block[j][i] = place
                    place += 1
            blocks.append(block)
        return blocks


def nonpositive_direction(matrix: Sequence[Sequence[int]]) -> list[int] | None:
    """A vector v ≠ 0 with vᵀMv ≤ 0, or None if the symmetric matrix M is positive definite."""
    k = _failing_pivot([list(row) for row in matrix], strictly=True)
    if k is None:
        return None
    leading: Matrix = [row[:k] for row in matrix[:k]]
    head = solve(leading, [-row[k] for row in matrix[:k]]) if k else []
    assert head is not None  # the leading block is definite
    return integral([*head, 1]) + [0] * (len(matrix) - k - 1)


def _is_definite(matrix: list[list[int]], strictly: bool) -> bool:
    """Long entries are first cut short, which is enough unless the matrix is nearly singular.

    Cutting moves each entry by less than 1, and so each eigenvalue by less than the size n.
    """
    n, sizes = len(matrix), [row[i].bit_length() for i, row in enumerate(matrix)]
    for kept in _KEPT_BITS:
        if n < 3 or min(sizes) < 2 * kept:
            break
        shifts = [(size - kept) // 2 for size in sizes]
        short = [[x >> a + b for x, b in zip(row, shifts)] for row, a in zip(matrix, shifts)]
        for slack in (-n, n):
            moved = [[*row[:i], row[i] + slack, *row[i + 1 :]] for i, row in enumerate(short)]
            if (_failing_pivot(moved, strictly=True) is None) == (slack < 0):
                return slack < 0
    return _failing_pivot(matrix, strictly) is None


def _failing_pivot(matrix: list[list[int]], strictly: bool) -> int | None:
    """Where symmetric elimination shows that a matrix is not (semi)definite. Overwrites it."""
    previous = 1
    for k, top in enumerate(matrix):
        pivot = top[k]
        if pivot == 0 and not strictly and not any(top[k:]):
            continue
        if pivot <= 0:
            return k
        for i in range(k + 1, len(matrix)):  # Bareiss: the division is exact
            row, factor = matrix[i], top[i]
            row[i:] = [(a * pivot - factor * b) // previous for a, b in zip(row[i:], top[i:])]
        previous = pivot
    return None
