"""An offset for each name, which takes large constants out of sums such as x − a − 10⁹.

Floating point can then work at the scale of what remains.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from shatter.exact import matrices
from shatter.formulas.formula import axis_of
from shatter.formulas.tree import COMPARISONS, Node, apply, name, names, number, parts, rewrite

type Offsets = Mapping[str, Fraction]
type _Form = dict[str, Fraction]
"""The coefficient of each name in a linear form, with the constant under the empty name."""

_MOST_EQUATIONS = 48


def centring(nodes: Sequence[Node], known: Offsets, rng: np.random.Generator | None) -> Offsets:
    """Values at which as many linear parts vanish as can, taken in order or at random."""
    forms = [form for node in dict.fromkeys(_linear_parts(nodes)) if (form := _form(node))]
    forms = [forms[i] for i in rng.permutation(len(forms))] if rng else forms
    forms = [*({name: Fraction(1), "": -value} for name, value in known.items()), *forms]
    if not any(form.get("") for form in forms):
        return {}
    # The parameters come first, so that they move in preference to the coordinates.
    unknowns = sorted({*names(*nodes), *known}, key=lambda n: (axis_of(n) is not None, n))
    kept, values = list[_Form](), list[Fraction]()
    for form in forms[:_MOST_EQUATIONS]:
        rows = [[each.get(name, 0) for name in unknowns] for each in (*kept, form)]
        if solution := matrices.solve(rows, [-each.get("", 0) for each in (*kept, form)]):
            kept, values = [*kept, form], solution
    return {name: value for name, value in zip(unknowns, values) if value}


def moved(condition: Node, offsets: Offsets) -> Node:
    """The condition on how far each name is from its offset, with the constants added up."""
    replacements = {}
    for node in parts(condition):
        if (form := _form(node)) and not offsets.keys().isdisjoint(form):
            constant = sum(c * (offsets.get(n, 0) if n else 1) for n, c in form.items())
            terms = [apply("*", number(c), name(n)) for n, c in form.items() if n]
            total = apply("+", *terms, number(constant))
            replacements[node] = apply(node.op, total, number(0)) if node.is_condition else total
    return rewrite(condition, replacements)


def _linear_parts(nodes: Sequence[Node]) -> list[Node]:
    """The largest sums and comparisons that are linear."""
    found = []
    for node in nodes:
        if _form(node) is None:
            found += _linear_parts(node.args)
        elif node.op == "+" or node.is_condition:
            found.append(node)
    return found


@lru_cache(maxsize=4096)
def _form(node: Node) -> _Form | None:
    """That of a number, or of a comparison's left side less its right, if it is linear."""
    if node.op in ("name", "number"):
        return {node.value: Fraction(1)} if node.op == "name" else {"": node.value}
    if node.degree > 1 or node.op not in ("+", "*", "neg", *COMPARISONS):
        return None
    forms = [form for arg in node.args if (form := _form(arg)) is not None]
    if len(forms) < len(node.args):
        return None
    if node.op == "*":
        *constants, varying = sorted(forms, key=any)
        return {n: math.prod((form[""] for form in constants), start=c) for n, c in varying.items()}
    total: _Form = defaultdict(Fraction)
    for place, form in enumerate(forms):
        sign = -1 if node.op == "neg" or (node.is_condition and place) else 1
        for n, c in form.items():
            total[n] += sign * c
    return dict(total)
