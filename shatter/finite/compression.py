"""The least sample compression scheme, with or without labels.

Every sample that some concept fits keeps at most k of its points, its *key*, and a decoder turns
each key into a labelling that fits the whole sample. Sets of points and labellings are bit masks.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, count, islice
from math import comb

import numpy as np

from shatter.certificates.finite_evidence import Evidence
from shatter.certificates.finite_upper import unserved
from shatter.finite.multiclass.natarajan import natarajan
from shatter.finite.sparse import Matrix, minorities
from shatter.runtime import Deadline, report
from shatter.solvers.cadical import Cadical

type Scheme = list[tuple[int, int]]
"""Keys, each with the labelling that it decodes to."""

_MAX_CHOICES = 500_000  # of a key for a sample: about a gigabyte
_SIZES_AT_ONCE = 3  # a scheme is often found long before a smaller one is ruled out


def compression(matrix: Matrix, deadline: Deadline, *, labelled: bool) -> Evidence:
    """Bounds for a class with at least one concept."""
    points = matrix.shape[1]
    concepts = (matrix @ (1 << np.arange(points))).tolist()
    vc = len(natarajan(matrix, deadline).points)
    distinct = len(minorities(matrix)[0])
    lower = max(_fewest(2**vc, vc, labelled), _fewest(len(concepts), distinct, labelled))
    scheme = list(_halving(concepts, points))
    searches = [_Decoder(concepts, points, size, labelled) for size in range(lower, _size(scheme))]
    with suppress(TimeoutError):
        while searches:
            report(f"compression size from {lower} to {_size(scheme)}")
            for search in searches[:_SIZES_AT_ONCE]:
                possible = search.advance(deadline)
                if possible and search.size < _size(scheme):
                    scheme = search.scheme
                elif possible is False:
                    lower = search.size + 1
            searches = [s for s in searches if lower <= s.size < _size(scheme) and s.has_room]
    scheme.sort(key=lambda entry: (entry[0].bit_count(), _points(entry[0])))
    keys, decoded = (tuple(map(_points, masks)) for masks in zip(*scheme))
    return Evidence("compression", lower, _size(scheme), sets=keys, decoded=decoded)


def _size(scheme: Scheme) -> int:
    return max(key.bit_count() for key, _ in scheme)


def _points(mask: int) -> tuple[int, ...]:
    return tuple(x for x in range(mask.bit_length()) if mask >> x & 1)


def _fewest(labellings: int, points: int, labelled: bool) -> int:
    """The least size with enough keys: distinct labellings of the same points need their own."""
    size, keys = 0, 1
    while keys < labellings:
        size += 1
        keys += comb(points, size) << size * labelled
    return size


def _halving(
    concepts: list[int], points: int, key: int = 0, start: int = 0, before: int = 0
) -> Iterator[tuple[int, int]]:
    """Go through the points, predict by a vote, and keep each one on which the vote is wrong.

    Its label is then known, and halves the voters. So this keeps at most log₂ of their number.
    """
    labelling = before
    for x in range(start, points):
        vote = int(2 * sum(concept >> x & 1 for concept in concepts) > len(concepts))
        if outvoted := [concept for concept in concepts if concept >> x & 1 != vote]:
            yield from _halving(outvoted, points, key | 1 << x, x + 1, labelling | 1 - vote << x)
        labelling |= vote << x
    yield key, labelling


class _Decoder:
    """The search for a scheme of one size. A sample joins the clauses once a scheme has failed it.

    There is a Boolean for the label that each key decodes to at each point, and one for each way
    to choose a key for a sample.
    """

    def __init__(self, concepts: list[int], points: int, size: int, labelled: bool) -> None:
        self.concepts, self.points, self.size, self.labelled = concepts, points, size, labelled
        self.scheme: Scheme = []
        self._solver, self._fresh, self._choices = Cadical(), count(1), 0
        self._labels: dict[tuple[int, int], list[int]] = {}

    @property
    def has_room(self) -> bool:
        return self._choices <= _MAX_CHOICES

    def advance(self, deadline: Deadline) -> bool | None:
        """Work a little: whether there is a scheme, or None if that is not known yet."""
        if not (satisfied := self._solver.advance(deadline)):
            return satisfied
        true = set(self._solver.model())
        self.scheme = [
            (key, sum(1 << x for x, label in enumerate(labels) if label in true))
            for (key, _), labels in self._labels.items()
        ]
        failed = set()
        for concept in self.concepts:
            deadline.check()
            if domains := unserved(concept, self.scheme, self.points):
                domain = (domains & -domains).bit_length() - 1
                failed.add((domain, concept & domain))
        for domain, trace in sorted(failed):
            deadline.check()
            if self.has_room:
                self._serve(domain, trace)
        return None if failed else True

    def _serve(self, domain: int, trace: int) -> None:
        inside = _points(domain)
        keys = [s for k in range(self.size + 1) for s in combinations(inside, k)]
        self._choices += len(keys)
        choices = list(islice(self._fresh, len(keys)))
        self._solver.add(choices)
        for kept, chosen in zip(keys, choices):
            labels = self._decoded(kept, trace)
            for x in inside:
                self._solver.add((-chosen, labels[x] if trace >> x & 1 else -labels[x]))

    def _decoded(self, kept: tuple[int, ...], trace: int) -> list[int]:
        key = sum(1 << x for x in kept)
        told = key, key & trace if self.labelled else 0
        if told not in self._labels:
            labels = self._labels[told] = list(islice(self._fresh, self.points))
            for x in kept if self.labelled else ():  # or it would serve no sample
                self._solver.add([labels[x] if trace >> x & 1 else -labels[x]])
        return self._labels[told]
