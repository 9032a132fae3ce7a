"""Exact changes of coordinates that carry a cone to a cone: rescalings, and passing to a face."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from shatter.exact.cones import Cone
from shatter.exact.matrices import product, transpose

type Frame = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Face:
    """Multiplies each scalar by its factor, dropping it for 0, and takes each block B to FBFᵀ.

    `extend` is the adjoint of `restrict`, so it takes a separator of the restricted problem to one
    of the whole problem.
    """

    whole: Cone
    factors: tuple[int, ...]
    frames: tuple[Frame, ...]
    """For each block, a matrix F of independent rows. With no rows, the block is dropped."""

    @cached_property
    def cone(self) -> Cone:
        return Cone(sum(map(bool, self.factors)), tuple(len(f) for f in self.frames if f))

    def restrict(self, vector: Sequence[int]) -> list[int]:
        scalars, blocks = self.whole.split(vector)
        return Cone.join(
            (factor * x for factor, x in zip(self.factors, scalars) if factor),
            (congruent(block, frame) for block, frame in zip(blocks, self.frames) if frame),
        )

    def extend(self, vector: Sequence[int]) -> list[int]:
        kept_scalars, kept_blocks = self.cone.split(vector)
        scalars, blocks = iter(kept_scalars), iter(kept_blocks)
        return Cone.join(
            [factor and factor * next(scalars) for factor in self.factors],
            [
                congruent(next(blocks), transpose(frame)) if frame else [[0] * size] * size
                for frame, size in zip(self.frames, self.whole.blocks)
            ],
        )


def congruent(block: Frame, frame: Frame) -> list[list[int]]:
    return product(product(frame, block), transpose(frame))
