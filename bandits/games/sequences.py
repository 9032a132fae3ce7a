"""A game's outcomes from a file: one for each round, by name or by number."""

import re
from functools import cache
from typing import Any

from bandits.games.game import Game, symbol_of
from shatter.errors import listed, quoted
from shatter.io.formats.tabular import rows_of
from shatter.io.tables.choices import Choices
from shatter.io.tables.words import find_sequence


def read_sequence(path: Any, game: Game, choices: Choices) -> tuple[list[int], str]:
    """Each round's outcome as a column of the game, and how the file was read."""
    choices.refuse("has no meaning for outcomes", "label", "positive", "drop_incomplete")
    rows = rows_of(path)
    spellings = _spellings(game)
    known = {name.casefold() for name in game.outcomes}.union(*spellings)
    is_outcome = cache(lambda text: symbol_of(text).casefold() in known)
    table = find_sequence(rows, choices, is_outcome, game.outcomes)
    texts, lines = table.column(table.values[0]), table.lines
    distinct = {text: symbol_of(text) for text in dict.fromkeys(texts)}
    fitting = [
        each for each in spellings if each.keys() >= set(map(str.casefold, distinct.values()))
    ]
    readings = [{text: each[key.casefold()] for text, key in distinct.items()} for each in fitting]
    if set(distinct) <= set(game.outcomes):
        readings = [{text: game.outcomes.index(text) for text in distinct}]
    if not readings:
        nearest = max(
            spellings, key=lambda each: sum(k.casefold() in each for k in distinct.values())
        )
        stray = next(text for text, key in distinct.items() if key.casefold() not in nearest)
        cause = f"{quoted(stray)} is none of the game's outcomes: {listed(game.outcomes, 6)}"
        raise rows.source.error(cause, lines[texts.index(stray)])
    if any(reading != readings[0] for reading in readings):
        example = quoted(game.outcomes[0])
        raise rows.source.error(f"these numbers may count from 0 or not: use names, as {example}")
    return [readings[0][text] for text in texts], f"{rows.source.name}: {table.description}"


def _spellings(game: Game) -> list[dict[str, int]]:
    """Ways to write outcomes: in any case, as the 3 of "value 3", and by their columns from 0."""
    names = [symbol_of(name).casefold() for name in game.outcomes]
    endings = [re.sub(r"^\D+ (?=\d+$)", "", name) for name in names]
    ways = (names, endings, [str(column) for column in range(len(names))])
    return [{key: j for j, key in enumerate(way)} for way in ways if len(set(way)) == len(way)]
