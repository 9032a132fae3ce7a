"""Z3, in a child process, so that a time limit holds even where Z3 does not heed its own.

The child reads one question a line, and writes one answer a line, both as JSON.
"""

import atexit
import json
import subprocess
import sys
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from threading import Lock
from typing import Any, Literal

from shatter.errors import UndecidedError
from shatter.runtime import Deadline
from shatter.solvers.choice import record

_GRACE_SECONDS = 2.0
_DIGITS = 60
_one_question = Lock()


def solve(
    script: str, unknowns: Sequence[str], seconds: float, deadline: Deadline
) -> list[Fraction] | Literal["unsat", "unknown"]:
    """Values that satisfy the assertions of an SMT-LIB script. Irrational ones come rounded.

    The answer is unknown after `seconds`, and TimeoutError is raised at the deadline.

    >>> solve("(assert (= (* 3 a) 1))", ["a"], 10, Deadline())
    [Fraction(1, 3)]
    """
    record("Z3")
    with _one_question:
        child = _child()
        assert child.stdin and child.stdout
        question, line = json.dumps([script, list(unknowns), seconds]), ""
        try:
            print(question, file=child.stdin, flush=True)
            line = deadline.within(seconds + _GRACE_SECONDS).wait_for(child.stdout.readline)
        except TimeoutError:
            deadline.check()
            return "unknown"
        except BrokenPipeError:
            pass
        finally:
            if not line:
                _dismiss(child)
    if not line:
        raise UndecidedError("Z3 stopped with no answer")
    answer = json.loads(line)
    if isinstance(answer, str):
        return "unsat" if answer == "unsat" else "unknown"
    return [Fraction(int(p, 16), int(q, 16)) for p, q in answer]


@cache
def _child() -> subprocess.Popen[str]:
    """In a session of its own, so that Ctrl-C reaches only the parent."""
    program = f"import sys; sys.path = sys.argv[1:]; from {__name__} import serve; serve()"
    command = [sys.executable, "-P", "-c", program, *map(str, sys.path)]
    pipe = subprocess.PIPE
    child = subprocess.Popen(
        command,
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
    )
    atexit.register(_dismiss, child)
    return child


def _dismiss(child: subprocess.Popen[str]) -> None:
    _child.cache_clear()
    child.kill()
    child.wait()


def serve() -> None:
    sys.set_int_max_str_digits(0)
    for line in sys.stdin:
        print(json.dumps(_answer(*json.loads(line))), flush=True)


def _answer(script: str, unknowns: list[str], seconds: float) -> Any:
    import z3

    solver = z3.Solver()
    solver.set(timeout=max(1, int(1000 * min(seconds, 10**6))))
    solver.from_string("".join(f"(declare-const {name} Real)" for name in unknowns) + script)
    if (status := str(solver.check())) != "sat":
        return status
    values = (solver.model().eval(z3.Real(name), model_completion=True) for name in unknowns)
    rational = (x if z3.is_rational_value(x) else x.approx(_DIGITS) for x in values)
    return [(hex(x.numerator_as_long()), hex(x.denominator_as_long())) for x in rational]
