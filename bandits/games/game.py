"""A finite partial-monitoring game: what each action costs, and what it shows, at each outcome."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from numbers import Integral, Number
from typing import Any, Literal

from shatter.errors import InputError, counted, listed, quoted, whole_number
from shatter.exact.numbers import number_text, parse_number, to_fraction
from shatter.io.documents import Format
from shatter.io.formats.arrays import from_frame, is_frame
from shatter.io.source import PathLike
from shatter.io.tables import Purpose, read_table

type Observability = Literal["local", "global", "none"]

MAX_ACTIONS, MAX_OUTCOMES, MAX_ENTRIES = 500, 4096, 100_000
NO_FEEDBACK = "-"


@dataclass(frozen=True, init=False, repr=False)
class Game:
    """Two matrices, each with a row for each action and a column for each outcome.

    The learner picks an action, suffers its loss at the hidden outcome, and sees only the
    signal in `feedback`. Losses are exact: a float means the decimal that it prints as. Signals
    are symbols, which matter only in being equal or not within a row.

    >>> Game(loss=[[1, 0], [0, 1]], feedback=[["-", "-"], ["rotten", "good"]])
    <Game: 2 actions, 2 outcomes>
    """

    loss: tuple[tuple[Fraction, ...], ...]
    feedback: tuple[tuple[str, ...], ...]
    actions: tuple[str, ...]
    outcomes: tuple[str, ...]

    def __init__(
        self,
        loss: Iterable[Iterable[object]],
        feedback: Iterable[Iterable[object]],
        actions: Iterable[object] | None = None,
        outcomes: Iterable[object] | None = None,
    ) -> None:
        if is_frame(loss):
            loss, feedback = _without_names(loss, feedback)
        losses, signals = _matrix(loss, "loss"), _matrix(feedback, "feedback")
        height, width = len(losses), len(losses[0])
        check_size(height, width)
        if (len(signals), len(signals[0])) != (height, width):
            raise InputError(
                f"the loss matrix is {height}×{width}, "
                f"but the feedback matrix is {len(signals)}×{len(signals[0])}"
            )
        vars(self).update(
            loss=_each(losses, to_fraction, "loss"),
            feedback=_each(signals, symbol_of, "feedback"),
            actions=_names(actions, height, "action"),
            outcomes=_names(outcomes, width, "outcome"),
        )

    def __repr__(self) -> str:
        actions, outcomes = len(self.actions), len(self.outcomes)
        return f"<Game: {counted(actions, 'action')}, {counted(outcomes, 'outcome')}>"

    def index(self, action: int | str) -> int:
        """The row of an action, given its name or its row counted from 0."""
        if isinstance(action, str) and action in self.actions:
            return self.actions.index(action)
        if str(action) in map(str, range(len(self.actions))):
            return int(action)
        raise InputError(f"there is no action {quoted(action)}: choose from {listed(self.actions)}")

    def save(self, path: PathLike) -> None:
        """Write the game as JSON that `read_game` and `shatter game` read back."""
        FILE.write(self, path)


LOSSES = Purpose("outcome", "matrix")
FILE = Format("game", 1, Game)


def check_size(actions: int, outcomes: int) -> None:
    whole_number(actions, "the number of actions", 1, MAX_ACTIONS)
    whole_number(outcomes, "the number of outcomes", 1, MAX_OUTCOMES)
    whole_number(actions * outcomes, "actions × outcomes", 1, MAX_ENTRIES)


def _without_names(loss: Any, feedback: Any) -> tuple[Any, Any]:
    """A data frame's losses, and the same columns of feedback that is laid out like it."""
    table = read_table(from_frame(loss, bare=True), LOSSES)
    if is_frame(feedback) and len(feedback.columns) == len(loss.columns):
        feedback = feedback.to_numpy()[:, [table.places[j] for j in table.values]]
    return table.exact(), feedback


def _sequence(value: Any, cause: str) -> list[Any]:
    if hasattr(value, "to_numpy"):  # iterating over a data frame would give its headings
        value = value.to_numpy()
    if getattr(value, "dtype", None) == "bool":  # such as guess != label
        value = value.astype(int)
    if isinstance(value, str | bytes | Mapping | set) or not isinstance(value, Iterable):
        raise InputError(cause)
    return list(value)


def _matrix(rows: object, what: str) -> list[list[Any]]:
    cause = f"the {what} matrix must be a list of rows, one for each action"
    matrix = [_sequence(row, cause) for row in _sequence(rows, cause)]
    if not matrix or not matrix[0]:
        raise InputError(f"the {what} matrix is empty")
    for i, row in enumerate(matrix, 1):
        if len(row) != len(matrix[0]):
            size = counted(len(row), "entry", "entries")
            raise InputError(f"row {i} of the {what} matrix has {size}, not {len(matrix[0])}")
    return matrix


def _each(
    matrix: list[list[Any]], read: Callable[[object], object], what: str
) -> tuple[object, ...]:
    rows = []
    for i, row in enumerate(matrix, 1):
        try:
            rows.append(tuple(map(read, row)))
        except InputError as error:
            raise InputError(f"row {i} of the {what} matrix: {error}") from None
    return tuple(rows)


def symbol_of(signal: object) -> str:
    """A signal as text. A list of symbols, such as the bits that are seen, is one signal."""
    if signal is None:
        return NO_FEEDBACK
    if isinstance(signal, Mapping | set):
        raise InputError(f"a signal is a word or a number, not {quoted(signal)}")
    if isinstance(signal, Integral):
        return str(signal)
    return _plainest(str(signal).strip()) if isinstance(signal, str | Number) else str(signal)


@lru_cache(maxsize=4096)
def _plainest(symbol: str) -> str:
    """One spelling for each number, so that 1 and 1.0 are one signal. Bits such as 01 are kept."""
    if symbol.isdecimal():
        return symbol
    try:
        return number_text(parse_number(symbol))
    except InputError:
        return symbol or NO_FEEDBACK


def _names(names: object, count: int, what: str) -> tuple[str, ...]:
    if names is None:
        return tuple(map(str, range(count)))
    cause = f"the names of the {what}s must be a list of {count:,}"
    result = tuple(map(str, _sequence(names, cause)))
    if len(result) != count:
        raise InputError(f"{cause}, not {len(result):,}")
    if len(set(result)) < count:
        twice = next(name for name in result if result.count(name) > 1)
        raise InputError(f"two {what}s are named {quoted(twice)}")
    return result
