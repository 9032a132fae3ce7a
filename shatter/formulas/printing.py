"""Tree to text, which the parser reads back as the same formula."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from shatter.exact.numbers import number_text
from shatter.formulas.tree import TRUE, Node, Table, fold

_OR, _XOR, _AND, _NOT, _COMPARISON, _SUM, _SIGN, _PRODUCT, _POWER, _ATOM = range(10)


class Text(NamedTuple):
    words: str
    binds: int
    """How tightly its outermost operator binds."""

    @staticmethod
    def atom(words: str) -> Text:
        return Text(words, _ATOM)

    def within(self, level: int) -> str:
        return self.words if self.binds >= level else f"({self.words})"


def text_of(body: Node, where: Node = TRUE) -> str:
    """A formula as a person would type it.

    >>> from shatter.formulas.parser import parse
    >>> text_of(*parse("0<=-(x-a)**2/4+max(y,0) where a≠1"))
    '-(x - a)^2*(1/4) + relu(y) >= 0 where not a == 1'
    """
    words: str = fold(body, TEXT).words
    return words if where == TRUE else f"{words} where {text_of(where)}"


def _number(value: Fraction) -> Text:
    binds = _SIGN if value < 0 or value.denominator > 1 else _ATOM
    return Text(number_text(value), binds)


def _sum(*terms: Text) -> Text:
    first, *rest = (term.within(_SUM) for term in terms)
    signed = (f"- {term[1:]}" if term[0] == "-" else f"+ {term}" for term in rest)
    return Text(" ".join([first, *signed]), _SUM)


def _product(first: Text, *rest: Text) -> Text:
    words = "*".join([first.within(_SIGN), *(factor.within(_PRODUCT) for factor in rest)])
    return Text(words, _SIGN if first.binds == _SIGN else _PRODUCT)


def _comparison(op: str) -> Callable[[Text, Text], Text]:
    def words(left: Text, right: Text) -> Text:
        if left.words == "0":
            return Text(f"{right.within(_SUM)} {op.replace('<', '>')} 0", _COMPARISON)
        return Text(f"{left.within(_SUM)} {op} {right.within(_SUM)}", _COMPARISON)

    return words


def _connective(op: str, binds: int, empty: str = "") -> Callable[..., Text]:
    return lambda *args: Text(f" {op} ".join(arg.within(_NOT) for arg in args) or empty, binds)


def _function(called: str) -> Callable[..., Text]:
    def words(*args: Text) -> Text:
        if called == "max" and len(args) == 2 and args[1].words == "0":
            return Text(f"relu({args[0].words})", _ATOM)
        return Text(f"{called}({', '.join(arg.words for arg in args)})", _ATOM)

    return words


TEXT: Table = {
    "number": _number,
    "name": Text.atom,
    "+": _sum,
    "*": _product,
    "neg": lambda x: Text("-" + x.within(_PRODUCT), _SIGN),
    "^": lambda base, exponent: Text(f"{base.within(_ATOM)}^{exponent}", _POWER),
    "raise": lambda base, exponent: Text(f"{base.within(_ATOM)}^{exponent.within(_ATOM)}", _POWER),
    "/": lambda left, right: Text(f"{left.within(_PRODUCT)}/{right.within(_POWER)}", _SIGN),
    "indicator": lambda condition: Text(f"({condition.words})", _ATOM),
    "not": lambda condition: Text("not " + condition.within(_NOT), _NOT),
    "and": _connective("and", _AND, "0 <= 1"),
    "or": _connective("or", _OR, "1 <= 0"),
    "xor": _connective("xor", _XOR),
    **{op: _comparison(op) for op in ("<=", "<", "==")},
    **{called: _function(called) for called in ("abs", "min", "max", "sin", "cos", "exp")},
}
