"""Operations on families of traces, each a bit set with one bit for every subset of the points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatter.compiled.bits import lowest_bit, popcount
from shatter.compiled.jit import routine, step

type Family = NDArray[np.uint64]
type Counts = NDArray[np.uint32]
type Integers = NDArray[np.int64]

MAX_POINTS = 20  # a count of pairs of subsets is at most 3ⁿ, which must fit in 32 bits

_ONE = np.uint64(1)
# For each of the first six points, the subsets within a word that lack it.
_WITHOUT = np.array(
    [sum(1 << s for s in range(64) if not s >> i & 1) for i in range(6)], dtype=np.uint64
)
# For a byte of a family, how many of its subsets hold each subset of the first three points.
_ABOVE = np.array(
    [[sum(b >> t & 1 for t in range(8) if t & s == s) for s in range(8)] for b in range(256)],
    dtype=np.uint32,
)


@step
def add(family: Family, mask: int) -> None:
    family[mask >> 6] |= _ONE << np.uint64(mask & 63)


@step
def has(family: Family, mask: int) -> bool:
    return bool(family[mask >> 6] >> np.uint64(mask & 63) & _ONE)


@routine
def clear(family: Family) -> None:
    for i in range(len(family)):
        family[i] = 0


@routine
def include(target: Family, source: Family) -> None:
    for i in range(len(target)):
        target[i] |= source[i]


@routine
def size(family: Family) -> int:
    total = 0
    for i in range(len(family)):
        total += popcount(family[i])
    return total


@routine
def listed(family: Family, masks: Integers) -> int:
    """Write the traces into `masks`, and return how many there are."""
    count = 0
    for i in range(len(family)):
        word = family[i]
        while word:
            masks[count] = 64 * i + lowest_bit(word)
            count += 1
            word &= word - _ONE
    return count


@routine
def complement(target: Family, source: Family, n: int) -> None:
    """Complement every trace, which reverses the bit set."""
    for i in range(len(target)):
        word = source[len(source) - 1 - i]
        for point in range(min(n, 6)):
            shift, low = np.uint64(1 << point), _WITHOUT[point]
            word = (word & low) << shift | (word >> shift) & low
        target[i] = word


@routine
def drop(family: Family, point: int) -> None:
    """Take one point out of every trace."""
    if point < 6:
        shift, low = np.uint64(1 << point), _WITHOUT[point]
        for i in range(len(family)):
            family[i] = (family[i] | family[i] >> shift) & low
        return
    stride = 1 << point - 6
    for start in range(0, len(family), 2 * stride):
        without, holding = family[start : start + stride], family[start + stride :]
        for i in range(stride):
            without[i] |= holding[i]
            holding[i] = 0


@routine
def drop_each_start(family: Family, points: Integers, spare: Family) -> None:
    """Add every trace with the first point taken out, the first two, and so on."""
    clear(spare)
    include(spare, family)
    for point in points:
        drop(spare, point)
        include(family, spare)


@routine
def differences(target: Family, first: Family, second: Family, lists: Integers) -> None:
    """All the symmetric differences of one trace from each family."""
    lefts, rights = listed(first, lists[0]), listed(second, lists[1])
    for i in range(lefts):
        for j in range(rights):
            add(target, lists[0, i] ^ lists[1, j])


@routine
def intersections(target: Family, first: Family, second: Family, counts: Counts) -> None:
    """All the intersections of one trace from each family, in time n·2ⁿ.

    A pair's intersection holds S when both traces do. So count the traces that hold each S,
    multiply, and invert by inclusion and exclusion. Arithmetic modulo 2³² loses nothing.
    """
    a, b = counts[0], counts[1]
    _count_above(a, first)
    same = first.ctypes.data == second.ctypes.data
    if not same:
        _count_above(b, second)
    other = a if same else b
    for i in range(len(a)):
        a[i] *= other[i]
    _sweep(a, np.uint32(0xFFFFFFFF))
    for i in range(len(target)):
        word = np.uint64(0)
        for byte in range(8):
            word |= np.uint64(_exactly(a[64 * i + 8 * byte :])) << np.uint64(8 * byte)
        target[i] = word


@routine
def _count_above(counts: Counts, family: Family) -> None:
    for i in range(len(family)):
        for byte in range(8):
            row = _ABOVE[family[i] >> np.uint64(8 * byte) & np.uint64(255)]
            block = counts[64 * i + 8 * byte :]
            for s in range(8):
                block[s] = row[s]
    _sweep(counts, np.uint32(1))


@routine
def _sweep(counts: Counts, sign: Any) -> None:
    """For each point from the fourth on, add `sign` times each count with it to that without."""
    for start in range(0, len(counts), 64):
        block = counts[start:]
        for stride in (8, 16, 32):  # constant strides, which the compiler unrolls
            for low in range(0, 64, 2 * stride):
                for i in range(low, low + stride):
                    block[np.uint64(i)] += sign * block[np.uint64(i + stride)]
    stride = 64
    while stride < len(counts):
        for start in range(0, len(counts), 2 * stride):
            without, holding = counts[start : start + stride], counts[start + stride :]
            for i in range(stride):
                without[i] += sign * holding[i]
        stride *= 2


@step
def _exactly(c: Counts) -> int:
    """Finish the inversion over the first three points, and mark the counts that are not 0."""
    a, b, e, f = c[0] - c[4], c[1] - c[5], c[2] - c[6], c[3] - c[7]
    return _nonzero(a, b, e, f) | _nonzero(c[4], c[5], c[6], c[7]) << 4


@step
def _nonzero(a: Any, b: Any, c: Any, d: Any) -> int:
    u = np.uint32
    low = int(u(a - b - c + d) != 0) | int(u(b - d) != 0) << 1
    return low | int(u(c - d) != 0) << 2 | int(u(d) != 0) << 3
