"""`shatter bandit sweep`: regret over a series of horizons, or of gaps."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import bandits
from bandits.cli.numbers import parse_horizons, parse_numbers
from bandits.cli.problem import NumberList, Policies, Problem, Trial
from shatter.cli.options import Json, OutputFile, Plot, TimeLimit
from shatter.cli.reply import Exit, Reply, reply
from shatter.errors import InputError
from shatter.runtime import Deadline

if TYPE_CHECKING:
    from bandits.sweeps import Series

Repeated = Annotated[list[str] | None, Parameter(json_list=False)]

_NO_PROBLEM, _USUAL_TRIAL, _USUAL_HORIZONS = Problem(), Trial(), "1e3,3e3,1e4,3e4,1e5"


def sweep(
    *,
    policy: Policies,
    problem: Problem = _NO_PROBLEM,
    graph: Repeated = None,
    game: Repeated = None,
    horizons: str = _USUAL_HORIZONS,
    gaps: NumberList = "",
    horizon: int | None = None,
    trial: Trial = _USUAL_TRIAL,
    plot: Plot = None,
    export: OutputFile = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Reply:
    """Fit the exponent with which regret grows as the horizon does, or trace it against the gap.

    Parameters
    ----------
    graph
        A feedback graph: a file, or a name such as revealing-action. Repeat it to compare graphs.
    game
        A game's file or name; repeat it to compare games. With no --outcomes, a policy's regret is
        its worst on six distributions across the game's hardest border.
    horizons
        The horizons, between commas. Each policy is tuned afresh for each.
    gaps
        Sweep over these gaps instead, between two arms or below the best of --means.
    horizon
        The one horizon of a sweep over the gap.
    export
        Save the regrets as CSV.
    """
    from bandits.cli import regret_text as words

    if bool(gaps) != (horizon is not None) or (gaps and horizons != _USUAL_HORIZONS):
        raise InputError("sweep over either --horizons, or --gaps at one --horizon")
    if gaps:
        steps: Any = parse_numbers(gaps, "--gaps")
        families, title = _gap_families(problem, graph, game), f"Regret after {horizon:,} rounds"
        play: Any = partial(bandits.sweep_gaps, gaps=steps, horizon=horizon)
    else:
        steps = parse_horizons(horizons)
        families, title = _families(problem, graph, game), "Regret fitted as c·T^exponent"
        play = partial(bandits.sweep, horizons=steps)
    deadline = Deadline(time_limit)
    found: dict[str | None, Sequence[Series]] = {
        name: play(policy, family, time_limit=deadline.remaining, **trial.arguments)
        for name, family in families.items()
    }
    every = [(name, series) for name, each in found.items() for series in each]
    fewest = min(series.fewest_runs for _, series in every)
    stopped = deadline.reason if fewest < trial.runs else None
    kind = "game" if game else "graph"
    results = [{**words.series_data(series), "graph": None, kind: name} for name, series in every]
    if export:
        _export(export, kind, every)
    if plot:
        from bandits.plots.regret import series_figure
        from shatter.plots.style import save

        untitled = "" if gaps or game else next(iter(families.values())).description
        save(series_figure({name or untitled: each for name, each in found.items()}), plot)
    lines = [f"{title} (means of {words.runs_text(trial.runs, stopped)})"]
    lines += _lines(found, families, kind, steps[-1])
    lines += [f"Stopped early: {stopped}."] if stopped else []
    data = {"results": results, "stopped": stopped}
    return reply(json, data, lines, Exit.ANSWER if fewest else Exit.UNKNOWN)


def _families(problem: Problem, graphs: Repeated, games: Repeated) -> dict[str | None, Any]:
    """For each graph or game, an environment or a function from the horizon to several."""
    if games and not problem.outcomes:
        problem.check(graphs[0] if graphs else None, games[0])
        return {game: partial(bandits.hardest_outcomes, problem.game(game).game) for game in games}
    pairs = [(graph, game) for graph in graphs or [""] for game in games or [""]]
    return {x or y or None: problem.environment(x or None, y or None) for x, y in pairs}


def _gap_families(problem: Problem, graphs: Repeated, games: Repeated) -> dict[str | None, Any]:
    if games or problem.table or problem.phases or problem.arms:
        raise InputError("--gaps is for two random arms, or for those of --means")
    problem.check(graphs[0] if graphs else None, None, usual="means")

    def arms(graph: str | None, gap: float) -> Any:
        return problem.under(problem.at_gap(gap), graph)

    names: list[str | None] = [*graphs] if graphs else [None]
    return {graph: partial(arms, graph) for graph in names}


def _lines(
    found: Mapping[str | None, Sequence[Series]],
    families: Mapping[str | None, Any],
    kind: str,
    last: Any,
) -> Iterator[str]:
    from bandits.cli import regret_text as words
    from bandits.sweeps import members

    for name, each in found.items():
        family = families[name]
        example, *others = members(family, float(last) if each[0].axis == "gap" else last)
        yield from ("", f"{'On' if kind == 'game' else 'Under'} {name}") if name else ()
        yield from words.series_lines(each)
        yield from words.graph_lines(example)
        if others:
            yield "Each is the worst on six distributions across the game's hardest border."
            yield from example.notes()
        elif kind == "game":
            yield from words.reading_lines(example)
    if kind != "game":
        yield ""
        if callable(family):
            yield f"At gap {float(last):g}, these are {example.description}."
        else:
            yield from words.reading_lines(example)


def _export(path: Any, kind: str, every: Sequence[tuple[str | None, Series]]) -> None:
    from bandits.results import known
    from shatter.io.writing import write_csv

    rows = (
        (series.policy, name, step, outcome.regret, known(outcome.stderr))
        for name, series in every
        for step, outcome in zip(series.steps.tolist(), series.outcomes)
        if outcome.runs
    )
    write_csv(path, [("policy", kind, every[0][1].axis, "regret", "stderr"), *rows])
