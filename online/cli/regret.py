"""`shatter online regret`: convex learners' regret beside their bounds."""

import inspect
import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

import online
from online.catalogue import DOMAINS, LEARNERS, LOSSES, REGULARISERS, load
from online.cli.options import (
    algorithms,
    assignments,
    choices,
    figure,
    given,
    refuse_unused,
)
from shatter.cli.options import AS_FOUND, InputFile, Json, Plot, Seed, Table, TimeLimit
from shatter.cli.reply import Reply, columns, reply
from shatter.errors import InputError, counted, listed, quoted
from shatter.runtime import Deadline

if TYPE_CHECKING:
    from online.checks import Floats
    from online.convex.domains import SimpleDomain
    from online.convex.losses import LinkLoss


def regret(
    file: InputFile | None = None,
    /,
    *,
    algorithm: Annotated[Sequence[str], algorithms(LEARNERS)] = ("gradient-descent",),
    loss: Annotated[str, choices(LOSSES)] = "linear",
    domain: Annotated[
        str | None, choices(DOMAINS, "Default: simplex for Hedge or entropy, else ball.")
    ] = None,
    radius: float | None = None,
    regulariser: Annotated[str | None, choices(REGULARISERS, "Default: euclidean.")] = None,
    rate: float | None = None,
    comparator: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    sequence: Literal["random", "alternating"] | None = None,
    dim: int | None = None,
    horizon: int | None = None,
    seed: Seed = 0,
    time_limit: TimeLimit = None,
    plot: Plot = None,
    table: Table = AS_FOUND,
    json: Json = False,
) -> Reply:
    """Measure convex learners' regret against their bounds.

    Parameters
    ----------
    file
        A table with a row for each round: a linear loss's vector, or features and a label.
        With no file, the losses are generated.
    radius
        The ball's radius, or half the box's side. Default: 1.
    rate
        The learning rate η. Default: the one that minimises each learner's worst-case bound.
    comparator
        A point such as 1,0,-2 to measure regret against. Default: the best in hindsight.
    sequence
        The losses to generate. Default: random.
    dim
        The dimension of the generated losses. Default: 5.
    horizon
        The number of losses to generate. Default: 1,000.
    """
    from online.convex.hindsight import search_hindsight

    kind = load(LOSSES, loss, "loss")
    kinds = list(dict.fromkeys(load(LEARNERS, name, "algorithm") for name in algorithm))
    chosen = None if regulariser is None else load(REGULARISERS, regulariser, "regulariser")()
    if not any(map(_takes_regulariser, kinds)):
        refuse_unused("is for the FTRL and OMD learners", regulariser=regulariser)
    if file is not None:
        refuse_unused("is for generated losses", sequence=sequence, dim=dim, horizon=horizon)
        losses, origin = _read_losses(file, kind, table)
    else:
        table.refuse("is for a file")
        losses, origin = _generate(kind, sequence, given(horizon, 1000), given(dim, 5), seed)

    on_simplex = online.Hedge in kinds or isinstance(chosen, online.Entropy)
    shape = given(domain, "simplex" if on_simplex else "ball")
    region = _domain(shape, losses.x.shape[1], radius)
    losses.check(region.dim)
    deadline = Deadline(time_limit)
    if comparator is None:
        point, settled = search_hindsight(region, [losses], deadline.within(deadline.remaining / 2))
        against = "the best fixed point " + ("in hindsight" if settled else "found in the time")
    else:
        point, settled, against = region.member(_point(comparator)), True, "the comparator"
    learners = [_learner(each, region, chosen, rate, losses, point) for each in kinds]
    results = [
        online.regret(learner, losses, point, time_limit=deadline.remaining / (len(kinds) - place))
        for place, learner in enumerate(learners)
    ]
    if plot:
        from online.plots import plot_regret
        from shatter.plots.style import save

        save(plot_regret(results), plot)
    lines = [
        *_table(results, deadline),
        f"Regret is against {against}, u = ({_coordinates(point)}).",
        *[f"The regret against the best of all may be more: {deadline.reason}."] * (not settled),
        f"{counted(len(losses), kind.name + ' loss', kind.name + ' losses')} on {region}. {origin}",
    ]
    each = [_data(result, settled) for result in results]
    return reply(json, {"results": each, "comparator": point, "horizon": len(losses)}, lines)


def _read_losses(file: str, kind: Any, table: Table) -> tuple[LinkLoss, str]:
    from shatter.io.examples import read_examples, read_measurements, read_vectors

    signs = ""
    losses: LinkLoss
    if kind is online.Linear:
        table.refuse("is not for linear losses, which have no labels", "label", "positive")
        examples = read_vectors(file, **vars(table))
        losses = kind(examples.features)
    elif kind is online.Quadratic:
        examples = read_measurements(file, **vars(table))
        losses = kind(examples.features, examples.labels)
    else:
        examples = read_examples(file, **vars(table))
        names: list[Any] = sorted(set(examples.labels))
        if len(names) != 2:
            raise InputError(
                f"{examples.name}: the {kind.name} loss needs two classes, not {listed(names)}"
                "; --positive sets one against the rest"
            )
        losses = kind(examples.features, [1 if y == names[1] else -1 for y in examples.labels])
        signs = f", y = 1 for {quoted(names[1])} and -1 for {quoted(names[0])}"
    return losses, f"Read {examples.name}: {examples.description}{signs}."


def _generate(
    kind: Any, sequence: str | None, horizon: int, dim: int, seed: int
) -> tuple[LinkLoss, str]:
    if sequence == "alternating":
        return online.alternating_losses(kind, horizon, dim), "They alternate."
    return online.random_losses(kind, horizon, dim, rng=seed), f"They are random, from seed {seed}."


def _domain(name: str, dim: int, radius: float | None) -> SimpleDomain:
    from online.checks import positive

    kind = load(DOMAINS, name, "domain")
    if kind not in (online.Ball, online.Box):
        refuse_unused("is for a ball or a box", radius=radius)
    size = positive(given(radius, 1.0), "the radius")
    made: SimpleDomain = kind(dim, *{online.Ball: [size], online.Box: [-size, size]}.get(kind, []))
    return made


def _point(text: str) -> Floats:
    from online.checks import finite
    from shatter.exact.numbers import parse_number

    try:
        numbers = [parse_number(part) for part in text.strip("()[] ").split(",")]
    except InputError as error:
        raise InputError(f"--comparator is a point such as 1,0,-2, but {error}") from None
    return finite(numbers, "the comparator")  # type: ignore[arg-type]


def _coordinates(point: Floats) -> str:
    """What is tiny beside the largest coordinate is the solver's noise."""
    noise = 1e-8 * abs(point).max()
    return listed([figure(x if abs(x) > noise else 0) for x in point.tolist()], 8)


def _takes_regulariser(kind: Any) -> bool:
    return "regulariser" in inspect.signature(kind).parameters


def _learner(
    kind: Any,
    domain: SimpleDomain,
    regulariser: online.Regulariser | None,
    rate: float | None,
    losses: LinkLoss,
    comparator: Floats,
) -> online.ConvexLearner:
    options = {"regulariser": regulariser} if _takes_regulariser(kind) else {}
    if rate is None:
        # All of Rᵈ has no size to tune for, so tune for a ball that holds the comparator.
        unbounded = isinstance(domain, online.Space)
        scope = online.Ball(domain.dim, max(1.0, math.hypot(*comparator))) if unbounded else domain
        rate = kind.tuned_rate(scope, losses, **options)
    learner: online.ConvexLearner = kind(domain, rate, **options)
    return learner


def _table(results: Sequence[online.Regret], deadline: Deadline) -> Iterator[str]:
    rows = [("learner", "regret", "bound")]
    for result in results:
        limit = figure(result.bound.value) if result.bound else "none"
        rows.append((result.learner.name, figure(result.regret), limit))
    yield from columns(rows, indent="")
    for result in results:
        name, bound = result.learner.name, result.bound
        if not result.complete:
            yield f"{name} stopped after {counted(len(result.curve), 'round')}: {deadline.reason}."
        if bound:
            yield f"Bound for {name}: {bound.formula}, with {assignments(bound.constants)}."
        else:
            yield f"No bound for {name}: {result.doubt}."


def _data(result: online.Regret, settled: bool) -> dict[str, object]:
    bound = result.bound
    return {
        "algorithm": result.learner.name,
        "regret": result.regret,
        "bound": bound and bound.value,
        "formula": bound and bound.formula,
        "constants": bound and bound.constants,
        "rate": result.learner.rate,
        "loss": result.learner.total_loss,
        "rounds": len(result.curve),
        "complete": result.complete and settled,
    }
