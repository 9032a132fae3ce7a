"""A quick attempt to show that all points of a class are alike, so that one root does for all.

Points are coloured by hashes, refined by the colours of the concepts that hold them. To map one
point to another, each is given a colour of its own, and so on until no two points share one. The
map is then checked exactly, so hashes and the limit on the work can only miss a symmetry.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.sparse import vstack

from shatter.finite.sparse import Indices, Matrix, first_copies

_WORTH_TRYING = 24  # with fewer points, or fewer holders of each, the search is quick anyway
_STEPS = 12
_ROUNDS = 2
_MAPS = 8
_MIXER = np.int64(0x2545F4914F6CDD1D)


def all_points_alike(matrix: Matrix, holders: Indices) -> bool:
    """True only if, for any two points, some symmetry of the class takes one to the other.

    `holders` has the number of concepts that hold each point.
    """
    if len(holders) < _WORTH_TRYING or holders[0] < _WORTH_TRYING or np.ptp(holders):
        return False
    plain, orbit = np.ones(len(holders), dtype=np.int64), {0}
    maps: list[list[int]] = []
    rng = np.random.default_rng(0)  # a few random symmetries usually generate all the others
    while len(orbit) < len(holders) and len(maps) < _MAPS:
        target = rng.choice([point for point in range(len(holders)) if point not in orbit])
        attempts = _maps(matrix, _mark(matrix, plain, 0), _mark(matrix, plain, int(target)))
        found = next((image for image in islice(attempts, _STEPS) if image is not None), None)
        if found is None:
            return False
        maps.append(found.tolist())
        fresh = orbit
        while fresh := {image[point] for image in maps for point in fresh} - orbit:
            orbit = orbit | fresh
    return len(orbit) == len(holders)


def _maps(matrix: Matrix, left: Indices, right: Indices) -> Iterator[Indices | None]:
    """The symmetries that take one colouring to another, and None for each step without one."""
    if not np.array_equal(np.sort(left), np.sort(right)):
        yield None
        return
    colours, first, counts = np.unique(left, return_index=True, return_counts=True)
    if len(colours) == len(left):
        image = np.argsort(right)[np.searchsorted(colours, left)]
        yield image if _is_symmetry(matrix, image) else None
        return
    yield None
    cell = counts.argmax()
    marked = _mark(matrix, left, first[cell])
    for point in np.flatnonzero(right == colours[cell]).tolist():
        yield from _maps(matrix, marked, _mark(matrix, right, point))


def _mark(matrix: Matrix, colours: Indices, point: int) -> Indices:
    """Give one point a colour of its own, and let the difference spread."""
    colours = _mixed(colours + (np.arange(len(colours)) == point))
    for _ in range(_ROUNDS):
        colours = _mixed(colours + matrix.T @ _mixed(np.asarray(matrix @ colours)))
    return colours


def _mixed(values: Indices) -> Indices:
    values = values * _MIXER
    return (values ^ values >> 29) * _MIXER


def _is_symmetry(matrix: Matrix, image: Indices) -> bool:
    both = vstack([matrix, matrix[:, image].sorted_indices()], format="csr")
    return bool(first_copies(both).max() < matrix.shape[0])
