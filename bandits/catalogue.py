"""The policies that have names, and what a name such as `etc(n=50)` stands for."""

import inspect
import math
import pkgutil
import sys
from annotationlib import Format
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

from shatter.errors import InputError, look_up, one_or_more, quoted

if TYPE_CHECKING:
    from shatter.formulas.parser import Argument, Call

type Maker = Callable[..., Any]
type PolicyLike = str | Maker

# Named by import string, so that the help text can list them without loading the compiler.
POLICIES = {
    "etc": "bandits.policies.race:ExploreThenCommit",
    "interval-intersection": "bandits.policies.race:IntervalIntersection",
    "ucb1": "bandits.policies.indices:UCB1",
    "ucb": "bandits.policies.indices:UCB",
    "kl-ucb": "bandits.policies.indices:KLUCB",
    "moss": "bandits.policies.indices:MOSS",
    "thompson": "bandits.policies.thompson:Thompson",
    "epsilon-greedy": "bandits.policies.indices:EpsilonGreedy",
    "exp3": "bandits.policies.exp3:Exp3",
    "exp3-ix": "bandits.policies.exp3:Exp3IX",
    "tsallis-inf": "bandits.policies.tsallis:TsallisINF",
    "exp3-g": "bandits.policies.exp3g:Exp3G",
    "sliding-window-ucb": "bandits.policies.forgetting:SlidingWindowUCB",
    "discounted-ucb": "bandits.policies.forgetting:DiscountedUCB",
    "glr-kl-ucb": "bandits.policies.restarts:GLRKLUCB",
    "uniform": "bandits.policies.uniform:Uniform",
}
LINEAR_POLICIES = {
    "oful": "bandits.policies.linear:OFUL",
    "linear-thompson": "bandits.policies.linear:LinearThompson",
}
GAME_LEARNERS = {
    "cbp": "bandits.policies.games.cbp:CBP",
    "forced-exploration": "bandits.policies.games.forced:ForcedExploration",
    "exploration-by-optimisation": "bandits.policies.games.optimised:ExplorationByOptimisation",
    "follow-the-leader": "bandits.policies.games.leader:FollowTheLeader",
}
IDENTIFIERS = {
    "track-and-stop": "bandits.policies.best_arm.tracking:TrackAndStop",
    "kl-lucb": "bandits.policies.best_arm.lucb:KLLUCB",
    "sequential-halving": "bandits.policies.best_arm.halving:SequentialHalving",
}
CATALOGUE = POLICIES | LINEAR_POLICIES | GAME_LEARNERS | IDENTIFIERS
_ALIASES = {
    "linucb": CATALOGUE["oful"],
    "exploration-by-optimization": CATALOGUE["exploration-by-optimisation"],
}
_SUPPLIED = ("arms", "horizon", "graph", "game", "features", "dimension", "rng", "time_limit")
_NAMES = {target: name for name, target in CATALOGUE.items()}


def policy_maker(policy: PolicyLike) -> Maker:
    """The class or function that builds a policy, with any settings filled in.

    >>> policy_maker("epsilon-greedy(0.05)").keywords
    {'epsilon': 0.05}
    """
    if callable(policy):
        return policy
    if not isinstance(policy, str):
        raise InputError(
            "each run needs a fresh policy, so give a name, a class or a function that makes one,"
            f" not an object of class {type(policy).__name__}"
        )
    from shatter.formulas.parser import Call, parse_call

    try:
        call = parse_call(policy)
    except InputError as error:
        raise InputError(f"{quoted(policy)} is not a policy such as etc(n=50): {error}") from None
    if not isinstance(call, Call):
        raise InputError(f"{quoted(policy)} is not a policy: write one as ucb1 or etc(n=50)")
    maker: Maker = pkgutil.resolve_name(look_up(CATALOGUE | _ALIASES, call.name, "policy"))
    return partial(maker, **settings) if (settings := _settings(maker, call)) else maker


def policy_makers(policies: PolicyLike | Iterable[PolicyLike]) -> list[Maker]:
    """The same for one policy, or for each of several."""
    makers = [policy_maker(each) for each in one_or_more(policies)]
    if not makers:
        raise InputError("name at least one policy")
    return makers


def policy_label(maker: Maker) -> str:
    """What tables and plots call a policy.

    >>> policy_label(policy_maker("ETC(50)"))
    'etc(n=50)'
    """
    if isinstance(maker, partial):
        settings = ", ".join(f"{name}={value}" for name, value in maker.keywords.items())
        return f"{policy_label(maker.func)}({settings})"
    name = getattr(maker, "__name__", type(maker).__name__)
    return _NAMES.get(f"{maker.__module__}:{name}", name)


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """With annotations left unevaluated: a user's may name what only a type checker imports."""
    return inspect.signature(function, annotation_format=Format.STRING)


def wanted_by(maker: Maker) -> list[str]:
    """The names of the parameters that a maker has left open, in order."""
    try:
        names = signature_of(maker).parameters
    except ValueError:  # a built-in type
        return []
    return [name for name in names if name not in getattr(maker, "keywords", {})]


def build(maker: Maker, arms: int, **offered: object) -> Any:
    """Call a maker with the number of arms, and whichever of the offered values it asks for.

    One whose first parameter is `game` gets that in place of the number.
    """
    wanted = wanted_by(maker)
    given = {name: value for name, value in offered.items() if name in wanted}
    first = () if wanted[:1] == ["game"] else (arms,)
    try:
        signature_of(maker).bind(*first, **given)
    except (TypeError, ValueError) as error:
        raise InputError(f"{policy_label(maker)} cannot be made for these arms: {error}") from None
    return maker(*first, **given)


def _settings(maker: Maker, call: Call) -> dict[str, object]:
    known = [name for name in wanted_by(maker) if name not in _SUPPLIED]
    given = [*zip(known, call.arguments), *call.keywords]
    settings = {name: _plain(value) for name, value in given}
    if len(settings) < len(call.arguments) + len(call.keywords) or settings.keys() - set(known):
        takes = f"takes {' and '.join(known)}, once each" if known else "has no settings"
        raise InputError(f"{policy_label(maker)} {takes}")
    return settings


def _plain(value: Argument) -> object:
    """A number, or a word. The policy refuses whatever else it is given."""
    if not isinstance(value, Fraction):
        return getattr(value, "name", value)
    if value.is_integer():
        return int(value)
    return float(value) if abs(value) < sys.float_info.max else math.inf
