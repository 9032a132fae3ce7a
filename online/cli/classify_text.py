"""A classifier's result in words, and as JSON."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, Context
from typing import TYPE_CHECKING

from online.cli.options import assignments, figure
from shatter.errors import counted, listed, quoted

if TYPE_CHECKING:
    from online.multiclass.classification import Classification
    from online.multiclass.margin import Margin


def as_json(result: Classification) -> dict[str, object]:
    data: dict[str, object] = {
        "algorithm": result.learner.name,
        "mistakes": result.mistakes,
        "rounds": len(result.curve),
        "complete": result.complete,
        "bound": result.bound,
        "formula": result.formula,
        "constants": result.constants,
        "alpha": result.constants.get("α"),
        "hypotheses": result.constants.get("|H|"),
        "classes": result.learner.labels.names,
        "disjunction": result.disjunction,
    }
    if (margin := result.margin) is None:
        return data | dict.fromkeys(("separable", "margin", "margin_upper"))
    separable = {"separable": True, "not separable": False}.get(margin.verdict)
    found = {"separable": separable, "margin": margin.lower or None, "margin_upper": margin.upper}
    return data | found


def headline(result: Classification, stopped: str) -> str:
    record = f"{counted(result.mistakes, 'mistake')} in {counted(len(result.curve), 'round')}"
    early = "" if result.complete else f" (stopped early: {stopped})"
    if result.bound is None:
        return f"{result.learner.name}: {record}{early}."
    bound = f"the bound is {figure(result.bound)}" + " in expectation" * result.in_expectation
    return f"{result.learner.name}: {record}{early}; {bound}."


def reasons(result: Classification, intercept: bool) -> Iterator[str]:
    margin, rounds = result.margin, len(result.curve)
    if result.bound is None:
        yield from _why_no_bound(result, intercept)
        return
    constants = assignments(
        {**result.constants, **({"n": rounds} if result.in_expectation else {})}
    )
    if margin is not None:
        constants += f" and margin γ = {figure(margin.lower)}"
    yield f"Bound: {result.formula}, with {constants}."
    if margin is not None and margin.upper > 1.01 * margin.lower:
        yield f"That margin is reached, but the best could be up to {figure(margin.upper)}."
    if result.disjunction:
        places, yes = [place + 1 for place in result.disjunction], result.learner.labels.names[1]
        yield f"The label is {quoted(yes)} just when one of these features is 1: {listed(places)}."
    if "m" in result.constants:
        yield "N counts the experts, and m the mistakes of the best one."
    if result.bound >= rounds:
        longer = "" if "m" in result.constants else ": it takes a longer run to say anything"
        yield f"That bound is at least the number of rounds{longer}."


def _why_no_bound(result: Classification, intercept: bool) -> Iterator[str]:
    if result.margin is not None and not result.margin.lower:
        yield from _why_no_margin(result.margin, intercept)
        if len(result.constants) > 1:
            yield f"The learner ran with {assignments(result.constants)}."
    elif result.margin is None and result.disjunction is None and "n" in result.constants:
        yes = quoted(result.learner.labels.names[1])
        yield f"The bound does not apply: no OR of features is 1 just where the label is {yes}."
    else:
        yield f"No bound is shown: {result.doubt}."


def _why_no_margin(margin: Margin, intercept: bool) -> Iterator[str]:
    if margin.verdict == "unknown":
        yield (
            "It is unknown whether the bound applies: the search for a margin stopped "
            f"({margin.stopped}) with none found, "
            f"and one of up to {figure(margin.upper)} still possible."
        )
        return
    yield (
        "The bound does not apply: the data are not separable "
        f"(no linear scores have a margin above {_rounded_up(margin.upper)})."
    )
    if not intercept:
        yield "Boundaries pass through the origin here; --intercept lets them miss it."


def _rounded_up(bound: float) -> str:
    """To one digit, and still an upper bound.

    >>> _rounded_up(1.2e-9)
    '2e-09'
    """
    return f"{float(Context(1, ROUND_CEILING).create_decimal(bound)):.0e}"
