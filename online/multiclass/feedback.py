"""The one bit that a bandit learner is told after each guess."""

import numpy as np

from shatter.errors import InputError, quoted


def answered[T](guess: T | None, correct: object) -> T:
    """The guess that `correct` answers. Only True and False pass, never a label such as 0 or 1."""
    if type(correct) is not bool and type(correct) is not np.bool_:
        raise InputError(f"a bandit learner is told True or False, not {quoted(correct)}")
    if guess is None:
        raise InputError("there is no guess to answer: call predict first")
    return guess
