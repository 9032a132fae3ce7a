"""Polynomials with rational coefficients, as plain data."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from shatter.errors import whole_number
from shatter.exact.matrices import Number, Vector, common_denominator
from shatter.exact.numbers import Exact, number_text, to_fraction

type Monomial = tuple[int, ...]
"""The variables that are multiplied, in order: x₀²x₁ is (0, 0, 1), and 1 is ()."""
type Operand = Polynomial | Fraction | float

MAX_DEGREE = 200


@dataclass(frozen=True)
class Polynomial:
    """A sum of terms, built with the usual operators.

    >>> x, y = variables(2)
    >>> (x - y) ** 2 / 2 + 1
    1/2 x^2 - x y + 1/2 y^2 + 1
    """

    terms: tuple[tuple[Monomial, Exact], ...]

    @staticmethod
    def of(terms: Iterable[tuple[Monomial, Number]]) -> Polynomial:
        """The sum of any terms, in normal form."""
        sums: dict[Monomial, Fraction] = defaultdict(Fraction)
        for monomial, coefficient in terms:
            sums[tuple(sorted(monomial))] += coefficient
        order = sorted(sums, key=lambda monomial: (-len(monomial), monomial))
        return Polynomial(tuple((monomial, sums[monomial]) for monomial in order if sums[monomial]))

    @cached_property
    def coefficients(self) -> dict[Monomial, Fraction]:
        return dict(Polynomial.of(self.terms).terms)

    @property
    def degree(self) -> int:
        return max((len(monomial) for monomial, _ in self.terms), default=0)

    def __getitem__(self, monomial: Monomial) -> Fraction:
        return self.coefficients.get(monomial, Fraction(0))

    __iter__ = None  # or Python would iterate by `__getitem__`, which never ends

    def __call__(self, point: Vector) -> Fraction:
        """The value, added up in integers, which is many times quicker than in fractions."""
        scale, (denominator, by_degree) = common_denominator(point), self._whole_terms
        coordinate = [x.numerator * (scale // x.denominator) for x in point].__getitem__
        total = 0
        for terms in by_degree:
            total = total * scale + sum(c * math.prod(map(coordinate, m)) for m, c in terms)
        return Fraction(total, denominator * scale ** (len(by_degree) - 1))

    @cached_property
    def _whole_terms(self) -> tuple[int, list[list[tuple[Monomial, int]]]]:
        denominator = common_denominator([c for _, c in self.terms])
        by_degree: list[list[tuple[Monomial, int]]] = [[] for _ in range(self.degree + 1)]
        for monomial, c in self.terms:
            by_degree[len(monomial)].append((monomial, int(c * denominator)))
        return denominator, by_degree

    def substitute(self, values: Sequence[Polynomial]) -> Polynomial:
        """This polynomial of other polynomials."""
        one = as_polynomial(1)
        products = (math.prod((values[i] for i in m), start=one) for m, _ in self.terms)
        return weighted_sum([c for _, c in self.terms], products)

    def __add__(self, other: Operand) -> Polynomial:
        return Polynomial.of(self.terms + as_polynomial(other).terms)

    def __mul__(self, other: Operand) -> Polynomial:
        terms = as_polynomial(other).terms
        return Polynomial.of((m + n, a * b) for m, a in self.terms for n, b in terms)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Polynomial:
        return self * -1

    def __sub__(self, other: Operand) -> Polynomial:
        return self + -as_polynomial(other)

    def __rsub__(self, other: Operand) -> Polynomial:
        return -self + other

    def __truediv__(self, number: Fraction | float) -> Polynomial:
        return self * (1 / to_fraction(number))

    def __pow__(self, exponent: int) -> Polynomial:
        power = whole_number(exponent, "an exponent", 0, MAX_DEGREE)
        return math.prod([self] * power, start=as_polynomial(1))

    def __repr__(self) -> str:
        return self.text("xyz" if all(i < 3 for m, _ in self.terms for i in m) else "x")

    def text(self, letters: str) -> str:
        """In words, with a letter for each variable, or one letter and an index."""

        def power(i: int, exponent: int) -> str:
            name = letters[i] if len(letters) > 1 else f"{letters}{i}"
            return name if exponent == 1 else f"{name}^{exponent}"

        words = []
        for monomial, c in self.terms:
            words.append("-" if c < 0 else "+")
            if abs(c) != 1 or not monomial:
                words.append(number_text(abs(c)))
            words += [power(*pair) for pair in Counter(monomial).items()]
        return (words[0].strip("+") + " ".join(words[1:])) if words else "0"


def as_polynomial(value: Operand) -> Polynomial:
    return value if isinstance(value, Polynomial) else Polynomial.of([((), to_fraction(value))])


def variables(count: int) -> list[Polynomial]:
    return [Polynomial((((i,), Fraction(1)),)) for i in range(count)]


def weighted_sum(weights: Vector, polynomials: Iterable[Polynomial]) -> Polynomial:
    pairs = zip(weights, polynomials, strict=True)
    return Polynomial.of((m, w * c) for w, p in pairs if w for m, c in p.terms)
