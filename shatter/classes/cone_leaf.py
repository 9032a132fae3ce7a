"""The algebra of a cone class: its features φ, and the open cone of its weights."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial, reduce
from operator import add, mul
from random import Random

from shatter.classes.members import Algebraic, Member, Sublevel
from shatter.errors import InputError, quoted, whole_number
from shatter.exact import matrices
from shatter.exact.cones import Cone
from shatter.exact.matrices import Vector, common_denominator
from shatter.exact.numbers import Point
from shatter.exact.polynomials import MAX_DEGREE, Monomial, Polynomial, weighted_sum

MAX_FEATURES = 6000

type NaturalForm = Callable[[Polynomial, Sequence[Point]], Member]
type Boundary = Callable[[Sequence[Polynomial], Random], tuple[Polynomial, Iterable[Vector]]]
type Directions = Callable[[Sequence[Point]], Iterable[Vector]]


@dataclass(frozen=True)
class ConeData:
    """A cone class as a file stores it. The conditions are linear forms in the weights."""

    name: str
    features: tuple[Polynomial, ...]
    positive: tuple[Polynomial, ...]
    definite: tuple[tuple[tuple[Polynomial, ...], ...], ...]

    def __str__(self) -> str:
        def forms(row: Iterable[Polynomial]) -> str:
            return ", ".join(form.text("w") for form in row)

        conditions = [f"{form.text('w')} > 0" for form in self.positive]
        conditions += [f"[{'; '.join(map(forms, block))}] ≻ 0" for block in self.definite]
        where = f", where {' and '.join(conditions)}" if conditions else ""
        return f"{self.name} is the sets w·({', '.join(map(repr, self.features))}) ≤ 0{where}"


@dataclass(frozen=True, repr=False)
class ConeLeaf:
    """The structure of a cone class. `ConeClass` says what the optional extras are."""

    data: ConeData
    dim: int
    natural: NaturalForm | None = field(default=None, compare=False)
    is_natural: Callable[[Member], bool] | None = field(default=None, compare=False)
    boundary: Boundary | None = field(default=None, compare=False)
    directions: Directions | None = field(default=None, compare=False)

    def __hash__(self) -> int:
        return hash((self.name, self.dim))

    def __repr__(self) -> str:
        return f"{self.name} in dimension {self.dim}"

    @property
    def name(self) -> str:
        return self.data.name

    @cached_property
    def features(self) -> tuple[Polynomial, ...]:
        return self.data.features

    @cached_property
    def cone(self) -> Cone:
        return Cone(len(self.data.positive), tuple(map(len, self.data.definite)))

    def lift(self, points: Sequence[Point]) -> list[tuple[int, ...]]:
        """The rows φ(xᵢ), each multiplied by `lift_scale(xᵢ)` to make it whole."""
        scales = [common_denominator(point) for point in points]
        columns = [
            [x.numerator * (scale // x.denominator) for x, scale in zip(axis, scales)]
            for axis in zip(*points)
        ]
        if not columns:
            return []
        powers = [[scale**k for scale in scales] for k in range(self.degree + 1)]
        whole = set(scales) == {1}

        def term(monomial: Monomial, coefficient: Fraction) -> Iterable[int]:
            factors = [columns[i] for i in monomial]
            if not (whole and monomial):
                factors.append(powers[self.degree - len(monomial)])
            values = reduce(partial(map, mul), factors[1:], iter(factors[0]))
            multiple = int(coefficient * self._denominator)
            return values if multiple == 1 else map(multiple.__mul__, values)

        def column(feature: Polynomial) -> list[int]:
            total, *others = (list(term(*pair)) for pair in feature.terms)
            for values in others:
                total = list(map(add, total, values))
            return total

        return list(zip(*map(column, self.features)))

    def lift_scale(self, point: Point) -> int:
        return int(self._denominator * common_denominator(point) ** self.degree)

    def conditions(self, weights: Sequence[int]) -> list[int]:
        """The vector that must lie in `self.cone`, times a constant that makes it whole."""
        return [sum(c * weights[j] for j, c in form) for form in self.forms]

    def pullback(self, dual: Sequence[int]) -> list[int]:
        """The vector u for which u·w is the product of `dual` with `conditions(w)`."""
        total = [0] * len(self.features)
        for y, count, form in zip(dual, self.cone.paired([1] * len(dual)), self.forms, strict=True):
            for j, c in form:
                total[j] += y * count * c
        return total

    def allows(self, weights: Sequence[int]) -> bool:
        return len(weights) == len(self.features) and self.cone.contains(self.conditions(weights))

    def member(self, weights: Vector, points: Sequence[Point]) -> Member:
        polynomial = weighted_sum(weights, self.features)
        return self.natural(polynomial, points) if self.natural else Sublevel(polynomial)

    def admits(self, member: Member) -> bool:
        if self.is_natural:
            return self.is_natural(member)
        if not (isinstance(member, Algebraic) and self._lives_here(member.inequality)):
            return False
        weights = self.weights_of(member.inequality)
        return weights is not None and self.allows(matrices.integral(weights))

    @cached_property
    def has_constant(self) -> bool:
        """Whether members can be enlarged a little, so that no point need lie on a boundary."""
        return any(feature.degree == 0 for feature in self.features)

    @cached_property
    def degree(self) -> int:
        return max(feature.degree for feature in self.features)

    @cached_property
    def _denominator(self) -> int:
        return common_denominator([c for feature in self.features for _, c in feature.terms])

    @cached_property
    def forms(self) -> list[list[tuple[int, int]]]:
        """Each condition, as pairs of the place of a weight and its whole coefficient."""
        forms = Cone.join(self.data.positive, self.data.definite)
        scale = math.lcm(*(c.denominator for form in forms for _, c in form.terms))
        return [[(monomial[0], int(c * scale)) for monomial, c in form.terms] for form in forms]

    @cached_property
    def _own_monomials(self) -> list[Monomial] | None:
        """A monomial of each feature, if no two features share any, as is usual."""
        monomials = [m for feature in self.features for m in feature.coefficients]
        if len(set(monomials)) < len(monomials) or not all(f.terms for f in self.features):
            return None
        return [feature.terms[0][0] for feature in self.features]

    def _coefficient_rows(self) -> dict[Monomial, list[Fraction]]:
        monomials = {m for feature in self.features for m in feature.coefficients}
        whole_number(len(monomials), "the number of monomials in the features", 0, MAX_FEATURES)
        return {m: [feature[m] for feature in self.features] for m in monomials}

    def weights_of(self, polynomial: Polynomial) -> list[Fraction] | None:
        """The weights that give a polynomial, if any do."""
        weights: list[Fraction] | None
        if self._own_monomials:
            weights = [polynomial[m] / f[m] for m, f in zip(self._own_monomials, self.features)]
        else:
            rows = self._coefficient_rows()
            weights = matrices.solve(list(rows.values()), [polynomial[m] for m in rows])
        if weights and weighted_sum(weights, self.features).coefficients == polynomial.coefficients:
            return weights
        return None

    def _lives_here(self, polynomial: Polynomial) -> bool:
        return all(0 <= i < self.dim for monomial, _ in polynomial.terms for i in monomial)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9-]{0,60}(\(\d+\))?", self.name):
            raise InputError(
                f"a class's name has small letters, digits and -, unlike {quoted(self.name)}"
            )
        whole_number(self.degree, "the degree of a feature", 0, MAX_DEGREE)
        if not all(map(self._lives_here, self.features)):
            raise InputError(f"a feature of {self.name} uses a coordinate that does not exist")
        count = len(self.features)
        if not self._own_monomials and matrices.rank([*self._coefficient_rows().values()]) < count:
            raise InputError(f"one feature of {self.name} is a combination of the others")
        for block in self.data.definite:
            if not block or block != tuple(zip(*block)):
                raise InputError(f"a matrix in the conditions of {self.name} is not symmetric")
        for form in Cone.join(self.data.positive, self.data.definite):
            if not all(len(m) == 1 and 0 <= m[0] < count for m, _ in form.terms):
                cause = "is not linear in the weights with no constant term"
                raise InputError(f"the condition {quoted(form.text('w'))} of {self.name} {cause}")
