"""A formula as data, and the fold that every use of it goes through.

A node is a number or a condition. These are the operations, and what a table for `fold` is given:

| Operation | Takes | Gives |
|---|---|---|
| `number`, `name` | The Fraction, or the text | A number |
| `+`, `*`, `min`, `max` | Two or more numbers | A number |
| `neg`, `abs`, `sin`, `cos`, `exp` | A number | A number |
| `^` | A number, and a whole exponent of at least 2 | A number |
| `/`, `raise` | Two numbers. No class's formula has these | A number |
| `indicator` | A condition | 0 or 1 |
| `<=`, `<`, `==` | Two numbers | A condition |
| `and`, `or` | Any number of conditions | A condition |
| `xor`, `not` | Two conditions, or one | A condition |
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial
from typing import Any

from shatter.errors import InputError
from shatter.exact.numbers import MAX_DIGITS
from shatter.exact.polynomials import MAX_DEGREE

MAX_DEPTH = 100
MAX_NODES = 200_000
MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))

COMPARISONS = ("<=", "<", "==")
CONNECTIVES = ("and", "or", "xor", "not")
TRANSCENDENTAL = ("sin", "cos", "exp")

type Table = Mapping[str, Callable[..., Any]]


@dataclass(frozen=True, slots=True)
class Node:
    """An operation on its arguments. Make one with `apply`, which keeps numbers and truth apart."""

    op: str
    args: tuple[Node, ...] = ()
    value: Any = None
    """A number's Fraction, a name's text or a power's exponent."""
    depth: int = field(init=False, compare=False, repr=False)
    size: int = field(init=False, compare=False, repr=False)
    degree: int = field(init=False, compare=False, repr=False)
    """At least the degree of each polynomial piece, and 0 only where there is no name."""
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        degrees = [arg.degree for arg in self.args]
        degree = sum(degrees) if self.op == "*" else max(degrees, default=int(self.op == "name"))
        put = partial(object.__setattr__, self)
        put("degree", max(degree, 1) * self.value if self.op == "^" else degree)
        put("depth", 1 + max((arg.depth for arg in self.args), default=0))
        put("size", 1 + sum(arg.size for arg in self.args))
        put("_hash", hash((self.op, self.args, self.value)))
        if self.degree > MAX_DEGREE:
            raise InputError(f"a formula's degree is limited to {MAX_DEGREE}")
        if self.depth > MAX_DEPTH:
            raise InputError(f"a formula's nesting is limited to {MAX_DEPTH} levels")
        if self.size > MAX_NODES:
            raise InputError(f"a formula is limited to {MAX_NODES:,} operations")

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        """A string's hash differs between processes, so it must not travel."""
        return Node, (self.op, self.args, self.value)

    @property
    def is_condition(self) -> bool:
        return self.op in COMPARISONS or self.op in CONNECTIVES


TRUE, FALSE = Node("and"), Node("or")


def number(value: Fraction | int) -> Node:
    return Node("number", value=Fraction(value))


def name(text: str) -> Node:
    return Node("name", value=text)


def apply(op: str, *args: Node) -> Node:
    """An operation of the table above, or one of `-`, `>=`, `>`, `!=` and `relu`.

    Arithmetic on plain numbers is done at once, and a condition used as a number is 0 or 1.
    """
    if op in CONNECTIVES:
        if not all(arg.is_condition for arg in args):
            raise InputError(f"'{op}' takes comparisons, not numbers")
        return Node(op, args) if op in ("xor", "not") else _flat(op, args)
    if op == "==" and all(arg.is_condition for arg in args):
        return apply("not", apply("xor", *args))
    if op == "!=":
        return apply("not", apply("==", *args))
    args = tuple(Node("indicator", (arg,)) if arg.is_condition else arg for arg in args)
    if op in _ARITHMETIC and all(arg.op == "number" for arg in args):
        return _limited(_ARITHMETIC[op](*(arg.value for arg in args)))
    match op, args:
        case "indicator", [only]:
            return only
        case "-", [left, right]:
            return apply("+", left, apply("neg", right))
        case ">=" | ">", [left, right]:
            return Node(op.replace(">", "<"), (right, left))
        case "relu", [only]:
            return apply("max", only, number(0))
        case "/", [left, Node("number", value=divisor)]:
            return apply("*", left, number(quotient(1, divisor)))
        case "raise", [base, Node("number", value=exponent)]:
            return power(base, exponent)
        case "+" | "*" | "min" | "max", _:
            return _flat(op, args)
    return Node(op, args)


def power(base: Node, exponent: Fraction | int) -> Node:
    base = apply("indicator", base)
    if base.op == "number":
        return number(raised(base.value, exponent))
    if exponent.denominator != 1 or exponent < 0:
        raise InputError("an exponent must be a whole number, at least 0")
    return Node("^", (base,), int(exponent)) if exponent > 1 else base if exponent else number(1)


def quotient(left: Fraction | int, right: Fraction | int) -> Fraction:
    if not right:
        raise InputError("this divides by zero")
    return Fraction(left, right)


def raised(base: Fraction | int, exponent: Fraction | int) -> Fraction:
    if exponent.denominator != 1:
        raise InputError("an exponent must be a whole number")
    if (_bits(base) - 1) * abs(exponent.numerator) > MAX_BITS:
        raise InputError(f"a power is past the limit of {MAX_DIGITS:,} digits")
    factor = quotient(1, base) if exponent < 0 else Fraction(base)
    return factor ** abs(exponent.numerator)


def fold(node: Node, table: Table) -> Any:
    """The value of a formula when each operation means its entry in the table.

    Equal parts are folded once, from left to right.
    """
    return folder(table)(node)


def folder(table: Table) -> Callable[[Node], Any]:
    """`fold` for several formulas, which share the values of their equal parts."""
    known: dict[Node, Any] = {}

    def value_of(node: Node) -> Any:
        if node not in known:
            own = () if node.value is None else (node.value,)
            known[node] = table[node.op](*map(value_of, node.args), *own)
        return known[node]

    return value_of


def parts(*nodes: Node) -> Iterator[Node]:
    """Each distinct node of the formulas, from left to right, a node before its arguments."""
    seen, pending = set[Node](), list(reversed(nodes))
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            pending += reversed(node.args)


def names(*nodes: Node) -> list[str]:
    """The names that the formulas use, in the order in which they first occur."""
    return [node.value for node in parts(*nodes) if node.op == "name"]


def conjuncts(condition: Node) -> tuple[Node, ...]:
    return condition.args if condition.op == "and" else (condition,)


def uses(operations: Iterable[str], *nodes: Node) -> bool:
    return not {node.op for node in parts(*nodes)}.isdisjoint(operations)


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """The formula with other formulas in the place of some names."""
    return rewrite(node, {name(text): value for text, value in values.items()})


def rewrite(node: Node, replacements: Mapping[Node, Node]) -> Node:
    """The formula with some of its parts replaced."""

    @cache
    def rebuilt(part: Node) -> Node:
        if part in replacements or not part.args:
            return replacements.get(part, part)
        args = map(rebuilt, part.args)
        return power(next(args), part.value) if part.op == "^" else apply(part.op, *args)

    return rebuilt(node)


_ARITHMETIC: Table = {
    "+": lambda *terms: sum(terms),
    "*": lambda *factors: math.prod(factors),
    "neg": operator.neg,
    "abs": abs,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
}


def _flat(op: str, args: Iterable[Node]) -> Node:
    """An associative operation takes in its like, so that a long sum is not a deep one."""
    flat = tuple(inner for arg in args for inner in (arg.args if arg.op == op else [arg]))
    return flat[0] if len(flat) == 1 else Node(op, flat)


def _bits(value: Fraction | int) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _limited(value: Fraction | int) -> Node:
    if _bits(value) > 2 * MAX_BITS:
        raise InputError(f"a number is past the limit of {MAX_DIGITS:,} digits")
    return number(value)
