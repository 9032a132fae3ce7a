"""The conditions on a family, for CP-SAT.

A set is a bit mask, and a *window* is a set of points on which the conditions compare traces. There
is a Boolean for each set that may be in the family or, if a group must fix it, for each orbit.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from shatter.certificates.finite_family import MAX_TRACES, Conditions
from shatter.errors import InputError
from shatter.finite.sauer import sauer_bound
from shatter.finite.sparse import Indices
from shatter.finite.symmetries import orbit_leaders

type Members = dict[int, IntVar]

_PAIRS_COMPARED = 64  # later ones seldom decide, and leaving them out only keeps more families


def plain_model(asked: Conditions) -> tuple[CpModel, Members]:
    masks = [*(range(2**asked.points) if asked.uniform is None else asked.windows(asked.uniform))]
    _require_room(asked.traces(len(masks)))
    model = CpModel()
    members = {mask: model.new_bool_var(f"set {mask}") for mask in masks}
    _break_symmetry(model, members, asked)
    _add_conditions(model, members, asked, *_windows(asked, np.arange(2**asked.points)))
    return model, members


def symmetric_model(asked: Conditions, maps: Sequence[Indices]) -> tuple[CpModel, Members]:
    """The families that these maps of sets fix. One window then stands for all its images."""
    leaders = orbit_leaders(maps)
    unshattered, untaught = _windows(asked, leaders)
    masks = np.arange(2**asked.points)
    if asked.uniform is not None:
        masks = masks[np.bitwise_count(masks) == asked.uniform]
    for window in unshattered:  # most orbits of a large group shatter a window by themselves
        pairs = np.unique(leaders[masks] << asked.points | masks & window)
        traces = np.bincount(pairs >> asked.points)
        masks = masks[traces[leaders[masks]] < 1 << window.bit_count()]
    _require_room(len(masks) * (len(unshattered) + len(untaught)))
    model = CpModel()
    orbits = {leader: model.new_bool_var("orbit") for leader in np.unique(leaders[masks]).tolist()}
    members = {mask: orbits[int(leaders[mask])] for mask in masks.tolist()}
    model.add_bool_or(orbits.values())
    _add_conditions(model, members, asked, unshattered, untaught)
    return model, members


def size_of(members: Members) -> LinearExpr:
    return LinearExpr.sum(list(members.values()))


def _require_room(traces: int) -> None:
    if traces > MAX_TRACES:
        raise InputError(f"this would compare {traces:,} traces, and the limit is {MAX_TRACES:,}")


def _windows(asked: Conditions, leaders: Indices) -> tuple[list[int], list[int]]:
    """Those that must not be shattered, and those that must teach no member: one of each orbit."""
    unshattered = [] if asked.vc is None else asked.windows(asked.vc + 1)
    untaught = asked.windows(asked.teaching - 1) if asked.teaching else []
    return [w for w in unshattered if leaders[w] == w], [w for w in untaught if leaders[w] == w]


def _add_conditions(
    model: CpModel, members: Members, asked: Conditions, unshattered: list[int], untaught: list[int]
) -> None:
    if asked.vc is not None:
        model.add(size_of(members) <= sauer_bound(asked.points, asked.vc))
    for window in unshattered:
        _miss_a_trace(model, _by_trace(members, window), 1 << window.bit_count())
    for window in untaught:
        for group in _by_trace(members, window):
            model.add(LinearExpr.sum(group) != 1)  # the window would teach a member that is alone


def _by_trace(members: Members, window: int) -> list[list[IntVar]]:
    groups = defaultdict(list)
    for mask, member in members.items():
        groups[mask & window].append(member)
    return list(groups.values())


def _miss_a_trace(model: CpModel, groups: list[list[IntVar]], traces: int) -> None:
    if len(groups) == traces:
        missing = [model.new_bool_var("missing") for _ in groups]
        model.add_exactly_one(missing)
        for group, absent in zip(groups, missing):
            model.add_bool_and([~member for member in group]).only_enforce_if(absent)


def _break_symmetry(model: CpModel, members: Members, asked: Conditions) -> None:
    """Keep, of families that differ only in naming, at least the first in dictionary order.

    Swapping two points changes no condition. Nor, unless the family is uniform, does swapping a
    point's labels. So any set can be made the first one, and a nonempty family may hold that.
    """
    masks = sorted(members)
    model.add(members[masks[0]] == 1)
    for both in asked.windows(2):
        lower = both & -both
        _no_later(model, [(members[m], members[m ^ both]) for m in masks if m & both == lower])
    if asked.uniform is None:
        for point in asked.windows(1):
            _no_later(model, [(members[m], members[m | point]) for m in masks if not m & point])


def _no_later(model: CpModel, pairs: list[tuple[IntVar, IntVar]]) -> None:
    """In the first pair that differs, the first set is the one in the family."""
    tied: list[IntVar] = []
    for first, second in pairs[:_PAIRS_COMPARED]:
        model.add_bool_or([first, ~second]).only_enforce_if(tied)
        still = model.new_bool_var("tied")
        model.add_bool_or([first, still]).only_enforce_if(tied)
        model.add_bool_or([~second, still]).only_enforce_if(tied)
        tied = [still]
