"""Mistake bounds, with their constants. docs/tour.md and docs/online.md prove each one.

The Perceptrons' bounds assume that ‖x‖ ≤ 1, and that under some θ¹, …, θᴷ, each of length at most
1, every example's true class beats each other class by the margin γ.
"""

import math
from numbers import Real

import numpy as np

from online.checks import Floats, positive
from shatter.errors import InputError, quoted, whole_number

MAX_BETA = 0.9999


def perceptron_bound(classes: int, margin: float) -> float:
    """2K/γ², for any number of rounds.

    >>> perceptron_bound(3, 0.5)
    24.0
    """
    return 2 * _classes(classes) / positive(margin, "the margin") ** 2


def bandit_perceptron_bound[Rounds: (float, Floats)](
    classes: int, margin: float, rounds: Rounds, alpha: float
) -> Rounds:
    """2K/(αγ²) + K√(2n)/γ + αKn, on the expected mistakes in n rounds.

    >>> bandit_perceptron_bound(2, 1, 200, alpha=0.1)
    120.0
    """
    learning = perceptron_bound(classes, margin) / checked_alpha(alpha, classes)
    if not (isinstance(rounds, Real | np.ndarray) and np.all(rounds >= 0)):
        raise InputError(f"the number of rounds must be at least 0, not {quoted(rounds)}")
    bound: Rounds = learning + classes * (2 * rounds) ** 0.5 / margin + alpha * classes * rounds
    return bound


def tuned_alpha(classes: int, rounds: int, margin: float | None = None) -> float:
    """The α that minimises that bound, min(1/(2K), √(2/n)/γ), or min(1/(2K), 1/√n) with no γ.

    >>> tuned_alpha(2, 200, margin=1), tuned_alpha(2, 400)
    (0.1, 0.05)
    """
    most, n = 1 / (2 * _classes(classes)), positive(rounds, "the number of rounds")
    if margin is None:
        return min(most, 1 / math.sqrt(n))
    return min(most, math.sqrt(2 / n) / positive(margin, "the margin"))


def halving_bound(hypotheses: int) -> float:
    """log₂|H|, if some hypothesis is never wrong.

    >>> halving_bound(8)
    3.0
    """
    return math.log2(whole_number(hypotheses, "the number of hypotheses", 1))


def bandit_halving_bound(hypotheses: int, classes: int) -> float:
    """ln|H| / ln(K/(K − 1)), if some hypothesis is never wrong.

    >>> bandit_halving_bound(8, classes=2)
    3.0
    """
    return halving_bound(hypotheses) / math.log2(_classes(classes) / (classes - 1))


def weighted_majority_bound(experts: int, best: int, beta: float = 0.5) -> float:
    """(ln N + m ln(1/β)) / ln(2/(1 + β)), if the best of N experts makes m mistakes.

    >>> round(weighted_majority_bound(8, best=7), 2)  # 2.41 (m + log₂N)
    24.09
    """
    beta, best = checked_beta(beta), whole_number(best, "the best expert's mistakes")
    doubt = math.log(whole_number(experts, "the number of experts", 1))
    return (doubt - best * math.log(beta)) / math.log(2 / (1 + beta))


def winnow_bound(dim: int, relevant: int) -> float:
    """2 + 3k(1 + log₂n), if the label is the OR of k of the n features.

    >>> winnow_bound(1024, relevant=3)
    101.0
    """
    dim = whole_number(dim, "the dimension", 1)
    relevant = whole_number(relevant, "the number of relevant features", 0, dim)
    return 2 + 3 * relevant * (1 + math.log2(dim))


def checked_alpha(alpha: float, classes: int) -> float:
    if positive(alpha, "α") > 1 / (2 * classes):
        raise InputError(f"α is at most 1/(2K) = {1 / (2 * classes):.6g}, not {float(alpha):g}")
    return float(alpha)


def checked_beta(beta: float) -> float:
    if not (isinstance(beta, Real) and 0 < beta <= MAX_BETA):
        raise InputError(f"β must be above 0 and at most {MAX_BETA}, not {quoted(beta)}")
    return float(beta)


def _classes(classes: int) -> int:
    return whole_number(classes, "the number of classes", 2)
