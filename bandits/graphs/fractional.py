"""The fractional weak domination number: an LP that floats propose and fractions decide."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from bandits.graphs.covering import Covering
from bandits.graphs.domination import arcs_into
from bandits.graphs.incidence import Sets, pack
from bandits.graphs.optimum import DEFAULT_TIME_LIMIT, Optimum
from bandits.graphs.verdict import WEAK, statuses
from shatter.exact import matrices
from shatter.io.graphs import GraphLike, as_graph
from shatter.runtime import Deadline, report

type Weights = dict[int, Fraction]

_TOLERANCE = 1e-7
_GRID = 720_720 * 2**10  # a multiple of every small denominator, so that those survive rounding
_MOST_FOR_EXACT_SOLVE = 500


@dataclass(frozen=True, repr=False)
class FractionalOptimum(Optimum[Fraction]):
    weights: tuple[Fraction, ...]
    """The weight of each vertex of the witness. They add up to the upper bound."""


def fractional_domination_number(
    graph: GraphLike, *, time_limit: float | None = DEFAULT_TIME_LIMIT
) -> FractionalOptimum:
    """δ*, the least weight on the vertices that puts 1 on each weak vertex's in-neighbours.

    It is at most δ. The upper bound is a cover and the lower one a packing, the LP's dual. Both
    are checked in exact arithmetic, whatever the solver returned.

    >>> import networkx as nx
    >>> fractional_domination_number(nx.cycle_graph(5)).value
    Fraction(5, 2)

    Chen, Huang, Li and Zhang, Understanding bandits with graph feedback, 2021.
    """
    deadline, graph = Deadline(time_limit), as_graph(graph)
    report("fractional domination: solving the LP")
    problem = Covering.of_pairs(*arcs_into(graph, statuses(graph) == WEAK))
    problem.shrink(deadline)
    cover, packing = _solve(problem.sets, problem.holders, deadline)
    cover |= dict.fromkeys(problem.taken, Fraction(1))
    support = sorted(cover)
    lower, upper = len(problem.taken) + _total(packing), _total(cover)
    reason = deadline.reason if deadline.expired else "the LP was not solved exactly"
    return FractionalOptimum(
        "fractional weak domination number",
        lower,
        upper,
        graph.named(support),
        lower_basis="proved",
        upper_basis="proved",
        stopped=reason if lower < upper else None,
        weights=tuple(cover[v] for v in support),
    )


def _solve(sets: Sets, holders: Sets, deadline: Deadline) -> tuple[Weights, Weights]:
    """A fractional cover and a fractional packing, each feasible, and optimal if time allows."""
    if not holders:
        return {}, {}
    proposal = _propose(sets, holders, deadline)
    if proposal is None:
        largest = {max(row, key=lambda s: len(sets[s])) for row in holders.values()}
        evenly = Fraction(1, max(map(len, sets.values())))
        return dict.fromkeys(largest, Fraction(1)), dict.fromkeys(holders, evenly)
    x, y = proposal
    cover, packing = _scaled(_on_grid(x), holders, min), _scaled(_on_grid(y), sets, max)
    assert cover, "a cover within the solver's tolerance leaves no element bare"
    if _total(cover) > _total(packing) and max(len(x), len(y)) <= _MOST_FOR_EXACT_SOLVE:
        cover = min(cover, _scaled(_vertex(x, holders), holders, min) or cover, key=_total)
        packing = max(packing, _scaled(_vertex(y, sets), sets, max), key=_total)
    return cover, packing


def _propose(
    sets: Sets, holders: Sets, deadline: Deadline
) -> tuple[dict[int, float], dict[int, float]] | None:
    """The positive entries of a basic solution and of its dual, in floats."""
    if deadline.expired:
        return None
    import cvxpy as cp
    from scipy.sparse import csr_array

    from shatter.solvers import convex

    rows = pack(holders, list(sets))
    matrix = csr_array(
        (np.ones(len(rows.items)), rows.items, rows.starts), (len(holders), len(sets))
    )
    x = cp.Variable(len(sets), nonneg=True)
    covered = matrix @ x >= 1
    problem = cp.Problem(cp.Minimize(cp.sum(x)), [covered])
    # On these LPs the interior point method, with its crossover, is far ahead of the simplex.
    if (
        convex.solve(problem, deadline, solver="HIGHS", highs_options={"solver": "ipm"})
        != "optimal"
    ):
        return None
    return _positive(sets, x.value), _positive(holders, covered.dual_value)


def _positive(keys: Sets, values: NDArray[np.float64]) -> dict[int, float]:
    return {key: value for key, value in zip(keys, values.tolist()) if value > _TOLERANCE / 100}


def _on_grid(values: dict[int, float]) -> Weights:
    return {key: Fraction(round(value * _GRID), _GRID) for key, value in values.items()}


def _vertex(values: dict[int, float], rows: Sets) -> Weights:
    """The exact point with the same support, at which the same rows add up to 1."""
    tight = [r for r in rows.values() if abs(sum(values.get(k, 0) for k in r) - 1) < _TOLERANCE]
    system = [[int(key in row) for key in values] for row in tight]
    point = matrices.solve(system, [1] * len(system)) if system else None
    return dict(zip(values, point or ()))


def _scaled(weights: Weights, rows: Sets, extreme: Callable[[Iterable[int]], int]) -> Weights:
    """The positive weights, scaled so that the least or the greatest sum over a row is just 1."""
    keys = [key for key, weight in weights.items() if weight > 0]
    whole = dict(zip(keys, matrices.integral([weights[key] for key in keys])))
    scale = extreme(sum(whole.get(key, 0) for key in row) for row in rows.values())
    return {key: Fraction(weight, scale) for key, weight in whole.items()} if scale else {}


def _total(weights: Weights) -> Fraction:
    return sum(weights.values(), Fraction(0))
