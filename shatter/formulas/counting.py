"""An upper bound on the number of traces that a formula has on any n points.

A trace is fixed by the truth of each test at each point. Some m tests f₀ + u·φ ≤ 0, where u is the
monomials in the parameters and φ has rank D, have at most Σ_{i≤D} C(m, i) patterns of truth: that
is Sauer's lemma, with Dudley's bound on their VC dimension. If some u cancels every f₀, and
another adds 1 to every test, so that ties give no pattern of their own, Cover's 2 Σ_{i<D} C(m−1, i)
holds. And m polynomials of degree d in k ≤ m parameters have at most (8edm/k)ᵏ patterns of sign
(Warren; Pollack and Roy).

The formula is read in two ways. Its `cases` are tests in the coordinates alone. In *layers*, each
abs, min, max and indicator is a 0/1 coordinate, which is known once its own test is.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial, reduce
from operator import neg

from shatter.errors import InputError, UndecidedError
from shatter.exact import matrices
from shatter.exact.counts import subsets_up_to
from shatter.exact.polynomials import Monomial, Polynomial
from shatter.formulas.cases import cases_of
from shatter.formulas.expansion import Expansion, as_test, collected, linked, tests_in, variables_in
from shatter.formulas.formula import Formula
from shatter.formulas.tree import COMPARISONS, TRANSCENDENTAL, Node, Table, fold, names, parts

_LARGEST_MATRIX = 250_000
_BRANCHING = (*COMPARISONS, "abs", "min", "max")


def growth_bound(formula: Formula, dim: int, n: int) -> int:
    """It is 2ⁿ if a parameter occurs within sin, cos or exp, where no count holds.

    >>> growth_bound(Formula.read("a <= x <= a + 1 or x >= a + 2"), 1, n=4)
    13
    """
    if has_parameter_in_function(formula):
        return 1 << n
    readings = _readings(formula, dim)
    bounds = [math.prod(group.patterns(n) for group in groups) for groups in readings]
    if not readings:  # too large to multiply out: each branching has patterns of its own
        branchings = [node for node in parts(formula.body) if node.op in _BRANCHING]
        tests = sum(math.comb(len(node.args), 2) or 1 for node in branchings)
        each = _warren(n, len(formula.parameters), formula.body.degree)
        bounds = [each**tests] if tests * math.log2(each) < n else []
    return min([1 << n, *bounds])


@lru_cache(maxsize=256)
def has_parameter_in_function(formula: Formula) -> bool:
    functions = (node for node in parts(formula.body) if node.op in TRANSCENDENTAL)
    return not set(names(*functions)).isdisjoint(formula.parameters)


def _warren(polynomials: int, parameters: int, degree: int) -> int:
    if not parameters or not degree:
        return 1
    return int((22 * degree * max(polynomials, parameters) // parameters + 1) ** parameters)


@dataclass(frozen=True)
class _Group:
    """Tests whose patterns are counted together, or else one test at a time."""

    at_each_point: int
    at_no_point: int
    rank: int
    is_central: bool
    """Whether Cover's count applies."""
    parameters: int
    degree: int
    singly: tuple[_Group, ...]

    @staticmethod
    def of(tests: Sequence[Polynomial], parameters: range) -> _Group:
        columns = [collected(test, parameters.__contains__) for test in tests]
        monomials = list({monomial for column in columns for monomial in column if monomial})
        rows: dict[tuple[int, Monomial], dict[Monomial, Fraction]] = {}
        for place, column in enumerate(columns):
            rows[place, ()] = {}
            for monomial, coefficient in column.items():
                for feature, c in coefficient.terms:
                    rows.setdefault((place, feature), {})[monomial] = c
        rank, is_central = min(len(rows), len(monomials)), False
        if len(rows) * len(monomials) <= _LARGEST_MATRIX:
            free = [[row.get(m, 0) for m in monomials] for row in rows.values()]
            fixed = [[row.get((), 0), int(not feature)] for (_, feature), row in rows.items()]
            rank = matrices.rank(free)
            is_central = rank == matrices.rank([a + b for a, b in zip(free, fixed)])
        constant = sum(all(i in parameters for i in variables_in([test])) for test in tests)
        singly = tuple(_Group.of([test], parameters) for test in tests if len(tests) > 1)
        used, degree = len(set().union(*monomials)), max(map(len, monomials), default=0)
        return _Group(len(tests) - constant, constant, rank, is_central, used, degree, singly)

    def patterns(self, n: int) -> int:
        m = n * self.at_each_point + self.at_no_point
        bounds = [subsets_up_to(m, self.rank), _warren(m, self.parameters, self.degree)]
        if self.is_central and m:
            bounds.append(2 * subsets_up_to(m - 1, self.rank - 1))
        if self.singly:
            bounds.append(math.prod(test.patterns(n) for test in self.singly))
        return min(bounds)


@lru_cache(maxsize=256)
def _readings(formula: Formula, dim: int) -> list[list[_Group]]:
    layers = _Layers(formula, dim)
    readings = []
    if cases := cases_of(formula, dim):
        readings.append([cases.tests])
    with suppress(UndecidedError, InputError):
        layers.layer_of(fold(formula.body, layers.table()))
        readings.append([list(tests) for tests in layers.tests.values()])

    def parameters_in(test: Polynomial) -> list[int]:
        return [i for i in variables_in([test]) if i in layers.parameters]

    return [
        [_Group.of(g, layers.parameters) for tests in reading for g in linked(tests, parameters_in)]
        for reading in readings
    ]


class _Layers(Expansion):
    def __init__(self, formula: Formula, dim: int) -> None:
        super().__init__(formula, dim)
        self.tests: dict[int, dict[Polynomial, None]] = defaultdict(dict)
        self.known_after: dict[int, int] = {}
        """For each 0/1 coordinate, the layer that fixes it."""

    def table(self) -> Table:
        return {
            **self.operations(self.at_most),
            "+": self.sum,
            "*": lambda *factors: reduce(self.product, factors),
            "^": self.power,
            "neg": neg,
            "abs": lambda value: self.larger(value, -value),
            "max": lambda *values: reduce(self.larger, values),
            "min": lambda *values: -reduce(self.larger, map(neg, values)),
            "indicator": self.indicator,
            **{called: partial(self.opaque_value, called) for called in TRANSCENDENTAL},
        }

    def at_most(self, left: Polynomial, right: Polynomial) -> Node:
        return as_test(self.sum(left, -right))

    def larger(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return self.sum(a, self.product(self.indicator(self.at_most(a, b)), b - a))

    def indicator(self, skeleton: Node) -> Polynomial:
        value = self.opaque_value(skeleton)
        self.known_after[self.opaque[skeleton,]] = self.layer_of(skeleton)
        return value

    def layer_of(self, skeleton: Node) -> int:
        """Put each test in the first layer in which its coordinates are known; return the last."""
        last = 0
        for test in tests_in(skeleton):
            layer = 1 + max(self.known_after.get(i, 0) for i in variables_in([test]))
            self.tests[layer][test] = None
            last = max(last, layer)
        return last
