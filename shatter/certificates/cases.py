"""Proofs about a class from its formula alone: a table of witnesses, or a tree of cases."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatter.certificates.claim import require
from shatter.classes.formula_leaf import FormulaLeaf
from shatter.classes.traces import labels_of
from shatter.errors import InvalidCertificateError, listed
from shatter.exact.matrices import combination, integral
from shatter.exact.numbers import Exact, Point
from shatter.formulas.formula import Formula
from shatter.formulas.linear import WHERE, Grounded
from shatter.runtime import Deadline

type Clash = tuple[tuple[int, Exact], ...]
"""Rows of tests, each with its multiplier: positive if the test holds, and negative if it fails."""


def verify_table(
    formula: Formula | None,
    points: Sequence[Point],
    table: Sequence[Point],
    deadline: Deadline | None = None,
) -> None:
    """Row m has parameters whose set holds point i exactly if bit i of m is 1."""
    if not formula:
        raise InvalidCertificateError("the table is not about a formula of the class")
    require(len(table) == 1 << len(points), "the table has not one row for each labelling")
    for place, row in enumerate(table):
        require(formula.allows(row), f"row {place} of the table is not allowed parameters")
    for mask, trace in enumerate(formula.traces(points, table, deadline)):
        if trace != mask:
            labels = listed(labels_of(mask, len(points)), 64)
            require(False, f"row {mask} of the table does not realise the labelling {labels}")


@dataclass(frozen=True)
class CaseTree:
    """No parameters put the points at the places `ones` inside, and those at `zeros` outside.

    `steps` is a tree, written from the root down. A number is the place of a point, or −1 for
    `where`, and has a subtree for each way in which the tests can give that point its label. A
    leaf adds up tests that were assumed on the way to it, into a contradiction. If there is no
    tree, the claim rests on Z3.
    """

    part: str
    ones: tuple[int, ...]
    zeros: tuple[int, ...]
    steps: tuple[int | Clash, ...] | None

    @property
    def inside(self) -> int:
        return sum(1 << i for i in self.ones)

    @property
    def support(self) -> int:
        return self.inside | sum(1 << i for i in self.zeros)

    def verify(self, leaf: FormulaLeaf, points: Sequence[Point]) -> None:
        labels = dict.fromkeys(self.ones, 1) | dict.fromkeys(self.zeros, 0)
        known = all(0 <= i < len(points) for i in labels)
        distinct = len(labels) == len(self.ones) + len(self.zeros) > 0
        require(known and distinct, "a refutation is not about a set of the points")
        if self.steps is None:
            require(leaf.formula.algebraic, "Z3 decides nothing about sin, cos or exp")
            return
        require(leaf.cases and leaf.cases.ways, "the formula has too many cases to check")
        system, labels[WHERE] = leaf.grounded(points), 1
        open_cases = [(0, 0)]
        for step in self.steps:
            require(open_cases, "the tree of cases has steps to spare")
            holding, failing = open_cases.pop()
            if isinstance(step, int):
                require(step in labels, "a case is about a point that has no label")
                ways = system.ways(step, labels[step])
                open_cases += [(holding | a, failing | b) for a, b in reversed(ways)]
            else:
                _verify_clash(step, system, holding, failing)
        require(not open_cases, "a case is left open")


def _verify_clash(clash: Clash, system: Grounded, holding: int, failing: int) -> None:
    """Each row times its multiplier is at most 0, and below 0 if it fails. Their sum is not."""
    assumed = (row >= 0 and (holding if y > 0 else failing) >> row & 1 for row, y in clash)
    require(clash and all(assumed), "a contradiction uses a test that its case does not assume")
    rows, multipliers = zip(*clash)
    constant, *others = combination(integral(multipliers), [system.rows[row] for row in rows])
    require(not any(others), "the parameters do not cancel in a sum of tests")
    require(constant > 0 or (constant == 0 and min(multipliers) < 0), "a sum of tests is possible")
