"""A claim about every class, and which classes of a batch contradict it.

Each method raises TimeoutError if the deadline comes first.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from shatter.certificates.finite_kinds import KINDS
from shatter.errors import InputError, quoted
from shatter.finite.concepts import FiniteClass
from shatter.finite.conjectures.batches import Batch
from shatter.finite.conjectures.subclasses import IN_BULK
from shatter.finite.measures import each_dimension, scales_of
from shatter.formulas.parser import parse
from shatter.formulas.tree import Node, names
from shatter.formulas.values import holds
from shatter.runtime import Deadline

type Truths = NDArray[np.bool_]

_NAMES = ["size", "points", *(name for name, kind in KINDS.items() if kind.scale != "margin")]
_NEVER_FALLING = ("rademacher", "no-clash", "labelled-compression", "unlabelled-compression")
"""Of the measures that are not found in bulk, those that no further concept can lower."""


@dataclass(frozen=True)
class Comparison:
    """`body where condition`, in the names of measures."""

    body: Node
    where: Node
    radius: int | None

    @staticmethod
    def read(text: str, radius: int | None) -> Comparison:
        claim = Comparison(*parse(text.lower().replace("_", "-"), _NAMES), radius)
        if not claim.body.is_condition:
            raise InputError(f"a claim is a comparison, as in 'vc <= star', not {quoted(text)}")
        scales_of(claim.measures, None, radius)
        return claim

    @property
    def measures(self) -> list[str]:
        return [name for name in names(self.body, self.where) if name in KINDS]

    @property
    def quick(self) -> bool:
        return all(name in IN_BULK for name in self.measures)

    @property
    def caps_a_slow_measure(self) -> bool:
        """Whether it says only that a measure which never falls is below something quick."""
        if self.body.op not in ("<", "<="):
            return False
        left, right = self.body.args
        quick = all(name in IN_BULK for name in names(right, self.where))
        return quick and left.op == "name" and left.value in _NEVER_FALLING

    def contradicted(self, batch: Batch, deadline: Deadline) -> Truths:
        found = self._truths(self.where, batch, deadline)
        found[found] = ~self._truths(self.body, batch.only(found), deadline)
        return found

    def contradicted_at_worst(self, batch: Batch, deadline: Deadline) -> Truths:
        """For a claim that caps a slow measure: pass over each class that can grow under its cap.

        If that class contradicts the claim, so does the larger one, which is examined in its turn.
        """
        quick, left = names(self.body.args[1], self.where), np.arange(len(batch))
        values = np.array([self._values(name, batch, deadline) for name in quick])
        values = values.reshape(len(quick), len(batch))
        for labelling in range(len(batch.labellings)):
            larger = batch.only(left).toggled(labelling)
            same = larger.sizes > batch.sizes[left]
            for name, own in zip(quick, values):
                same[same] = own[left[same]] == self._values(name, larger.only(same), deadline)
            left = left[~same]
        found = np.zeros(len(batch), dtype=bool)
        found[left] = self.contradicted(batch.only(left), deadline)
        return found

    def _truths(self, condition: Node, batch: Batch, deadline: Deadline) -> Truths:
        used = names(condition)

        @cache
        def truth(*values: int | Fraction) -> bool:
            try:
                return holds(condition, dict(zip(used, values)))
            except InputError as error:
                at = ", ".join(f"{name} = {value}" for name, value in zip(used, values))
                raise InputError(f"at {at}, {error}: leave that out with 'where'") from None

        if not used:
            return np.full(len(batch), truth())
        columns = [self._values(name, batch, deadline) for name in used]
        return np.fromiter(map(truth, *columns), bool, len(batch))

    def _values(self, name: str, batch: Batch, deadline: Deadline) -> list[int | Fraction]:
        if name not in IN_BULK:
            return [self._value(name, of, deadline) for of in batch.classes()]
        values = np.zeros(len(batch), dtype=np.int64)
        deadline.run(partial(IN_BULK[name], batch, values))
        deadline.check()
        return list(values.tolist())

    def _value(self, name: str, of: FiniteClass, deadline: Deadline) -> int | Fraction:
        deadline.check()
        radius = self.radius if KINDS[name].scale else None
        found = next(each_dimension(of, [name], deadline, radius=radius))
        if not found.exact:
            raise TimeoutError(found.stopped)
        return found.evidence.lower


@dataclass(frozen=True)
class Predicate:
    """Any function of a class."""

    function: Callable[[FiniteClass], object]
    quick = False
    caps_a_slow_measure = False

    def contradicted(self, batch: Batch, deadline: Deadline) -> Truths:
        found = np.zeros(len(batch), dtype=bool)
        for i, of in enumerate(batch.classes()):
            deadline.check()
            answer = self.function(of)
            if not isinstance(answer, bool | np.bool_):
                raise InputError(f"a claim must give True or False, not {quoted(answer)}")
            found[i] = not answer
        return found

    def require_symmetric(self, batch: Batch, images: np.ndarray, deadline: Deadline) -> None:
        """Refuse a function that tells a class from one of these images of it."""
        found = self.contradicted(batch, deadline)
        for image in images:
            renamed = replace(batch, labellings=image[batch.labellings])
            if (self.contradicted(renamed, deadline) != found).any():
                raise InputError("the claim does not have that symmetry: leave it out")
