"""`hunt`: a smallest counterexample to a claim, or how far the claim was found to hold."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, takewhile
from typing import Any

import numpy as np

from shatter.certificates.finite_dimensions import DimensionsCertificate
from shatter.errors import InputError, UndecidedError, counted, look_up, of_kind, whole_number
from shatter.finite.concepts import FiniteClass
from shatter.finite.conjectures import batches
from shatter.finite.conjectures.batches import MAX_LISTED, Batch, Symmetry
from shatter.finite.conjectures.claims import Comparison, Predicate, Truths
from shatter.finite.dimension import Dimension
from shatter.finite.measures import dimensions
from shatter.runtime import Deadline, Seed, generator, parallel_map, report, worker_count

type Judge = Callable[[Batch, Deadline], Truths]

MAX_POINTS = 12
_LISTED_BATCH, _DRAWN_BATCH, _SLOW_BATCH = 16_384, 500, 20
_QUICK_DRAWS, _SLOW_DRAWS = 200_000, 1_000
_MAX_UNREDUCED = 4  # points, for a listing with no symmetry
_UP_TO: dict[Symmetry, str] = {
    "labels": ", up to renaming points and swapping their labels",
    "points": ", up to renaming points",
    None: "",
}


@dataclass(frozen=True, repr=False)
class Hunt:
    """True if the claim holds. Testing it raises UndecidedError if that is unknown."""

    points: int
    holds: bool | None
    classes: int
    """How many were examined. The empty class is counted, but never taken for a counterexample."""
    covered: tuple[str, ...]
    """Which they were, in words."""
    counterexample: FiniteClass | None = None
    smallest: bool = False
    """Whether no counterexample on these points has fewer concepts."""
    measures: dict[str, Dimension[Any]] = field(default_factory=dict)
    """Those that the claim names, of the counterexample."""
    stopped: str | None = None

    def __bool__(self) -> bool:
        if self.holds is None:
            raise UndecidedError(f"the claim is unsettled: {self}")
        return self.holds

    def certificate(self) -> DimensionsCertificate:
        if self.counterexample is None:
            raise InputError("there is no counterexample to certify")
        first, *others = (self.measures or dimensions(self.counterexample)).values()
        return first.certificate(*others)

    def __str__(self) -> str:
        if self.counterexample is not None:
            which = "a smallest" if self.smallest else "a"
            return f"the claim is false: {which} counterexample has {self.counterexample}"
        classes = f"{counted(self.classes, 'class', 'classes')} on {counted(self.points, 'point')}"
        if self.holds:
            return f"the claim holds for all {classes}"
        return f"no counterexample was found among {classes}"

    def __repr__(self) -> str:
        return f"<{self}>"


@dataclass
class _Sweep:
    """What going through some batches in order has found."""

    classes: int = 0
    failures: int = 0
    best: Batch | None = None
    """The first of the smallest counterexamples, alone."""
    unfinished: Batch | None = None
    stopped: str | None = None


def _judged(judge: Judge, deadline: Deadline, batch: Batch) -> tuple[Batch, Truths | str]:
    try:
        return batch, judge(batch, deadline)
    except TimeoutError as stop:
        return batch, str(stop)


@dataclass(frozen=True)
class _Hunter:
    claim: Comparison | Predicate
    points: int
    symmetry: Symmetry
    """That by which the classes are listed."""
    respected: bool
    """Whether the claim is known to have it, so that one class answers for its images."""
    jobs: int
    cluster: str | None

    def sweep(
        self, judge: Judge, supply: Iterable[Batch], deadline: Deadline, whole: bool = False
    ) -> _Sweep:
        """Unless `whole`, stop after the first batch with a counterexample, on any cores."""
        found = _Sweep()

        def wanted(_: object = None) -> bool:
            return not found.stopped and (whole or found.best is None)

        work, threads = partial(_judged, judge, deadline), self.claim.quick
        for batch, failing in parallel_map(
            work, takewhile(wanted, supply), jobs=self.jobs, cluster=self.cluster, compiled=threads
        ):
            if wanted() and isinstance(failing, str):
                found.unfinished, found.stopped = batch, failing
            elif wanted():
                against = batch.only(np.asarray(failing))
                found.classes += len(batch)
                found.failures += len(against)
                if len(against) and found.best is None:
                    found.best = against.only(np.argsort(against.sizes, kind="stable")[:1])
                report(f"{found.classes:,} classes examined")
        return found

    def listing(self, listed: int, deadline: Deadline) -> tuple[_Sweep, str]:
        """Go through every class on the first points, and say in words how far that got."""
        try:
            masks = batches.canonical_masks(listed, self.symmetry, deadline)
            supply = partial(batches.by_size, masks, listed, self.points)
            if isinstance(self.claim, Predicate) and self.symmetry and self.respected:
                self._require_symmetric(self.claim, supply(_SLOW_BATCH), deadline)
        except TimeoutError as stop:
            return _Sweep(stopped=str(stop)), "no listed class"
        found = self._in_order(supply, deadline)
        found.classes += 1  # the empty class

        words, whole = "every class", found.classes == len(masks)
        if not whole and (last := found.unfinished or found.best):
            words += f" of at most {counted(int(last.sizes[0]) - 1, 'concept')}"
        if listed < self.points:
            words += f" that gives all points but {listed} the label 0"
        words += _UP_TO[self.symmetry] + ", which the claim may not survive" * (not self.respected)
        if found.failures:
            words += f"; the claim fails for {found.failures:,}" if whole else "; some larger ones"
        return found, words

    def _in_order(self, supply: Callable[[int], Iterator[Batch]], deadline: Deadline) -> _Sweep:
        """A quick claim is tried on every class, and a slow one until it first fails."""
        claim, fallback = self.claim, None
        if isinstance(claim, Comparison) and claim.caps_a_slow_measure:
            worst = self.sweep(claim.contradicted_at_worst, supply(_LISTED_BATCH), deadline)
            if worst.best is None and not worst.stopped:
                return worst
            fallback = worst.best
        ordered = supply(_LISTED_BATCH if claim.quick else _SLOW_BATCH)
        whole = claim.quick and self.symmetry == "labels"
        found = self.sweep(claim.contradicted, ordered, deadline, whole)
        return replace(found, best=found.best or fallback)

    def _require_symmetric(
        self, claim: Predicate, supply: Iterator[Batch], deadline: Deadline
    ) -> None:
        """Try the first classes of each size under generators of the symmetries."""
        every = np.arange(1 << self.points)
        first_two_differ = (every ^ every >> 1) & 1
        exchanged = every ^ 0b11 * first_two_differ if self.points > 1 else every
        rotated = every >> 1 | (every & 1) << self.points - 1
        images = np.array([exchanged, rotated, *[every ^ 1] * (self.symmetry == "labels")])
        firsts = {int(batch.sizes[0]): batch for batch in reversed(list(islice(supply, 1000)))}
        for batch in reversed(firsts.values()):
            claim.require_symmetric(batch, images, deadline)

    def drawing(self, rng: np.random.Generator, deadline: Deadline) -> tuple[_Sweep, str]:
        quick = self.claim.quick
        length, draws = (_DRAWN_BATCH, _QUICK_DRAWS) if quick else (_SLOW_BATCH, _SLOW_DRAWS)
        supply = (
            batches.drawn(self.points, length, turn % 2 == 0, own)
            for turn, own in enumerate(rng.spawn(draws // length))
        )
        found = self.sweep(self.claim.contradicted, supply, deadline)
        rotated = -(-found.classes // (2 * length)) * length
        words = f"{found.classes:,} random classes, which may repeat"
        return found, f"{words}; rotating the points fixes {rotated:,} of them by design"

    def shrunk(self, best: Batch, deadline: Deadline) -> Batch:
        """Take concepts away for as long as the claim still fails."""
        with suppress(TimeoutError):
            while best.sizes[0] > 1:
                toggled = [
                    best.toggled(labelling).pools for labelling in range(len(best.labellings))
                ]
                near = replace(best, pools=np.vstack(toggled))
                smaller = near.only(near.sizes < best.sizes[0])
                against = smaller.only(self.claim.contradicted(smaller, deadline))
                if not len(against):
                    break
                best = against.only(slice(1))
        return best


def _symmetry(
    claim: Comparison | Predicate, points: int, vouched: str | None
) -> tuple[Symmetry, bool]:
    """The symmetry by which to list the classes, and whether the claim is known to have it."""
    if isinstance(claim, Comparison):
        if vouched is not None:
            raise InputError("symmetry is for a claim that is a function")
        return "points" if "dual-vc" in claim.measures else "labels", True
    if vouched is not None:
        return look_up({name: name for name in _UP_TO if name}, vouched, "symmetry"), True
    return (None, True) if points <= _MAX_UNREDUCED else ("labels", False)


def hunt(
    claim: str | Callable[[FiniteClass], object],
    points: int,
    *,
    radius: int | None = None,
    symmetry: str | None = None,
    time_limit: float | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    rng: Seed = None,
) -> Hunt:
    """Seek a nonempty class of concepts on some points for which a claim is false.

    The claim compares measures, `size` and `points`, or is a function of a FiniteClass. On up to 5
    points, every class is examined up to symmetry; on more, random ones are added.

    A function is not assumed to have any symmetry, so on 5 points it is never found to hold unless
    `symmetry` vouches for one: "points" if renaming the points never changes its answer, "labels"
    if swapping a point's two labels does not either.

    >>> hunt("recursive-teaching <= vc", 4)
    <the claim holds for all 402 classes on 4 points>
    >>> hunt("teaching <= vc where size > 2", 2).counterexample.as_sets()
    {'00': (), '01': (2,), '10': (1,)}
    """
    deadline, points = Deadline(time_limit), whole_number(points, "points", 1, MAX_POINTS)
    stated: Comparison | Predicate
    if callable(claim):
        stated, named = Predicate(claim), []
    else:
        stated = Comparison.read(of_kind(claim, str, "a claim, as text or a function"), radius)
        named = stated.measures
    up_to, respected = _symmetry(stated, points, symmetry)
    hunter = _Hunter(stated, points, up_to, respected, worker_count(jobs), cluster)
    complete, rng = points <= MAX_LISTED and respected, generator(rng)

    if points <= MAX_LISTED:
        found, words = hunter.listing(points, deadline)
    else:
        listed = MAX_LISTED if stated.quick and up_to == "labels" else MAX_LISTED - 1
        found, words = hunter.listing(listed, deadline.within(deadline.remaining / 2))
    classes, covered = found.classes, [words]
    if points > MAX_LISTED and found.best is None:
        found, words = hunter.drawing(rng, deadline)
        classes, covered = classes + found.classes, [*covered, words]
        found.best = found.best and hunter.shrunk(found.best, deadline)

    result = Hunt(points, None, classes, tuple(covered), stopped=found.stopped)
    if found.best is None:
        return replace(result, holds=True) if complete and not found.stopped else result
    of = next(found.best.classes())
    measures = dimensions(of, named, radius=radius) if named else {}
    smallest = complete and found.failures > 0  # or the sweep by size was stopped before it
    return replace(result, holds=False, counterexample=of, smallest=smallest, measures=measures)
