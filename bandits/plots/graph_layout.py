"""Where a small graph's vertices go: on a circle if few, else by their distances, and apart."""

import numpy as np
from numpy.typing import NDArray

type Points = NDArray[np.float64]

_MOST_ON_A_CIRCLE = 10
_MOST_EDGES_AVOIDED = 300
_STEPS = 300


def place(joined: NDArray[np.bool_]) -> Points:
    """A point in the square [−1, 1]² for each vertex of a symmetric adjacency matrix."""
    size = len(joined)
    if size == 2:
        return np.array([[-0.5, 0.0], [0.5, 0.0]])
    angles = 2 * np.pi * np.arange(size) / size
    circle: Points = np.stack([np.sin(angles), np.cos(angles)], axis=1) * (size > 1)
    # On a circle no straight arc runs through a third vertex, which matters most when dense.
    if size <= _MOST_ON_A_CIRCLE or (size <= 30 and not 0 < joined.mean() < 0.3):
        return circle
    return _spread(_fit(_distances(joined)), joined)


def _distances(joined: NDArray[np.bool_]) -> Points:
    """Lengths of shortest paths. Separate components are held a moderate way apart."""
    distances = np.where(joined, 1.0, np.inf)
    np.fill_diagonal(distances, 0)
    for via in range(len(joined)):
        np.minimum(distances, distances[:, via, None] + distances[via], out=distances)
    apart = np.isinf(distances)
    distances[apart] = 1 + 0.6 * distances[~apart].max()
    return distances


def _fit(distances: Points) -> Points:
    """Stress majorisation, from classical scaling: near vertices matter most."""
    size = len(distances)
    centring = np.eye(size) - 1 / size
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    points: Points = vectors[:, [-1, -2]] * np.sqrt(np.abs(values[[-1, -2]]))
    points += np.random.default_rng(0).normal(scale=0.05, size=points.shape)  # parts twins
    weights = (1 - np.eye(size)) / np.maximum(distances, 1) ** 2
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(_STEPS):
        points = inverse @ _push(points, weights * distances / _gaps(points))
    return points


def _spread(points: Points, joined: NDArray[np.bool_]) -> Points:
    """Fill the square, and push apart the vertices that would crowd each other."""
    room = 1.6 / np.sqrt(len(points))
    ranks = points.argsort(axis=0).argsort(axis=0) / len(points)
    points = points / np.ptp(points, axis=0) + ranks  # so that no outlier squeezes the rest
    edges = np.argwhere(np.triu(joined))
    for _ in range(_STEPS // 3):
        points = 2 * (points - points.min(axis=0)) / np.ptp(points, axis=0) - 1
        points += _push(points, np.maximum(room / _gaps(points) - 1, 0) / 3)
        if len(edges) <= _MOST_EDGES_AVOIDED:
            points += _off_the_edges(points, edges, room / 3.5)
    inside: Points = np.clip(points, -1, 1)
    return inside


def _off_the_edges(points: Points, edges: NDArray[np.intp], room: float) -> Points:
    """Steps that take each vertex away from passing edges, which would seem to end at it."""
    starts, spans = points[edges[:, 0]], points[edges[:, 1]] - points[edges[:, 0]]
    offsets = points[:, None] - starts
    along = (offsets * spans).sum(axis=2) / ((spans**2).sum(axis=1) + 1e-9)
    offsets -= along[..., None] * spans
    gaps = np.hypot(offsets[..., 0], offsets[..., 1]) + 1e-9
    strength = np.maximum(room / gaps - 1, 0) * (np.abs(along - 0.5) < 0.45) / 3
    steps: Points = (strength[..., None] * offsets).sum(axis=1)
    return steps


def _gaps(points: Points) -> Points:
    x, y = points.T
    gaps: Points = np.hypot(x[:, None] - x, y[:, None] - y) + np.eye(len(points)) + 1e-9
    return gaps


def _push(points: Points, strength: Points) -> Points:
    """For each point, the sum of its offsets from the others, each times its strength."""
    offsets: Points = strength.sum(axis=1)[:, None] * points - strength @ points
    return offsets
