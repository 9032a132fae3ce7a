"""A formula as a list of steps on registers, which gives each condition a *margin*.

The margin of `e >= 0` is e; *and* is min, *or* is max, and *not* negates. So a condition holds
where its margin is positive, and the margin's gradient says how to make it hold.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatter.engine.formulas.units import Units
from shatter.formulas.tree import (
    COMPARISONS,
    Node,
    Table,
    apply,
    folder,
    number,
    parts,
    rewrite,
)

type Floats = NDArray[np.float64]

# A step reads two registers, each times a weight, as a and b. It writes the next register.
ADD, TIMES, MIN, MAX, SIN, COS, EXP, STEP = range(8)
# The registers begin with these two, then the parameters, then the coordinates.
ONE, GAP, FIRST_PARAMETER = range(3)
# The places of two of a task's conditions. Those of the labels 0 and 1 come first.
WHERE, DOMAIN = 2, 3

_MAX_SPLITS = 6
_EQUALITY_WEIGHT = 256
_LARGEST = Fraction(10**100)


class Tape(NamedTuple):
    steps: NDArray[np.uint32]
    """A row for each step: the operation and the two registers that it reads."""
    weights: Floats
    margins: NDArray[np.int64]
    """The registers that hold the margins of the task's four conditions."""
    parameters: int
    first_step: int
    """The register that the first step writes."""


def write_tape(
    conditions: Sequence[Node], parameters: Sequence[str], coordinates: Sequence[str], units: Units
) -> Tape:
    """The tape that works on the parameters and coordinates divided by their units."""
    registers = {name: i for i, name in enumerate([*parameters, *coordinates], FIRST_PARAMETER)}
    writer = _Writer(FIRST_PARAMETER + len(parameters) + len(coordinates))
    margin_of = folder(
        {**writer.operations(), "name": lambda text: _Value(registers[text], units[text])}
    )
    margins = [writer.plain(margin_of(_split_indicators(node))) for node in conditions]
    steps = np.array([key[:3] for key in writer.steps], np.uint32).reshape(-1, 3)
    weights = np.array([key[3:] for key in writer.steps], np.float64).reshape(-1, 2)
    return Tape(steps, weights, np.array(margins, np.int64), len(parameters), writer.first)


def as_float(value: Fraction) -> float:
    """The nearest float that leaves room for arithmetic."""
    return float(max(-_LARGEST, min(value, _LARGEST)))


def _split_indicators(condition: Node) -> Node:
    """An indicator has no gradient, so take both its values, unless there are too many cases."""
    if condition.op not in COMPARISONS:
        return apply(condition.op, *map(_split_indicators, condition.args))
    indicators = [part for part in parts(condition) if part.op == "indicator"]
    if not 0 < len(indicators) <= _MAX_SPLITS:
        return condition
    test = _split_indicators(indicators[0].args[0])
    on, off = (_split_indicators(rewrite(condition, {indicators[0]: number(v)})) for v in (1, 0))
    # The last case adds no truth, but keeps the margin up where the indicator does not matter.
    cases = (test, on), (apply("not", test), off), (on, off)
    return apply("or", *(apply("and", *case) for case in cases))


class _Value(NamedTuple):
    """A register of order 1, times an exact factor of any size."""

    register: int
    factor: Fraction = Fraction(1)

    def times(self, factor: Fraction | int) -> _Value:
        return _Value(self.register, self.factor * factor)


class _Writer:
    def __init__(self, first: int) -> None:
        self.first = first
        self.steps: dict[tuple[int, int, int, float, float], int] = {}

    def step(self, operation: int, a: _Value, b: _Value) -> _Value:
        key = operation, a.register, b.register, as_float(a.factor), as_float(b.factor)
        return _Value(self.steps.setdefault(key, self.first + len(self.steps)))

    def plain(self, value: _Value) -> int:
        """A register that holds the value itself."""
        return (value if value.factor == 1 else self.step(ADD, value, value.times(0))).register

    def joined(self, operation: int, *values: _Value) -> _Value:
        """A sum, minimum or maximum, in the unit of its largest term."""
        if operation == ADD:
            values = tuple(value for value in values if value.factor) or values[:1]
        unit = max(abs(value.factor) for value in values) or Fraction(1)
        terms = [value.times(1 / unit) for value in values]
        return reduce(partial(self.step, operation), terms).times(unit)

    def product(self, a: _Value, b: _Value) -> _Value:
        if ONE in (a.register, b.register):
            return _Value(max(a.register, b.register), a.factor * b.factor)
        return self.step(TIMES, _Value(a.register), _Value(b.register)).times(a.factor * b.factor)

    def power(self, base: _Value, exponent: int) -> _Value:
        if exponent == 1:
            return base
        half = self.power(base, exponent // 2)
        square = self.product(half, half)
        return self.product(square, base) if exponent % 2 else square

    def at_most(self, left: _Value, right: _Value, tie: int) -> _Value:
        """The margin of a comparison, in its own unit. Between constants it is ±1."""
        if left.register == right.register == ONE or not (left.factor or right.factor):
            gap = right.factor - left.factor
            return _Value(ONE).times(tie if not gap else 1 if gap > 0 else -1)
        excess = self.joined(ADD, right, left.times(-1))
        return excess.times(1 / abs(excess.factor))

    def equal(self, left: _Value, right: _Value) -> _Value:
        """An equality has no margin, so it is given that of lying in a very thin slab."""
        excess = self.at_most(left, right, 0)
        distance = self.step(MAX, excess, excess.times(-1))
        return self.step(ADD, _Value(GAP), distance.times(-_EQUALITY_WEIGHT))

    def operations(self) -> Table:
        least, most = partial(self.joined, MIN), partial(self.joined, MAX)
        functions = {"sin": SIN, "cos": COS, "exp": EXP, "indicator": STEP}
        return {
            "number": partial(_Value, ONE),
            "+": partial(self.joined, ADD),
            "*": lambda *factors: reduce(self.product, factors),
            "^": self.power,
            "abs": lambda x: most(x, x.times(-1)),
            "min": least,
            "max": most,
            "<=": partial(self.at_most, tie=1),
            "<": partial(self.at_most, tie=-1),
            "==": self.equal,
            "and": lambda *margins: least(*margins) if margins else _Value(ONE),
            "or": lambda *margins: most(*margins) if margins else _Value(ONE).times(-1),
            "xor": lambda a, b: least(most(a, b), least(a, b).times(-1)),
            **dict.fromkeys(("neg", "not"), lambda x: x.times(-1)),
            **{name: partial(self.step, op, b=_Value(ONE)) for name, op in functions.items()},
        }
