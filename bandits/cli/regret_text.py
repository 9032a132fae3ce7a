"""How `shatter bandit` words its results, for a person and as JSON."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from bandits.bounds import Bound
from bandits.environments.base import Environment
from bandits.results import Comparison, Outcome, amount, estimate, known
from bandits.sweeps import Growth, Series
from shatter.cli.reply import columns
from shatter.errors import counted

if TYPE_CHECKING:
    from bandits.identification import Finding

_ARMS_SHOWN = 10


def outcome_data(outcome: Outcome) -> dict[str, object]:
    return {
        "policy": outcome.policy,
        "regret": known(outcome.regret),
        "stderr": known(outcome.stderr),
        "bound": outcome.bound,
        "bounds": {bound.name: bound.value for bound in outcome.bounds},
        "pulls": outcome.pulls if outcome.runs else None,
        "runs": outcome.runs,
        "tuning": outcome.tuning,
    }


def series_data(series: Series) -> dict[str, object]:
    steps = zip(series.steps.tolist(), series.outcomes)
    outcomes = [{series.axis: step, **outcome_data(outcome)} for step, outcome in steps]
    if not isinstance(series, Growth):
        return {"policy": series.policy, "outcomes": outcomes}
    fit = {"exponent": known(series.exponent), "stderr": known(series.stderr)}
    return {"policy": series.policy, **fit, "outcomes": outcomes}


def comparison_lines(comparison: Comparison, runs: int) -> Iterator[str]:
    rounds = counted(comparison.horizon, "round")
    yield f"Regret after {rounds} (mean of {runs_text(runs, comparison.stopped)} ± standard error)"
    rows = [(o.policy, estimate(o.regret, o.stderr)) for o in comparison]
    for line, outcome in zip(columns(rows), comparison):
        held = ", ".join(_bound_text(bound, outcome) for bound in outcome.bounds)
        yield f"{line}   {f'bound {held}' if held else 'no bound'}"
    if comparison.stopped:
        done = ", ".join(f"{outcome.runs:,} of {outcome.policy}" for outcome in comparison)
        yield f"Stopped early: {comparison.stopped}. Runs finished: {done}."
    if rate := comparison.lai_robbins:
        at_horizon = amount(rate * math.log(comparison.horizon))
        yield f"Lai–Robbins rate: {amount(rate)} ln T = {at_horizon}, a lower bound only as T → ∞."
    yield from pull_lines(comparison.environment, comparison.outcomes)
    yield ""
    for outcome in comparison:
        if outcome.tuning:
            tuning = ", ".join(f"{name} = {amount(x)}" for name, x in outcome.tuning.items())
            yield f"{outcome.policy} ran with {tuning}."
    yield from reading_lines(comparison.environment)
    yield from graph_lines(comparison.environment)


def _bound_text(bound: Bound, outcome: Outcome) -> str:
    passed = "; on expected regret, and these runs exceed it" * outcome.exceeds(bound.value)
    return f"{amount(bound.value)} ({bound.name}{passed})"


def runs_text(runs: int, stopped: str | None) -> str:
    return "the finished runs" if stopped else counted(runs, "run")


def pull_lines(environment: Environment, outcomes: Sequence[Outcome | Finding]) -> Iterator[str]:
    """With many arms, the best few by mean, which is where a good policy's pulls go."""
    shown = sorted(environment.gaps.argsort(kind="stable")[:_ARMS_SHOWN].tolist())
    rest = f" (the best {len(shown)} of {environment.arms:,})" * (len(shown) < environment.arms)
    played = [outcome for outcome in outcomes if outcome.runs]
    if played:
        yield from ("", f"Mean pulls of each arm{rest}")
        rows = [[o.policy, *(f"{o.pulls[arm]:,.1f}" for arm in shown)] for o in played]
        yield from columns([["arm", *(environment.names[arm] for arm in shown)], *rows])


def series_lines(several: Sequence[Series]) -> list[str]:
    if growths := [series for series in several if isinstance(series, Growth)]:
        return _growth_lines(growths)
    rows = [
        [f"{gap:g}", *(estimate(outcome.regret, outcome.stderr) for outcome in outcomes)]
        for gap, *outcomes in zip(several[0].steps, *(series.outcomes for series in several))
    ]
    return columns([["gap", *(series.policy for series in several)], *rows])


def _growth_lines(growths: Sequence[Growth]) -> list[str]:
    head = ["", "exponent", *(f"T = {horizon:,}" for horizon in growths[0].horizons)]
    rows = [
        [g.policy, estimate(g.exponent, g.stderr), *(amount(regret) for regret in g.regrets)]
        for g in growths
    ]
    unfitted = any(math.isnan(growth.exponent) for growth in growths)
    return columns([head, *rows]) + ["A fit needs positive regrets, at two horizons."] * unfitted


def reading_lines(environment: Environment) -> Iterator[str]:
    yield f"Played on {environment.description}."
    yield from environment.notes()
    if environment.reading:
        yield f"Read {environment.reading}."


def graph_lines(environment: Environment) -> Iterator[str]:
    if environment.graph is not None:
        from bandits.graphs.verdict import WORDS, observability

        graph = environment.graph
        yield f"The feedback graph is {WORDS[observability(graph).kind]}: {graph.summary}."
        yield f"Graph read as: {graph.description}."
