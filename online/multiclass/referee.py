"""Playing a labelled sequence in compiled code.

The referee holds the true labels. It runs each learner's own steps, and tells a bandit learner
only whether its guess was right.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from online.checks import Floats, Integers
from online.multiclass.data import require_one_each
from online.multiclass.halving import BanditHalving, Halving, VotingLearner, eliminate
from online.multiclass.hypotheses import Members, ballot
from online.multiclass.labels import Label
from online.multiclass.majority import WeightedMajority, majority_step
from online.multiclass.perceptrons import (
    BanditPerceptron,
    Perceptron,
    bandit_step,
    explore,
    leading_class,
    perceptron_step,
)
from online.multiclass.winnow import Bits, Winnow, winnow_step
from online.rounds import stretches
from shatter.compiled.jit import kernel
from shatter.compiled.random import Stream
from shatter.errors import of_kind
from shatter.runtime import Deadline

# A plain union, for `isinstance`.
Classifier = Perceptron | BanditPerceptron | Halving | BanditHalving | WeightedMajority | Winnow
type Flags = NDArray[np.bool_]


def play(
    learner: Classifier, xs: Any, labels: Iterable[Label], *, time_limit: float | None = None
) -> Flags:
    """Play one round for each example, and return whether each was a mistake.

    The learner ends as it would have a round at a time. At the time limit the record ends early.

    >>> play(Perceptron(2, ["cat", "dog"]), [[1, 0], [0, 1], [0, 1]], ["cat", "dog", "dog"])
    array([False,  True, False])
    """
    deadline = Deadline(time_limit)
    of_kind(learner, Classifier, "one of the package's classifiers, such as Perceptron(2, 3)")
    examples, truths = learner.examples(xs), learner.labels.numbers(labels)
    require_one_each(len(examples), len(truths))
    return play_checked(learner, examples, truths, deadline)


def play_checked(learner: Classifier, examples: Any, truths: Integers, deadline: Deadline) -> Flags:
    """`play`, for what the learner's `examples` gave and the numbers of the labels."""
    wrong, played = np.empty(len(truths), np.bool_), 0
    for rounds in stretches(len(truths), lambda: _cost(learner, examples), deadline):
        _play_stretch(learner, examples[rounds], truths[rounds], wrong[rounds])
        learner.rounds += rounds.stop - rounds.start
        learner.mistakes += int(np.count_nonzero(wrong[rounds]))
        played = rounds.stop
    return wrong[:played]


def _cost(learner: Classifier, examples: Any) -> int:
    each = learner.survivors if isinstance(learner, VotingLearner) else examples.shape[1]
    return len(learner.labels) * int(each)


def _play_stretch(learner: Classifier, examples: Any, truths: Integers, wrong: Flags) -> None:
    sequence = examples, truths, wrong
    if isinstance(learner, BanditPerceptron | BanditHalving):
        learner._pending = None
    match learner:
        case Perceptron():
            _perceptron(learner._weights, *sequence)
        case BanditPerceptron():
            _bandit_perceptron(learner._weights, learner.alpha, learner._stream, *sequence)
        case WeightedMajority():
            _majority(*learner._panel, *sequence)
        case Winnow():
            _winnow(learner._weights, learner._exponents, *sequence)
        case VotingLearner():
            data, classes = learner.hypotheses.data, len(learner.labels)
            bandit = isinstance(learner, BanditHalving)
            count, refuted = _halving(data, classes, learner._members, bandit, *sequence)
            learner._keep(count)
            learner.refuted |= refuted


@kernel
def _majority(
    errors: Integers, powers: Floats, tally: Floats, xs: Integers, truths: Integers, wrong: Flags
) -> None:
    for t in range(len(truths)):
        wrong[t] = majority_step(errors, powers, tally, xs[t], truths[t]) != truths[t]


@kernel
def _winnow(weights: Floats, exponents: Integers, xs: Bits, truths: Integers, wrong: Flags) -> None:
    for t in range(len(truths)):
        wrong[t] = winnow_step(weights, exponents, xs[t], truths[t]) != truths[t]


@kernel
def _perceptron(weights: Floats, xs: Floats, truths: Integers, wrong: Flags) -> None:
    for t in range(len(truths)):
        wrong[t] = perceptron_step(weights, xs[t], truths[t]) != truths[t]


@kernel
def _bandit_perceptron(
    weights: Floats, alpha: float, stream: Stream, xs: Floats, truths: Integers, wrong: Flags
) -> None:
    for t in range(len(truths)):
        leader = leading_class(weights, xs[t])
        guess = explore(leader, len(weights), alpha, stream)
        wrong[t] = guess != truths[t]
        bandit_step(weights, alpha, xs[t], leader, guess, guess == truths[t])


@kernel
def _halving(
    data: Any,
    classes: int,
    members: Members,
    bandit: bool,
    examples: Any,
    truths: Integers,
    wrong: Flags,
) -> tuple[int, bool]:
    """Returns how many members are left, and whether some round would have left none."""
    count, refuted, votes = len(members), False, np.empty(len(members), np.uint16)
    for t in range(len(truths)):
        guess = ballot(data, classes, members[:count], examples, t, votes)
        wrong[t] = guess != truths[t]
        if wrong[t] or not bandit:
            kept = eliminate(members[:count], votes, guess if bandit else truths[t], not bandit)
            count, refuted = (kept, refuted) if kept else (count, True)
    return count, refuted
