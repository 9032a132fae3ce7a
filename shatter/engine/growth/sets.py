"""Point sets with many traces, found with the compiled count. The caller counts them exactly."""

import math
from fractions import Fraction
from functools import partial
from itertools import batched, combinations_with_replacement, permutations

import numpy as np

from shatter.classes.base import ConceptClass
from shatter.classes.structure import order_seen
from shatter.compiled.random import streams
from shatter.engine.energy.orders import Floats
from shatter.engine.energy.program import compile_class
from shatter.engine.energy.walk import count_missing, walk
from shatter.exact.numbers import Point
from shatter.runtime import Deadline

_MAX_LABELLINGS = 5e8  # over all orders: some seconds
_BATCH = 2**14
_STEPS = 4000
_SCALES = np.array([10, 100, 10**3, 10**4, 10**6])


def annealed(
    concepts: ConceptClass, n: int, rng: np.random.Generator, deadline: Deadline
) -> tuple[Point, ...]:
    """One walk from a random start, at a temperature that suits the number of traces."""
    program, geometry = compile_class(concepts, n)
    if geometry is None:
        points = rng.random((n, concepts.dim)).argsort(axis=0) / n
    else:
        points = rng.uniform(-1, 1, (n, concepts.dim)) * geometry.reach
    missing = int(count_missing(program, geometry, points[None])[0])
    hot = min(0.1, 0.01 * (2**n - missing) / (missing + 2))
    stream = streams(rng, 1)[0]
    if missing:
        deadline.run(partial(walk, program, geometry, points, _STEPS, hot, hot / 20, stream))
    if geometry is None:
        return _ranked(concepts, points)
    rounded = np.rint(points * _SCALES[:, None, None])
    best = count_missing(program, geometry, rounded / _SCALES[:, None, None]).argmin()
    return _exact(rounded[best], int(_SCALES[best]))


def has_few_orders(concepts: ConceptClass, n: int) -> bool:
    if not order_seen(concepts.structure) or n < 2:
        return False
    orders = math.comb(math.factorial(n) // 2 + concepts.dim - 2, concepts.dim - 1)
    return bool(orders * 2**n <= _MAX_LABELLINGS)


def best_order(concepts: ConceptClass, n: int, deadline: Deadline) -> tuple[Point, ...]:
    """The set with the most traces of all, for a class that sees only order.

    Breaking a tie loses no trace, and neither does reversing an axis or swapping two.
    """
    program, _ = compile_class(concepts, n)
    orders = np.array([order for order in permutations(range(n)) if order[0] < order[-1]]) / n
    choices = combinations_with_replacement(range(len(orders)), concepts.dim - 1)
    least, best = math.inf, np.zeros((n, concepts.dim))
    for batch in batched(choices, _BATCH, strict=False):
        deadline.check()
        chosen = np.pad(np.array(batch, np.int64), ((0, 0), (1, 0)))  # the first axis has order 0
        sets = np.ascontiguousarray(orders[chosen].transpose(0, 2, 1))
        missing = count_missing(program, None, sets)
        if missing.min() < least:
            least, best = int(missing.min()), sets[missing.argmin()]
    return _ranked(concepts, best)


def _ranked(concepts: ConceptClass, points: Floats) -> tuple[Point, ...]:
    scale = len(points) if order_seen(concepts.structure) == "cyclic" else 1
    return _exact(points.argsort(axis=0).argsort(axis=0).astype(float), scale)


def _exact(whole: Floats, scale: int) -> tuple[Point, ...]:
    return tuple(sorted(tuple(Fraction(int(x), scale) for x in point) for point in whole))
