"""Many independent attempts at one point more, on any number of cores or machines."""

import time
from collections.abc import Callable
from functools import partial
from itertools import count, takewhile
from threading import Lock

from shatter.engine.search import checkpoint
from shatter.engine.search.state import State
from shatter.errors import UndecidedError
from shatter.runtime import StopFlag, parallel_map

type Attempt[T] = Callable[[int], T | int | None]
"""Maps its number to a proposal, or else to how many labellings it lacked, if that is known."""


def climb[T](
    state: State,
    most_points: int,
    attempts: Callable[[StopFlag], Attempt[T]],
    accept: Callable[[T, StopFlag], bool],
) -> None:
    """Raise the lower bound a point at a time. `accept` offers a proposal to the state.

    Each attempt has its own random stream, so the result does not depend on the workers.
    """
    failed, busy = checkpoint.restore(state), Lock()

    def one_point_more(flag: StopFlag) -> None:
        """Make attempts in order until one succeeds, or the prover shows that none can."""
        nonlocal failed
        began = time.monotonic()
        numbers = takewhile(lambda _: not flag[0], count(failed))
        attempt = attempts(flag) if state.cluster else partial(_after, busy, attempts(flag))
        results = parallel_map(attempt, numbers, jobs=state.jobs, cluster=state.cluster)
        try:
            for result in takewhile(lambda _: not flag[0], results):
                if isinstance(result, int):
                    state.nearest_miss = min(result, state.nearest_miss or result)
                with busy:
                    found = not (result is None or isinstance(result, int)) and accept(result, flag)
                    failed = 0 if found else failed + 1
                    checkpoint.save(state, failed)
                    if found:
                        return
                    state.work_from_above(began)
                if state.done:
                    return
        finally:
            flag.fill(1)
            for _ in results:  # let the attempts under way see the flag and end
                pass

    def status() -> str:
        best = f", the best {state.nearest_miss} labellings short" if state.nearest_miss else ""
        return state.progress(f"annealing {state.lower + 1} points, attempt {failed + 1}{best}")

    while not state.done:
        state.deadline.check()
        if state.lower >= most_points:
            raise UndecidedError(f"annealing is limited to {most_points} points")
        state.deadline.run(one_point_more, status)


def _after[T](busy: Lock, attempt: Attempt[T], number: int) -> T | int | None:
    """Start no attempt during an exact check or a proof, which would then get less of a core."""
    with busy:
        pass
    return attempt(number)
