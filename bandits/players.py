"""A policy made ready for one environment, or refused by it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bandits.catalogue import IDENTIFIERS, Maker, build, policy_label, signature_of, wanted_by
from bandits.checks import checked_arms, reward_interval
from bandits.environments.base import ANY_REWARD, Environment, Feedback, Needs
from bandits.environments.own import PlainWorld
from bandits.graphs.optimum import DEFAULT_TIME_LIMIT
from bandits.policies.base import Policy
from bandits.protocols import FINISHED, World
from shatter.compiled.random import Stream
from shatter.errors import InputError, whole_number
from shatter.runtime import Deadline


@dataclass(frozen=True)
class Player:
    label: str
    arms: int
    world: World
    model: Policy | None
    """A policy whose compiled rule every run starts from, or None for one in plain Python."""
    make: Callable[..., Any]
    """Builds that plain policy for one run, given `rng`."""
    needs: Needs
    features: Any
    """The arms' vectors, if they never change."""
    symbols: tuple[str, ...] | None
    """What each of the world's numbered signals stands for, in a game."""
    ends_itself: bool

    @property
    def compiled(self) -> bool:
        return self.model is not None and not isinstance(self.world, PlainWorld)

    @property
    def analysed(self) -> Policy | None:
        """The policy, if its theorems apply: they are about our own rule, from a fresh start."""
        return None if self.model is None or self.model.counts.any() else self.model

    @property
    def tuning(self) -> Mapping[str, float]:
        return self.model.tuning if self.model else {}

    def plain_rule(self, stream: Stream) -> PlainRule:
        """The policy for one run that Python steps through."""
        if self.model is not None:
            return PlainRule(self.model.reseeded(stream), self)
        return PlainRule(self.make(rng=np.random.default_rng(stream)), self)


def player(
    maker: Maker, environment: Environment, task: Mapping[str, Any], deadline: Deadline
) -> Player:
    """Build the policy once, and refuse it if the environment breaks its assumptions.

    `task` has the `horizon` or, for a policy that is to end its own run, `delta` or `budget`.
    """
    label, facts, ends_itself = policy_label(maker), environment.facts(), "horizon" not in task
    _refuse(label, _unsuited(getattr(maker, "func", maker), ends_itself))
    wants_game = "game" in wanted_by(maker)
    if wants_game:
        _refuse(label, environment.objection(Feedback.SIGNAL))
        facts["game"] = environment.game()
    make = partial(build, maker, environment.arms, **facts, **task)
    made = make(
        rng=np.random.default_rng(0), time_limit=min(DEFAULT_TIME_LIMIT, deadline.remaining / 2)
    )
    if not (callable(getattr(made, "select", None)) and callable(getattr(made, "update", None))):
        raise InputError(f"{label} is not a policy: it needs select() and update(arm, reward)")
    _refuse(label, _unsuited(type(made), ends_itself))
    model, needs = made if _is_compiled(made) else None, _needs(made, wants_game)
    _refuse(label, environment.objection(needs.feedback) or _objection(made, environment))
    if needs.context and not facts.keys() & {"features", "dimension"}:
        _refuse(label, "looks at the arms' vectors, but these arms have none")
    world = environment.world(needs, task.get("horizon", 0))
    symbols = _symbols(environment, world, needs)
    features = facts.get("features")
    return Player(
        label, environment.arms, world, model, make, needs, features, symbols, ends_itself
    )


def _refuse(label: str, objection: str | None) -> None:
    if objection:
        raise InputError(f"{label} {objection}")


def _unsuited(kind: object, to_stop: bool) -> str | None:
    if not (isinstance(kind, type) and issubclass(kind, Policy)) or kind.ends_itself == to_stop:
        return None
    if kind.ends_itself:
        return "stops to name the best arm, so it is for identify"
    return f"never stops to name the best arm: choose from {', '.join(IDENTIFIERS)}"


def _objection(made: Any, environment: Environment) -> str | None:
    if isinstance(made, Policy):
        return made.objection(environment)
    return environment.breach_of(reward_interval(getattr(made, "reward_range", ANY_REWARD)))


def _needs(made: Any, wants_game: bool) -> Needs:
    if isinstance(made, Policy):
        return Needs(made.feedback, made.contextual, made.relative and _is_compiled(made))
    parameters = signature_of(made.select).parameters.values()
    context = any(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters)
    return Needs(Feedback.SIGNAL if wants_game else Feedback.WHATEVER, context, relative=False)


def _symbols(environment: Environment, world: World, needs: Needs) -> tuple[str, ...] | None:
    only_signals = environment.objection(Feedback.ANY) is not None
    if isinstance(world, PlainWorld) or not (only_signals or needs.feedback == Feedback.SIGNAL):
        return None
    from bandits.games.arrays import arrays_of

    return arrays_of(environment.game()).symbols


def _is_compiled(made: object) -> bool:
    """A user's subclass that overrides a step must be played through its own methods."""
    steps = (getattr(type(made), step, None) for step in ("select", "update"))
    return isinstance(made, Policy) and all(
        step.__module__.startswith("bandits.policies.") for step in steps
    )


def _ignore(_arm: int, _seen: object) -> None:
    pass


class PlainRule:
    """A policy with `select` and `update`, in the shape that the loop expects."""

    def __init__(self, policy: Any, player: Player) -> None:
        self._policy, self._player, self._arms = policy, player, player.arms
        self._context = (player.features,) * player.needs.context
        self._symbols = player.symbols
        # A rule that takes rewards or signals alike uses neither, and must not check them.
        deaf = player.model is not None and player.needs.feedback == Feedback.WHATEVER
        self._update = _ignore if deaf else policy.update

    def show(self, features: object) -> None:
        if self._context:
            self._context = (checked_arms(features, self._arms),)

    def select(self, _stream: Stream) -> int:
        arm = self._policy.select(*self._context)
        if type(arm) is int and 0 <= arm < self._arms:
            return arm
        label, last = self._player.label, self._arms - 1
        if arm is None and self._player.ends_itself:
            named = getattr(self._policy, "best", None)
            return FINISHED - whole_number(named, f"the best arm, which {label} names,", 0, last)
        return whole_number(arm, f"the arm that {label} selects", 0, last)

    def update(self, arm: int, seen: Any, _stream: Stream) -> None:
        if self._symbols:
            seen = self._symbols[seen]
        elif type(seen) is np.float64:
            seen = float(seen)
        self._update(int(arm), seen)

    def streak(self, _source: object, _limit: int, _nature: Stream) -> int:
        return 0
