"""`bound`: every statement that applies, solved for the number of examples or for the error."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

import flint

from shatter.errors import InputError, quoted, whole_number
from shatter.exact.numbers import to_fraction
from shatter.guarantees.counting import least, sauer_sum
from shatter.guarantees.statements import (
    GAP,
    GAP_ADDED,
    LOWER_DELTA,
    LOWER_EPSILON,
    STATEMENTS,
    Problem,
    too_few,
)

MAX_SAMPLES = 10**18
MAX_DIMENSION = 10**12
MAX_CONCEPT_DIGITS = 4000
LEAST_EPSILON = Fraction(1, 10**12)
_DIGITS = 4
_BITS = 320  # enough for the logarithm of a factorial of the largest sample size


@dataclass(frozen=True)
class Bound:
    """With `samples` examples, what it `bounds` is at most `error`, with probability 1 − δ.

    The one named "lower" says the opposite: no learner reaches `error` with fewer examples.
    """

    name: str
    samples: int
    error: Fraction
    bounds: str
    assumes: str
    realisable: bool
    """Whether it speaks only of samples with no training errors."""

    @property
    def vacuous(self) -> bool:
        return self.error >= 1


@dataclass(frozen=True, repr=False)
class Guarantees(Mapping[str, Bound]):
    """The bounds by name. One of `epsilon` and `samples` was given, and each finds the other."""

    problem: Problem
    epsilon: Fraction | None
    samples: int | None
    _found: dict[str, Bound]

    def __getitem__(self, name: str) -> Bound:
        return self._found[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)

    def at(self, samples: int) -> Guarantees:
        """The errors after another number of examples, with the same share of training errors."""
        samples = whole_number(samples, "the number of samples", 1, MAX_SAMPLES)
        errors = -(-self.problem.errors * samples // (self.samples or 1))
        return _solve(replace(self.problem, errors=errors), None, samples)

    def __repr__(self) -> str:
        def answer(found: Bound) -> str:
            return f"{found.samples:,}" if self.epsilon else f"{float(found.error):g}"

        listed = ", ".join(f"{name} {answer(found)}" for name, found in self.items())
        return f"<{'examples' if self.epsilon else 'errors'}: {listed}>"


def bound(
    *,
    delta: Any,
    vc: Any = None,
    concepts: int | None = None,
    epsilon: Any = None,
    samples: int | None = None,
    errors: int = 0,
    compression: int | None = None,
    ghost: int | None = None,
) -> Guarantees:
    """How many examples bring the error down to `epsilon`, or the error after `samples` of them.

    Give a number of `concepts`, or `vc`, or both. `vc` may be the result of `search` or of
    `finite.vc_dimension`: its upper bound goes into the upper bounds, and its lower into the lower.
    `errors` counts the training errors, `compression` is the size of a compression scheme, and
    `ghost` fixes the hypergeometric bound's ghost sample.

    >>> bound(vc=10, epsilon=0.05, delta=0.05)["blumer"].samples
    12836
    >>> bound(vc=10, samples=1000, errors=100, delta=0.05, ghost=4000)["hypergeometric"].error
    Fraction(539, 2000)
    """
    if (epsilon is None) == (samples is None):
        raise InputError("give either epsilon or a number of samples")
    if samples is not None:
        samples = whole_number(samples, "the number of samples", 1, MAX_SAMPLES)
    elif (epsilon := _probability(epsilon, "epsilon")) < LEAST_EPSILON:
        raise InputError(f"epsilon is limited to {float(LEAST_EPSILON):g} and above")
    errors = whole_number(errors, "the number of errors")
    if errors > (samples or 0):
        raise InputError("the training errors need a number of samples, and cannot exceed it")
    if concepts is not None:
        concepts = whole_number(concepts, "the number of concepts", 1)
        if concepts >= 10**MAX_CONCEPT_DIGITS:
            raise InputError(f"the number of concepts is limited to {MAX_CONCEPT_DIGITS:,} digits")
    if ghost is not None:
        ghost = whole_number(ghost, "the ghost sample", 1, MAX_SAMPLES)
        if samples is None:
            raise InputError("a ghost sample is fixed only for a given number of samples")
    lower, upper = _dimension(vc, concepts)
    kept = upper if compression is None else _compression(compression, lower, errors)
    problem = Problem(_probability(delta, "delta"), upper, lower, concepts, kept, errors, ghost)
    return _solve(problem, epsilon, samples)


def _probability(value: object, name: str) -> Fraction:
    try:
        number = to_fraction(value)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if not 0 < number < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, and {quoted(value)} does not")
    return number


def _dimension(vc: Any, concepts: int | None) -> tuple[int, int | None]:
    """Bounds on the VC dimension. It takes 2^d concepts to shatter d points."""
    if vc is None and concepts is None:
        raise InputError("give a VC dimension or a number of concepts")
    lower, upper = 0, None
    if hasattr(vc, "shattered") or getattr(vc, "measure", None) == "vc":
        if getattr(vc, "given", None) is not None:
            raise InputError(
                "a search within given points does not bound the class: "
                "if the examples come from those points alone, give its `upper` as a number"
            )
        lower, upper = whole_number(vc.lower, "the VC dimension"), vc.upper
    elif vc is not None:
        lower = upper = whole_number(vc, "the VC dimension", 0, MAX_DIMENSION)
    if concepts is None:
        return lower, upper
    room = concepts.bit_length() - 1
    if lower > room:
        raise InputError(f"{concepts:,} concepts cannot shatter {lower:,} points")
    return lower, room if upper is None else min(upper, room)


def _compression(size: int, shattered: int, errors: int) -> int:
    """A scheme must keep different examples, or labels, for each labelling of a shattered set."""
    size = whole_number(size, "the size of a compression", 0, MAX_DIMENSION)
    if errors:
        raise InputError("the compression bound is only for a sample with no training errors")
    with flint.ctx.workprec(_BITS):
        if sauer_sum(shattered, size) < flint.arb(2) ** (shattered - size):
            raise InputError(
                f"no class of VC dimension {shattered:,} has a compression scheme of size {size:,}"
            )
    return size


def _solve(problem: Problem, epsilon: Fraction | None, samples: int | None) -> Guarantees:
    with flint.ctx.workprec(_BITS):
        found = [
            _upper(name, problem, epsilon, samples)
            for name, statement in STATEMENTS.items()
            if getattr(problem, statement.needs) is not None
            and not (statement.realisable and problem.errors)
        ]
        found += _lower(problem, epsilon, samples)
    return Guarantees(problem, epsilon, samples, {each.name: each for each in found})


def _upper(name: str, problem: Problem, epsilon: Fraction | None, samples: int | None) -> Bound:
    statement = STATEMENTS[name]
    size, bounds = getattr(problem, statement.needs), statement.bounds
    n = samples or least(lambda n: statement.suffices(problem, size, n, epsilon or Fraction(1)))
    if "{ghost" in statement.assumes:
        problem = replace(problem, ghost=problem.ghost_for(n))
    if epsilon is None:
        epsilon = _threshold(lambda error: statement.suffices(problem, size, n, error))[1]
        bounds = GAP_ADDED if bounds == GAP else bounds
    words = asdict(problem)
    bounds, assumes = bounds.format(**words), statement.assumes.format(**words)
    return Bound(name, n, epsilon, bounds, assumes, statement.realisable)


def _lower(problem: Problem, epsilon: Fraction | None, samples: int | None) -> list[Bound]:
    """The lower bound, rounded down, if it applies."""
    if problem.vc_lower < 2 or problem.delta > LOWER_DELTA or problem.errors:
        return []
    if epsilon is not None and epsilon > LOWER_EPSILON:
        return []

    def not_ruled_out(n: int, error: Fraction) -> bool:
        return error > LOWER_EPSILON or not too_few(problem, n, error)

    n = samples or least(lambda n: not_ruled_out(n, epsilon or Fraction(1))) - 1
    if epsilon is None:
        epsilon, _ = _threshold(lambda error: not_ruled_out(n, error))
    bounds = (
        "from below the error of every deterministic learner, on its worst target and distribution"
    )
    return [Bound("lower", n, epsilon, bounds, f"VC dimension at least {problem.vc_lower:,}", True)]


def _threshold(holds: Callable[[Fraction], bool]) -> tuple[Fraction, Fraction]:
    """Neighbouring numbers of four digits: a test fails for the first, and holds for the second."""
    unit = Fraction(1, 10**_DIGITS)
    while not holds(unit * 10**_DIGITS):
        unit *= 10
    while unit * MAX_SAMPLES**2 > 1 and holds(unit * 10 ** (_DIGITS - 1)):
        unit /= 10
    digits = least(lambda digits: holds(digits * unit))
    return (digits - 1) * unit, digits * unit
