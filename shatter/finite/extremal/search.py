"""`extremal_family`: solve the model, and say what that shows of all families."""

from dataclasses import dataclass, replace
from math import ceil, comb, floor
from typing import Literal

from ortools.sat.python.cp_model import CpModel, CpSolver

from shatter.certificates.finite_family import MAX_POINTS, Conditions, FamilyCertificate
from shatter.errors import InputError, UndecidedError, counted, whole_number
from shatter.finite.extremal.models import Members, plain_model, size_of, symmetric_model
from shatter.finite.sauer import sauer_bound
from shatter.finite.symmetries import Group, groups
from shatter.interval import Basis, Interval
from shatter.runtime import Deadline, Seed, generator, worker_count
from shatter.solvers.sat import Status, solve

type Goal = Literal["largest", "smallest"]


@dataclass(frozen=True, repr=False)
class Extremal(Interval[int]):
    """The best family found, and true bounds on the size of the best there is, symmetric or not."""

    conditions: Conditions
    goal: Goal
    status: Status
    """Both optimal and infeasible rest on an exhaustive search."""
    sets: tuple[tuple[int, ...], ...]
    lower: int
    upper: int
    stopped: str | None = None
    symmetry: str | None = None
    """The group that fixes the family. With the status infeasible, it fixes no such family."""

    @property
    def lower_basis(self) -> Basis:
        return "proved" if self.goal == "largest" else "exhaustive"

    @property
    def upper_basis(self) -> Basis:
        return "proved" if self.goal == "smallest" and self.sets else "exhaustive"

    def __bool__(self) -> bool:
        """Whether there is such a family, with the `symmetry` if set; may raise UndecidedError."""
        if self.status == "unknown":
            raise UndecidedError("the search was stopped before it found a family")
        return bool(self.sets)

    def certificate(self) -> FamilyCertificate:
        if not self.sets:
            raise InputError("there is no family to certify")
        optimal = self.goal if self.status == "optimal" else "unknown"
        return FamilyCertificate(self.conditions, self.sets, optimal)

    def __str__(self) -> str:
        fixed = f" that is fixed by {self.symmetry}" if self.symmetry else ""
        if not self.sets:
            verdict = "there is no" if self.status == "infeasible" else "the search stopped with no"
            return f"{verdict} family {self.conditions}{fixed}"
        if fixed and not self.exact:
            return f"there is a family of {counted(len(self.sets), 'set')} {self.conditions}{fixed}"
        size = counted(self.upper, "set")
        size = size if self.exact else f"between {self.lower:,} and {size}"
        return f"the {self.goal} family {self.conditions} has {size}"

    def __repr__(self) -> str:
        return f"<{self}>"


@dataclass(frozen=True)
class _Search:
    asked: Conditions
    goal: Goal
    deadline: Deadline
    jobs: int
    seed: int

    def plain(self) -> Extremal:
        model, members = plain_model(self.asked)
        vc = self.asked.vc
        if vc is not None and self.asked.uniform is None and self.goal == "largest":
            for mask, member in members.items():  # the small sets meet the Sauer–Shelah bound
                model.add_hint(member, mask.bit_count() <= vc)
        return self._optimise(model, members)

    def symmetric(self, choice: list[Group]) -> Extremal:
        """The best family of the first group that fixes any. The last is inside all the others."""
        why = "only symmetric families were tried"
        for group in choice:
            try:
                model, members = symmetric_model(self.asked, group.images(self.asked.points))
            except InputError:  # what the larger groups have shown stands
                if group is choice[0]:
                    raise
                why = "smaller groups are past the size limit"
                break
            found = self._optimise(model, members, linearization_level=0)
            found = replace(found, symmetry=group.name)
            if found.status != "infeasible":
                break
        return self._among_all(found, why)

    def _among_all(self, found: Extremal, why: str) -> Extremal:
        """What a search of symmetric families shows of all: no more than the family it found."""
        size, most = len(found.sets), self._most()
        lower, upper = (size, most) if self.goal == "largest" or not size else (1, size)
        status = ("optimal" if lower == upper else "feasible") if size else found.status
        stopped = None if lower == upper else found.stopped or why
        return replace(found, status=status, lower=lower, upper=upper, stopped=stopped)

    def _most(self) -> int:
        points, vc, uniform = self.asked.points, self.asked.vc, self.asked.uniform
        every = 2**points if uniform is None else comb(points, uniform)
        return every if vc is None else min(every, sauer_bound(points, vc))

    def _optimise(self, model: CpModel, members: Members, **parameters: object) -> Extremal:
        (model.minimize if self.goal == "smallest" else model.maximize)(size_of(members))
        status, solver = solve(
            model,
            self.deadline,
            jobs=self.jobs,
            status=lambda: f"seeking the {self.goal} family",
            random_seed=self.seed,
            cp_model_presolve=False,  # it takes many times as long as the search
            **parameters,
        )
        stopped = None if status in ("optimal", "infeasible") else self.deadline.reason
        if status in ("infeasible", "unknown"):
            upper = self._most() * (status == "unknown")
            return Extremal(self.asked, self.goal, status, (), 0, upper, stopped)
        sets, bound = self._sets(solver, members), solver.best_objective_bound
        lower = ceil(bound - 0.5) if self.goal == "smallest" else len(sets)
        upper = len(sets) if self.goal == "smallest" else floor(bound + 0.5)
        return Extremal(self.asked, self.goal, status, sets, lower, upper, stopped)

    def _sets(self, solver: CpSolver, members: Members) -> tuple[tuple[int, ...], ...]:
        chosen = (mask for mask, member in members.items() if solver.value(member))
        points = range(1, self.asked.points + 1)
        sets = sorted(tuple(x for x in points if mask >> x - 1 & 1) for mask in chosen)
        return tuple(sorted(sets, key=len))


def extremal_family(
    points: int,
    *,
    vc: int | None = None,
    uniform: int | None = None,
    teaching: int | None = None,
    smallest: bool = False,
    symmetry: str | None = None,
    time_limit: float | None = None,
    jobs: int = 1,
    rng: Seed = 0,
) -> Extremal:
    """The largest, or smallest, nonempty family of subsets of 1, …, `points` with some conditions.

    They are VC dimension at most `vc`, every set of size `uniform`, and every teaching set of size
    at least `teaching`. A `symmetry` (cyclic, dihedral, affine or auto) searches only the families
    that such a group fixes.

    >>> extremal_family(5, vc=1, uniform=2)
    <the largest family on 5 points with every set of size 2 and VC dimension at most 1 has 4 sets>
    """
    deadline, points = Deadline(time_limit), whole_number(points, "points", 1, MAX_POINTS)
    given = {"vc": vc, "uniform": uniform, "teaching": teaching}
    checked = {name: whole_number(k, name, 0, points) for name, k in given.items() if k is not None}
    goal: Goal = "smallest" if smallest else "largest"
    seed = int(generator(rng).integers(2**31))
    search = _Search(Conditions(points, **checked), goal, deadline, worker_count(jobs), seed)
    found = search.plain() if symmetry is None else search.symmetric(groups(symmetry, points))
    if found.sets:
        found.certificate().verify()
    return found
