"""`search`: choosing a strategy from the class's structure, and running it to its deadline."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from shatter.classes import catalogue
from shatter.classes.as_formula import formula_of
from shatter.classes.cone_leaf import ConeLeaf
from shatter.classes.structure import Structure, Undeclared, formulas, leaves
from shatter.engine.inputs import PointsLike, prepare, with_members
from shatter.engine.prove.prover import Upper, structural_bound
from shatter.engine.search.boundary import search_boundary
from shatter.engine.search.grid import search_grid
from shatter.engine.search.result import SearchResult
from shatter.engine.search.state import State
from shatter.engine.search.subsets import search_subsets
from shatter.errors import InputError, UndecidedError, look_up, whole_number
from shatter.formulas.tree import uses
from shatter.io.source import PathLike
from shatter.runtime import Deadline, Seed, checked_jobs, generator
from shatter.solvers.choice import choosing

type Strategy = Literal["auto", "grid", "boundary", "anneal", "fit"]

OPEN_ENDED_SECONDS = 60.0
_GRID_SIZE = 9  # up to this many points, a set on a grid is worth the wait
_GRID_ROUNDS = 150


def _anneal(state: State) -> None:
    from shatter.engine.search.annealing import search_by_annealing

    search_by_annealing(state)


def _fit(state: State) -> None:
    from shatter.engine.search.formulas import search_by_fitting

    search_by_fitting(state)


_STRATEGIES: dict[str, Callable[[State], None]] = {
    "grid": search_grid,
    "boundary": search_boundary,
    "anneal": _anneal,
    "fit": _fit,
}


def search(
    concept_class: catalogue.ClassLike,
    *,
    dim: int | None = None,
    k: int | None = None,
    size: int | None = None,
    within: PointsLike | None = None,
    strategy: Strategy = "auto",
    time_limit: float | None = None,
    rng: Seed = None,
    jobs: int = -1,
    cluster: str | None = None,
    checkpoint: PathLike | None = None,
    resume: bool = False,
    solver: str | None = None,
) -> SearchResult:
    """The largest set that a class shatters, or one of a given size, with an upper bound.

    With `within`, the set is taken from those points. A search that might never end, which is any
    but the boundary construction, stops after 60 seconds unless `time_limit` says otherwise.
    `solver` sends every linear and semidefinite program through cvxpy, with that solver.

    >>> result = search("ball", dim=12)
    >>> result.lower, result.upper, result.upper_basis
    (13, 13, 'proved')
    """
    given = None
    if within is None:
        concepts = with_members(catalogue.concept_class(concept_class, dim, k))
    else:
        given, concepts = prepare(within, concept_class, k)
        concepts = catalogue.concept_class(concepts, dim)
    upper = structural_bound(concepts)
    size = size if size is None else whole_number(size, "the size", 1)
    chosen = _choose(strategy, concepts.structure, size, upper)
    if given is not None:
        if strategy != "auto":
            raise InputError("a search within given points has no choice of strategy")
        chosen = "subsets"
    if resume and not checkpoint:
        raise InputError("to resume, name the checkpoint file")
    if chosen not in ("anneal", "fit") and (checkpoint or cluster):
        raise InputError("only annealing uses a checkpoint or a cluster, and this search does not")
    if time_limit is None and chosen != "boundary":
        time_limit = OPEN_ENDED_SECONDS
    state = State(concepts, size, Deadline(time_limit), seed_of(rng), upper, checked_jobs(jobs))
    state.cluster, state.checkpoint, state.resume = cluster, checkpoint, resume

    stopped = None
    with choosing(solver) as choice:
        try:
            if given is not None:
                search_subsets(state, given)
            elif (
                chosen == "grid" and strategy == "auto" and isinstance(concepts.structure, ConeLeaf)
            ):
                with suppress(UndecidedError):
                    search_grid(state, _GRID_ROUNDS)
                if not state.done:
                    chosen = "boundary"
                    search_boundary(state)
            else:
                _STRATEGIES[chosen](state)
                state.replace_citation()
        except (TimeoutError, UndecidedError) as stop:
            stopped = str(stop)
    subset = None if given is None else tuple(map(given.index, state.best.points))
    result = result_of(state, chosen, stopped)
    return replace(result, given=given, subset=subset, solvers=choice.names)


def result_of(state: State, strategy: str, stopped: str | None) -> SearchResult:
    no_bound = (None, None, "no count of its traces falls below 2ⁿ", None)
    most, basis, reason, contradiction = state.upper or no_bound
    return SearchResult(
        state.concepts,
        state.lower,
        most,
        basis,
        reason,
        state.best.points,
        state.best,
        strategy=strategy,
        size=state.size,
        stopped=stopped,
        nearest_miss=state.nearest_miss,
        contradiction=contradiction,
    )


def _choose(strategy: str, structure: Structure, size: int | None, upper: Upper | None) -> str:
    if formulas(structure) and strategy in ("auto", "anneal"):
        formula = formula_of(structure)  # an equality asks for points in special position
        return "fit" if formula and not uses(["=="], formula.body) else "grid"
    if strategy != "auto":
        return look_up({name: name for name in _STRATEGIES}, str(strategy), "strategy")
    if isinstance(structure, ConeLeaf) and upper:
        return "grid" if min(size or upper.value, upper.value) <= _GRID_SIZE else "boundary"
    return "grid" if any(isinstance(leaf, Undeclared) for leaf in leaves(structure)) else "anneal"


def seed_of(rng: Seed) -> int:
    if isinstance(rng, int):
        return whole_number(rng, "the seed")
    return int(generator(rng).integers(2**63))
