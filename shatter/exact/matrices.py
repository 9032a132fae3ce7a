"""Exact linear algebra. Fractions go in and come out; FLINT's own types stay in this package."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, compress, count
from operator import mul
from typing import cast

import flint

type Number = Fraction | int
type Vector = Sequence[Number]
type Matrix = Sequence[Vector]


_PRIME = 2**31 - 1
_LARGE = 60


def dot(a: Vector, b: Vector) -> Number:
    return sum(x * y for x, y in zip(a, b, strict=True) if x and y)


def transpose[T](rows: Sequence[Sequence[T]]) -> list[tuple[T, ...]]:
    return list(zip(*rows))


def common_denominator(vector: Vector) -> int:
    return math.lcm(*(x.denominator for x in vector))


def integral(vector: Vector) -> list[int]:
    """The smallest positive multiple of a vector whose entries are integers."""
    if set(map(type, vector)) == {int}:
        whole = cast(list[int], list(vector))
    else:
        scale = common_denominator(vector)
        whole = [x.numerator * (scale // x.denominator) for x in vector]
    divisor = math.gcd(*whole)
    return whole if divisor <= 1 else [x // divisor for x in whole]


def integer_matrix(rows: Matrix, width: int) -> flint.fmpz_mat:
    """The rows, each scaled to integers, which changes neither rank nor kernel."""
    return flint.fmpz_mat(len(rows), width, [x for row in rows for x in integral(row)])


def rank(rows: Matrix) -> int:
    """The rank. Full rank modulo a prime proves full rank, and is much quicker to find."""
    if not rows or not rows[0]:
        return 0
    if alone := _alone_in_a_column(rows):
        return len(alone) + rank([row for i, row in enumerate(rows) if i not in alone])
    matrix = integer_matrix(rows, len(rows[0]))
    full = min(len(rows), len(rows[0]))
    if flint.nmod_mat(matrix, _PRIME).rank() == full:
        return full
    return full - len(_kernel(matrix if matrix.ncols() == full else matrix.transpose()))


def independent_rows(rows: Matrix) -> list[int]:
    """The places of rows that are independent, earliest first, found modulo a prime.

    They are certainly independent, but on rare input there is a larger such set.
    """
    alone = _alone_in_a_column(rows)
    others = [i for i in range(len(rows)) if i not in alone]
    columns = integer_matrix([rows[i] for i in others], len(rows[0])).transpose()
    return sorted(alone.union(others[i] for i in _modular_pivots(columns)))


def _alone_in_a_column(rows: Matrix) -> set[int]:
    """The rows with a column's only nonzero entry, which are in no dependence with the others.

    Setting them aside makes light work of a large sparse matrix.
    """
    if len(rows) <= _LARGE:
        return set()
    supports = [list(compress(count(), row)) for row in rows]
    entries = Counter(chain.from_iterable(supports))
    only = {column for column, number in entries.items() if number == 1}
    return {i for i, support in enumerate(supports) if not only.isdisjoint(support)}


def basis_rows(rows: Matrix) -> list[int]:
    """The places of rows that are a basis of the row space."""
    columns = integer_matrix(rows, len(rows[0])).transpose()
    if len(pivots := _modular_pivots(columns)) == len(rows):
        return pivots
    reduced, _, count = columns.rref()
    return _pivots(reduced, count)


def _modular_pivots(matrix: flint.fmpz_mat) -> list[int]:
    return _pivots(*flint.nmod_mat(matrix, _PRIME).rref())


def _pivots(reduced: flint.fmpz_mat | flint.nmod_mat, count: int) -> list[int]:
    pivots, column = [], 0
    for row in range(count):
        while not reduced[row, column]:
            column += 1
        pivots.append(column)
    return pivots


def product(left: Sequence[Sequence[int]], right: Sequence[Sequence[int]]) -> list[list[int]]:
    """The product of two integer matrices."""
    result = flint.fmpz_mat(list(map(list, left))) * flint.fmpz_mat(list(map(list, right)))
    return [list(map(int, row)) for row in result.tolist()]


def combination(coefficients: Sequence[int], vectors: Sequence[Sequence[int]]) -> list[int]:
    """A linear combination of integer vectors."""
    return [sum(map(mul, coefficients, column)) for column in zip(*vectors)]


def kernel(rows: Matrix, width: int) -> list[list[int]]:
    """A basis of integer vectors for {x : rows · x = 0}."""
    return _kernel(integer_matrix(rows, width))


def _kernel(matrix: flint.fmpz_mat) -> list[list[int]]:
    if min(matrix.nrows(), matrix.ncols()) > _LARGE and (lifted := _lifted_kernel(matrix)):
        return lifted
    basis, nullity = matrix.nullspace()
    return [integral([int(basis[i, j]) for i in range(matrix.ncols())]) for j in range(nullity)]


def _lifted_kernel(matrix: flint.fmpz_mat) -> list[list[int]] | None:
    """A small kernel by p-adic lifting, whose cost follows the size of the answer's numbers.

    Elimination would carry numbers as long as the determinant. None if this does not apply.
    """
    pivots, table = _modular_pivots(matrix), matrix.tolist()
    free = sorted(set(range(matrix.ncols())) - set(pivots))
    if not 0 < len(free) <= len(pivots) // 16:
        return None
    if len(pivots) < len(table):
        table = [table[i] for i in _modular_pivots(matrix.transpose())]
    square, rest = (
        flint.fmpq_mat(flint.fmpz_mat([[row[j] for j in columns] for row in table]))
        for columns in (pivots, free)
    )
    solved = square.solve(rest, algorithm="dixon")  # type: ignore[call-arg]
    solution, scale = solved.numer_denom()
    basis = flint.fmpz_mat(matrix.ncols(), len(free))
    for k, j in enumerate(free):
        basis[j, k] = scale
        for i, pivot in enumerate(pivots):
            basis[pivot, k] = -solution[i, k]
    if not (matrix * basis).is_zero():  # the prime hid some of the rank
        return None
    return [integral(list(map(int, vector))) for vector in basis.transpose().tolist()]


def echelon(rows: Matrix, first: int) -> dict[int, list[Fraction]]:
    """The reduced row echelon form: each pivot's column, and its row from column `first` on."""
    width = len(rows[0])
    reduced, scale, count = integer_matrix(rows, width).rref()
    return {
        column: [Fraction(int(reduced[row, j]), int(scale)) for j in range(first, width)]
        for row, column in enumerate(_pivots(reduced, count))
    }


def solve(rows: Matrix, target: Vector) -> list[Fraction] | None:
    """Some x with rows · x = target, or None if there is none."""
    width = len(rows[0])
    augmented = [[*row, -b] for row, b in zip(rows, target, strict=True)]
    found = next((x for x in kernel(augmented, width + 1) if x[-1]), None)
    return None if found is None else [Fraction(x, found[-1]) for x in found[:-1]]
