"""Pictures of regret, mistakes and paths. A function takes `ax=` and returns the Axes."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from numpy.typing import NDArray

from online.convex.domains import Ball
from online.convex.equivalence import Comparison
from online.convex.regret import Regret
from online.multiclass.classification import Classification
from shatter.errors import of_kind
from shatter.plots.style import BLUE, COLOURS, GREY, INK, RED, axes, literal

_POINTS = 2000


def plot_regret(results: Regret | Sequence[Regret], *, ax: Axes | None = None) -> Axes:
    """Each learner's regret against its comparator, with its bound as a dashed line."""
    results = _several(results, Regret, "a result of regret")
    ax = axes(ax)
    ax.axhline(0, color=GREY, linewidth=0.6)
    for place, (result, colour) in enumerate(zip(results, cycle(COLOURS))):
        # Learners often share a curve, so each is drawn a little thinner than the last.
        width = 1.3 + 1.2 * (1 - (place + 1) / len(results))
        _curve(ax, result.curve, color=colour, linewidth=width, label=literal(result.name))
        if result.bound_curve is not None:
            _curve(ax, result.bound_curve, color=colour, linewidth=width, dashes=(4 + place, 2))
    if any(result.bound for result in results):
        ax.plot([], [], "--", color=GREY, label="their bounds" if results[1:] else "its bound")
    _finish(ax, "regret", f"Regret on {results[0].domain}")
    return ax


def plot_mistakes(
    results: Classification | Sequence[Classification], *, ax: Axes | None = None
) -> Axes:
    """The mistakes so far, beside the bound. A bound far above them gets a logarithmic scale."""
    results = _several(results, Classification, "a result of classify")
    ax, (first, *others) = axes(ax), results
    for result, colour in zip(results, cycle(COLOURS)):
        label = f"{result.learner.name if others else 'mistakes'}: {result.mistakes:,}"
        _curve(ax, result.curve, color=colour, linewidth=2, drawstyle="steps-post", label=label)
        if result.bound_curve is not None:
            label = f"bound {result.formula} = {result.bound:,.1f}"
            _curve(ax, result.bound_curve, color=colour if others else RED, ls="--", label=label)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    highest = max(result.bound or 0 for result in results)
    if highest > 20 * max(1, min(result.mistakes for result in results)):
        ax.set_yscale("symlog", linthresh=1, linscale=0.3)
        ax.set_ylim(top=3 * max(highest, *(result.mistakes for result in results)))
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    name = "Mistakes" if others else first.learner.name
    title = f"{name[0].upper()}{name[1:]}: {len(first.learner.labels)} classes"
    if first.doubt and not others:
        title += f", {first.doubt}, so no bound"
    elif first.margin is not None and first.margin.lower:
        title += f", margin γ = {first.margin.lower:.3g}"
    _finish(ax, "mistakes", title)
    return ax


def plot_paths(comparison: Comparison, *, ax: Axes | None = None) -> Axes:
    """Two learners' points in their first two coordinates or, on a line, against the round."""
    of_kind(comparison, Comparison, "a comparison of two learners")
    ax, domain = axes(ax), comparison.domain
    styles: list[dict[str, Any]] = [
        {"color": BLUE, "marker": "o", "markersize": 7, "markerfacecolor": "white", "linewidth": 2},
        {"color": RED, "marker": ".", "markersize": 5, "linestyle": "--", "linewidth": 1},
    ]
    for name, path, style in zip(comparison.names, comparison.paths, styles):
        ax.plot(*path.T[:2], label=name, **style)
    if domain.dim == 1:
        ax.set(xlabel="round", ylabel="$w$")
    else:
        ax.plot(*comparison.paths[0, 0, :2], "s", color=INK, label="start")
        ax.set(xlabel="$w_1$", ylabel="$w_2$")
        ax.set_aspect("equal", adjustable="datalim")
        if isinstance(domain, Ball):
            ax.add_artist(Circle((0, 0), domain.radius, color=GREY, alpha=0.18, linewidth=0))
    where = f"In a ball of radius {domain.radius:.3g}" if isinstance(domain, Ball) else domain
    where = "No constraint" if not np.isfinite(domain.enclosing.limits).any() else where
    ax.set_title(f"{where}: at most {comparison.difference:.2g} apart", fontsize="medium")
    ax.legend(frameon=False, fontsize="small")
    return ax


def plot_comparisons(rows: Mapping[str, Sequence[Comparison]]) -> Figure:
    """A row of `plot_paths` under each heading."""
    figure = pyplot.figure(figsize=(9, 3.7 * len(rows)), layout="constrained")
    for strip, (heading, row) in zip(
        figure.subfigures(len(rows), squeeze=False).flat, rows.items()
    ):
        strip.suptitle(heading, fontweight="bold")
        for ax, comparison in zip(strip.subplots(1, len(row), squeeze=False).flat, row):
            ax.spines[["top", "right"]].set_visible(False)
            plot_paths(comparison, ax=ax)
    return figure


def _several[R](results: R | Sequence[R], kind: type[R], wanted: str) -> list[R]:
    several: Any = results if isinstance(results, list | tuple) and results else [results]
    return [of_kind(result, kind, wanted) for result in several]


def _curve(ax: Axes, values: NDArray[Any], **style: Any) -> None:
    """Draw a value for each round, thinned to what a picture can show."""
    rounds = np.unique(np.linspace(1, len(values), _POINTS).round().astype(int))
    ax.plot(rounds, values[rounds - 1], **style)


def _finish(ax: Axes, quantity: str, title: str) -> None:
    ax.set(xlabel="round", ylabel=quantity, title=title)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 2.5, 5, 10]))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.legend(frameon=False)
