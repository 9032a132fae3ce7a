"""What the commands that take a file of points share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from shatter.errors import InputError, counted
from shatter.io.tables import Choices

if TYPE_CHECKING:
    from shatter.classes.base import ConceptClass
    from shatter.io.points import PointFile

Solver = Annotated[
    str | None,
    Parameter(help="Send every linear and semidefinite program through this solver of cvxpy's."),
]


def read_for(
    path: str, name: str, k: int | None, dim: int | None, table: Choices, labelled: bool = False
) -> tuple[PointFile, ConceptClass]:
    """The points, and the class in their dimension."""
    from shatter.classes.base import WrongDimensionError
    from shatter.classes.catalogue import concept_class
    from shatter.io.points import read_points

    file = read_points(path, labelled=labelled, **vars(table))
    found = len(file.points[0])
    cause = f"{file.name}: the points have {counted(found, 'coordinate')}"
    if dim not in (None, found):
        raise InputError(f"{cause}, but --dim is {dim} (read as: {file.description})")
    try:
        return file, concept_class(name, found, k)
    except WrongDimensionError as error:
        raise InputError(f"{cause}, but {error} (read as: {file.description})") from None


def how_read(file: PointFile) -> str:
    points = f"{counted(len(file.points), 'point')} of dimension {len(file.points[0])}"
    return f"Read {points} from {file.name}: {file.description}."


def footer(
    concepts: ConceptClass, chosen: str | None, solvers: Sequence[str], file: PointFile | None
) -> list[str]:
    """Which solvers proposed, if one was chosen, and how the class and the points were read."""
    lines = []
    if chosen:
        proposed = f"Proposed by {' and '.join(solvers)}, and checked in exact arithmetic."
        lines.append(proposed if solvers else "No program had to be solved.")
    lines += [*concepts.legend, *([how_read(file)] if file else [])]
    return ["", *lines] if lines else []
