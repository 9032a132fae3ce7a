"""Witnesses that are worth drawing: clear of the points, and no larger than they need be."""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from shatter.classes import members, structure
from shatter.classes.base import ConceptClass
from shatter.classes.cone_leaf import ConeLeaf
from shatter.classes.members import Halfspace, Member
from shatter.classes.plane import heights, turned
from shatter.classes.polygons import corner
from shatter.classes.traces import labels_of, trace_of
from shatter.engine.realize import Obstacle, realize
from shatter.errors import UndecidedError
from shatter.exact.numbers import Point
from shatter.runtime import NoDeadline

type Floats = NDArray[np.float64]

# Lengths are in units of half the points' spread.
_ENOUGH_ROOM = 0.18
_IN_FRAME = 1.6
_TRIALS, _ROUNDS = 300, 12


def roomy(concepts: ConceptClass, member: Member, points: Sequence[Point]) -> Member:
    """A member with the same trace, in which each part keeps its own."""
    if concepts.parts:
        return _part_by_part(concepts, member, points)
    mask = trace_of(member, points)
    labels = labels_of(mask, len(points))
    better: Member | Obstacle = member
    match concepts.structure, member:
        case ConeLeaf(), _:
            with suppress(UndecidedError):
                better = realize(concepts, points, labels, NoDeadline(), roomy=True)
        case structure.Polygon(sides), members.Polygon():
            better = _Fit(points, labels).polygon(member, sides)
        case structure.Rotated(square=False), members.Polygon():
            better = _Fit(points, labels).rectangle(member)
    if isinstance(better, Obstacle) or not concepts.admits(better):
        return member
    return better if trace_of(better, points) == mask else member


def _part_by_part(concepts: ConceptClass, member: Member, points: Sequence[Point]) -> Member:
    if isinstance(concepts.structure, structure.Either):
        fitting = (part for part in concepts.parts if part.admits(member))
        return next((roomy(part, member, points) for part in fitting), member)
    match member:
        case members.Outside(part):
            return members.Outside(roomy(concepts.parts[0], part, points))
        case members.Combined(kind, parts):
            pairs = zip(concepts.parts, parts)
            return members.Combined(kind, tuple(roomy(*pair, points) for pair in pairs))
    return member


class _Fit:
    """Polygons by the angles of their normals. All sides keep one distance from what they hold."""

    def __init__(self, points: Sequence[Point], labels: Sequence[int]) -> None:
        axes = list(zip(*points))
        self.unit = max(max(axis) - min(axis) for axis in axes) / 2 or Fraction(1)
        self.centre = [(max(axis) + min(axis)) / 2 for axis in axes]
        aside = tuple(c + self.unit * Fraction(13, 10) for c in self.centre)
        self.held = [point for point, label in zip(points, labels) if label] or [aside]
        self.inside = self._floats(self.held)
        self.outside = self._floats([point for point, label in zip(points, labels) if not label])

    def polygon(self, start: members.Polygon, sides: int) -> Member:
        angles = _angles(start)
        while len(angles) < min(sides, 12):  # halve the widest turn
            turns = np.diff(angles, append=angles[0] + math.tau)
            angles = np.sort([*angles, angles[turns.argmax()] + turns.max() / 2])
        best = self._best(angles, free=len(angles))
        return self._exact([_direction(angle) for angle in best], best)

    def rectangle(self, start: members.Polygon) -> Member:
        best = self._best(_angles(start), free=1)
        normals = [_direction(best[0])]
        while len(normals) < 4:
            normals.append(turned(normals[-1]))
        return self._exact(normals, best)

    def _best(self, angles: Floats, free: int) -> Floats:
        """Random search, in ever smaller steps. With one free angle, the sides turn together."""
        rng = np.random.default_rng(0)
        for largest in np.geomspace(8, 0.02, _ROUNDS):
            sizes = largest * rng.random((_TRIALS, 1)) ** 3
            trials = angles + sizes * rng.normal(size=(_TRIALS, free))
            trials = np.vstack([angles, np.sort(trials % math.tau)])
            angles = trials[self._scores(trials).argmax()]
        return angles

    def _scores(self, angles: Floats) -> Floats:
        """More room is better, and a corner out of frame is much worse."""
        normals, reach, room = self._sides(angles)
        offsets = reach + room[:, None]
        turns = np.diff(angles, append=angles[:, :1] + math.tau)
        closed = ((turns > 1e-6) & (turns < math.pi - 1e-6)).all(axis=1) & (room > 0)
        crossing = offsets * np.roll(normals, -1, 2) - np.roll(offsets, -1, 1) * normals
        size = np.abs(crossing / np.maximum(np.sin(turns), 1e-9)).max(axis=(0, 2))
        scores = room / np.maximum(size / _IN_FRAME, 1) ** 2 / (1 + size / 50)
        return np.where(closed, scores, -1.0)

    def _sides(self, angles: Floats) -> tuple[Floats, Floats, Floats]:
        """For each row of angles: the normals, how far the held points reach, and the room."""
        normals = np.array([np.cos(angles), np.sin(angles)])
        reach = np.tensordot(self.inside, normals, 1).max(axis=0)
        beyond = (np.tensordot(self.outside, normals, 1) - reach).max(axis=2)
        return normals, reach, beyond.min(axis=0, initial=2 * _ENOUGH_ROOM) / 2

    def _exact(self, normals: list[tuple[int, int]], angles: Floats) -> Member:
        room = self._sides(angles[None])[2][0]
        sides = [
            Halfspace(
                tuple(map(Fraction, normal)),
                max(heights(self.held, normal)) + self.unit * round(room * math.hypot(*normal)),
            )
            for normal in normals
        ]
        return members.Polygon(tuple(map(corner, sides, sides[1:] + sides[:1])))

    def _floats(self, points: Sequence[Point]) -> Floats:
        moved = [[float((x - c) / self.unit) for x, c in zip(p, self.centre)] for p in points]
        return np.array(moved).reshape(-1, 2)


def _angles(polygon: members.Polygon) -> Floats:
    normals = ([x / max(map(abs, side.normal)) for x in side.normal] for side in polygon.sides)
    return np.sort([math.atan2(y, x) % math.tau for x, y in normals])


def _direction(angle: float) -> tuple[int, int]:
    return round(2**40 * math.cos(angle)), round(2**40 * math.sin(angle))
