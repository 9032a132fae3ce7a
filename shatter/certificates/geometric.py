"""Certificates about points and a concept class: shattered, realised, or impossible."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import Any, Literal

from shatter.certificates.cases import CaseTree, verify_table
from shatter.certificates.claim import Claim, require
from shatter.certificates.replay import Contradiction
from shatter.classes.as_formula import formula_of
from shatter.classes.base import ConceptClass
from shatter.classes.catalogue import ClassData
from shatter.classes.citations import citation
from shatter.classes.cone_leaf import ConeLeaf
from shatter.classes.members import Member
from shatter.classes.stated import stated_formula
from shatter.classes.structure import Solved, order_seen, solved
from shatter.classes.traces import Sample, Traces, labels_of, mask_of, trace_of
from shatter.errors import counted, listed
from shatter.exact import matrices
from shatter.exact.numbers import Exact, Point
from shatter.formulas.formula import Formula
from shatter.interval import Basis
from shatter.runtime import NoDeadline

type Labels = tuple[int, ...]


@dataclass(frozen=True)
class Shattered:
    """The class shatters the points. If `upper` is given, it shatters no more than that many.

    A `table` has a row of the `parameters` of the class's `formula` for each labelling. A cone
    class may have `weights`, of a member whose boundary passes through every point. With neither,
    the traces are listed afresh, those of cone classes and formulas in it from `members`.
    A proved upper bound comes from a `contradiction`, or else from counting traces.
    """

    concept_class: ClassData
    points: tuple[Point, ...]
    weights: Point = ()
    members: tuple[Member, ...] = ()
    upper: int | None = None
    upper_basis: Basis | None = None
    contradiction: Contradiction | None = None
    formula: str = ""
    parameters: tuple[str, ...] = ()
    table: tuple[Point, ...] = ()
    kind: Literal["shattered"] = "shattered"

    def verify(self) -> Claim:
        concepts, n = _class_of(self.concept_class, self.points), len(self.points)
        if self.table:
            verify_table(self.table_formula(concepts), self.points, self.table)
        elif not n:
            require(all(map(self._has_member, solved(concepts.structure))), "no member is shown")
        elif isinstance(concepts.structure, ConeLeaf):
            verify_theorem(concepts.structure, self.points, self.weights)
        else:
            require(concepts.growth(n) >= 2**n, f"{concepts} cannot shatter {n} points")
            sample = Sample(self.points, NoDeadline(), self._witnessed)
            sample.afford(2**n)
            missing = first_missing(concepts.traces(sample).masks, n)
            require(not missing, f"nothing realises the labelling {listed(missing or (), 64)}")
        claim = f"{concepts} shatters these {counted(n, 'point')}"
        if self.upper is None:
            require(self.upper_basis is None, "there is a basis but no upper bound")
            return Claim(claim + _defined(self.concept_class))
        require(self.upper >= n, f"the upper bound {self.upper} is below the number of points")
        bound = f"its VC dimension is {'' if self.upper == n else 'at most '}{self.upper:,}"
        if self.upper_basis == "proved":
            verify_upper(concepts, self.upper, self.contradiction)
            return Claim(f"{claim}, and {bound}{_defined(self.concept_class)}")
        ground = self._ground(concepts, self.upper)
        return Claim(claim + _defined(self.concept_class), (f"{bound}: {ground}",))

    def table_formula(self, concepts: ConceptClass) -> Formula | None:
        """The table's formula, if it is the class's: as it is stated, or in its cones' weights."""
        named = Formula.read(self.formula), self.parameters
        own = stated_formula(concepts), formula_of(concepts.structure)
        return next((f for f in own if f and (Formula.read(str(f)), f.parameters) == named), None)

    def _has_member(self, part: Solved) -> bool:
        """Even the empty set of points is shattered only by a class that has a member."""
        evident = isinstance(part, ConeLeaf) and part.allows(part.pullback(part.cone.centre))
        return evident or any(map(part.admits, self.members))

    def _witnessed(self, part: Solved) -> Traces[Member]:
        found = {trace_of(m, self.points): m for m in self.members if part.admits(m)}
        return Traces(found, found.__getitem__)

    def _ground(self, concepts: ConceptClass, upper: int) -> str:
        if self.upper_basis == "exhaustive":
            complete = order_seen(concepts.structure)
            require(complete, f"no search over point sets is complete for {concepts}")
            return "this rests on an exhaustive search over coordinate orders"
        cited = citation(concepts.structure)
        require(self.upper_basis, "the upper bound has no basis")
        require(cited and cited.upper <= upper, "no cited theorem gives this upper bound")
        return f"this is cited from {cited and cited.reference}"


def verify_upper(concepts: ConceptClass, upper: int, contradiction: Contradiction | None) -> None:
    if contradiction:
        contradiction.verify(concepts, upper + 1)
        return
    proved = concepts.counting_bound()
    bounded = proved is not None and proved <= upper
    require(bounded, f"the class's structure bounds it only by {proved or 'infinity'}")


def verify_theorem(leaf: ConeLeaf, points: Sequence[Point], weights: matrices.Vector) -> None:
    """The cone theorem's conditions: independent lifts, on the boundary of one member."""
    whole = matrices.integral(weights)
    require(leaf.allows(whole), f"the weights are not those of a member of {leaf}")
    lifts = leaf.lift(points[: len(whole) + 1])  # any more than the features are dependent
    for i, lift in enumerate(lifts):
        require(not sum(map(mul, lift, whole)), f"point {i} is off the member's boundary")
    require(matrices.rank(lifts) == len(lifts), "the lifted points are linearly dependent")


@dataclass(frozen=True)
class Realised:
    """A member of the class holds exactly the points labelled 1."""

    concept_class: ClassData
    points: tuple[Point, ...]
    labels: Labels
    member: Member
    kind: Literal["realised"] = "realised"

    def verify(self) -> Claim:
        concepts = _class_of(self.concept_class, self.points, self.labels)
        require(concepts.admits(self.member), f"the witness is not a member of {concepts}")
        for i, (point, label) in enumerate(zip(self.points, self.labels)):
            require((point in self.member) == label, f"the witness gives point {i} the other label")
        return Claim(f"{concepts} realises {_labelling(self.labels)}{_defined(self.concept_class)}")


@dataclass(frozen=True)
class Refutation:
    """No member of a cone class is inside where λ > 0 and outside where λ < 0.

    Σ λᵢ φ(xᵢ) is the pullback of `dual`, which lies in the closed cone. So Σ λᵢ w·φ(xᵢ) ≥ 0 for
    every member w, strictly unless `dual` is 0. Those labels would make the sum ≤ 0, strictly
    if some λᵢ < 0.
    """

    part: str
    multipliers: tuple[Exact, ...]
    dual: tuple[Exact, ...]

    @property
    def inside(self) -> int:
        return mask_of(x > 0 for x in self.multipliers)

    @property
    def support(self) -> int:
        return mask_of(self.multipliers)

    def verify(self, leaf: ConeLeaf, points: Sequence[Point]) -> None:
        sizes = len(self.multipliers), len(self.dual)
        require(sizes == (len(points), len(leaf.cone.centre)), "a refutation has a wrong size")
        used = [(x, point) for x, point in zip(self.multipliers, points) if x]
        scaled = [Fraction(x, leaf.lift_scale(point)) for x, point in used]
        whole = matrices.integral([*scaled, *self.dual])
        total = matrices.combination(whole[: len(used)], leaf.lift([p for _, p in used]))
        pulled = leaf.pullback(whole[len(used) :])
        require(used and total == pulled, "the multipliers do not add up to the dual vector")
        require(leaf.cone.contains(self.dual, strictly=False), "the dual is outside its cone")
        require(min(self.multipliers) < 0 or any(self.dual), "the refutation proves only 0 ≥ 0")


@dataclass(frozen=True)
class Impossible:
    """No member realises the labels, even on the points at the places in `core`.

    The refutations are about those points, and cover each cone class among the class's parts.
    The trees of `cases` do the same for each formula.
    """

    concept_class: ClassData
    points: tuple[Point, ...]
    labels: Labels
    core: tuple[int, ...]
    refutations: tuple[Refutation, ...] = ()
    cases: tuple[CaseTree, ...] = ()
    kind: Literal["impossible"] = "impossible"

    def verify(self) -> Claim:
        concepts = _class_of(self.concept_class, self.points, self.labels)
        places = set(self.core).intersection(range(len(self.points)))
        require(0 < len(places) == len(self.core), "the core is not a set of the points")
        points = [self.points[i] for i in self.core]
        inside = mask_of(self.labels[i] for i in self.core)

        def checked(part: Solved) -> list[Any]:
            proofs = self.refutations if isinstance(part, ConeLeaf) else self.cases
            own: list[Any] = [proof for proof in proofs if proof.part == part.name]
            for proof in own:
                proof.verify(part, points)
            return own

        def possible(part: Solved) -> Traces[Member]:
            return Traces(unrefuted(sample, checked(part)), _no_witness)

        sample = Sample(points, NoDeadline(), possible)
        if isinstance(leaf := concepts.structure, Solved):
            refuted = any(inside & r.support == r.inside for r in checked(leaf))
            require(refuted, "the refutation is about other labels")
        else:
            found = concepts.traces(sample, inside, sample.full ^ inside).masks
            require(not found, "the labels are not ruled out on the points of the core")
        claim = f"no member of {concepts} realises {_labelling(self.labels)}"
        if any(tree.steps is None for tree in self.cases):
            rests = f"{claim}: this rests on an exhaustive search by Z3"
            return Claim("the certificate is well formed", (rests,))
        return Claim(f"{claim}, so they are not shattered{_defined(self.concept_class)}")


def unrefuted(
    sample: Sample,
    refutations: list[Refutation],
    refute: Callable[[int, int], Refutation | None] = lambda mask, count: None,
) -> list[int]:
    """The labellings that no refutation rules out, grown a point at a time.

    `refute(mask, count)` may add a refutation of a labelling of the first `count` points.
    """
    masks = [0]
    for count in range(1, len(sample.points) + 1):
        ending = [(r.support, r.inside) for r in refutations if r.support.bit_length() == count]
        extended, masks = [m | bit << count - 1 for m in masks for bit in (0, 1)], []
        for mask in extended:
            sample.afford(len(masks))
            if any(mask & support == inside for support, inside in ending):
                continue
            if new := refute(mask, count):
                refutations.append(new)
                ending.append((new.support, new.inside))
            else:
                masks.append(mask)
    return masks


def first_missing(masks: Iterable[int], count: int) -> tuple[int, ...] | None:
    """The first labelling of so many points that is not among some traces."""
    found = set(masks)
    return next((labels_of(m, count) for m in range(2**count) if m not in found), None)


def _no_witness(mask: int) -> Member:
    raise LookupError("a labelling that is not refuted need not have a witness")


def _class_of(
    data: ClassData, points: Sequence[Point], labels: Labels | None = None
) -> ConceptClass:
    require(all(len(point) == data.dim for point in points), "a point has the wrong dimension")
    require(labels is None or len(labels) == len(points), "there is not one label for each point")
    require(set(labels or ()) <= {0, 1}, "a label is neither 0 nor 1")
    return data.build()


def _labelling(labels: Labels) -> str:
    return f"the labels {listed(labels, 30)} on these {counted(len(labels), 'point')}"


def _defined(data: ClassData) -> str:
    return "".join(f"; {definition}" for definition in data.definitions)
