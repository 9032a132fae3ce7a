"""Running CP-SAT under a deadline."""

from collections.abc import Callable
from typing import Any, Literal

from ortools.sat.python import cp_model

from shatter.runtime import Deadline, worker_count
from shatter.solvers.choice import record

type Status = Literal["optimal", "feasible", "infeasible", "unknown"]

_STATUSES: dict[Any, Status] = {
    cp_model.OPTIMAL: "optimal",
    cp_model.FEASIBLE: "feasible",
    cp_model.INFEASIBLE: "infeasible",
    cp_model.UNKNOWN: "unknown",
}


def solve(
    model: cp_model.CpModel,
    deadline: Deadline,
    *,
    jobs: int = 1,
    status: Callable[[], str] | None = None,
    **parameters: object,
) -> tuple[Status, cp_model.CpSolver]:
    """Solve until done or stopped, and return how it ended with the solver that holds the values.

    "optimal" and "infeasible" rest on a complete search: their basis is *exhaustive*.
    """
    record("CP-SAT")
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = worker_count(jobs)
    solver.parameters.catch_sigint_signal = False
    solver.parameters.max_time_in_seconds = deadline.remaining
    for name, value in parameters.items():
        setattr(solver.parameters, name, value)
    outcome = deadline.watch(lambda: solver.solve(model), solver.stop_search, status)
    if outcome not in _STATUSES:
        raise RuntimeError(f"CP-SAT refused the model: {solver.solution_info()}")
    return _STATUSES[outcome], solver
