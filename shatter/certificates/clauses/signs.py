"""Variables for the signs that describe n generic points, and the laws that those signs obey.

Every clause here is true of the real signs, once the points are suitably numbered.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, pairwise, permutations, product

from shatter.certificates.clauses.cnf import FALSE, TRUE, Cnf
from shatter.certificates.clauses.lifts import (
    Features,
    Lift,
    axis_features,
    ball_lift,
    forbidden_runs,
    lift,
)
from shatter.classes.cone_leaf import ConeLeaf
from shatter.classes.structure import (
    And,
    Arcs,
    Box,
    Cube,
    Operator,
    Rotated,
    Structure,
    Tree,
    cones,
    leaves,
)

type Pair = tuple[int, int]
type Order = Callable[[int, int], int]
"""The literal that one point comes before another."""
type Demands = Sequence[int]
"""A literal for each point: that a member must hold it, or that it must miss it."""

_ALL_ALIKE = [s for s in product((1, -1), repeat=6) if s[0] * s[1] == -s[2] * s[3] == s[4] * s[5]]


class Signs:
    def __init__(self, cnf: Cnf, structure: Structure, dim: int, n: int) -> None:
        self.cnf, self.dim, self.n = cnf, dim, n
        self.pairs = list(combinations(range(n), 2))
        self.minor, self.longer = cache(self._minor), cache(self._longer)
        self.circuits, self.angle_below = cache(self._circuits), cache(self._angle_below)
        kinds = {type(leaf) for leaf in leaves(structure)}
        on_line = any(map(forbidden_runs, cones(structure)))
        lifts = [lift(cone) for cone in cones(structure) if not forbidden_runs(cone)]
        axes = range(dim if on_line or kinds & {Box, Cube, Tree, Rotated} else 0)
        bases = [*map(axis_features, axes), *(one.features for one in lifts)]
        self.numbered_by = _numbering(structure, dim, bool(axes), lifts)
        """The points are numbered once, for these features, or else round the first circle."""
        self.mirrored = not kinds & {ConeLeaf, Rotated}
        """Whether each axis can be reversed, so that point 1 comes before point 2."""

        for axis in axes:
            self._transitive(self.along(axis))
        for axis in range(dim if Arcs in kinds else 0):
            self._transitive(self.around(axis))
        if Cube in kinds:
            self._lengths_grow()
        if Rotated in kinds:
            self._slopes_interleave()
        for features in dict.fromkeys(one.features for one in lifts):
            self._chirotope(features, lifts, bases)

    # Determinants

    def _minor(self, features: Features, points: tuple[int, ...]) -> int:
        """That the features of these points, in rising order, have a positive determinant.

        Independent features give a determinant that is not 0. The numbering starts with a ridge
        of the lifted points' hull, and takes the others in order round it. For (1, x), the ridge
        is empty and that is the order of x.
        """
        ridge = tuple(range(len(features) - 2))
        if features in ((), ("1",)) or (features == self.numbered_by and points[:-2] == ridge):
            return TRUE
        if self.mirrored and points == (1, 2):
            return TRUE
        return self.cnf.variable(f"det({', '.join(features)}) at {_text(points)}")

    def _determinant(self, features: Features, rows: Sequence[int]) -> int:
        """The same for rising rows, where row n + j is the unit vector of weight j."""
        points = tuple(row for row in rows if row < self.n)
        units = [row - self.n for row in rows[len(points) :]]
        rest = tuple(f for j, f in enumerate(features) if j not in units)
        odd = (sum(units) + sum(range(len(points), len(rows)))) % 2  # Laplace's expansion
        return -self.minor(rest, points) if odd else self.minor(rest, points)

    def _chirotope(self, features: Features, lifts: list[Lift], bases: list[Features]) -> None:
        """The laws of one lift. Unit rows serve the conditions, and tie it to smaller lifts."""
        units = {j for one in lifts if one.features == features for j, _ in one.signs}
        for smaller in (set(basis) for basis in bases if set(basis) <= set(features)):
            units |= {j for j, feature in enumerate(features) if feature not in smaller}
        self._grassmann_pluecker(features, [*range(self.n), *sorted(self.n + j for j in units)])
        everywhere, nowhere = [TRUE] * self.n, [FALSE] * self.n
        self.radon(Lift(features), everywhere, nowhere)  # a constant holds every point
        if features == (ball := ball_lift(self.dim)).features:
            self.radon(ball, everywhere, nowhere)  # so does a large ball
            for point in range(self.n):  # and a small ball holds any one point alone
                alone = [TRUE if other == point else FALSE for other in range(self.n)]
                self.radon(ball, alone, [-held for held in alone])

    def _grassmann_pluecker(self, features: Features, rows: list[int]) -> None:
        """[ab][cd] − [ac][bd] + [ad][bc] = 0, so its three terms do not have one sign.

        Each bracket also has the `shared` rows. Sorting them in changes all three terms alike.
        """
        if len(features) < 2:
            return
        for shared in combinations(rows, len(features) - 2):
            others = [row for row in rows if row not in shared]
            bracket = {
                pair: self._determinant(features, sorted(shared + pair))
                for pair in combinations(others, 2)
            }
            for a, b, c, d in combinations(others, 4):
                ab, cd, ac = bracket[a, b], bracket[c, d], bracket[a, c]
                bd, ad, bc = bracket[b, d], bracket[a, d], bracket[b, c]
                for s, t, u, v, w, x in _ALL_ALIKE:
                    self.cnf.add(s * ab, t * cd, u * ac, v * bd, w * ad, x * bc)

    def _circuits(self, of: Lift) -> list[list[Pair]]:
        """For r + 1 rows v, Σ λᵢvᵢ = 0 by Cramer's rule: each row with the literal that λᵢ > 0."""
        rows = [*range(self.n), *(self.n + j for j, _ in of.signs)]
        return [
            [
                (row, (-1) ** i * self._determinant(of.features, some[:i] + some[i + 1 :]))
                for i, row in enumerate(some)
            ]
            for some in combinations(rows, len(of.features) + 1)
        ]

    def radon(self, of: Lift, hold: Demands, miss: Demands) -> None:
        """No member holds the rows on one side of a circuit and misses those on the other.

        For then the terms of Σ λᵢ w·vᵢ = 0 would have one sign. A weight that must be positive is
        a unit row that is always missed, and a negative one is always held.
        """
        demands = {row: [(hold[row], 1), (miss[row], -1)] for row in range(self.n)}
        demands |= {self.n + j: [(TRUE, -sign)] for j, sign in of.signs}
        live = {row: [(d, side) for d, side in two if d != FALSE] for row, two in demands.items()}
        for circuit in self.circuits(of):
            for choice in product(*(live[row] for row, _ in circuit)):
                unless = [-demand for demand, _ in choice if demand != TRUE]
                sides = [side * sign for (_, side), (_, sign) in zip(choice, circuit)]
                self.cnf.add(*unless, *sides)
                self.cnf.add(*unless, *[-side for side in sides])

    # Orders

    def along(self, axis: int) -> Order:
        features = axis_features(axis)
        return _order(lambda p, q: self.minor(features, (p, q)))

    def around(self, axis: int) -> Order:
        """The order on a circle, from point 0. No clause ties it to the order along the axis."""

        def before(p: int, q: int) -> int:
            if p == 0 or (p, q) == (1, 2) or (axis == 0 and not self.numbered_by):
                return TRUE  # the circle is cut at point 0, and run in the direction 0, 1, 2
            return self.cnf.variable(f"order {p},{q} round x{axis}")

        return _order(before)

    def _transitive(self, before: Order, count: int | None = None) -> None:
        for a, b, c in combinations(range(self.n if count is None else count), 3):
            ab, bc, ac = before(a, b), before(b, c), before(a, c)
            self.cnf.add(-ab, -bc, ac)
            self.cnf.add(ab, bc, -ac)

    # Lengths, for cubes

    def _longer(self, a: int, first: Pair, b: int, second: Pair) -> int:
        """That one pair is farther apart along axis a than the other is along another axis b."""
        if a > b:
            return -self.longer(b, second, a, first)
        one, other = _text(sorted(first)), _text(sorted(second))
        return self.cnf.variable(f"length of {one} on x{a} above {other} on x{b}")

    def _lengths_grow(self) -> None:
        """If q lies between p and r, then pr is longer than whatever pq is longer than."""
        for a, b in permutations(range(self.dim), 2):
            before = self.along(a)
            for p, q, r in permutations(range(self.n), 3):
                pq, qr = before(p, q), before(q, r)
                for pair in self.pairs:
                    short, long = self.longer(a, (p, q), b, pair), self.longer(a, (p, r), b, pair)
                    self.cnf.add(-pq, -qr, -short, long)
                    self.cnf.add(pq, qr, -short, long)

    # Angles, for rotated rectangles. The points are numbered along x.

    def _angle_below(self, first: Pair, second: Pair) -> int:
        """That one segment has a smaller angle than another, modulo 90°."""
        if first > second:
            return -self.angle_below(second, first)
        return self.cnf.variable(f"angle of {_text(first)} below {_text(second)}")

    def _slopes_interleave(self) -> None:
        """At a left turn i, j, k, the slopes of ij, ik and jk rise; at a right turn they fall."""
        self._transitive(
            lambda e, f: self.angle_below(self.pairs[e], self.pairs[f]), len(self.pairs)
        )
        for i, j, k in combinations(range(self.n), 3):
            left = self.minor(axis_features(0, 1), (i, j, k))
            for first, second in pairwise([(i, j), (i, k), (j, k)]):
                for clause in self._less_steep(first, second):
                    self.cnf.add(-left, *clause)
                for clause in self._less_steep(second, first):
                    self.cnf.add(left, *clause)

    def _less_steep(self, first: Pair, second: Pair) -> Iterator[tuple[int, ...]]:
        """The first falls and the second rises, or they do the same and its angle is smaller."""
        first_rises, second_rises = self.along(1)(*first), self.along(1)(*second)
        yield -first_rises, second_rises
        yield -first_rises, self.angle_below(first, second)
        yield second_rises, self.angle_below(first, second)


def _numbering(
    structure: Structure, dim: int, has_axes: bool, lifts: list[Lift]
) -> Features | None:
    """Any one choice is sound. These give the shortest proofs."""
    if has_axes:
        return axis_features(0)
    if not lifts:
        return None
    if (
        isinstance(structure, And)
        and lifts[0] == ball_lift(dim)
        and not any(isinstance(part, Operator) for part in structure.parts)
    ):
        return axis_features(*range(dim))  # convex sets: the points' own hull says the most
    return lifts[0].features


def _order(rising: Order) -> Order:
    """Extend an order's literals from p < q to all pairs."""

    def before(p: int, q: int) -> int:
        return FALSE if p == q else rising(p, q) if p < q else -rising(q, p)

    return before


def _text(points: Sequence[int]) -> str:
    return ",".join(map(str, points))
