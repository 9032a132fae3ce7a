"""One labelling of any class: a member that realises it, or a few points on which none does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from random import Random

from shatter.certificates.cases import CaseTree
from shatter.certificates.geometric import Refutation
from shatter.classes.base import ConceptClass
from shatter.classes.cone_leaf import ConeLeaf
from shatter.classes.formula_leaf import FormulaLeaf
from shatter.classes.members import Member
from shatter.classes.structure import Solved, formulas
from shatter.classes.traces import MAX_TRACES, Sample, Traces, labels_of, mask_of
from shatter.engine.cones.arrangement import cone_masks
from shatter.engine.cones.weights import labelling_weights
from shatter.engine.formulas.given import OnPoints, fitting_order
from shatter.engine.formulas.listing import formula_traces
from shatter.errors import UndecidedError
from shatter.exact.numbers import Point
from shatter.interval import Basis
from shatter.runtime import Deadline, report

_SHRINK_UP_TO = 24


@dataclass(frozen=True)
class Obstacle:
    """The places of points on which a labelling is already impossible."""

    core: tuple[int, ...]
    refutation: Refutation | None = None
    """For a cone class, the proof, with a multiplier for each point of the core."""
    basis: Basis = "proved"
    """It is exhaustive if it may rest on Z3."""

    @staticmethod
    def of(refutation: Refutation, places: Sequence[int]) -> Obstacle:
        used = sorted((place, x) for place, x in zip(places, refutation.multipliers) if x)
        core, multipliers = zip(*used)
        return Obstacle(core, replace(refutation, multipliers=multipliers))

    @staticmethod
    def of_cases(tree: CaseTree, places: Sequence[int]) -> Obstacle:
        core = tuple(sorted(places[i] for i in tree.ones + tree.zeros))
        return Obstacle(core, basis="exhaustive" if tree.steps is None else "proved")

    @staticmethod
    def of_listing(
        concepts: ConceptClass, points: Sequence[Point], places: Sequence[int]
    ) -> Obstacle:
        """The labelling was not among the traces on these points."""
        linear = all(leaf.is_linear_on(points) for leaf in formulas(concepts.structure))
        return Obstacle(tuple(places), basis="proved" if linear else "exhaustive")


def sample_of(points: Sequence[Point], deadline: Deadline, limit: int = MAX_TRACES) -> Sample:
    """The points, ready for any class to list its traces on them."""

    @cache
    def supplied(part: Solved) -> Traces[Member]:
        if isinstance(part, FormulaLeaf):
            return formula_traces(part, sample)

        @cache
        def witness(mask: int) -> Member:
            weights = labelling_weights(part, points, labels_of(mask, len(points)), deadline)
            assert not isinstance(weights, Refutation)
            return part.member(weights, points)

        return Traces(cone_masks(part, sample), witness)

    sample = Sample(points, deadline, supplied, limit)
    return sample


def realize(
    concepts: ConceptClass,
    points: Sequence[Point],
    labels: Sequence[int],
    deadline: Deadline,
    roomy: bool = False,
) -> Member | Obstacle:
    """Solve on a few of the points, add some that the answer gets wrong, and repeat.

    A member is fixed by few points, so the work hardly grows with their number.
    """
    first, more = (8, 2)
    if isinstance(leaf := concepts.structure, ConeLeaf):
        first, more = (max(32, 8 * len(leaf.features)), 2 * len(leaf.features))
    elif isinstance(leaf, FormulaLeaf):
        first, more = (12 + len(leaf.formula.parameters), 2 + len(leaf.formula.parameters) // 2)
    order = Random(0).sample(range(len(points)), len(points))
    working = sorted(order[:first])
    while True:
        answer = _on(working, concepts, points, labels, deadline, roomy)
        if isinstance(answer, Obstacle):
            return shrink(answer, concepts, points, labels, deadline)
        wrong = list(islice((i for i in order if (points[i] in answer) != labels[i]), more))
        if not wrong:
            return answer
        assert not set(wrong) & set(working)
        working = sorted(working + wrong)
        report(f"fitting {len(working):,} of the {len(points):,} points")


def shrink(
    obstacle: Obstacle,
    concepts: ConceptClass,
    points: Sequence[Point],
    labels: Sequence[int],
    deadline: Deadline,
) -> Obstacle:
    """Drop the points that the impossibility does not need. Out of time, it still stands."""
    if obstacle.refutation and (
        len(obstacle.core) > _SHRINK_UP_TO or not any(obstacle.refutation.dual)
    ):
        return obstacle
    if not all(
        leaf.is_linear_on([points[i] for i in obstacle.core])
        for leaf in formulas(concepts.structure)
    ):
        return obstacle  # a smaller question may be far harder, or have no proof
    try:
        for place in obstacle.core:
            if place in obstacle.core and len(obstacle.core) > 1:
                fewer = [i for i in obstacle.core if i != place]
                answer = _on(fewer, concepts, points, labels, deadline, False)
                obstacle = answer if isinstance(answer, Obstacle) else obstacle
    except TimeoutError, UndecidedError:
        pass
    return obstacle


def _on(
    places: Sequence[int],
    concepts: ConceptClass,
    points: Sequence[Point],
    labels: Sequence[int],
    deadline: Deadline,
    roomy: bool,
) -> Member | Obstacle:
    some, wanted = [points[i] for i in places], [labels[i] for i in places]
    if isinstance(leaf := concepts.structure, ConeLeaf):
        weights = labelling_weights(leaf, some, wanted, deadline, roomy)
        if isinstance(weights, Refutation):
            return Obstacle.of(weights, places)
        return leaf.member(weights, some)
    if isinstance(leaf, FormulaLeaf):
        places = [places[i] for i in fitting_order(leaf, some)]
        given = OnPoints(leaf, [points[i] for i in places], deadline)
        row = given.decide(mask_of(labels[i] for i in places))
        return Obstacle.of_cases(row, places) if isinstance(row, CaseTree) else leaf.member(row)
    sample, inside = sample_of(some, deadline), mask_of(wanted)
    found = concepts.traces(sample, inside, sample.full ^ inside)
    return found.witness(inside) if found.masks else Obstacle.of_listing(concepts, some, places)
