"""The errors that users are meant to see, and the wording that messages share."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from numbers import Integral
from typing import Any


class InputError(ValueError):
    """Bad input. The message is one line that names the file, the place and the cause."""


class InvalidCertificateError(ValueError):
    """A certificate does not prove its claim. The message says why."""


class UndecidedError(ArithmeticError):
    """Neither a witness nor a refutation was found. The message says why."""


def quoted(text: object, limit: int = 40) -> str:
    """A user's text, short enough for a one-line message."""
    text = str(text)
    return repr(text if len(text) <= limit else text[:limit] + "…")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A count with its noun.

    >>> counted(1, "point"), counted(1325, "point"), counted(2, "vertex", "vertices")
    ('1 point', '1,325 points', '2 vertices')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def look_up[T](catalogue: Mapping[str, T], name: str, what: str) -> T:
    """The entry of a catalogue under a name as a person types it."""
    of_kind(name, str, f"the {what}'s name")
    key = name.strip().lower().replace("_", "-").replace(" ", "-")
    if key in catalogue:
        return catalogue[key]
    close = get_close_matches(key, list(catalogue), n=1)
    hint = f"did you mean {close[0]}?" if close else "choose from " + ", ".join(catalogue)
    raise InputError(f"there is no {what} {quoted(name)}: {hint}")


def one_or_more(given: Any) -> list[Any]:
    """Algorithms or measures: one, a list, or names between commas that are not in brackets.

    >>> one_or_more(["ucb1, etc(n=5, sigma=1)", "moss"])
    ['ucb1', 'etc(n=5, sigma=1)', 'moss']
    """
    if isinstance(given, str):
        return [name.strip() for name in re.split(r",(?![^()]*\))", given)]
    if type(given) in (list, tuple):
        return [each for part in given for each in one_or_more(part)]
    return [given]


def whole_number(value: object, what: str, least: int = 0, most: int | None = None) -> int:
    """Check that a parameter is an integer in its range."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{what} must be a whole number, not {quoted(value)}")
    number = int(value)
    if number < least:
        raise InputError(f"{what} must be at least {least:,}, not {number:,}")
    if most is not None and number > most:
        raise InputError(f"{what} is limited to {most:,}, and {number:,} is past that")
    return number


def of_kind[T](value: T, kind: Any, wanted: str) -> T:
    """Check an argument's type. `kind` is anything that `isinstance` takes.

    >>> of_kind([3], str, "a name")
    Traceback (most recent call last):
    shatter.errors.InputError: expected a name, not '[3]'
    """
    if not isinstance(value, kind):
        raise InputError(f"expected {wanted}, not {quoted(value)}")
    return value


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that no terminal or plot obeys them."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def listed(items: Sequence[object], limit: int = 12) -> str:
    """Items in a sentence, cut short when there are many.

    >>> listed(range(5), limit=3)
    '0, 1, 2 and 2 more'
    """
    shown = printable(", ".join(map(str, items[:limit])))
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"
