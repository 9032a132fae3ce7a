"""Decision trees that compare one coordinate with a threshold at each node."""

import itertools
from fractions import Fraction
from functools import cached_property

from shatter.classes.base import ConceptClass
from shatter.classes.members import Leaf, Member, Split
from shatter.classes.runs import levels
from shatter.classes.structure import Structure, Tree
from shatter.classes.traces import Sample, Traces
from shatter.errors import whole_number

MAX_LEAVES = 64

type _Recipe = tuple[int, int, int, int] | None
"""The points below the split, the leaves spent on them, and the traces of the two subtrees."""


class Trees(ConceptClass):
    """Trees with at most k leaves, each labelled inside or outside."""

    def __init__(self, dim: int, k: int) -> None:
        self.dim, self.k = dim, whole_number(k, "the number of leaves", 1, MAX_LEAVES)
        self.name = f"tree({k})"

    @cached_property
    def structure(self) -> Structure:
        return Tree(self.dim, self.k)

    def admits(self, member: Member) -> bool:
        nodes = [member]
        for node in nodes:
            if isinstance(node, Split) and 0 <= node.axis < self.dim:
                nodes += node.below, node.above
            elif not isinstance(node, Leaf):
                return False
        return len(nodes) < 2 * self.k

    def traces(self, sample: Sample, inside: int = 0, outside: int = 0) -> Traces[Member]:
        splits = _splits(sample)
        by_leaves: list[dict[int, _Recipe]] = [{}, {0: None, sample.full: None}]
        while len(by_leaves) <= self.k and len(by_leaves[-1]) <= sample.full:
            leaves, found = len(by_leaves), dict[int, _Recipe]()
            wanted = (inside | outside) * (leaves == self.k)  # subtrees may be wrong elsewhere
            for below in splits:
                for spent in range(1, leaves):
                    lefts = _cut(by_leaves[spent], below, wanted, inside)
                    rights = _cut(by_leaves[leaves - spent], ~below, wanted, inside)
                    for left, a in lefts.items():
                        found |= {left | right: (below, spent, a, b) for right, b in rights.items()}
                        sample.afford(len(found))
            by_leaves.append(found | dict.fromkeys(by_leaves[-1]))

        def tree(mask: int, leaves: int = len(by_leaves) - 1) -> Member:
            if leaves == 1:
                return Leaf(bool(mask))
            if (recipe := by_leaves[leaves][mask]) is None:
                return tree(mask, leaves - 1)
            below, spent, a, b = recipe
            return Split(*splits[below], tree(a, spent), tree(b, leaves - spent))

        return Traces(by_leaves[-1], tree).only(inside, outside)

    def growth(self, n: int) -> int:
        """Choose a split, how many leaves go to each side, and the two subtrees."""
        counts = [0, 2]
        for leaves in range(2, self.k + 1):
            pairs = sum(counts[i] * counts[leaves - i] for i in range(1, leaves))
            counts.append(2 + self.dim * max(n - 1, 0) * (pairs - 2))
        return counts[-1]


def stump(dim: int) -> Trees:
    """Trees with two leaves."""
    stumps = Trees(dim, 2)
    stumps.name = "stump"
    return stumps


def _splits(sample: Sample) -> dict[int, tuple[int, Fraction]]:
    """For each set of points that a split puts below, its axis and threshold."""
    splits: dict[int, tuple[int, Fraction]] = {}
    for axis, values in enumerate(zip(*sample.points)):
        steps, below = levels(values), 0
        sample.afford(len(splits) + len(steps))
        for (point, mask), (following, _) in itertools.pairwise(steps):
            below |= mask
            splits.setdefault(below, (axis, (values[point] + values[following]) / 2))
    return splits


def _cut(masks: dict[int, _Recipe], side: int, wanted: int, inside: int) -> dict[int, int]:
    """The distinct traces on one side of a split that are right on the `wanted` points there."""
    return {mask & side: mask for mask in masks if not (mask ^ inside) & wanted & side}
