"""Running cvxpy under a deadline. What comes back is a proposal, never a proof."""

import math
import warnings
from typing import Literal

import cvxpy as cp

from shatter.errors import InputError
from shatter.runtime import Deadline
from shatter.solvers.choice import record

type Status = Literal["optimal", "inaccurate", "infeasible", "unbounded", "failed"]

_STATUSES: dict[str, Status] = {
    cp.OPTIMAL: "optimal",
    cp.OPTIMAL_INACCURATE: "inaccurate",
    cp.INFEASIBLE: "infeasible",
    cp.UNBOUNDED: "unbounded",
}
_TIME_OPTIONS = {
    **dict.fromkeys((cp.CLARABEL, cp.HIGHS, cp.OSQP), "time_limit"),
    **dict.fromkeys((cp.GLOP, cp.PDLP), "time_limit_sec"),
    cp.SCS: "time_limit_secs",
}


def solve(
    problem: cp.Problem,
    deadline: Deadline | None = None,
    *,
    solver: str = "CLARABEL",
    **options: object,
) -> Status:
    """Solve in place. Running out of time is "failed", like any other solve with no result."""
    if deadline and deadline.expired:
        return "failed"
    if deadline and math.isfinite(deadline.remaining) and solver in _TIME_OPTIONS:
        options[_TIME_OPTIONS[solver]] = deadline.remaining
    record(solver)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        try:
            problem.solve(solver=solver, **options)
        except cp.SolverError, KeyError, ValueError:  # the last two: a status that is new to it
            return "failed"
    return _STATUSES.get(problem.status, "failed")


def require_able(problem: cp.Problem, solver: str) -> None:
    """Refuse a solver that does not take this kind of program."""
    try:
        problem.get_problem_data(solver)
    except cp.SolverError:
        kind = "linear" if problem.is_lp() else "semidefinite"
        raise InputError(f"{solver} cannot solve the {kind} programs of this class") from None
