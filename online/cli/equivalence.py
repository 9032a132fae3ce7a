"""`shatter online equivalence`: FTRL as mirror descent and as gradient descent."""

from collections.abc import Callable
from typing import Annotated, Any

import online
from online.catalogue import LOSSES, load
from online.cli.options import choices
from shatter.cli.options import Json, Plot, Seed, TimeLimit
from shatter.cli.reply import Reply, columns, reply
from shatter.errors import InputError, counted, whole_number
from shatter.runtime import Deadline

_MAX_HORIZON = 10_000
_MAX_DIM = 1000
_AGREEMENT = 1e-3
"""Paths agree if they are this close, as a share of their size. The solver's error is far less."""


def equivalence(
    *,
    loss: Annotated[
        str, choices([name for name in LOSSES if name != "hinge"], "For mirror descent.")
    ] = "logistic",
    dim: int = 2,
    horizon: int = 25,
    rate: float = 0.5,
    radius: float | None = None,
    seed: Seed = 0,
    time_limit: TimeLimit = None,
    plot: Plot = None,
    json: Json = False,
) -> Reply:
    """Check that FTRL is mirror descent and gradient descent, until a constraint parts them.

    Parameters
    ----------
    dim
        The dimension of the random losses.
    horizon
        The number of rounds.
    rate
        The learning rate η.
    radius
        The radius of the constraining ball. Default: half as far as the free path goes.
    """
    deadline, kind = Deadline(time_limit), load(LOSSES, loss, "loss")
    if kind is online.Hinge:
        raise InputError("the equivalence needs differentiable losses, and the hinge has a kink")
    whole_number(horizon, "the horizon", 1, _MAX_HORIZON)
    whole_number(dim, "the dimension", 1, _MAX_DIM)
    ball = None if radius is None else online.Ball(dim, radius)

    def free_and_constrained(
        compare: Callable[..., online.Comparison], kind: Any, share: float
    ) -> list[online.Comparison]:
        losses = online.random_losses(kind, horizon, dim, rng=seed)
        free = compare(online.Space(dim), losses, rate, time_limit=deadline.remaining * share)
        domain = ball or online.Ball(dim, float(f"{free.reach / 2:.2g}") or 1.0)
        return [free, compare(domain, losses, rate, time_limit=deadline.remaining / 2)]

    rows = {
        f"Mirror descent with φₜ = φₜ₋₁ + ηℓₜ, on {kind.name} losses": free_and_constrained(
            online.ftrl_beside_omd, kind, 1 / 4
        ),
        "Gradient descent, on linear losses": free_and_constrained(
            online.ftrl_beside_gradient_descent, online.Linear, 1 / 2
        ),
    }
    if plot:
        from online.plots import plot_comparisons
        from shatter.plots.style import save

        save(plot_comparisons(rows), plot)

    free, constrained = zip(*rows.values())
    data = {
        "difference": max(each.difference for each in free),
        "comparisons": [_data(each, each in constrained) for row in rows.values() for each in row],
    }
    table = [("Largest distance from FTRL's point", "in all of Rᵈ", "in a ball")]
    table += [(name, f"{a.difference:.1e}", f"{b.difference:.2g}") for name, (a, b) in rows.items()]
    rounds = min(each.rounds for each in free + constrained)
    radii = " and ".join(f"{each.domain.enclosing.radius:g}" for each in constrained)
    lines = [
        _verdict(free, constrained),
        *columns(table),
        f"{counted(rounds, 'round')} in dimension {dim}, η = {rate:g}, seed {seed}; radii {radii}.",
        *[f"Stopped early: {deadline.reason}."] * (rounds < horizon),
    ]
    return reply(json, data, lines)


def _agrees(comparison: online.Comparison) -> bool:
    return comparison.difference <= _AGREEMENT * comparison.reach


def _verdict(
    free: tuple[online.Comparison, ...], constrained: tuple[online.Comparison, ...]
) -> str:
    if not all(map(_agrees, free)):
        return "The solver is too inaccurate at this rate to show the equivalences: try η nearer 1."
    parted = ("neither", "one", "both")[sum(not _agrees(each) for each in constrained)]
    return f"With no constraint both pairs agree, to the solver's accuracy. A ball parts {parted}."


def _data(comparison: online.Comparison, constrained: bool) -> dict[str, object]:
    return {
        "learners": comparison.names,
        "radius": comparison.domain.enclosing.radius if constrained else None,
        "rounds": comparison.rounds,
        "difference": comparison.difference,
        "agree": _agrees(comparison),
    }
