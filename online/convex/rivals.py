"""Checking a solver's best point against a few rivals, since it can call a poor point optimal."""

from collections.abc import Iterator

import numpy as np

from online.checks import LARGEST, Floats
from online.convex.domains import Domain
from online.convex.losses import LinkLoss, Loss
from shatter.errors import InputError, UndecidedError

_ACCURACY, _ROUNDING = 1e-6, 1e-9


@np.errstate(all="ignore")
def is_beaten(domain: Domain, blocks: list[Loss], point: Floats, start: Floats) -> bool:
    """Whether a point is found whose total loss is less, by more than a good solver would miss."""

    def values(at: Floats) -> Floats:
        try:
            return np.concatenate([block.values(at) for block in blocks])
        except InputError:  # a user's loss need not be defined everywhere
            return np.array([np.inf])

    here = values(point)
    size = max(abs(point).max(), min(1.0, domain.enclosing.radius))
    elsewhere = point + size * np.random.default_rng(0).uniform(-1, 1, domain.dim)
    gained = float(np.sum(values(start) - here))
    variation = abs(gained) + float(np.sum(abs(values(elsewhere) - here)))
    total = float(np.sum(abs(here)))
    at_origin = float(np.sum(abs(values(np.zeros(domain.dim)))))
    allowed = _ACCURACY * min(total, abs(gained)) + _ROUNDING * (total + variation + at_origin)
    return gained < -allowed or any(
        np.sum(here - values(rival)) > allowed and domain.contains(rival)
        for rival in _rivals(domain, blocks, point, 4 * allowed)
    )


def _rivals(domain: Domain, blocks: list[Loss], point: Floats, gain: float) -> Iterator[Floats]:
    """Points just far enough downhill that the tangent promises this gain."""
    try:
        gradient = np.sum([block.gradient(point) for block in blocks], axis=0)
    except InputError, UndecidedError:  # as at the edge of where a user's loss is defined
        return
    directions = [-gradient]
    if (corner := domain.enclosing.lowest(gradient)) is not None:
        directions.append(corner - point)
    rows = [block.rows for block in blocks if isinstance(block, LinkLoss)]
    if np.any(squares := sum(np.einsum("ti,ti->i", each, each) for each in rows)):
        directions.append(-gradient / np.where(squares, squares, np.inf))  # for tiny features
    for direction in directions:
        if (fall := -float(gradient @ direction)) > 0:
            rival = point + gain * (direction / fall)
            if abs(rival).max() <= LARGEST:
                yield domain.enclosing.project(rival)
