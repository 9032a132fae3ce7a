"""Points and a class as a caller gives them, made exact and checked against each other."""

from collections.abc import Iterable, Mapping
from typing import Any

from shatter.classes.base import ConceptClass
from shatter.classes.catalogue import ClassLike, concept_class
from shatter.classes.structure import formulas
from shatter.engine.formulas.allowed import example
from shatter.errors import InputError, counted, quoted
from shatter.exact.numbers import Point, to_fraction
from shatter.io.formats.arrays import is_frame
from shatter.io.points import PointFile, read_points

type PointsLike = Iterable[Any] | PointFile
"""Rows of numbers, plain numbers for points on a line, a data frame, or a file that was read."""


def as_points(points: PointsLike) -> tuple[Point, ...]:
    if is_frame(points):
        points = read_points(points, labelled=False)
    if isinstance(points, PointFile):
        return points.points
    if isinstance(points, str | bytes | Mapping) or not isinstance(points, Iterable):
        raise InputError(
            f"points are rows of numbers, not {quoted(points)}; read_points reads a file"
        )
    rows: list[Point] = []
    for i, point in enumerate(points):
        try:
            single = isinstance(point, str | bytes | Mapping) or not isinstance(point, Iterable)
            rows.append(tuple(map(to_fraction, [point] if single else point)))
        except InputError as error:
            raise InputError(f"point {i}: {error}") from None
        if len(rows[i]) != len(rows[0]):
            count = counted(len(rows[i]), "coordinate")
            raise InputError(f"point {i} has {count}, but point 0 has {len(rows[0])}")
    if not rows or not rows[0]:
        raise InputError("there are no points")
    return tuple(rows)


def prepare(
    points: PointsLike, concepts: ClassLike, k: int | None
) -> tuple[tuple[Point, ...], ConceptClass]:
    exact = as_points(points)
    return exact, with_members(concept_class(concepts, len(exact[0]), k))


def with_members(concepts: ConceptClass) -> ConceptClass:
    """Refuse a formula whose `where` nothing satisfies."""
    for leaf in formulas(concepts.structure):
        example(leaf.formula.where)
    return concepts
