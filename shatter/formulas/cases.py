"""A formula as a Boolean combination of polynomial tests, with abs, min, max and indicators gone.

Where it can, the rewriting keeps to `and` and `or`: max(a, b) + c ≤ 0 is a + c ≤ 0 and b + c ≤ 0.
Only a product with an unknown sign, or an indicator, needs an `if`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial, reduce
from typing import NamedTuple

from shatter.errors import InputError, UndecidedError
from shatter.exact.polynomials import Polynomial, as_polynomial
from shatter.formulas.expansion import Expansion, as_test, joined, tests_in
from shatter.formulas.formula import Formula
from shatter.formulas.tree import FALSE, TRANSCENDENTAL, TRUE, Node, Table, fold, folder

MAX_WAYS = 1024

type Way = tuple[int, int]
"""Masks of the tests that must hold, and of those that must fail."""


@dataclass(frozen=True)
class Cases:
    """The skeletons of a formula's body and of its `where`."""

    body: Node
    where: Node
    parameters: range
    """Their places among the variables."""
    opaque: int
    """How many variables follow them, each a value of sin, cos or exp."""

    @cached_property
    def tests(self) -> list[Polynomial]:
        return tests_in(self.body)

    @cached_property
    def conditions(self) -> list[Polynomial]:
        return tests_in(self.where)

    @cached_property
    def ways(self) -> tuple[list[Way], list[Way], list[Way]] | None:
        """All the ways to be outside, to be inside, and to satisfy `where`, if they are few."""
        try:
            return *_ways(self.body, self.tests), _ways(self.where, self.conditions)[1]
        except UndecidedError:
            return None


@lru_cache(maxsize=256)
def cases_of(formula: Formula, dim: int) -> Cases | None:
    """None if there are too many.

    >>> cases_of(Formula.read("abs(x - a) <= 1"), 1).tests
    [x - y - 1, -x + y - 1]
    """
    splitter = _Splitter(formula, dim)
    try:
        body, where = map(folder(splitter.table()), (formula.body, formula.where))
    except UndecidedError, InputError, RecursionError:
        return None
    return Cases(body, where, splitter.parameters, len(splitter.opaque))


class _Extreme(NamedTuple):
    is_max: bool
    parts: tuple[_Piecewise, ...]


class _Choice(NamedTuple):
    condition: Node
    parts: tuple[_Piecewise, _Piecewise]
    """The value where the condition holds, and where it fails."""


type _Piecewise = Polynomial | _Extreme | _Choice


def _each(value: _Piecewise, change: Callable[[Polynomial], _Piecewise]) -> _Piecewise:
    """Change every piece. Under a min or max, the change must be an increasing function."""
    if isinstance(value, Polynomial):
        return change(value)
    parts = tuple(_each(part, change) for part in value.parts)
    return parts[0] if len(set(parts)) == 1 else value._replace(parts=parts)  # type: ignore[arg-type]


def _negative(value: _Piecewise) -> _Piecewise:
    if isinstance(value, _Extreme):
        return _Extreme(not value.is_max, tuple(map(_negative, value.parts)))
    if isinstance(value, _Choice):
        return _Choice(value.condition, (_negative(value.parts[0]), _negative(value.parts[1])))
    return -value


def _at_most_zero(value: _Piecewise) -> Node:
    if isinstance(value, Polynomial):
        return as_test(value)
    parts = tuple(map(_at_most_zero, value.parts))
    if isinstance(value, _Extreme):
        return joined("and" if value.is_max else "or", *parts)
    if value.condition in (TRUE, FALSE) or parts[0] == parts[1]:
        return parts[value.condition == FALSE]
    return Node("if", (value.condition, *parts))


class _Splitter(Expansion):
    def table(self) -> Table:
        zero, one = as_polynomial(0), as_polynomial(1)
        return {
            **self.operations(self.at_most),
            "+": self.total,
            "*": lambda *factors: reduce(self.times, factors),
            "^": lambda base, k: _each(self.as_choices(base), lambda p: self.power(p, k)),
            "neg": _negative,
            "abs": lambda value: _Extreme(True, (value, _negative(value))),
            "max": lambda *values: _Extreme(True, values),
            "min": lambda *values: _Extreme(False, values),
            "indicator": lambda condition: _Choice(condition, (one, zero)),
            **{called: partial(self.opaque_value, called) for called in TRANSCENDENTAL},
        }

    def at_most(self, left: _Piecewise, right: _Piecewise) -> Node:
        return _at_most_zero(self.total(left, _negative(right)))

    def total(self, *terms: _Piecewise) -> _Piecewise:
        def plus(left: _Piecewise, right: _Piecewise) -> _Piecewise:
            return _each(left, lambda p: _each(right, partial(self.sum, p)))

        plain: _Piecewise = self.sum(*(term for term in terms if isinstance(term, Polynomial)))
        return reduce(plus, (term for term in terms if not isinstance(term, Polynomial)), plain)

    def times(self, left: _Piecewise, right: _Piecewise) -> _Piecewise:
        for constant, other in (left, right), (right, left):
            if isinstance(constant, Polynomial) and not constant.degree:
                if constant[()] < 0:
                    constant, other = -constant, _negative(other)
                return _each(other, partial(self.product, constant))
        left, right = self.as_choices(left), self.as_choices(right)
        return _each(left, lambda p: _each(right, partial(self.product, p)))

    def as_choices(self, value: _Piecewise) -> _Piecewise:
        """The same value with no min or max, so that any function can be applied to its pieces."""
        if isinstance(value, Polynomial):
            return value
        parts = list(map(self.as_choices, value.parts))
        if isinstance(value, _Choice):
            return _Choice(value.condition, (parts[0], parts[1]))
        is_max = value.is_max
        return reduce(lambda a, b: _Choice(self.at_most(a, b), (b, a) if is_max else (a, b)), parts)


def _ways(skeleton: Node, tests: Sequence[Polynomial]) -> tuple[list[Way], list[Way]]:
    """The ways for a skeleton to fail, and to hold: two disjunctive normal forms."""
    bit = {test: 1 << place for place, test in enumerate(tests)}
    table: Table = {
        "test": lambda test: ([(0, bit[test])], [(bit[test], 0)]),
        "not": lambda ways: ways[::-1],
        "and": lambda *ways: (_any(*(w[0] for w in ways)), _all(*(w[1] for w in ways))),
        "or": lambda *ways: (_all(*(w[0] for w in ways)), _any(*(w[1] for w in ways))),
        "if": lambda c, a, b: [_any(_all(c[1], a[t]), _all(c[0], b[t])) for t in (0, 1)],
        "xor": lambda a, b: [_any(_all(a[1], b[1 - t]), _all(a[0], b[t])) for t in (0, 1)],
    }
    failing, holding = fold(skeleton, table)
    return failing, holding


def _any(*choices: Sequence[Way]) -> list[Way]:
    return list(dict.fromkeys(way for ways in choices for way in ways))


def _all(*choices: Sequence[Way]) -> list[Way]:
    found = [(0, 0)]
    for ways in choices:
        if len(found) * len(ways) > MAX_WAYS:
            raise UndecidedError("a condition has too many cases")
        both = ((a | c, b | d) for a, b in found for c, d in ways)
        found = _any([(holding, failing) for holding, failing in both if not holding & failing])
    return found
