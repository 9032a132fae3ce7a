"""The Rademacher complexity: ½ less the mean distance from a labelling to the nearest concept, ÷ n.

A labelling's bits are split in three. For each value of the *top* bits, a block of bytes that fits
the cache holds a distance for each value of the others. Each concept first writes its distances
along the *lane* bits into one row of the block. A pass for each *row* bit then lets every row
improve on its neighbour. Both steps work on whole rows, many bytes to an instruction.
"""

from fractions import Fraction
from functools import partial
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from shatter.certificates.finite_evidence import Evidence
from shatter.certificates.finite_rademacher import MAX_RECOUNTED, most_gain
from shatter.compiled.bits import popcount, stopped
from shatter.compiled.jit import compile_with, step
from shatter.finite.sparse import Indices, Matrix, Words, holder_counts, packed
from shatter.finite.witnesses import Estimate
from shatter.runtime import Deadline, StopFlag, parallel_map

type Bytes = NDArray[np.uint8]

MAX_EXACT = 34
"""The most points on which the concepts differ, for an exact value."""

_LANE_BITS = 8
_LANES = 1 << _LANE_BITS
_MAX_ROW_BITS = 14
_FAR = 100
_SHARES = 16
_DRAWS, _FEWEST_DRAWS, _DRAWN_WORDS = 100_000, 100, 2**30
_CONFIDENCE = 0.95


@step
def _lower_to(row: Bytes, other: Bytes, extra: np.uint8) -> None:
    for lane in range(_LANES):
        row[lane] = min(row[lane], np.uint8(other[lane] + extra))


@step
def _exchange(one: Bytes, other: Bytes) -> None:
    for i in range(len(one)):
        a, b = one[i], other[i]
        one[i], other[i] = min(a, np.uint8(b + 1)), min(b, np.uint8(a + 1))


@partial(compile_with, _nrt=False)
def _total_distance(
    concepts: Indices, lanes: Bytes, block: Bytes, row_bits: int, tops: Indices, flag: StopFlag
) -> int:
    """The sum of the distances of the labellings with these top bits, or −1 if stopped."""
    total, below = 0, _LANE_BITS + row_bits
    for top in tops:
        if stopped(flag):
            return -1
        for i in range(len(block)):
            block[i] = _FAR
        for concept in concepts:
            row, extra = concept & len(block) - _LANES, popcount(np.uint64(concept >> below ^ top))
            _lower_to(block[row : row + _LANES], lanes[concept & _LANES - 1], np.uint8(extra))
        for bit in range(_LANE_BITS, below):
            half = 1 << bit
            for start in range(0, len(block), 2 * half):
                _exchange(block[start : start + half], block[start + half : start + 2 * half])
        subtotal = np.uint32(0)
        for i in range(len(block)):
            subtotal = np.uint32(subtotal + block[i])
        total += int(subtotal)
    return total


def _gain(table: Matrix, jobs: int, flag: StopFlag) -> Fraction | None:
    """n times the complexity, or None if stopped. Points on which all agree fill up the lanes."""
    concepts = np.unique(table @ (1 << np.arange(table.shape[1])))
    width = max(table.shape[1], _LANE_BITS)
    row_bits = min(width - _LANE_BITS, _MAX_ROW_BITS, len(concepts).bit_length() - 1)
    numbers = np.arange(_LANES, dtype=np.uint8)
    lanes = np.bitwise_count(numbers[:, None] ^ numbers)

    def total(tops: Indices) -> int:
        block = np.empty(_LANES << row_bits, dtype=np.uint8)
        return _total_distance(concepts, lanes, block, row_bits, tops, flag)

    every = np.arange(1 << width - _LANE_BITS - row_bits)
    totals = list(parallel_map(total, np.array_split(every, min(len(every), _SHARES)), jobs=jobs))
    return None if -1 in totals else Fraction(width, 2) - Fraction(sum(totals), 1 << width)


def _varying(matrix: Matrix) -> Indices:
    """The points on which the concepts differ, the most evenly split first."""
    rarer = holder_counts(matrix)[1]
    return np.argsort(-rarer, kind="stable")[: np.count_nonzero(rarer)]


def rademacher(matrix: Matrix, deadline: Deadline, jobs: int) -> Evidence:
    """Bounds for a class with at least one concept and one point."""
    (count, points), varying = matrix.shape, _varying(matrix)
    recounted = np.sort(varying[:MAX_RECOUNTED])
    least = _gain(matrix[:, recounted], 1, np.zeros(1, dtype=np.uint8)) or Fraction(0)
    most = min(least + Fraction(len(varying) - len(recounted), 2), most_gain(count, len(varying)))
    if least < most and len(varying) <= MAX_EXACT:
        whole = deadline.run(partial(_gain, matrix[:, varying], jobs), lambda: "adding distances")
        least, most = (least, most) if whole is None else (whole, whole)
    return Evidence("rademacher", least / points, most / points, tuple(recounted.tolist()))


@partial(compile_with, _nrt=False)
def _sampled_distance(rows: Words, labellings: Words) -> int:
    total = 0
    for labelling in labellings:
        nearest = 64 * len(labelling)
        for r in range(len(rows)):
            distance = 0
            for w in range(len(labelling)):
                distance += popcount(rows[r, w] ^ labelling[w])
            nearest = min(nearest, distance)
        total += nearest
    return total


def estimate(matrix: Matrix, rng: np.random.Generator) -> Estimate:
    """From random labellings, in about a second. Their number is fixed beforehand.

    One label moves a distance by at most 1, so McDiarmid's inequality gives the interval.
    """
    table = matrix[:, _varying(matrix)]
    rows, (_, varying), points = packed(table), table.shape, matrix.shape[1]
    draws = max(_FEWEST_DRAWS, min(_DRAWS, _DRAWN_WORDS // rows.size, 2**22 // rows.shape[1]))
    labellings = rng.integers(2**64, size=(draws, rows.shape[1]), dtype=np.uint64)
    labellings[:, -1] >>= np.uint64(-varying % 64)
    value = (varying / 2 - _sampled_distance(rows, labellings) / draws) / points
    error = sqrt(varying * log(2 / (1 - _CONFIDENCE)) / (2 * draws)) / points
    return Estimate(value, value - error, value + error, _CONFIDENCE, draws)
