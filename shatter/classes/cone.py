"""Cone classes: the sets {x : w·φ(x) ≤ 0}, for weights w in an open convex cone K.

**Theorem.** Points are shattered exactly when their lifts φ(xᵢ) are independent and some w in K
has w·φ(xᵢ) = 0 for all i. For then w + εv stays in K, and v can give any signs. Conversely, the
values (w·φ(xᵢ))ᵢ fill a convex cone that meets every orthant, and so all of Rⁿ.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from shatter.classes.base import ConceptClass
from shatter.classes.cone_leaf import (
    MAX_FEATURES,
    Boundary,
    ConeData,
    ConeLeaf,
    Directions,
    NaturalForm,
)
from shatter.classes.members import Member
from shatter.classes.traces import Sample, Traces
from shatter.errors import InputError, quoted, whole_number
from shatter.exact.counts import subsets_up_to
from shatter.exact.polynomials import Operand, Polynomial, as_polynomial, variables

MAX_DIMENSION = MAX_FEATURES - 2

type Weights = Sequence[Polynomial]


class ConeClass(ConceptClass):
    """The sets {x : w·features(x) ≤ 0}, over the weights w that meet strict conditions.

    `features` maps the list of coordinates to a list of polynomials. `positive` maps the list of
    weights to linear forms that must be positive, and `definite` to symmetric matrices of linear
    forms that must be positive definite.

    >>> ConeClass(
    ...     "above-parabola",
    ...     dim=2,
    ...     features=lambda x: [x[0] ** 2, x[0], 1, -x[1]],
    ...     positive=lambda w: [w[0], w[3]],
    ... ).counting_bound()
    3

    The extras are optional. `natural` turns a member's polynomial into a more readable form that
    labels the given points alike; if that form has no polynomial, `is_natural` recognises it.
    `boundary(x, random)` returns one member's polynomial and a supply of points on its boundary,
    from which a search picks a shattered set. `directions` maps points to vectors that move with
    them under every map that preserves the class; its matrices are then also viewed in a basis of
    these, where scale and skew have no effect.
    """

    def __init__(
        self,
        name: str,
        dim: int,
        features: Callable[[Sequence[Polynomial]], Iterable[Operand]],
        positive: Callable[[Weights], Iterable[Operand]] = lambda w: (),
        definite: Callable[[Weights], Iterable[Iterable[Iterable[Operand]]]] = lambda w: (),
        *,
        natural: NaturalForm | None = None,
        is_natural: Callable[[Member], bool] | None = None,
        boundary: Boundary | None = None,
        directions: Directions | None = None,
    ) -> None:
        self.name, self.dim = str(name), whole_number(dim, "the dimension", 1, MAX_DIMENSION)
        with _blaming("features", "coordinates to a list of polynomials"):
            lifts = _polynomials(features(variables(dim)))
        w = variables(whole_number(len(lifts), "the number of features", 1, MAX_FEATURES))
        with _blaming("positive", "weights to a list of linear forms"):
            scalars = _polynomials(positive(w))
        with _blaming("definite", "weights to a list of matrices of linear forms"):
            blocks = tuple(tuple(map(_polynomials, block)) for block in definite(w))
        data = ConeData(self.name, lifts, scalars, blocks)
        self.leaf = ConeLeaf(data, self.dim, natural, is_natural, boundary, directions)

    @staticmethod
    def of(data: ConeData, dim: int) -> ConeClass:
        return ConeClass(
            data.name,
            dim,
            features=lambda x: data.features,
            positive=lambda w: data.positive,
            definite=lambda w: data.definite,
        )

    @cached_property
    def structure(self) -> ConeLeaf:
        return self.leaf

    def admits(self, member: Member) -> bool:
        return self.leaf.admits(member)

    def traces(self, sample: Sample, inside: int = 0, outside: int = 0) -> Traces[Member]:
        return sample.supplied(self.leaf).only(inside, outside)

    def growth(self, n: int) -> int:
        """Sauer's bound: independent lifts number at most D, and D − 1 if they miss a w ≠ 0."""
        count = len(self.leaf.features)
        if self.leaf.cone.centre:
            return subsets_up_to(n, count - 1)
        if self.leaf.has_constant and n:  # Cover's count, as ties then add nothing
            return 2 * subsets_up_to(n - 1, count - 1)
        return subsets_up_to(n, count)


def _polynomials(values: Iterable[Operand]) -> tuple[Polynomial, ...]:
    return tuple(Polynomial.of(as_polynomial(value).terms) for value in values)


@contextmanager
def _blaming(argument: str, job: str) -> Iterator[None]:
    """A user's function fails on symbols if it does more than add and multiply them."""
    try:
        yield
    except (TypeError, AttributeError, LookupError, ValueError, ArithmeticError) as error:
        cause = quoted(error, 120)
        raise InputError(f"`{argument}` must map the {job}, but it failed: {cause}") from error
