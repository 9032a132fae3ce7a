"""Text to tree. Nothing is ever evaluated as Python, and an error names its place.

statement   = disjunction ["where" disjunction {"," disjunction}]
disjunction = the operators below, loosest first, over numbers, names, calls and (…)
              or   xor   and   not   < <= = != >= > (chained)   + -   * /   sign   ^
call        = word ["(" [word "="] argument {"," …} ")"]
argument    = call | constant | "{" statement "}"
"""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from shatter.errors import InputError, printable, quoted
from shatter.exact.numbers import parse_number
from shatter.formulas.tree import TRUE, Node, apply, name, number

MAX_LENGTH = 200_000
MAX_BRACKETS = 40

FUNCTIONS = ("abs", "min", "max", "relu", "sin", "cos", "exp")
KEYWORDS = ("and", "or", "xor", "not", "where")

_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "=": "==", "−": "-", "·": "*", "×": "*", "**": "^"}
_SPELLINGS |= {"&&": "and", "||": "or", "∧": "and", "∨": "or", "¬": "not"}
_COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_NAME = rf"[^\W\d{_SUPERSCRIPTS}][^\W{_SUPERSCRIPTS}]*"
_TOKEN = re.compile(rf"{_NUMBER}|{_NAME}|[{_SUPERSCRIPTS}]+|[<>=!]=|\*\*|&&|\|\||\S|$")
_WORD = re.compile(r"[^\W\d][\w-]*(?: +[\w-]+)*")
_SPACE = re.compile(r"\s*")


class Statement(NamedTuple):
    """`body where condition`. With no `where`, the condition is TRUE."""

    body: Node
    where: Node = TRUE


@dataclass(frozen=True)
class Braced:
    """The text of a formula between braces, whose syntax has been checked."""

    text: str


@dataclass(frozen=True)
class Call:
    """`name`, or `name(argument, key=argument, …)`. Names and keys are in small letters."""

    name: str
    arguments: tuple[Argument, ...] = ()
    keywords: tuple[tuple[str, Argument], ...] = ()


type Argument = Call | Fraction | Braced


def parse(text: str, names: Collection[str] | None = None) -> Statement:
    """A number or a condition, with its `where`.

    Given `names`, no others may occur. They may hold hyphens, and be divisors and exponents.

    >>> body = parse("vc-1 < no-clash", names=["vc", "no-clash"]).body
    >>> body.op, body.args[0].op, body.args[1].value
    ('<', '+', 'no-clash')
    """
    reader = _Reader(text, names)
    statement = reader.statement()
    reader.expect("")
    return statement


def parse_call(text: str) -> Argument:
    """A class expression, or a policy with its settings.

    >>> parse_call("Epsilon-Greedy(epsilon=1/20)")
    Call(name='epsilon-greedy', arguments=(), keywords=(('epsilon', Fraction(1, 20)),))
    >>> parse_call("union({abs(x-a) <= 1}, 3)").arguments
    (Braced(text='abs(x-a) <= 1'), Fraction(3, 1))
    """
    reader = _Reader(text, None)
    argument = reader.argument()
    reader.expect("")
    return argument


class _SyntaxError(InputError):
    """An error that already names its place."""


class _Reader:
    """Recursive descent. `token` is the text from `start` to `end`, and is empty at the end."""

    def __init__(self, text: str, names: Collection[str] | None) -> None:
        if not isinstance(text, str):
            raise InputError(f"a formula is text, not {quoted(text)}")
        if len(text) > MAX_LENGTH:
            raise InputError(f"a formula is limited to {MAX_LENGTH:,} characters")
        self.text, self.names, self.brackets = text, names, 0
        longest_first = sorted(names or (), key=len, reverse=True)
        self.known = re.compile("|".join(rf"{re.escape(n)}\b" for n in longest_first) or "$")
        self.move_to(0)

    def move_to(self, place: int) -> None:
        self.start = _SPACE.match(self.text, place).end()  # type: ignore[union-attr]
        found = self.known.match(self.text, self.start) or _TOKEN.match(self.text, self.start)
        assert found
        self.token, self.end = _SPELLINGS.get(found[0], found[0]), found.end()
        if self.token.lower() in KEYWORDS:
            self.token = self.token.lower()

    def take(self, *wanted: str) -> str | None:
        if (token := self.token) not in wanted:
            return None
        self.move_to(self.end)
        return token

    def expect(self, wanted: str) -> None:
        if self.take(wanted) is not None:
            return
        if re.fullmatch(rf"{_NUMBER}|{_NAME}|\(", self.token) and self.token not in KEYWORDS:
            raise self.error("an operator is missing, as in 2*x")
        raise self.error(f"{wanted!r} is missing" if wanted else self.unexpected())

    def unexpected(self) -> str:
        hint = {"|": ": write abs(…), or 'or'", "&": ": write 'and'"}.get(self.token, "")
        return f"{quoted(self.token)} is out of place{hint}" if self.token else "more must follow"

    def error(self, cause: str, place: int | None = None) -> InputError:
        place = self.start if place is None else place
        before, after = self.text[max(0, place - 24) : place], self.text[place : place + 16]
        cuts = "…" * (place > 24), "…" * (len(self.text) > place + 16)
        shown = printable(f"{cuts[0]}{before}▸{after}{cuts[1]}")
        return _SyntaxError(f"at character {place + 1:,} of '{shown}': {cause}")

    @contextmanager
    def placed(self, place: int) -> Iterator[None]:
        """Give a place to the errors that the tree raises."""
        try:
            yield
        except _SyntaxError:
            raise
        except InputError as error:
            raise self.error(str(error), place) from None

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.brackets += 1
        if self.brackets > MAX_BRACKETS:
            raise self.error(f"nesting is limited to {MAX_BRACKETS} levels")
        yield
        self.brackets -= 1

    def build(self, place: int, op: str, *args: Node) -> Node:
        with self.placed(place):
            return apply(op, *args)

    def statement(self) -> Statement:
        body, place = self.disjunction(), self.start
        if not self.take("where"):
            return Statement(body)
        conditions = self.series(",", self.disjunction)
        if not all(condition.is_condition for condition in conditions):
            raise self.error("'where' needs a comparison", place)
        return Statement(body, self.build(place, "and", *conditions))

    def series(self, separator: str, item: Callable[[], Node]) -> list[Node]:
        items = [item()]
        while self.take(separator):
            items.append(item())
        return items

    def joined(self, op: str, item: Callable[[], Node]) -> Node:
        place, items = self.start, self.series(op, item)
        return self.build(place, op, *items) if len(items) > 1 else items[0]

    def disjunction(self) -> Node:
        return self.joined("or", self.parity)

    def parity(self) -> Node:
        place, result = self.start, self.joined("and", self.negation)
        while self.take("xor"):
            result = self.build(place, "xor", result, self.joined("and", self.negation))
        return result

    def negation(self) -> Node:
        place = self.start
        if not self.take("not"):
            return self.comparison()
        with self.nested():
            return self.build(place, "not", self.negation())

    def comparison(self) -> Node:
        place, left, links = self.start, self.sum(), []
        while op := self.take(*_COMPARISONS):
            right = self.sum()
            links.append(self.build(place, op, left, right))
            left = right
        return self.build(place, "and", *links) if links else left

    def sum(self) -> Node:
        place, terms = self.start, [self.product()]
        while op := self.take("+", "-"):
            terms.append(self.product() if op == "+" else self.build(place, "neg", self.product()))
        return self.build(place, "+", *terms) if len(terms) > 1 else terms[0]

    def product(self) -> Node:
        result = self.signed()
        while op := self.take("*", "/"):
            place, right = self.start, self.signed()
            if op == "/" and right.op != "number" and self.names is None:
                raise self.error("only a constant can be a divisor: multiply through", place)
            result = self.build(place, op, result, right)
        return result

    def signed(self) -> Node:
        place = self.start
        if not (sign := self.take("+", "-")):
            return self.power()
        with self.nested():
            return self.build(place, "neg" if sign == "-" else "+", self.signed())

    def power(self) -> Node:
        base, place = self.atom(), self.start
        if self.token and self.token[0] in _SUPERSCRIPTS:
            digits = self.token.translate(str.maketrans(_SUPERSCRIPTS, "0123456789"))
            self.move_to(self.end)
            with self.placed(place):
                return apply("raise", base, number(parse_number(digits)))
        if not self.take("^"):
            return base
        with self.nested():
            exponent = self.signed()
        if exponent.op != "number" and self.names is None:
            raise self.error("an exponent must be a constant; for e^x write exp(x)", place)
        return self.build(place, "raise", base, exponent)

    def atom(self) -> Node:
        token, place = self.token, self.start
        if self.take("("):
            with self.nested():
                inner = self.disjunction()
            self.expect(")")
            return inner
        if re.fullmatch(_NUMBER, token):
            self.take(token)
            with self.placed(place):
                return number(parse_number(token))
        if token in KEYWORDS or not re.match(_NAME, token):
            raise self.error(self.unexpected())
        self.take(token)
        if self.token == "(" or token in FUNCTIONS:
            return self.function(token, place)
        if self.names is not None and token not in self.names:
            raise self.error(f"{quoted(token)} is none of {', '.join(self.names)}", place)
        return name(token)

    def function(self, called: str, place: int) -> Node:
        if called.lower() not in FUNCTIONS:
            choice = f"choose from {', '.join(FUNCTIONS)}, or write * for a product"
            raise self.error(f"there is no function {quoted(called)}: {choice}", place)
        if not self.take("("):
            raise self.error(f"{called} is a function: write {called}(…)", place)
        with self.nested():
            args = self.series(",", self.disjunction)
        self.expect(")")
        if (len(args) > 1) != (several := called.lower() in ("min", "max")):
            takes = "two or more arguments" if several else "one argument"
            raise self.error(f"{called} takes {takes}", place)
        return self.build(place, called.lower(), *args)

    def word(self) -> str | None:
        """A name in a call, where a hyphen or a space joins words."""
        if found := _WORD.match(self.text, self.start):
            self.move_to(found.end())
        return found[0].lower() if found else None

    def argument(self) -> Argument:
        place = self.start
        if self.take("{"):
            self.statement()
            text = self.text[place + 1 : self.start]
            self.expect("}")
            return Braced(text.strip())
        if called := self.word():
            return self.call(called) if self.take("(") else Call(called)
        constant = self.sum()
        if constant.op != "number":
            raise self.error("a number or a name belongs here", place)
        return Fraction(constant.value)

    def call(self, called: str) -> Call:
        arguments, keywords = list[Argument](), list[tuple[str, Argument]]()
        with self.nested():
            while self.token != ")" and (not (arguments or keywords) or self.take(",")):
                place, argument = self.start, self.argument()
                if isinstance(argument, Call) and not argument.arguments and self.take("=="):
                    keywords.append((argument.name, self.argument()))
                elif keywords:
                    raise self.error("after a named setting, each must be named", place)
                else:
                    arguments.append(argument)
        if self.token in _COMPARISONS:
            raise self.error("a formula among other classes goes in braces, as in {x <= a}")
        self.expect(")")
        return Call(called, tuple(arguments), tuple(keywords))
