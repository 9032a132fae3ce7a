"""Dimensions, their witnesses and the growth function, in words."""

from collections.abc import Callable, Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, Any

from shatter import finite
from shatter.certificates.finite_kinds import KINDS, title_of
from shatter.cli.reply import columns
from shatter.errors import counted, listed

if TYPE_CHECKING:
    from shatter.finite import Dimension, Growth

type Result = Dimension[Any]

_SHOWN = 16
_TREE_LEVELS = 3


def dimension_lines(result: Result, surveyed: bool = False) -> Iterator[str]:
    """`surveyed` says that the measure had only the time that `--measure all` gives it."""
    title, why = title_of(result.evidence), result.stopped
    if surveyed:
        why = f"stopped early; --measure {result.measure} searches to the end"
    bounds = f"{_rounded(result.lower, ROUND_FLOOR)} and {_rounded(result.upper, ROUND_CEILING)}"
    value = result.lower if result.exact else f"between {bounds} ({why})"
    yield f"{title[0].upper()}{title[1:]}: {value}"
    if result.measure == "rademacher":
        yield from _rademacher(result)
    elif result.upper and len(result.of):  # or there is nothing to witness
        yield from _sides(result)


def _rounded(number: int | Fraction, rounding: str) -> str:
    if number.is_integer():
        return str(number)
    return str(Context(4, rounding).divide(number.numerator, number.denominator))


def _rademacher(result: Result) -> Iterator[str]:
    about = f"{float(result.lower):.6g} " * result.exact
    yield f"  {about}for the values 0 and 1; for ±1 it is twice as much"
    if not result.exact:
        yield f"  proved from the labellings of {len(result.witness)} points, and by counting"
    elif result.lower_basis == "proved":
        yield "  proved, by the distance from every labelling to its nearest concept"
    else:
        yield "  by exhaustive search for the nearest concept to every labelling"
    if guess := result.estimate:
        interval = f"{guess.confidence:.0%} confidence interval {guess.low:.5f} to {guess.high:.5f}"
        yield f"  estimate, not a bound: {guess.value:.5f} from {guess.draws:,} draws ({interval})"


def _sides(result: Result) -> Iterator[str]:
    sides = [f"at least {result.lower}", f"at most {result.upper}"]
    proved, searched = sides[::-1] if KINDS[result.measure].proves == "upper" else sides
    heading, *details = islice(_WITNESSES[result.measure](result), _SHOWN + 2)
    yield f"  {proved}, proved: {heading}"
    yield from (f"    {line}" for line in details[:_SHOWN])
    if len(details) > _SHOWN:
        yield "    … (--json gives all of it)"
    basis = "exhaustive search" if result.exact else "counting and the exhaustive search so far"
    yield f"  {searched}, by {basis}"


def _braces(items: Any) -> str:
    return "{" + listed(list(items), 2 * _SHOWN) + "}"


def _examples(labels: dict[Any, Any]) -> str:
    return _braces(f"{point} → {label}" for point, label in labels.items())


def _shattered(result: Result) -> Iterator[str]:
    yield f"the class shatters {_braces(result.witness)}"


def _venn(result: Result) -> Iterator[str]:
    yield f"the Venn diagram of {_braces(result.witness)} has no empty cell"


def _tree(result: Result) -> Iterator[str]:
    def branches(node: Any, level: int) -> Iterator[str]:
        for label, below in zip(result.of.labels, (node.zero, node.one)):
            step = f"{'  ' * level}{node.point} → {label}"
            if not isinstance(below, finite.MistakeTree):
                yield f"{step}: {below}"
            elif level + 1 == _TREE_LEVELS:
                yield f"{step}: …"
            else:
                yield step
                yield from branches(below, level + 1)

    yield "a mistake tree of points and labels, with a concept at each leaf"
    if result.lower > 0:
        yield from branches(result.witness, 0)


def _lessons(result: Result) -> Iterator[str]:
    lessons = list(result.witness.items())
    if len(lessons) < len(result.of):
        yield f"teaching sets for {counted(len(lessons), 'concept')}, and counting for the rest"
    elif result.measure == "teaching":
        yield "a teaching set for each concept, the largest first"
        lessons.sort(key=lambda lesson: -len(lesson[1]))
    elif result.measure == "no-clash":
        yield "examples for each concept, such that no two concepts each fit the other's"
    else:
        yield "for each concept in turn, a set that tells it from those after it"
    for concept, examples in lessons:
        yield f"{concept}: {_examples(examples)}"


def _star(result: Result) -> Iterator[str]:
    star = result.witness
    yield f"on {_braces(star.rays)}, the concept {star.centre} is the centre of a star"
    yield from (f"{concept} differs only at {point}" for point, concept in star.rays.items())


def _label_pairs(result: Result) -> Iterator[str]:
    yield "every choice of these labels is realised"
    yield from (f"{point} → {one} or {other}" for point, (one, other) in result.witness.items())


def _pseudo_cube(result: Result) -> Iterator[str]:
    yield f"these labellings of {_braces(result.witness.points)} form a pseudo-cube"
    yield from (", ".join(map(str, labelling)) for labelling in result.witness.labellings)


def _reference(result: Result) -> Iterator[str]:
    yield f"every pattern of agreeing with {_examples(result.witness)} is realised"


def _levels(result: Result) -> Iterator[str]:
    yield "the rows are above and below these levels in every way"
    yield from (f"{point}: {_decimal(level)}" for point, level in result.witness.items())


def _decimal(number: Fraction) -> str:
    """As a decimal if that is exact."""
    digits = Context(50).divide(number.numerator, number.denominator)
    return str(digits if digits == number else number)


def _centres(result: Result) -> Iterator[str]:
    yield f"the balls around {_braces(result.witness)} hold every concept"


def _decoder(result: Result) -> Iterator[str]:
    yield f"what a sample keeps, and the labels of {_braces(result.of.points)} that it decodes to"
    for each in result.witness:
        kept = _examples(each.kept) if isinstance(each.kept, dict) else _braces(each.kept)
        yield f"{kept}: {' '.join(map(str, each.labelling))}"


_WITNESSES: dict[str, Callable[[Result], Iterator[str]]] = {
    "vc": _shattered,
    "dual-vc": _venn,
    "littlestone": _tree,
    "teaching": _lessons,
    "recursive-teaching": _lessons,
    "star": _star,
    "natarajan": _label_pairs,
    "ds": _pseudo_cube,
    "graph": _reference,
    "pseudo": _levels,
    "fat-shattering": _levels,
    "covering": _centres,
    "no-clash": _lessons,
    "labelled-compression": _decoder,
    "unlabelled-compression": _decoder,
}


def growth_lines(curve: Growth, shape: dict[str, bool | None]) -> Iterator[str]:
    words = {True: "yes", False: "no", None: "unknown"}
    yield f"Maximum: {words[shape['maximum']]}. Ample: {words[shape['ample']]}."
    stopped = " (stopped early: a longer --time-limit may narrow the ranges)"
    yield "Growth function, by exhaustive search" + stopped * (not curve.exact) + ":"
    rows = [
        (k, f"{lower:,}" if lower == upper else f"{lower:,} to {upper:,}", f"{bound:,}")
        for k, (lower, upper, bound) in enumerate(zip(curve.lower, curve.upper, curve.sauer))
    ]
    yield from columns([("points", "labellings", "Sauer–Shelah"), *rows])
