"""Formulas written as Python functions, so that one definition serves in every dimension."""

from collections.abc import Callable, Sequence
from functools import partialmethod
from typing import Any

from shatter.errors import InputError, quoted, whole_number
from shatter.exact.numbers import to_fraction
from shatter.formulas.formula import axis_of, coordinate_names
from shatter.formulas.printing import text_of
from shatter.formulas.tree import TRUE, Node, apply, name, number, power


class Symbol:
    """A number or a condition in a formula. Join conditions with &, |, ^ and ~."""

    def __init__(self, node: Node, restriction: Node = TRUE) -> None:
        self.node, self.restriction = node, restriction

    def _apply(self, op: str, *others: Any, reflected: bool = False) -> Symbol:
        args = [self, *map(_symbol, others)][:: -1 if reflected else 1]
        restriction = apply("and", *(arg.restriction for arg in args))
        return Symbol(apply(op, *(arg.node for arg in args)), restriction)

    def __radd__(self, other: float) -> Symbol:
        return self._apply("+", other, reflected=True) if other else self  # `sum` starts at 0

    __add__ = partialmethod(_apply, "+")
    __sub__, __rsub__ = partialmethod(_apply, "-"), partialmethod(_apply, "-", reflected=True)
    __mul__, __rmul__ = partialmethod(_apply, "*"), partialmethod(_apply, "*", reflected=True)
    __neg__, __abs__ = partialmethod(_apply, "neg"), partialmethod(_apply, "abs")
    __le__, __lt__ = partialmethod(_apply, "<="), partialmethod(_apply, "<")
    __ge__, __gt__ = partialmethod(_apply, ">="), partialmethod(_apply, ">")
    __eq__ = partialmethod(_apply, "==")
    __ne__ = partialmethod(_apply, "!=")
    __and__, __or__ = partialmethod(_apply, "and"), partialmethod(_apply, "or")
    __xor__, __invert__ = partialmethod(_apply, "xor"), partialmethod(_apply, "not")
    min, max = partialmethod(_apply, "min"), partialmethod(_apply, "max")
    sin, cos = partialmethod(_apply, "sin"), partialmethod(_apply, "cos")
    exp, relu = partialmethod(_apply, "exp"), partialmethod(_apply, "relu")

    def __truediv__(self, constant: float) -> Symbol:
        return self._apply("/", to_fraction(constant))

    def __pow__(self, exponent: int) -> Symbol:
        return Symbol(power(self.node, to_fraction(exponent)), self.restriction)

    def where(self, condition: Symbol) -> Symbol:
        """The same, for only those parameters that satisfy a condition."""
        return Symbol(self.node, apply("and", self.restriction, _symbol(condition).node))

    def __getitem__(self, index: int) -> Symbol:
        """A numbered parameter: `p.w[3]` is w_3, and `p.w[3][0]` is w_3_0."""
        if self.node.op != "name" or axis_of(self.node.value) is not None:
            raise InputError(f"only a parameter takes an index, and {quoted(self)} is not one")
        return Symbol(name(f"{self.node.value}_{whole_number(index, 'an index')}"))

    __iter__ = None  # otherwise Python would take indices for ever

    def __bool__(self) -> bool:
        advice = "write (a <= x) & (x <= b), with &, | and ~, and a.max(b) for max(a, b)"
        raise InputError(f"Python cannot branch on a symbol: {advice}")

    def __repr__(self) -> str:
        return text_of(self.node, self.restriction)


class Parameters:
    """Each attribute is the parameter of that name."""

    def __getattr__(self, text: str) -> Symbol:
        if axis_of(text) is not None:
            raise InputError(f"{text} is a coordinate's name, so no parameter can have it")
        return Symbol(name(text))


type Definition = Callable[[Sequence[Symbol], Parameters], Symbol]


def text_from(definition: Definition, dim: int) -> str:
    """The text of the formula that a function makes of the coordinates and the parameters.

    >>> text_from(lambda x, p: sum(abs(c - p.a[i]) for i, c in enumerate(x)) <= p.r, dim=2)
    'abs(x - a_0) + abs(y - a_1) <= r'
    """
    coordinates = [Symbol(name(x)) for x in coordinate_names(dim)]
    try:
        return repr(_symbol(definition(coordinates, Parameters())))
    except (TypeError, AttributeError, LookupError) as error:
        job = "a formula's function maps the coordinates and the parameters to a condition"
        raise InputError(f"{job}, but it failed: {quoted(error, 120)}") from error


def _symbol(value: Any) -> Symbol:
    return value if isinstance(value, Symbol) else Symbol(number(to_fraction(value)))
