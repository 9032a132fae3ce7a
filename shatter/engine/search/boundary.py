"""The boundary construction: points with independent features on the boundary of one member."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import batched, count, islice
from random import Random

from shatter.classes.cone_leaf import ConeLeaf
from shatter.engine.search.state import State
from shatter.errors import InputError, UndecidedError
from shatter.exact import matrices
from shatter.exact.matrices import Vector, combination
from shatter.exact.numbers import Point, to_fraction
from shatter.exact.polynomials import Polynomial, variables, weighted_sum
from shatter.solvers import conic

_MEMBERS_TO_TRY = 30
_BARREN_BATCHES = 20
_LIFTED_AT_ONCE = 400


def search_boundary(state: State) -> None:
    leaf, random = state.concepts.structure, Random(state.seed)
    if not isinstance(leaf, ConeLeaf):
        raise InputError(
            f"the boundary strategy needs a cone class, and {state.concepts.name} is not one"
        )
    if leaf.boundary:
        known, source = leaf.boundary(variables(leaf.dim), random)
        _offer_independent(state, leaf, iter(source), leaf.weights_of(known) or ())
    elif not leaf.cone.centre:  # the weights 0 are allowed, and their boundary is everywhere
        _offer_independent(state, leaf, _lattice(leaf, random))
    for member in islice(_members(state, leaf, random), 0 if state.done else _MEMBERS_TO_TRY):
        # The cone is open, so points near enough to one member's boundary are on another's.
        for grain in (1, 4, 32, 2**10, 2**20):
            _offer_independent(state, leaf, _near(member, leaf.dim, grain, random))
            if state.done:
                return
    if not state.done:
        raise UndecidedError("no member that was tried has more independent points on its boundary")


def _offer_independent(
    state: State, leaf: ConeLeaf, source: Iterator[Vector], weights: Vector = ()
) -> None:
    """Small sets come first, so that a long search that is stopped has something to show."""
    independent: list[Point] = []
    for size in (state.goal // 64, state.goal // 8, state.goal):
        barren = 0
        while len(independent) < size and barren < _BARREN_BATCHES:
            state.deadline.check()
            state.report(f"{len(independent):,} independent points on a boundary")
            wanted = (size - len(independent)) * 11 // 10 + 4
            batch = [tuple(map(to_fraction, point)) for point in islice(source, wanted)]
            if not batch:
                break
            pool = independent + batch
            kept = matrices.independent_rows(list(_lifts(state, leaf, pool)))
            independent, barren = [pool[i] for i in kept], barren + (len(kept) == len(independent))
        points = independent[:size]
        trial = len(points)
        while trial > state.lower and state.offer(sorted(points[:trial]), weights).verdict != "yes":
            trial -= 1


def _lifts(state: State, leaf: ConeLeaf, points: list[Point]) -> Iterator[Vector]:
    for batch in batched(points, _LIFTED_AT_ONCE, strict=False):
        yield from leaf.lift(batch)
        state.deadline.check()


def _lattice(leaf: ConeLeaf, random: Random) -> Iterator[Vector]:
    """Integer points, from a cube that grows until it has room for any feature."""
    for drawn in count():
        reach = 1 + int((drawn / 2) ** (1 / leaf.dim))
        yield [random.randint(-reach, reach) for _ in range(leaf.dim)]


def _members(state: State, leaf: ConeLeaf, random: Random) -> Iterator[Polynomial]:
    units = matrices.kernel([], len(leaf.features))
    centre = conic.meet(leaf.cone, [leaf.conditions(w) for w in units], state.deadline)
    if isinstance(centre, conic.Separator):
        raise InputError(f"{leaf.name} has no members: its conditions contradict each other")
    while True:
        weights = [random.randint(-9, 9) for _ in units]
        step = 1
        while not leaf.allows(weights):
            weights, step = combination([1, step], [weights, centre.coefficients]), 2 * step
        yield weighted_sum(weights, leaf.features)


def _near(member: Polynomial, dim: int, grain: int, random: Random) -> Iterator[Vector]:
    """Multiples of 1/grain near a member's boundary, by bisection between its two sides."""

    def draw(inside: bool) -> list[float] | None:
        for _ in range(200):
            spread = 2 ** random.uniform(-3, 5)
            point = [random.gauss(0, spread) for _ in range(dim)]
            if holds(point) == inside:
                return point
        return None

    def holds(point: list[float]) -> bool:
        return member([Fraction(x) for x in point]) <= 0

    while (inner := draw(True)) and (outer := draw(False)):
        for _ in range(grain.bit_length() + 8):
            middle = [(a + b) / 2 for a, b in zip(inner, outer)]
            inner, outer = (middle, outer) if holds(middle) else (inner, middle)
        yield [Fraction(round(x * grain), grain) for x in inner]
