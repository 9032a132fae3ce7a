"""`shatter bandit etc`: regrets that are worked out exactly."""

from itertools import chain
from typing import TYPE_CHECKING

from bandits.cli.numbers import parse_numbers
from bandits.cli.problem import Means
from shatter.cli.options import Json, OutputFile, Plot, TimeLimit
from shatter.cli.reply import Reply, reply
from shatter.errors import InputError, UndecidedError, counted

if TYPE_CHECKING:
    from bandits.exact import Commitment


def etc(
    *,
    means: Means,
    horizon: int,
    sigma: float | None = None,
    plot: Plot = None,
    export: OutputFile = None,
    time_limit: TimeLimit = None,
    json: Json = False,
) -> Reply:
    """The exact regret of explore then commit and of interval intersection, on two arms.

    Parameters
    ----------
    horizon
        The number of rounds, such as 1000 or 1e5.
    sigma
        Make the arms Gaussian, with this standard deviation, instead of Bernoulli.
    export
        Save the regret for every n as CSV.
    """
    from bandits.exact import exact_etc

    found = exact_etc(parse_numbers(means, "--means"), horizon, sigma=sigma)
    at_bound_n = float(found.regrets[found.bound_n])
    intervals, interval_line = _intervals(found, time_limit)
    if export:
        from shatter.io.writing import write_csv

        write_csv(export, chain([("n", "regret")], enumerate(map(float, found.regrets))))
    if plot:
        from bandits.plots.regret import plot_commitment
        from shatter.plots.style import save

        save(plot_commitment(found), plot)
    data = {
        "best_n": found.best_n,
        "best_regret": found.best_regret,
        "bound_n": found.bound_n,
        "bound": found.bound,
        "bound_n_regret": at_bound_n,
        "interval_intersection": intervals,
    }
    lines = [
        f"Explore then commit is best with n = {found.best_n:,}:"
        f" its expected regret is {_digits(found.best_regret)}.",
        f"The analysis picks n = {found.bound_n:,} and proves at most {_digits(found.bound)};"
        f" that n has regret {_digits(at_bound_n)}{_excess(at_bound_n, found.bound)}.",
        *interval_line,
        f"Worked out with no simulation, for {counted(found.horizon, 'round')} on"
        f" {found.environment.description}.",
    ]
    return reply(json, data, lines)


def _digits(value: float) -> str:
    """Three decimals, or four digits of a number that those would round away."""
    return f"{value:,.3f}" if value >= 0.1 or value == 0 else f"{value:.4g}"


def _excess(regret: float, bound: float) -> str:
    return ", which is above the bound" * (regret > bound * (1 + 1e-9))


def _intervals(
    found: Commitment, time_limit: float | None
) -> tuple[dict[str, float | None] | None, list[str]]:
    """Interval intersection on the same arms, if they are Bernoulli: as data, and in words."""
    from bandits import bounds
    from bandits.environments.arms import Bernoulli
    from bandits.exact import exact_interval_intersection

    arms, horizon = found.environment, found.horizon
    if not isinstance(arms, Bernoulli):
        return None, []
    bound, regret = bounds.interval_intersection(arms.gaps, horizon), None
    try:
        regret = exact_interval_intersection(arms.means, horizon, time_limit=time_limit)
        value = f"{_digits(regret)}{_excess(regret, bound)}"
    except (InputError, UndecidedError) as reason:
        value = f"unknown ({reason})"
    line = (
        f"Interval intersection, not told the gap, has regret {value};"
        f" its bound is {_digits(bound)}."
    )
    return {"regret": regret, "bound": bound}, [line]
