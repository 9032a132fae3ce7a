"""`shatter bandit identify`: the samples that it takes to find the best arm."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from bandits.catalogue import IDENTIFIERS
from bandits.cli.numbers import parse_numbers
from bandits.cli.problem import RandomArms, Trial
from shatter.cli.options import Json, OutputFile, Plot, TimeLimit, several
from shatter.cli.reply import Exit, Reply, columns, reply
from shatter.errors import InputError

if TYPE_CHECKING:
    from bandits.identification import Finding, Identification

_NO_ARMS, _USUAL_TRIAL = RandomArms(), Trial()


def identify(
    *,
    policy: Annotated[list[str], several(f"One of {', '.join(IDENTIFIERS)}.")],
    arms: RandomArms = _NO_ARMS,
    delta: float | None = None,
    budget: int | None = None,
    trial: Trial = _USUAL_TRIAL,
    plot: Plot = None,
    export: OutputFile = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Reply:
    """Find the best arm: each policy's samples and errors, beside the lower bound.

    Parameters
    ----------
    delta
        The chance of an error that track-and-stop and kl-lucb may take.
    budget
        The samples that sequential-halving may take.
    export
        Save each run's samples and answer as CSV.
    """
    from bandits import identification

    if not arms.means:
        raise InputError("give the arms by --means 0.5,0.6")
    environment = arms.with_means(parse_numbers(arms.means, "--means"))
    found = identification.identify(
        policy, environment, delta=delta, budget=budget, time_limit=time_limit, **trial.arguments
    )
    if export:
        found.save_runs(export)
    if plot:
        from bandits.plots.samples import plot_samples
        from shatter.plots.style import save

        save(plot_samples(found), plot)
    data = {
        "results": [_data(finding) for finding in found],
        "lower_bound": found.lower_bound,
        "characteristic_time": found.characteristic_time,
        "arms": environment.names,
        "stopped": found.stopped,
    }
    status = Exit.ANSWER if all(finding.runs for finding in found) else Exit.UNKNOWN
    return reply(json, data, _lines(found, trial.runs), status)


def _data(finding: Finding) -> dict[str, object]:
    from bandits.results import known

    return {
        "policy": finding.policy,
        "samples": known(finding.samples),
        "stderr": known(finding.stderr),
        "error": known(finding.error),
        "guarantee": finding.guarantee,
        "pulls": finding.pulls if finding.runs else None,
        "runs": finding.runs,
        "tuning": finding.tuning,
    }


def _lines(found: Identification, runs: int) -> Iterator[str]:
    from bandits.cli import regret_text as words
    from bandits.results import amount, estimate

    over = words.runs_text(runs, found.stopped)
    yield f"Samples to name the best arm (mean of {over} ± standard error)"
    rows = [(each.policy, estimate(each.samples, each.stderr)) for each in found]
    for line, finding in zip(columns(rows), found):
        yield f"{line}   wrong in {finding.errors:,} of {finding.runs:,}; {_promise(finding)}"
    if found.stopped:
        yield f"Stopped early: {found.stopped}."
    if found.lower_bound:
        yield (
            f"Lower bound: {amount(found.lower_bound)} expected samples, for a policy that"
            f" errs with chance at most {found.delta:g} whatever the means."
        )
    if found.characteristic_time:
        yield f"Characteristic time: T* = {amount(found.characteristic_time)}."
    yield from words.pull_lines(found.environment, found.outcomes)
    yield from ("", *words.reading_lines(found.environment))


def _promise(finding: Finding) -> str:
    if finding.guarantee is None:
        return "no guarantee"
    passed = ", which these runs exceed" * (finding.error > finding.guarantee)
    return f"proved chance at most {finding.guarantee:g}{passed}"
