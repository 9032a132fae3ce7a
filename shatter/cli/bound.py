"""`shatter bound`: how many examples are enough, or what error is left after some."""

from collections.abc import Iterator
from dataclasses import asdict
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import shatter
from shatter import guarantees
from shatter.cli import options
from shatter.cli.reply import Exit, Reply, columns, reply
from shatter.errors import InputError, counted

if TYPE_CHECKING:
    from shatter.guarantees.bounds import Guarantees

_SEARCH_SECONDS = 10.0


def bound(
    *,
    delta: str,
    vc: int | None = None,
    concepts: int | None = None,
    name: Annotated[str | None, Parameter(name="--class")] = None,
    dim: int | None = None,
    k: int | None = None,
    epsilon: str | None = None,
    samples: int | None = None,
    errors: int = 0,
    compression: int | None = None,
    ghost: int | None = None,
    plot: options.Plot = None,
    time_limit: options.TimeLimit = None,
    seed: options.Seed = 0,
    json: options.Json = False,
) -> Reply:
    """How many examples are enough, or what error is left after some.

    Parameters
    ----------
    delta
        The chance of failure that is allowed.
    vc
        The VC dimension.
    concepts
        The number of concepts.
    name
        A class whose VC dimension is worked out: as in `shatter search`, or a finite one such as
        conjunctions.
    dim
        The dimension of the class's points.
    k
        The class's parameter; for a finite one, its number of bits or points.
    epsilon
        Find the number of examples that brings the error down to this.
    samples
        Find the error after this many examples.
    errors
        How many of those examples the learner gets wrong.
    compression
        The size of the learner's compression scheme; by default the VC dimension is supposed.
    ghost
        The hypergeometric bound's ghost sample. Choose it before you see the errors.
    plot
        Draw the bounds against the number of examples, in a .png, .pdf or .svg file.
    """
    if (name is None) == (vc is None and concepts is None):
        raise InputError("give --vc or --concepts, or else --class")
    if name is None and (dim is not None or k is not None):
        raise InputError("--dim and --k go with --class")
    ask = partial(
        guarantees.bound,
        delta=delta,
        epsilon=epsilon,
        samples=samples,
        errors=errors,
        compression=compression,
        ghost=ghost,
    )
    found = ask(vc=0 if name is not None else vc, concepts=concepts)  # refuses before any search
    data: dict[str, object] = {}
    origin: list[str] = []
    if name is not None:
        seconds = _SEARCH_SECONDS if time_limit is None else time_limit
        searched, concepts, origin = _dimension(name, dim, k, seconds, seed)
        found = ask(vc=searched, concepts=concepts)
        data["vc"] = {key: getattr(searched, key) for key in ("lower", "upper", "upper_basis")}
    if plot and found:
        from shatter.plots import style
        from shatter.plots.guarantees import plot_bounds

        style.save(plot_bounds(found), plot)
    given = "error" if found.samples is None else "samples"
    data["bounds"] = [
        {key: value for key, value in asdict(each).items() if key != given}
        | {"vacuous": each.vacuous}
        for each in found.values()
    ]
    return reply(json, data, [*_lines(found), *origin], Exit.ANSWER if found else Exit.UNKNOWN)


def _dimension(
    name: str, dim: int | None, k: int | None, seconds: float, seed: int
) -> tuple[object, int | None, list[str]]:
    """A class's VC dimension, its number of concepts if it is finite, and both in words."""
    from shatter.finite.families import FAMILIES, family, family_name

    named = family_name(name)
    if named is None or FAMILIES[named].namesake:
        searched = shatter.search(name, dim=dim, k=k, time_limit=seconds, rng=seed)
        basis = f"Its upper bound is {searched.upper_basis}: {searched.upper_reason}."
        unbounded = "No upper bound on it is known, so no upper bound on the error follows."
        why = unbounded if searched.upper is None else basis
        stopped = [f"The search stopped early: {searched.stopped}."] * bool(searched.stopped)
        return searched, None, ["", searched.explain()[0], why, *stopped]
    if k is None or dim is not None:
        raise InputError(f"{named} is a finite class: give --k, and no --dim")
    of = family(named, k)
    vc = shatter.finite.vc_dimension(of, time_limit=seconds)
    return vc, len(of), ["", f"The class has {of} and {vc}: {of.description}."]


def _decimal(value: Fraction) -> str:
    with localcontext(prec=30):
        return f"{Decimal(value.numerator) / value.denominator:g}"


def _lines(found: Guarantees) -> Iterator[str]:
    if not found:
        yield "Unknown: no bound applies."
        return
    chance = f"failing with probability at most {_decimal(found.problem.delta)}"
    if found.epsilon is not None:
        yield f"Examples for an error of {_decimal(found.epsilon)}, {chance}:"
        answers = [f"{each.samples:,}" for each in found.values()]
    else:
        wrong = counted(found.problem.errors, "training error")
        yield f"True error after {counted(found.samples or 0, 'example')} with {wrong}, {chance}:"
        answers = ["vacuous: " * each.vacuous + _decimal(each.error) for each in found.values()]
    yield from columns(zip(found, answers))
    yield ""
    yield "Each is a cited theorem about independent examples, rounded towards safety."
    for each in found.values():
        yield f"  {each.name} bounds {each.bounds}."
        yield f"    It assumes {each.assumes}."
    if "lower" not in found and not found.problem.errors:
        yield "The lower bound needs a VC dimension of at least 2, ε ≤ 1/8 and δ ≤ 0.01."
