"""Each measure's witness under the user's own names, made from its evidence."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from shatter.certificates.finite_evidence import Evidence
from shatter.finite.concepts import FiniteClass


@dataclass(frozen=True, repr=False)
class MistakeTree:
    """A point, and what follows each of its labels: a subtree, or at a leaf a concept's name."""

    point: Hashable
    zero: MistakeTree | Hashable
    one: MistakeTree | Hashable

    @property
    def depth(self) -> int:
        return 1 + (self.zero.depth if isinstance(self.zero, MistakeTree) else 0)

    def __repr__(self) -> str:
        return f"<mistake tree of depth {self.depth} that starts at {self.point!r}>"


@dataclass(frozen=True)
class Star:
    """Among the points of `rays`, each concept there differs from the centre at its own alone."""

    centre: Hashable
    rays: dict[Hashable, Hashable]


@dataclass(frozen=True)
class PseudoCube:
    """Labellings of the points. Each has, for every point, another that differs only there."""

    points: tuple[Hashable, ...]
    labellings: tuple[tuple[Hashable, ...], ...]


@dataclass(frozen=True)
class Decoding:
    """What a sample may be compressed to, and the labelling of all points that this stands for.

    `kept` maps points to their labels in a labelled scheme, and lists them in an unlabelled one.
    """

    kept: dict[Hashable, Hashable] | tuple[Hashable, ...]
    labelling: tuple[Hashable, ...]


@dataclass(frozen=True)
class Estimate:
    """A mean of random draws. With probability `confidence`, the truth is from `low` to `high`."""

    value: float
    low: float
    high: float
    confidence: float
    draws: int


def points(of: FiniteClass, evidence: Evidence) -> tuple[Hashable, ...]:
    return tuple(of.points[point] for point in evidence.points)


def concepts(of: FiniteClass, evidence: Evidence) -> tuple[Hashable, ...]:
    return tuple(of.concepts[concept] for concept in evidence.concepts)


def mistake_tree(of: FiniteClass, evidence: Evidence) -> MistakeTree | Hashable:
    """A tree of depth 0 is a concept's name. The empty class has None."""
    asked, level = points(of, evidence), concepts(of, evidence) or (None,)
    while width := len(level) // 2:
        level = tuple(map(MistakeTree, asked[width - 1 : 2 * width - 1], level[::2], level[1::2]))
    return level[0]


def examples(of: FiniteClass, concept: int, asked: Sequence[int]) -> dict[Hashable, Hashable]:
    """Some points, with the labels that a concept gives them."""
    row = slice(*of.matrix.indptr[concept : concept + 2])
    codes = dict(zip(of.matrix.indices[row].tolist(), of.matrix.data[row].tolist()))
    return {of.points[point]: of.labels[codes.get(point, 0)] for point in asked}


def lessons(of: FiniteClass, evidence: Evidence) -> dict[Hashable, dict[Hashable, Hashable]]:
    return {of.concepts[c]: examples(of, c, s) for c, s in zip(evidence.concepts, evidence.sets)}


def star(of: FiniteClass, evidence: Evidence) -> Star | None:
    names = concepts(of, evidence)
    return Star(names[0], dict(zip(points(of, evidence), names[1:]))) if names else None


def label_pairs(of: FiniteClass, evidence: Evidence) -> dict[Hashable, tuple[Hashable, Hashable]]:
    if not evidence.points:
        return {}
    first, last = (examples(of, evidence.concepts[end], evidence.points) for end in (0, -1))
    return {point: (first[point], last[point]) for point in first}


def pseudo_cube(of: FiniteClass, evidence: Evidence) -> PseudoCube:
    corners = (examples(of, concept, evidence.points).values() for concept in evidence.concepts)
    return PseudoCube(points(of, evidence), tuple(map(tuple, corners)))


def reference_labels(of: FiniteClass, evidence: Evidence) -> dict[Hashable, Hashable]:
    return examples(of, evidence.concepts[-1], evidence.points) if evidence.points else {}


def levels(of: FiniteClass, evidence: Evidence) -> dict[Hashable, Fraction]:
    """Each point with a level in the middle of the gap between its low and its high values."""
    codes = of.matrix[list(evidence.concepts)][:, list(evidence.points)].toarray()
    middle = slice(len(codes) // 2 - 1, len(codes) // 2 + 1)
    gaps = (sorted(of.values[code] for code in column)[middle] for column in codes.T)
    return {point: (low + high) / 2 for point, (low, high) in zip(points(of, evidence), gaps)}


def decoder(of: FiniteClass, evidence: Evidence) -> tuple[Decoding, ...]:
    def decoding(key: tuple[int, ...], ones: tuple[int, ...]) -> Decoding:
        labelling = tuple(of.labels[x in ones] for x in range(len(of.points)))
        kept = {of.points[x]: labelling[x] for x in key}
        labelled = evidence.measure == "labelled-compression"
        return Decoding(kept if labelled else tuple(kept), labelling)

    return tuple(map(decoding, evidence.sets, evidence.decoded))
