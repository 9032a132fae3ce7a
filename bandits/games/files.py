"""Games from files: one JSON object, or a table of losses and a table of feedback."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bandits.games.game import FILE, LOSSES, Game
from shatter.errors import InputError, listed, quoted
from shatter.io.formats.tabular import rows_of
from shatter.io.source import PathLike, Source, read_source
from shatter.io.tables import AS_FOUND, Choices, Table, read_table
from shatter.io.tables.cells import matching, near_twins
from shatter.io.tables.words import twin_of


@dataclass(frozen=True)
class GameFile:
    game: Game
    description: str
    """How it was read, in words."""


def read_game(path: PathLike, feedback: PathLike | None = None, **choices: Any) -> Game:
    """Read a game from JSON with `loss` and `feedback`, or from those two tables."""
    return read_game_file(path, feedback, Choices(**choices)).game


def read_game_file(
    path: PathLike, feedback: PathLike | None, choices: Choices = AS_FOUND
) -> GameFile:
    source = read_source(path)
    if feedback is not None:
        choices.refuse("would take an action out of the game", "drop_incomplete")
        losses = read_table(replace(rows_of(source), bare=True), LOSSES, choices)
        source = read_source(feedback)
        found = _from_tables(losses, twin_of(losses, rows_of(source), choices))
    elif source.is_json:
        choices.refuse("is for tables, and this is JSON")
        found = GameFile(_from_json(source), f"{source.name} as JSON")
    else:
        raise source.error("this is not JSON; after a table of losses, give the table of feedback")
    _check_spelling(source, found.game)
    return found


def _from_json(source: Source) -> Game:
    data = source.json()
    fields = {key.casefold(): data[key] for key in data} if isinstance(data, dict) else {}
    version = str(fields.get("version", FILE.version))
    if version.removesuffix(".0") != str(FILE.version):
        cause = f"this game has version {quoted(version)}"
        raise source.error(f"{cause}, and this release reads version {FILE.version}")
    loss, feedback = fields.get("loss", fields.get("losses")), fields.get("feedback")
    if loss is None or feedback is None:
        raise source.error('a game needs "loss" and "feedback", each with a row for each action')
    try:
        return Game(loss, feedback, fields.get("actions"), fields.get("outcomes"))
    except InputError as error:
        raise source.error(str(error)) from None


def _from_tables(loss: Table, feedback: Table) -> GameFile:
    source, height, width = feedback.source, len(loss.cells), len(loss.values)
    by_action = _order(source, loss.names, feedback.names, height, "action")
    by_outcome = _order(source, loss.headings, feedback.headings, width, "outcome")
    signals = feedback.texts()
    for i, row in enumerate(signals):
        if not all(row):
            raise feedback.error("a cell is empty; write - where an action shows nothing", i)
    symbols = [[signals[i][j] for j in by_outcome] for i in by_action]
    losses = loss.exact()
    try:
        game = Game(
            losses, symbols, loss.names or feedback.names, loss.headings or feedback.headings
        )
    except InputError as error:
        raise loss.error(str(error)) from None
    tables = (f"{table.source.name} ({table.description})" for table in (loss, feedback))
    return GameFile(game, "losses from {} and feedback from {}".format(*tables))


def _check_spelling(source: Source, game: Game) -> None:
    """Refuse "Yes" beside "yes": as two signals, they would reveal more than was meant."""
    for action, row in zip(game.actions, game.feedback):
        for first, symbol in near_twins(dict.fromkeys(row)):
            raise source.error(
                f"action {quoted(action)} shows both {quoted(first)} and {quoted(symbol)}: "
                "spell one signal in one way, and two as different words"
            )


def _order(
    source: Source, wanted: list[str] | None, found: list[str] | None, count: int, what: str
) -> Sequence[int]:
    """Where the feedback has each of the losses' actions or outcomes."""
    if wanted is None or found is None or wanted == found:
        return range(count)
    bare = [name.removesuffix(":") if name not in wanted else name for name in found]
    if sorted(places := matching(wanted, bare)) != list(range(count)):
        raise source.error(f"the {what}s are {listed(found)}, but the losses' are {listed(wanted)}")
    return places
