"""Environments from files or data frames: tables of rewards, phases, arms and outcomes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bandits.checks import Numbers
from bandits.environments.base import Environment
from bandits.environments.changing import ARMS, Phases, RewardTable
from bandits.environments.linear import Linear
from bandits.environments.outcomes import OutcomeSequence
from bandits.games.game import Game
from bandits.games.sequences import read_sequence
from shatter.errors import InputError, of_kind
from shatter.io.tables import Choices, Purpose, Table, read_floats
from shatter.runtime import uncounted


@uncounted()
def read_rewards(path: Any, *, losses: bool = False, **choices: Any) -> RewardTable:
    """A row a round. A header names the arms; rounds and text are set aside."""
    values, table = read_floats(path, ARMS, Choices(**choices))
    rewards = _built(table, partial(RewardTable, values, names=table.headings, losses=losses))
    rewards.lines = table.lines
    return rewards


@uncounted()
def read_phases(
    path: Any, sigma: Numbers | None = None, *, losses: bool = False, **choices: Any
) -> Phases:
    """A row of means for each equal phase."""
    values, table = read_floats(path, ARMS, Choices(**choices))
    return _built(table, partial(Phases, values, sigma, names=table.headings, losses=losses))


@uncounted()
def read_arms(path: Any, theta: Numbers, sigma: float = 1.0, **choices: Any) -> Linear:
    """A row of coordinates for each arm. A column of names names them."""
    values, table = read_floats(path, Purpose("coordinate"), Choices(**choices))
    return _built(table, partial(Linear, values, theta, sigma=sigma, names=table.names))


@uncounted()
def read_outcomes(path: Any, game: Game, **choices: Any) -> OutcomeSequence:
    """An outcome for each round, down a column or along one row."""
    outcomes, reading = read_sequence(path, of_kind(game, Game, "a Game"), Choices(**choices))
    sequence = OutcomeSequence(game, outcomes)
    sequence.reading = reading
    return sequence


def _built[E: Environment](table: Table, make: Callable[[], E]) -> E:
    try:
        environment = make()
    except InputError as error:
        raise table.error(str(error)) from None
    environment.reading = f"{table.source.name}: {table.description}"
    return environment
