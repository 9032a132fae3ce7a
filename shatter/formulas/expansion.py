"""Formulas multiplied out into polynomials, within a limit on the work.

A polynomial's variables are the coordinates, then the parameters, then *opaque* values such as
sin(x). A *test* is the condition that a polynomial is at most 0. Conditions become *skeletons*:
nodes `and`, `or`, `xor`, `not` and `if` over nodes `test`, whose value is the polynomial.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial, reduce
from typing import Any

from shatter.errors import UndecidedError
from shatter.exact.polynomials import Monomial, Polynomial, as_polynomial
from shatter.formulas.formula import Formula
from shatter.formulas.tree import FALSE, TRUE, Node, Table, parts

_TERMS_ALLOWED = 30_000
_TERMS_PER_OPERATION = 10


class Expansion:
    def __init__(self, formula: Formula, dim: int) -> None:
        self.parameters = range(dim, dim + len(formula.parameters))
        self.places = formula.axes | dict(zip(formula.parameters, self.parameters))
        self.opaque: dict[Hashable, int] = {}
        self.allowance = _TERMS_ALLOWED + _TERMS_PER_OPERATION * formula.body.size

    def name(self, text: str) -> Polynomial:
        return variable(self.places[text])

    def opaque_value(self, *key: Hashable) -> Polynomial:
        return variable(self.opaque.setdefault(key, self.parameters.stop + len(self.opaque)))

    def spend(self, terms: int) -> None:
        self.allowance -= terms
        if self.allowance < 0:
            raise UndecidedError("the formula has too many terms and cases to multiply out")

    def sum(self, *terms: Polynomial) -> Polynomial:
        self.spend(sum(1 + len(term.terms) for term in terms))
        return Polynomial.of(pair for term in terms for pair in term.terms)

    def product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        self.spend(1 + len(left.terms) * len(right.terms))
        return left * right

    def power(self, base: Polynomial, exponent: int) -> Polynomial:
        return reduce(self.product, [base] * exponent)

    def operations(self, at_most: Callable[[Any, Any], Node]) -> Table:
        """Names, numbers and conditions, given the skeleton of `left <= right`."""
        return {
            "name": self.name,
            "number": as_polynomial,
            "<=": at_most,
            "<": lambda left, right: negation(at_most(right, left)),
            "==": lambda left, right: joined("and", at_most(left, right), at_most(right, left)),
            "and": partial(joined, "and"),
            "or": partial(joined, "or"),
            "xor": lambda left, right: Node("xor", (left, right)),
            "not": negation,
        }


def variable(place: int) -> Polynomial:
    return Polynomial.of([((place,), 1)])


def as_test(polynomial: Polynomial) -> Node:
    if not polynomial.degree:
        return TRUE if polynomial[()] <= 0 else FALSE
    return Node("test", value=polynomial / abs(polynomial.terms[0][1]))


def negation(skeleton: Node) -> Node:
    if skeleton.op in ("and", "or"):
        return joined("or" if skeleton.op == "and" else "and", *map(negation, skeleton.args))
    return skeleton.args[0] if skeleton.op == "not" else Node("not", (skeleton,))


def joined(op: str, *skeletons: Node) -> Node:
    """`and` or `or`, without what plainly adds nothing."""
    flat = tuple(dict.fromkeys(x for s in skeletons for x in (s.args if s.op == op else [s])))
    if (decisive := FALSE if op == "and" else TRUE) in flat:
        return decisive
    return flat[0] if len(flat) == 1 else Node(op, flat)


def tests_in(*skeletons: Node) -> list[Polynomial]:
    return [node.value for node in parts(*skeletons) if node.op == "test"]


def variables_in(polynomials: Iterable[Polynomial]) -> set[int]:
    return {i for polynomial in polynomials for monomial, _ in polynomial.terms for i in monomial}


def collected(
    polynomial: Polynomial, is_chosen: Callable[[int], bool]
) -> dict[Monomial, Polynomial]:
    """For each monomial in the chosen variables, its coefficient: a polynomial in the others."""
    terms = defaultdict(list)
    for monomial, c in polynomial.terms:
        rest = tuple(i for i in monomial if not is_chosen(i))
        terms[tuple(filter(is_chosen, monomial))].append((rest, c))
    return {monomial: Polynomial.of(rest) for monomial, rest in terms.items()}


def linked[T](items: Sequence[T], shared: Callable[[T], Iterable[Hashable]]) -> list[list[T]]:
    """The items in groups, such that no two groups share anything, in their first order."""
    groups: list[tuple[set[Hashable], list[int]]] = []
    for place, item in enumerate(items):
        keys, places = set(shared(item)), [place]
        for group in [group for group in groups if not keys.isdisjoint(group[0])]:
            groups.remove(group)
            keys, places = keys | group[0], places + group[1]
        groups.append((keys, sorted(places)))
    return [[items[i] for i in places] for places in sorted(places for _, places in groups)]
