"""Random numbers for kernels: SplitMix64, with its state in a one-word array.

Passing a NumPy Generator into a kernel costs about 10 µs a call. An array costs nothing, and is
copied and pickled like any other state.
"""

import math

import numpy as np
from numpy.typing import NDArray

from shatter.compiled.jit import inline, routine, step
from shatter.runtime import Seed, generator

type Stream = NDArray[np.uint64]


def streams(rng: Seed, count: int) -> Stream:
    """Independent streams, one a row. Row i depends on the seed alone, not on `count`."""
    return generator(rng).integers(2**64, size=(count, 1), dtype=np.uint64)


@step
def next_word(stream: Stream) -> np.uint64:
    z: np.uint64 = stream[0] + np.uint64(0x9E3779B97F4A7C15)
    stream[0] = z
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def uniform(stream: Stream) -> float:
    """A draw from [0, 1)."""
    return float(np.int64(next_word(stream) >> np.uint64(11))) * 2.0**-53


@inline
def below(stream: Stream, count: int) -> int:
    """A draw from 0, …, count − 1."""
    return int(uniform(stream) * count)


@inline
def exponential(stream: Stream) -> float:
    """A draw with density exp(−x)."""
    return -math.log(1.0 - uniform(stream))


def _ziggurat(layers: int, edge: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Stack rectangles of equal area over exp(−x²/2): their widths, and their floors' heights.

    The lowest is widened by the area of the tail beyond `edge`.
    """
    height = math.exp(-(edge**2) / 2)
    area = edge * height + math.sqrt(math.pi / 2) * math.erfc(edge / math.sqrt(2))
    widths, floors = [area / height, edge], [0.0, height]
    for _ in range(layers - 2):
        floors.append(floors[-1] + area / widths[-1])
        widths.append(math.sqrt(-2 * math.log(floors[-1])))
    return np.array([*widths, 0.0]), np.array([*floors, 1.0])


_LAYERS, _EDGE = 256, 3.6541528853610088  # the edge at which the stack ends at height 1
_WIDTHS, _FLOORS = _ziggurat(_LAYERS, _EDGE)


@inline
def normal(stream: Stream) -> float:
    """A standard normal draw, by Marsaglia and Tsang's ziggurat: 99% of them cost one word."""
    layer, x = _point_in_stack(stream)
    return x if abs(x) < _WIDTHS[layer + 1] else _normal_near_edge(stream, layer, x)


@step
def _point_in_stack(stream: Stream) -> tuple[int, float]:
    word = np.int64(next_word(stream))
    layer = word & (_LAYERS - 1)
    return layer, (word >> 11) * 2.0**-52 * _WIDTHS[layer]  # type: ignore[return-value]


@routine
def _normal_near_edge(stream: Stream, layer: int, x: float) -> float:
    """The rare draws. Inlined, their loop would take registers from the loop that calls it."""
    while abs(x) >= _WIDTHS[layer + 1]:
        if layer == 0:
            return math.copysign(_normal_tail(stream), x)
        height = _FLOORS[layer] + uniform(stream) * (_FLOORS[layer + 1] - _FLOORS[layer])
        if height < math.exp(-x * x / 2):
            break
        layer, x = _point_in_stack(stream)
    return x


@step
def _normal_tail(stream: Stream) -> float:
    while True:
        excess = exponential(stream) / _EDGE
        if excess * excess < 2 * exponential(stream):
            return _EDGE + excess


@inline
def gamma(stream: Stream, shape: float) -> float:
    """A draw from Gamma(shape, 1), by Marsaglia and Tsang's squeeze."""
    # The squeeze needs a shape of at least 1, and Gamma(s) = Gamma(s + 1) × uniform^(1/s).
    factor = 1.0 if shape >= 1 else math.exp(-exponential(stream) / shape)
    centre = shape + (shape < 1) - 1 / 3
    spread = 1 / math.sqrt(9 * centre)
    while True:
        x, u = normal(stream), uniform(stream)
        root = 1 + spread * x
        cube, square = root * root * root, x * x
        if root > 0 and (
            u < 1 - 0.0331 * square * square
            or math.log(u) < square / 2 + centre * (1 - cube + math.log(cube))
        ):
            return factor * centre * cube


@inline
def beta(stream: Stream, a: float, b: float) -> float:
    """A draw from Beta(a, b). One of a and b must be at least 1, or both parts could underflow."""
    part = gamma(stream, a)
    return part / (part + gamma(stream, b))


@inline
def shuffle(stream: Stream, items: NDArray[np.int64]) -> None:
    """Put the items in a uniformly random order."""
    for last in range(len(items) - 1, 0, -1):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]


@inline
def pick(weights: NDArray[np.float64], count: int, left: float) -> int:
    """The first of `count` weights at which their running sum passes `left`, or else `count`."""
    place = 0
    # Each subtraction waits for the last, so going by fours is nearly four times as fast.
    while place + 4 <= count:
        four = (weights[place] + weights[place + 1]) + (weights[place + 2] + weights[place + 3])
        if left < four:
            break
        left -= four
        place += 4
    while place < count and left >= weights[place]:
        left -= weights[place]
        place += 1
    return place
