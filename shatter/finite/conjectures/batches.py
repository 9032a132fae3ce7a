"""The classes that a hunt examines: all of them up to symmetry, or random ones.

A labelling is a number whose bit x is the label of point x. A class on few points is a mask with a
bit for each labelling, and is *canonical* if no symmetry makes the mask larger. Taking away its
lowest bit leaves it canonical, so each is reached once by adding lower and lower bits (Read, 1978).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from shatter.compiled.bits import stopped
from shatter.compiled.jit import kernel, step
from shatter.finite.concepts import FiniteClass
from shatter.finite.sparse import Indices, Words, members
from shatter.finite.symmetries import orbit_leaders, rotations
from shatter.runtime import Deadline, StopFlag

type Masks = NDArray[np.uint32]
type Symmetry = Literal["labels", "points"] | None
"""What is allowed: to rename the points and swap their labels, only to rename them, or neither."""

MAX_LISTED = 5
"""On 6 points there would be 400 million million classes."""

_BLOCK = 128  # of symmetries: most masks are beaten within the first few blocks
_DRAWN_LABELLINGS = 128


@dataclass(frozen=True)
class Batch:
    """Some classes, each given by a bitset of the same labellings: its *pool*."""

    points: int
    labellings: Indices
    pools: Words

    @property
    def table(self) -> NDArray[np.int64]:
        return self.labellings[:, None] >> np.arange(self.points) & 1

    @property
    def sizes(self) -> Indices:
        sizes: Indices = np.bitwise_count(self.pools).sum(axis=1, dtype=np.int64)
        return sizes

    def only(self, chosen: NDArray[np.bool_] | Indices | slice) -> Batch:
        return replace(self, pools=self.pools[chosen])

    def classes(self) -> Iterator[FiniteClass]:
        table = self.table
        names = ["".join(map(str, row)) for row in table.tolist()]
        for pool in members(self.pools):
            rows = sorted(pool, key=names.__getitem__)
            points = range(1, self.points + 1)
            yield FiniteClass.from_table(table[rows], points, [names[row] for row in rows])

    def toggled(self, labelling: int) -> Batch:
        """The same classes with one labelling added, or taken away if they have it."""
        pools = self.pools.copy()
        pools[:, labelling // 64] ^= np.uint64(1 << labelling % 64)
        return replace(self, pools=pools)

    def __len__(self) -> int:
        return len(self.pools)


def symmetries(points: int, symmetry: Symmetry) -> Indices:
    """Where each way to rename the points and to swap their labels takes each labelling."""
    bits = np.arange(1 << points)[:, None] >> np.arange(points) & 1
    orders = list(permutations(range(points))) if symmetry else [tuple(range(points))]
    renamed = (1 << np.array(orders)) @ bits.T
    swaps = np.arange(1 << points if symmetry == "labels" else 1)
    images: Indices = renamed ^ swaps[:, None, None]
    return images.reshape(-1, 1 << points)


@step
def _is_largest(mask: np.uint32, images: Masks, added: Masks, extended: Masks) -> bool:
    """Whether no image is larger, once a bit is added. If so, they are left in `extended`."""
    for start in range(0, len(images), _BLOCK):
        largest, end = np.uint32(0), min(start + _BLOCK, len(images))
        for g in range(np.uint64(start), np.uint64(end)):
            extended[g] = images[g] | added[g]
            largest = max(largest, extended[g])
        if largest > mask:
            return False
    return True


@kernel
def _list_canonical(bit_images: Masks, found: Masks, flag: StopFlag) -> int:
    """Write the canonical masks, from the empty one on, and return their number."""
    images = np.zeros((len(bit_images) + 1, bit_images.shape[1]), dtype=np.uint32)
    bits = np.zeros(len(bit_images), dtype=np.int64)
    depth, count, mask, bit = 0, 1, 0, len(bit_images) - 1
    while (depth or bit >= 0) and not stopped(flag):
        if bit < 0:
            depth -= 1
            bit = bits[depth]
            mask ^= 1 << bit
        elif _is_largest(
            np.uint32(mask | 1 << bit), images[depth], bit_images[bit], images[depth + 1]
        ):
            mask |= 1 << bit
            bits[depth], found[count] = bit, mask
            depth, count = depth + 1, count + 1
        bit -= 1
    return count


def canonical_masks(points: int, symmetry: Symmetry, deadline: Deadline) -> Masks:
    """One mask for each class up to symmetry. Raises TimeoutError if stopped."""
    group = np.random.default_rng(0).permutation(symmetries(points, symmetry))
    bit_images = np.ascontiguousarray(1 << group.T, dtype=np.uint32)
    cycles = (orbit_leaders([image]) == np.arange(len(image)) for image in group)
    fixed = sum(2 ** int(leaders.sum()) for leaders in cycles)
    masks = np.zeros(fixed // len(group), dtype=np.uint32)  # Burnside's lemma counts them
    deadline.run(partial(_list_canonical, bit_images, masks), lambda: "listing the classes")
    deadline.check()
    return masks


def by_size(masks: Masks, listed: int, points: int, length: int) -> Iterator[Batch]:
    """The nonempty classes, the smallest first. Points past those listed get the label 0."""
    labellings, sizes = np.arange(1 << listed)[::-1], np.bitwise_count(masks)
    for size in range(1, len(labellings) + 1):
        pools = masks[sizes == size].astype(np.uint64)[:, None]
        for start in range(0, len(pools), length):
            yield Batch(points, labellings, pools[start : start + length])


def drawn(points: int, length: int, rotated: bool, rng: np.random.Generator) -> Batch:
    """Random classes of many sizes and densities. If `rotated`, rotating the points fixes each."""
    every = np.arange(1 << points)
    leaders = orbit_leaders(rotations(points).images(points)) if rotated else every
    orbits, sizes = np.unique(leaders, return_counts=True)
    chances = rng.uniform(0.1, 1) ** np.bitwise_count(orbits).astype(float)
    order = rng.choice(len(orbits), len(orbits), replace=False, p=chances / chances.sum())
    kept = orbits[order[np.cumsum(sizes[order]) <= _DRAWN_LABELLINGS]]
    labellings = every[np.isin(leaders, kept)]
    ranks = rng.permuted(np.tile(np.arange(len(kept)), (length, 1)), axis=1)
    chosen = ranks < np.ceil(len(kept) ** rng.uniform(0.2, 1, (length, 1)))
    pools = np.zeros((length, -(-len(labellings) // 64) * 64), dtype=bool)
    pools[:, : len(labellings)] = chosen[:, np.searchsorted(np.sort(kept), leaders[labellings])]
    return Batch(points, labellings, np.packbits(pools, 1, bitorder="little").view(np.uint64))
