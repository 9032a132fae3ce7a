"""A unit for each name, in which a formula's numbers are of order 1, as the search assumes.

Terms that are added or compared should be of one magnitude. In logarithms these wishes are linear
equations, which least squares settles.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from shatter.formulas.tree import COMPARISONS, CONNECTIVES, TRANSCENDENTAL, Node, Table, fold, names

type Units = Mapping[str, Fraction]
type _Size = NDArray[np.float64] | None
"""log₁₀ of a magnitude, as a linear form in those of the names and 1. Zero has none."""

_FIRMLY = 1e3


def balanced_units(
    nodes: Sequence[Node], known: Units, rng: np.random.Generator | None = None
) -> Units:
    """Powers of ten for all the names, near the known magnitudes.

    Where the constants pull different ways, `rng` lets some of them win.
    """
    places = {name: i for i, name in enumerate(dict.fromkeys([*names(*nodes), *known]))}
    wishes: list[NDArray[np.float64]] = []

    def form(place: int, value: float = 1.0) -> NDArray[np.float64]:
        return np.where(np.arange(len(places) + 1) == place, value, 0.0)

    def constant(value: Fraction) -> _Size:
        if not value:
            return None
        return form(len(places), math.log10(abs(value.numerator)) - math.log10(value.denominator))

    def alike(*terms: _Size) -> _Size:
        if not (sizes := [term for term in terms if term is not None]):
            return None
        weights = 10 ** rng.uniform(-3, 0, len(sizes)) if rng else np.ones(len(sizes))
        mean: NDArray[np.float64] = np.average(sizes, axis=0, weights=weights**2)
        wishes.extend(weight * (size - mean) for weight, size in zip(weights, sizes))
        return mean

    def of_order_one(argument: _Size) -> _Size:
        alike(argument, one)
        return one

    def product(*factors: _Size) -> _Size:
        sizes = [factor for factor in factors if factor is not None]
        return np.sum(sizes, axis=0) if len(sizes) == len(factors) else None

    def truth(*_: _Size) -> _Size:
        return one

    one = constant(Fraction(1))
    table: Table = {
        "number": constant,
        "name": lambda text: form(places[text]),
        "*": product,
        "^": lambda size, exponent: product(*[size] * exponent),
        **dict.fromkeys(("+", "neg", "abs", "min", "max", *COMPARISONS), alike),
        **dict.fromkeys(TRANSCENDENTAL, of_order_one),
        **dict.fromkeys(("indicator", *CONNECTIVES), truth),
    }
    fold(Node("and", tuple(nodes)), table)
    for name, value in known.items():
        if (size := constant(value)) is not None:
            wishes.append(_FIRMLY * (form(places[name]) - size))
    system = np.array([*wishes, form(0, 0.0)])
    exponents = np.linalg.lstsq(system[:, :-1], -system[:, -1], rcond=1e-9)[0]
    return {name: Fraction(10) ** round(exponents[i]) for name, i in places.items()}
