"""The cells of a game with two or three outcomes, and how observable each border is."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from bandits.games.classification import Classification
from bandits.games.game import Game
from shatter.errors import InputError, listed, of_kind
from shatter.exact.matrices import dot
from shatter.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY, axes, literal

type Distribution = tuple[Fraction, ...]
type Corners = dict[int, list[Distribution]]
type Style = dict[str, Any]

_FILLS = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED)
_BORDERS: dict[str, Style] = {
    "local": {"color": INK, "linestyle": "-", "label": "locally observable"},
    "global": {"color": BLUE, "linestyle": "--", "label": "globally observable only"},
    "none": {"color": RED, "linestyle": ":", "label": "not observable"},
}
_DEGENERATE: Style = {"color": PURPLE, "marker": "o", "linewidth": 6, "alpha": 0.6}
_TRIANGLE = np.array([[0, 0], [1, 0], [0.5, 3**0.5 / 2]])
_MOST_NAMES = 30


def check_drawable(game: Game) -> None:
    if len(game.outcomes) not in (2, 3):
        raise InputError(f"cells are drawn for 2 or 3 outcomes, not {len(game.outcomes):,}")
    if len(game.outcomes) == 2 and max(abs(x) for row in game.loss for x in row) > 10**100:
        raise InputError("losses past 1e100 cannot be drawn")


def plot_cells(result: Classification, *, ax: Axes | None = None) -> Axes:
    """Draw where each action is best: under the expected losses, or in the outcomes' triangle."""
    game = of_kind(result, Classification, "what classify returns").game
    check_drawable(game)
    if result.stopped:
        raise InputError(f"the cells were not all found ({result.stopped})")
    cells = {a: _corners(result, a) for a in (*result.pareto, *result.degenerate)}
    if len(game.outcomes) == 2:
        ax = axes(ax, (6.4, 4.6))
        _draw_lines(ax, result, cells)
    else:
        ax = axes(ax, (6.4, 6.0))
        _draw_triangle(ax, result, cells)
    title = f"{result.kind.capitalize()} game: minimax regret {result.regret}"
    ax.set_title(title.replace("T^(2/3)", "$T^{2/3}$").replace("√T", r"$\sqrt{T}$"))
    _draw_legend(ax, result)
    return ax


def _corners(result: Classification, action: int) -> list[Distribution]:
    """The corners of a cell, exactly and in order: the simplex, cut by each rival in turn."""
    loss, size = result.game.loss, len(result.game.outcomes)
    corners = [tuple(Fraction(i == j) for j in range(size)) for i in range(size)]
    for rival in result.pareto:
        gap = [x - y for x, y in zip(loss[rival], loss[action])]
        leads = [dot(gap, p) for p in corners]
        kept = []
        for p, q, u, v in zip(corners, corners[1:] + corners[:1], leads, leads[1:] + leads[:1]):
            if u >= 0:
                kept.append(p)
            if u * v < 0:
                kept.append(tuple((u * y - v * x) / (u - v) for x, y in zip(p, q)))
        corners = list(dict.fromkeys(kept))
    return corners


def _borders(result: Classification, cells: Corners) -> dict[tuple[Distribution, ...], Style]:
    """The ends of each border between neighbours, and its style."""
    return {
        tuple(sorted(set(cells[n.pair[0]]) & set(cells[n.pair[1]]))): _BORDERS[n.observability]
        for n in result.neighbours
    }


def _groups(result: Classification, actions: Sequence[int]) -> dict[int, str]:
    """One action for each loss row, and the names of all that share it."""
    sharing: dict[tuple[Fraction, ...], list[int]] = {}
    for a in actions:
        sharing.setdefault(result.game.loss[a], []).append(a)
    named = len(sharing) <= _MOST_NAMES
    return {group[0]: _names(result, group) * named for group in sharing.values()}


def _names(result: Classification, actions: Sequence[int]) -> str:
    return listed([_label(result.game.actions[a]) for a in actions], 3)


def _outcome(name: str) -> str:
    return _label(f"outcome {name}" if name.isdecimal() else name)


def _label(name: str) -> str:
    return literal(name if len(name) <= 24 else name[:23] + "…")


def _fill(place: int) -> tuple[float, float, float]:
    red, green, blue = (0.72 + 0.28 * x for x in to_rgb(_FILLS[place % len(_FILLS)]))
    return red, green, blue


def _draw_lines(ax: Axes, result: Classification, cells: Corners) -> None:
    loss = np.array(result.game.loss, dtype=float)
    spread = np.ptp(loss) or 1
    floor = loss.min() - 0.16 * spread
    ax.plot([0, 1], loss.T, color=GREY, linewidth=0.9)
    for place, (a, name) in enumerate(_groups(result, result.pareto).items()):
        ends = np.sort([float(p[1]) for p in cells[a]])
        heights = np.interp(ends, [0, 1], loss[a])
        ax.fill_between(ends, floor, heights, color=_fill(place), linewidth=0)
        ax.plot(ends, heights, color=_FILLS[place % len(_FILLS)], linewidth=2.5)
        upright = ends[1] - ends[0] < 0.016 * len(name)
        ax.text(ends.mean(), floor + 0.04 * spread, name, ha="center", rotation=90 * upright)
    for a, name in _groups(result, result.degenerate).items():
        x = float(cells[a][0][1])
        _mark_degenerate(ax, np.array([[x, loss[a] @ [1 - x, x]]]), name)
    for border, style in _borders(result, cells).items():
        x = float(border[0][1])
        ax.plot([x, x], [floor, (loss @ [1 - x, x]).min()], linewidth=2, **style)
    ax.set(xlim=(0, 1), ylim=(floor, loss.max() + 0.05 * spread), ylabel="expected loss")
    ax.set_xlabel(f"probability of {_outcome(result.game.outcomes[1])}")


def _draw_triangle(ax: Axes, result: Classification, cells: Corners) -> None:
    def placed(corners: Sequence[Distribution]) -> NDArray[np.float64]:
        return np.array([np.array(p) @ _TRIANGLE for p in corners], dtype=float)

    for place, (a, name) in enumerate(_groups(result, result.pareto).items()):
        polygon = placed(cells[a])
        ax.fill(*polygon.T, color=_fill(place), linewidth=0)
        x, y = polygon.mean(axis=0)
        ax.text(x, y, name, ha="center", va="center")
    ax.fill(*_TRIANGLE.T, fill=False, edgecolor=GREY)
    for a, name in _groups(result, result.degenerate).items():
        _mark_degenerate(ax, placed(cells[a]), name)
    for border, style in _borders(result, cells).items():
        ax.plot(*placed(border).T, linewidth=2, **style)
    for corner, name, rise in zip(_TRIANGLE, result.game.outcomes, (-16, -16, 8)):
        text = _outcome(name)
        ax.annotate(
            text, corner, (0, rise), textcoords="offset points", ha="center", style="italic"
        )
    ax.set(xlim=(-0.1, 1.1), ylim=(-0.07, 0.95), aspect="equal")
    ax.set_axis_off()


def _mark_degenerate(ax: Axes, cell: NDArray[np.float64], name: str) -> None:
    ax.plot(*cell.T, clip_on=False, **_DEGENERATE)
    # Names at one spot are stacked, so that none hides another.
    spot = tuple(cell.mean(axis=0))
    below = sum(np.allclose(getattr(text, "xy", np.inf), spot) for text in ax.texts)
    tag = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": PURPLE}
    offset = (0, 11 + 16 * below) if len(cell) == 1 else (0, -4 + 16 * below)
    ax.annotate(name, spot, offset, textcoords="offset points", ha="center", bbox=tag)


def _draw_legend(ax: Axes, result: Classification) -> None:
    present = {found.observability for found in result.neighbours}
    keys = [Line2D([], [], linewidth=2, **_BORDERS[kind]) for kind in _BORDERS if kind in present]
    if result.degenerate:
        keys.append(Line2D([], [], label="degenerate", linestyle="", **_DEGENERATE))
    on_line = len(result.game.outcomes) == 2
    if result.dominated:
        label = f"dominated: {_names(result, result.dominated)}"
        keys.append(Line2D([], [], color=GREY, linewidth=0.9 * on_line, label=label))
    if keys:
        below = (0.5, -0.14 if on_line else 0)
        ax.legend(handles=keys, loc="upper center", bbox_to_anchor=below, ncols=2, frameon=False)
