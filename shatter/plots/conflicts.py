"""Why a labelling is impossible, drawn over its points."""

from collections.abc import Sequence
from fractions import Fraction

from matplotlib.axes import Axes

from shatter.classes.cone_leaf import ConeLeaf
from shatter.classes.plane import hull
from shatter.engine.check import Verdict
from shatter.engine.realize import Obstacle, realize
from shatter.errors import UndecidedError
from shatter.exact.matrices import dot
from shatter.exact.numbers import Point
from shatter.plots import style
from shatter.plots.regions import View
from shatter.plots.roomy import roomy
from shatter.runtime import Deadline

_SECONDS_FOR_A_NEAR_MISS = 5


def draw_conflict(ax: Axes, view: View, verdict: Verdict) -> str:
    """Ring the points that conflict, show how they do, and return a caption."""
    assert verdict.obstacle and verdict.labels
    core = [verdict.points[i] for i in verdict.obstacle.core]
    labels = [verdict.labels[i] for i in verdict.obstacle.core]
    x, y = view.places(core).T
    ax.scatter(x, y, s=170, facecolors="none", edgecolors=style.RED, linewidths=1.4)
    leaf = verdict.concept_class.structure
    is_flat = isinstance(leaf, ConeLeaf) and leaf.degree == 1  # a curve can part crossing hulls
    if is_flat and (shared := _shared_mean(verdict.obstacle, core)):
        _draw_hulls(ax, view, core, labels, shared)
        return "The hulls of the ringed points inside and outside meet at the star."
    if _draw_near_miss(ax, view, verdict, core, labels):
        return "A member that suits the other ringed points gets the crossed one wrong."
    return "No member suits all the ringed points."


def _shared_mean(obstacle: Obstacle, core: Sequence[Point]) -> Point | None:
    """A point of both hulls, if the refutation's multipliers give one (Radon's partition)."""
    weights: Point = obstacle.refutation.multipliers if obstacle.refutation else ()
    if not weights or sum(weights) != 0 or any(dot(weights, axis) for axis in zip(*core)):
        return None
    inside = [max(weight, Fraction(0)) for weight in weights]
    return tuple(Fraction(dot(inside, axis)) / sum(inside) for axis in zip(*core))


def _draw_hulls(
    ax: Axes, view: View, core: Sequence[Point], labels: Sequence[int], shared: Point
) -> None:
    for label, colour, width in ((1, style.BLUE, 3.5), (0, style.ORANGE, 1.8)):
        group = [point for point, own in zip(core, labels) if own == label]
        corners = hull(group) if len(shared) == 2 else [min(group), max(group)]
        x, y = view.places([*corners, corners[0]]).T
        ax.fill(x, y, color=colour, alpha=0.15, linewidth=0)
        ax.plot(x, y, color=colour, linewidth=width, zorder=2)
    x, y = view.places([shared]).T
    ax.scatter(x, y, marker="*", s=420 if shared in core else 200, c=style.RED, zorder=2.5)


def _draw_near_miss(
    ax: Axes, view: View, verdict: Verdict, core: list[Point], labels: list[int]
) -> bool:
    """Give up one point, by choice one that should be outside, and draw what then remains."""
    concepts, wrong = verdict.concept_class, labels.index(min(labels))
    changed = [label ^ (i == wrong) for i, label in enumerate(labels)]
    try:
        member = realize(concepts, core, changed, Deadline(_SECONDS_FOR_A_NEAR_MISS))
    except TimeoutError, UndecidedError:
        return False
    if isinstance(member, Obstacle):
        return False
    view.shade(ax, roomy(concepts, member, core), "#CCCCCC", style.INK, dashed=True)
    x, y = view.places([core[wrong]]).T
    ax.scatter(x, y, marker="x", s=90, c=style.RED, zorder=4)
    return True
