"""Kernels that run a tape, and fit its parameters to one labelling by Levenberg–Marquardt.

Each register has a *lane* for each point, and a last lane for the condition on the parameters.
A lane falls short if its margin is below the *gap*.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatter.compiled.jit import routine, step
from shatter.engine.formulas import tape as ops
from shatter.engine.formulas.tape import FIRST_PARAMETER, WHERE, Floats, Tape

ENOUGH = 0.5
"""The share of the gap at which a margin is accepted. Aiming past it ends the descent sooner."""
_DAMPING = 0.1
_STEPS = 12
_STALLED = 0.6
"""After a step that leaves this share of the loss, a new start is the better use of time."""


class Bench(NamedTuple):
    """A tape, with points put in and room to run it. One thread at a time."""

    tape: Tape
    gap: float
    values: Floats
    """A row for each register, and a column for each lane."""
    wanted: NDArray[np.int64]
    """For each lane, the register of the margin that must be positive."""
    adjoints: Floats
    jacobian: Floats
    shortfalls: Floats
    gram: Floats
    dual: Floats
    trial: Floats

    @staticmethod
    def of(tape: Tape, points: Floats, gap: float) -> Bench:
        lanes, registers = len(points) + 1, tape.first_step + len(tape.steps)
        values = np.zeros((registers, lanes))
        values[ops.ONE], values[ops.GAP] = 1.0, gap
        values[FIRST_PARAMETER + tape.parameters : tape.first_step, :-1] = points.T
        return Bench(
            tape,
            gap,
            values,
            wanted=np.full(lanes, tape.margins[WHERE]),
            adjoints=np.zeros(registers),
            jacobian=np.zeros((lanes, tape.parameters)),
            shortfalls=np.zeros(lanes),
            gram=np.zeros((lanes, lanes)),
            dual=np.zeros(lanes),
            trial=np.zeros(tape.parameters),
        )

    @property
    def points(self) -> Floats:
        first = FIRST_PARAMETER + self.tape.parameters
        return self.values[first : self.tape.first_step, :-1].T.copy()


@routine
def run(tape: Tape, values: Floats, parameters: Floats, first: int, last: int) -> None:
    """Fill the registers of the lanes from `first` up to `last`."""
    lanes = range(np.uint64(first), np.uint64(last))  # unsigned, so no index is checked for sign
    for j in range(tape.parameters):
        for i in lanes:
            values[FIRST_PARAMETER + j, i] = parameters[j]
    for s in range(len(tape.steps)):
        operation, a, b = tape.steps[s, 0], tape.steps[s, 1], tape.steps[s, 2]
        u, v, out = tape.weights[s, 0], tape.weights[s, 1], np.uint64(tape.first_step + s)
        if operation == ops.ADD:
            for i in lanes:
                values[out, i] = u * values[a, i] + v * values[b, i]
        elif operation == ops.TIMES:
            for i in lanes:
                values[out, i] = values[a, i] * values[b, i]
        elif operation == ops.MIN:
            for i in lanes:
                values[out, i] = min(u * values[a, i], v * values[b, i])
        elif operation == ops.MAX:
            for i in lanes:
                values[out, i] = max(u * values[a, i], v * values[b, i])
        else:
            for i in lanes:
                values[out, i] = _function(operation, u * values[a, i])


@step
def _function(operation: int, x: float) -> float:
    if operation == ops.STEP:
        return 1.0 if x > 0 else 0.0
    if operation == ops.EXP:
        return math.exp(x)
    return math.sin(x) if operation == ops.SIN else math.cos(x)


@step
def _derivative(operation: int, x: float) -> float:
    if operation == ops.STEP:
        return 0.0
    if operation == ops.EXP:
        return math.exp(x)
    return math.cos(x) if operation == ops.SIN else -math.sin(x)


@step
def _differentiate(bench: Bench, lane: int) -> None:
    """Reverse mode: leave in `adjoints` the derivative of a lane's margin by each register."""
    tape, values, adjoints = bench.tape, bench.values, bench.adjoints
    for register in range(len(adjoints)):
        adjoints[register] = 0.0
    adjoints[bench.wanted[lane]] = 1.0
    for s in range(bench.wanted[lane] - tape.first_step, -1, -1):
        adjoint = adjoints[tape.first_step + s]
        if adjoint == 0:
            continue
        operation, a, b = tape.steps[s, 0], tape.steps[s, 1], tape.steps[s, 2]
        u, v = tape.weights[s, 0], tape.weights[s, 1]
        if operation == ops.TIMES:
            u, v = values[b, lane], values[a, lane]
        elif operation == ops.MIN or operation == ops.MAX:
            is_first = values[tape.first_step + s, lane] == u * values[a, lane]
            u, v = (u, 0.0) if is_first else (0.0, v)
        elif operation != ops.ADD:
            u, v = u * _derivative(operation, u * values[a, lane]), 0.0
        adjoints[a] += adjoint * u
        adjoints[b] += adjoint * v


@step
def assess(bench: Bench, parameters: Floats) -> tuple[float, float]:
    """The least margin, and the loss: the sum of the squares of the shortfalls."""
    run(bench.tape, bench.values, parameters, 0, len(bench.wanted))
    least, loss = math.inf, 0.0
    for lane in range(len(bench.wanted)):
        margin = bench.values[bench.wanted[lane], lane]
        if math.isnan(margin):
            return -math.inf, math.inf
        least, loss = min(least, margin), loss + max(0.0, bench.gap - margin) ** 2
    return least, loss


@step
def _linearise(bench: Bench) -> int:
    """List the gradient and the shortfall of each lane that falls short; return their number."""
    count = 0
    for lane in range(len(bench.wanted)):
        shortfall = bench.gap - bench.values[bench.wanted[lane], lane]
        if shortfall > 0:
            _differentiate(bench, lane)
            for j in range(bench.tape.parameters):
                bench.jacobian[count, j] = bench.adjoints[FIRST_PARAMETER + j]
            bench.shortfalls[count] = shortfall
            count += 1
    return count


@step
def _propose(bench: Bench, parameters: Floats, count: int, damping: float) -> None:
    """Put into `trial` the parameters plus Jᵀy, where (JJᵀ + damping) y is the shortfalls."""
    jacobian, gram, y = bench.jacobian, bench.gram, bench.dual
    for i in range(count):  # Cholesky's factor, a row at a time, with forward substitution
        y[i] = bench.shortfalls[i]
        for k in range(i + 1):
            total = damping if k == i else 0.0
            for j in range(len(parameters)):
                total += jacobian[i, j] * jacobian[k, j]
            for j in range(k):
                total -= gram[i, j] * gram[k, j]
            gram[i, k] = total / gram[k, k] if k < i else math.sqrt(max(total, damping))
            y[i] = y[i] - gram[i, k] * y[k] if k < i else y[i] / gram[i, i]
    for j in range(len(parameters)):
        bench.trial[j] = parameters[j]
    for i in range(count - 1, -1, -1):
        for k in range(i + 1, count):
            y[i] -= gram[k, i] * y[k]
        y[i] /= gram[i, i]
        for j in range(len(parameters)):
            bench.trial[j] += jacobian[i, j] * y[i]


@routine
def repair(bench: Bench, parameters: Floats) -> bool:
    """Move the parameters downhill for a few steps. True if every margin is then enough."""
    least, loss = assess(bench, parameters)
    damping = min(_DAMPING, (300 * bench.gap) ** 2)  # a thin gap is for ill-conditioned problems
    count, moved = 0, True
    for _ in range(_STEPS):
        if least >= ENOUGH * bench.gap:
            break
        if moved:
            count = _linearise(bench)
        _propose(bench, parameters, count, damping)
        new_least, new_loss = assess(bench, bench.trial)
        moved = new_loss < loss
        damping *= 0.25 if moved else 8.0
        if moved:
            stalled, least, loss = new_loss > _STALLED * loss, new_least, new_loss
            for j in range(len(parameters)):
                parameters[j] = bench.trial[j]
            if stalled:
                break
    return least >= ENOUGH * bench.gap
