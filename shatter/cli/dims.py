"""`shatter dims`: the dimensions of a finite class, each with its witness."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, is_dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from shatter import finite
from shatter.cli import options
from shatter.cli.dims_text import dimension_lines, growth_lines
from shatter.cli.points import read_for
from shatter.cli.reply import Exit, Reply, reply, say
from shatter.errors import InputError, UndecidedError, counted
from shatter.runtime import Deadline, uncounted

if TYPE_CHECKING:
    from shatter.finite import Dimension, FiniteClass

_GROWTH_SECONDS = 10.0

Measures = Annotated[
    list[str] | None,
    options.several(
        "vc (the default), dual-vc, littlestone, teaching, recursive-teaching and star, or all for "
        "these six; natarajan, ds, graph, pseudo, fat-shattering, rademacher, covering, no-clash, "
        "labelled-compression or unlabelled-compression."
    ),
]


def dims(
    file: options.InputFile | None = None,
    /,
    *,
    reading: Annotated[str | None, Parameter(name="--as")] = None,
    measure: Measures = None,
    margin: str | None = None,
    radius: int | None = None,
    open: bool = False,
    directed: bool = False,
    format: str | None = None,
    name: Annotated[str | None, Parameter(name="--class")] = None,
    k: int | None = None,
    growth: bool = False,
    plot: options.Plot = None,
    certificate: options.CertificateFile = None,
    time_limit: options.TimeLimit = None,
    jobs: options.Jobs = 1,
    seed: options.Seed = 0,
    table: options.Table = options.AS_FOUND,
    json: options.Json = False,
) -> Reply:
    """VC, Littlestone and other dimensions of a finite class.

    Parameters
    ----------
    file
        A table with a row for each concept, one set a line, or a graph; with --class, a file of
        points. - is standard input.
    reading
        How to read the file: matrix, sets or graph.
    margin
        For fat-shattering: how far above or below its level a value must be.
    radius
        For covering: on how many points a concept may differ from its centre.
    open
        Take a graph's open neighbourhoods, not its closed ones.
    directed
        Take a directed graph's out-neighbourhoods.
    format
        The format of a graph or of sets, if the file does not show it.
    name
        With points, a geometric class or a formula, as in `shatter count`. With no file:
        thresholds, singletons, intervals, powerset, parities, monomials, conjunctions, 2-term-dnf,
        3-term-dnf, 4-term-dnf, decision-lists, symmetric-functions, threshold-functions,
        projective-plane or quadratic-residues.
    k
        The class's parameter; with no file, its number of points or bits, or its prime.
    growth
        Add the growth function, and whether the class is maximum or ample.
    plot
        Draw the growth function in a .png, .pdf or .svg file.
    """
    from shatter.finite.measures import each_dimension, measure_names, scales_of

    names, deadline = measure_names(measure or ["vc"]), Deadline(time_limit)
    scales_of(names, margin, radius)
    settings: dict[str, Any] = {"margin": margin, "radius": radius, "jobs": jobs, "rng": seed}
    if file is not None and name is None and k is None:
        how = {"closed": not open, "directed": directed, "format": format, **vars(table)}
        of, *more = _read(file, reading, names, **how)
        if more and (growth or plot or certificate):
            raise InputError(
                f"--growth, --plot and --certificate take one graph, and {file} has more"
            )
        if more:
            return _line_for_each([of, *more], names, deadline, json, settings)
    elif name is not None and (reading or open or directed or format):
        raise InputError("--as, --open, --directed and --format do not go with --class")
    elif name is not None and file is not None:
        try:
            of = _on_points(file, name, k, table, deadline)
        except UndecidedError as doubt:
            return reply(json, {"stopped": str(doubt)}, [f"Unknown: {doubt}."], Exit.UNKNOWN)
    elif name is not None and k is not None:
        table.refuse("is for a file")
        of = _named(name, k)
    else:
        raise InputError("give a file, points with --class NAME, or --class NAME with --k N")

    if growth := growth or plot is not None:
        of.require_binary("the growth function")
        names = names if "all" in names else ["vc", *names]
    share = deadline.within(deadline.remaining / (1 + growth))
    found, lines = {}, list[str]()
    for result in each_dimension(of, names, share, survey=time_limit is None, **settings):
        found[result.measure] = result
        if not json:
            surveyed = time_limit is None and result.measure not in names and not deadline.expired
            say(dimension_lines(result, surveyed))
    data: dict[str, object] = {key: _as_json(result) for key, result in found.items() if json}
    if certificate:
        from shatter.certificates.file import save

        first, *others = found.values()
        save(first.certificate(*others), certificate)
    if growth:
        steps = deadline if time_limit is not None else Deadline(_GROWTH_SECONDS)
        shape, lines = _growth(found["vc"], steps, plot)
        data |= shape

    data |= {"concepts": len(of), "points": len(of.points), "read_as": of.description}
    repeats = f" ({counted(of.repeats, 'repeat')} dropped)" if of.repeats else ""
    return reply(json, data, [*lines, f"Read {of}{repeats}: {of.description}."])


def _line_for_each(
    classes: list[FiniteClass], names: list[str], deadline: Deadline, json: bool, settings: Any
) -> Reply:
    from shatter.finite.measures import each_dimension

    graphs, lines = [], []
    for place, of in enumerate(classes):
        share = deadline.within(deadline.remaining / (len(classes) - place))
        found = list(each_dimension(of, names, share, **settings))
        size = {"concepts": len(of), "points": len(of.points)}
        graphs.append({result.measure: _as_json(result) for result in found} | size)
        lines.append(f"Graph {place + 1}: {', '.join(map(str, found))}; {of}.")
    lines.append(f"Read {len(classes):,} graphs, each as {classes[0].description}.")
    return reply(json, {"graphs": graphs, "read_as": classes[0].description}, lines)


def _read(file: str, reading: str | None, names: list[str], **how: Any) -> list[FiniteClass]:
    from shatter.finite.measures import take_any_labels

    multiclass = take_any_labels(name for name in names if name != "all" or not reading)
    return finite.read_classes(file, reading, multiclass=multiclass, **how)


@uncounted()
def _named(name: str, k: int) -> FiniteClass:
    from shatter.finite.families import family_name

    try:
        return finite.family(name, k)
    except InputError as error:
        hint = "; a geometric class needs a file of points" * (family_name(name) is None)
        raise InputError(f"{error}{hint}") from None


def _on_points(
    path: str, name: str, k: int | None, table: options.Table, deadline: Deadline
) -> FiniteClass:
    from shatter.engine.count import count

    file, concepts = read_for(path, name, k, None, table)
    of = count(file.points, concepts, time_limit=deadline.remaining).as_finite(file.names)
    return replace(of, description=f"{of.description} of {file.name}, {file.description}")


def _growth(
    vc: Dimension[int], deadline: Deadline, plot: Path | None
) -> tuple[dict[str, object], list[str]]:
    def decide(test: Callable[..., bool]) -> bool | None:
        with suppress(UndecidedError):
            return test(vc.of, time_limit=deadline.remaining / 3)
        return None

    shape = {"maximum": decide(finite.is_maximum), "ample": decide(finite.is_ample)}
    curve = finite.growth_function(vc, time_limit=deadline.remaining)
    if plot:
        from shatter.plots import style
        from shatter.plots.growth import plot_growth

        style.save(plot_growth(curve), plot)
    values = {key: getattr(curve, key) for key in ("lower", "upper", "sauer")}
    return {**shape, "growth": values}, list(growth_lines(curve, shape))


def _as_json(result: Dimension[Any]) -> dict[str, object]:
    def plain(part: Any) -> Any:
        if isinstance(part, tuple):
            return list(map(plain, part))
        return asdict(part) if is_dataclass(type(part)) else part

    keys = ["lower", "upper", "lower_basis", "upper_basis", "witness"]
    keys += [key for key in ("stopped", "estimate") if getattr(result, key)]
    return {key: plain(getattr(result, key)) for key in keys}
