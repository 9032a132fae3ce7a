"""`shatter search`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from shatter.cli import options
from shatter.cli.points import Solver, footer, read_for
from shatter.cli.reply import Exit, Reply, reply
from shatter.errors import InputError

if TYPE_CHECKING:
    from shatter import FunctionResult


def search(
    *,
    name: options.Class = "",
    function: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    margin: str | None = None,
    domain: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    dim: int | None = None,
    k: options.K = None,
    size: int | None = None,
    within: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    strategy: Literal["auto", "grid", "boundary", "anneal", "fit"] = "auto",
    certificate: options.CertificateFile = None,
    plot: options.Plot = None,
    time_limit: options.TimeLimit = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = -1,
    cluster: options.Cluster = None,
    checkpoint: options.OutputFile = None,
    resume: bool = False,
    solver: Solver = None,
    table: options.Table = options.AS_FOUND,
    json: options.Json = False,
) -> Reply:
    """Find the largest set that a class shatters.

    A search that might never end stops after 60 seconds, unless --time-limit says otherwise.

    Parameters
    ----------
    function
        In place of a class, real functions such as 'a*x + b': find their pseudo-dimension.
    margin
        Find the functions' fat-shattering dimension at this margin.
    domain
        A condition on the points at which the functions are taken, such as 'x^2 + y^2 <= 1'.
    dim
        The dimension of the space: 2, unless the class or its formula fixes it.
    size
        Look for a set of this many points.
    within
        Choose from the points of this file; - for standard input.
    strategy
        grid: CP-SAT picks from the smallest integer grid. boundary: points on one member of a
        cone class. anneal: local search. fit: the same, with a formula's parameters.
    checkpoint
        Keep the state of the annealing in this file.
    resume
        Go on from the checkpoint.
    """
    import shatter
    from shatter.plots.limits import require_drawable

    if bool(name) == bool(function):
        raise InputError("give either --class or --function")
    if function:
        table.refuse("is for the file of --within")
        for_classes = k, within, plot, checkpoint, resume, solver, strategy != "auto"
        if any(for_classes):
            others = "--k, --within, --plot, --checkpoint, --resume, --solver or --strategy"
            raise InputError(f"--function goes with none of {others}")
        found = shatter.search_function(
            function,
            margin=margin or 0,
            domain=domain,
            dim=dim,
            size=size,
            time_limit=time_limit,
            rng=seed,
            jobs=jobs,
            cluster=cluster,
        )
        return _function_reply(found, certificate, json)
    if margin or domain:
        raise InputError("--margin and --domain go with --function")
    if not within:
        table.refuse("is for the file of --within")
    file, concepts = read_for(within, name, k, dim, table) if within else (None, None)
    concepts = concepts or shatter.concept_class(name, dim, k)
    if plot:
        require_drawable(concepts)
    result = shatter.search(
        concepts,
        size=size,
        within=file.points if file else None,
        strategy=strategy,
        time_limit=time_limit,
        rng=seed,
        jobs=jobs,
        cluster=cluster,
        checkpoint=checkpoint,
        resume=resume,
        solver=solver,
    )
    keys = "lower upper upper_basis upper_reason points subset strategy stopped nearest_miss"
    keys += " solvers"
    data = {"class": concepts.name, "dim": concepts.dim, "parameters": concepts.parameters}
    data |= {key: getattr(result, key) for key in keys.split()}
    if certificate:
        shatter.save(result.certificate, certificate)
    if plot and result.points:
        from shatter.plots import style
        from shatter.plots.labellings import plot_search

        style.save(plot_search(result), plot)
    lines = result.explain(file.names if file else None)
    lines += footer(concepts, solver, result.solvers, file)
    return reply(json, data, lines, Exit.UNKNOWN if result.unknown else Exit.ANSWER)


def _function_reply(result: FunctionResult, certificate: Path | None, json: bool) -> Reply:
    import shatter

    if certificate:
        shatter.save(result.certificate, certificate)
    keys = "function", "domain", "lower", "upper", "upper_basis", "points", "levels", "stopped"
    data = {key: getattr(result, key) for key in keys}
    functions = result.functions
    data |= {"dim": functions.dim, "margin": functions.margin}
    data |= {"parameters": functions.subgraph.parameters}
    status = Exit.UNKNOWN if result.search.unknown else Exit.ANSWER
    return reply(json, data, repr(result).split("\n"), status)
