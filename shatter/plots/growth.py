"""The growth function of a finite or a geometric class, under the Sauer–Shelah bound and 2ᵏ."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from shatter.engine.growth.run import GrowthFunction
from shatter.plots import style

if TYPE_CHECKING:
    from shatter.finite.growth import Growth

_WRITTEN_OUT = 2**40


def plot_growth(growth: "Growth | GrowthFunction", ax: Axes | None = None) -> Axes:  # noqa: UP037
    """Draw the labellings against the points, with a band wherever only bounds are known."""
    ax = style.axes(ax)
    if isinstance(growth, GrowthFunction):
        lower, upper = zip((1, 1), *((row.lower, row.upper) for row in growth.growth))
        _curves(ax, lower, upper, (1, *growth.sauer), growth.vc_upper)
        ax.set_title(style.literal(growth.concept_class), wrap=True)
        top = 2 * max(upper[-1], min(growth.sauer[-1], 64 * upper[-1]))
    else:
        vc, count = growth.vc, len(growth.vc.of)
        _curves(ax, growth.lower, growth.upper, growth.sauer, vc.upper)
        ax.axhline(count, color=style.INK, linewidth=0.6, label="size of the class")
        ax.set_title(f"{vc.of}: {vc}")
        top = 2 * max(2, count, min(growth.sauer[-1], 64 * count))
    ax.set_ylim(1, float(top))
    ax.set_yscale("log", base=2)
    if top < _WRITTEN_OUT:
        ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    ax.set(xlabel="points, $k$", ylabel="most labellings of $k$ points")
    ax.legend(frameon=False, loc="lower right")
    return ax


def _curves(
    ax: Axes, lower: Sequence[int], upper: Sequence[int], sauer: Sequence[int], vc: int | None
) -> None:
    """Each sequence starts at no points."""
    sizes, (least, most) = np.arange(len(lower)), np.array([lower, upper], float)
    ax.plot(sizes, 2.0**sizes, ":", color=style.GREY, label="every labelling, $2^k$")
    if vc is not None:
        bound = rf"Sauer–Shelah bound, $\sum_{{i \leq {vc}}} \binom{{k}}{{i}}$"
        # On top, since the curve of a maximum class lies exactly on it.
        ax.plot(sizes, np.array(sauer, float), "--", color=style.ORANGE, label=bound, zorder=3)
    label = "growth function" if lower == upper else "growth function, at least"
    line: dict[str, Any] = {"color": style.BLUE, "linewidth": 3.5, "markersize": 6}
    ax.plot(sizes, least, "o-", label=label, clip_on=not lower[0], **line)
    if lower != upper:
        band = ax.fill_between(sizes, least, most, label="not ruled out")
        band.set(color=style.BLUE, alpha=0.15, linewidth=0)
    ax.set_xlim(0, max(1, sizes[-1]))
