"""The textbook games."""

from collections.abc import Callable
from fractions import Fraction
from inspect import signature
from operator import eq

from bandits.games.from_graph import MAX_VERTICES, observation_game
from bandits.games.game import NO_FEEDBACK, Game
from shatter.errors import InputError, look_up, whole_number
from shatter.exact.numbers import to_fraction

type Cost = Fraction | float | str

MAX_SIZE = 300
_BLIND = [NO_FEEDBACK, NO_FEEDBACK]


def apple_tasting() -> Game:
    """Sell an apple unseen, or taste it and lose it."""
    apples = ["rotten", "good"]
    return Game([[1, 0], [0, 1]], [_BLIND, apples], ["sell", "taste"], apples)


def spam(cost: Cost = "1/3") -> Game:
    """Keep or delete a message unseen, or ask its reader at a cost."""
    mail, price = ["ham", "spam"], to_fraction(cost)
    loss: list[list[Cost]] = [[0, 1], [1, 0], [price, price]]
    return Game(loss, [_BLIND, _BLIND, mail], ["keep", "delete", "ask"], mail)


def label_efficient(k: int = 2, cost: Cost = 1) -> Game:
    """Guess one of k labels unseen, or ask for it at a cost."""
    labels = [str(label) for label in range(whole_number(k, "k", 2, MAX_SIZE))]
    guesses: list[list[Cost]] = [[int(guess != label) for label in labels] for guess in labels]
    return Game(
        [[to_fraction(cost)] * k, *guesses],
        [labels, *[[NO_FEEDBACK] * k] * k],
        ["ask", *(f"guess {label}" for label in labels)],
        [f"label {label}" for label in labels],
    )


def dynamic_pricing(k: int = 3, cost: Cost = 2) -> Game:
    """Post one of k prices and see only whether it sells. A lost sale has a fixed cost."""
    prices, lost = range(1, whole_number(k, "k", 1, MAX_SIZE) + 1), to_fraction(cost)
    return Game(
        [[value - price if price <= value else lost for value in prices] for price in prices],
        [["sale" if price <= value else "no sale" for value in prices] for price in prices],
        [f"price {price}" for price in prices],
        [f"value {value}" for value in prices],
    )


def matching_pennies() -> Game:
    """Call a coin that is never shown."""
    sides = ["heads", "tails"]
    return Game([[0, 1], [1, 0]], [_BLIND, _BLIND], [f"call {side}" for side in sides], sides)


def bandit(k: int = 2) -> Game:
    """Each of k arms loses 0 or 1, and only the loss of the one played is seen."""
    return observation_game(range(whole_number(k, "k", 1, MAX_VERTICES)), eq)


def full_information(k: int = 2) -> Game:
    """Each of k experts loses 0 or 1, and all their losses are seen."""
    return observation_game(range(whole_number(k, "k", 1, MAX_VERTICES)), lambda a, b: True)


GAMES: dict[str, Callable[..., Game]] = {
    "apple-tasting": apple_tasting,
    "spam": spam,
    "label-efficient": label_efficient,
    "dynamic-pricing": dynamic_pricing,
    "matching-pennies": matching_pennies,
    "bandit": bandit,
    "full-information": full_information,
}
_ALIASES: dict[str, Callable[..., Game]] = {
    "spam-filtering": spam,
    "label-efficient-prediction": label_efficient,
}


def named_game(name: str, *, k: int | None = None, cost: Cost | None = None) -> Game:
    """One of GAMES, with its size k and its cost where it has them.

    >>> named_game("dynamic pricing", k=4, cost="3/2")
    <Game: 4 actions, 4 outcomes>
    """
    build = look_up(GAMES | _ALIASES, name, "game")
    given = {key: value for key, value in (("k", k), ("cost", cost)) if value is not None}
    for key in given:
        if key not in signature(build).parameters:
            raise InputError(f"the game {name} has no {key}")
    return build(**given)
