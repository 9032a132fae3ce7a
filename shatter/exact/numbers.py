"""Numbers as people write them, read exactly."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Annotated, Any

import flint

from shatter.errors import InputError, quoted

MAX_DIGITS = 2000
MAX_EXPONENT = 1000
MAX_STORED_DIGITS = 200_000  # a proof's numbers can be much longer than the input's

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE]([+-]?\d+))?"
_NUMBER = re.compile(rf"{_DECIMAL}|[+-]?\d+ ?/ ?\d+")


def parse_number(text: str) -> Fraction:
    """Read an integer, a decimal, an exponent or a fraction.

    >>> parse_number("0.1"), parse_number("-3/7"), parse_number("25e-3")
    (Fraction(1, 10), Fraction(-3, 7), Fraction(1, 40))
    """
    whole, _, decimals = text.partition(".")
    digits = whole + decimals
    if len(text) < 100 and digits.removeprefix("-").isdecimal() and "-" not in decimals:
        return Fraction(int(digits), 10 ** len(decimals))  # the usual case, four times as fast
    text = text.strip().replace("−", "-")
    if len(text) > MAX_DIGITS:
        raise InputError(f"{quoted(text)} is longer than the limit of {MAX_DIGITS:,} digits")
    match = _NUMBER.fullmatch(text)
    if not match:
        raise InputError(
            f"{quoted(text)} is not a finite number" if text else "a number is missing"
        )
    if match[1] and abs(int(match[1])) > MAX_EXPONENT:
        raise InputError(f"the exponent of {quoted(text)} is past the limit of ±{MAX_EXPONENT:,}")
    try:
        return Fraction(text.replace(" ", ""))
    except ZeroDivisionError:
        raise InputError(f"{quoted(text)} divides by zero") from None


def to_fraction(value: object) -> Fraction:
    """Any number as a Fraction. A float means the decimal that it prints as, so 0.1 is 1/10."""
    if type(value) is Fraction:
        return value
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str | Real | Decimal):
        return parse_number(str(value))
    raise InputError(f"{quoted(value)} is not a number")


def number_text(value: Fraction | int) -> str:
    """An exact number as "3/7". Python's own `str` refuses integers of over 4,300 digits."""
    return str(flint.fmpq(value.numerator, value.denominator))


def _stored_number(value: object) -> Fraction:
    """Read a number of a stored file, which may be too long for `parse_number`."""
    if isinstance(value, str) and MAX_DIGITS < len(value) <= MAX_STORED_DIGITS:
        match = re.fullmatch(r"(-?[0-9]+)(?:/([1-9][0-9]*))?", value)
        if match:
            return Fraction(int(flint.fmpz(match[1])), int(flint.fmpz(match[2] or "1")))
    return to_fraction(value)


class _StoredAsText:
    """Tells pydantic, which is imported only at the file boundary, how to store a number."""

    def __get_pydantic_core_schema__(self, _source: object, _handler: object) -> Any:
        from pydantic_core import core_schema

        writer = core_schema.plain_serializer_function_ser_schema(number_text)
        return core_schema.no_info_plain_validator_function(_stored_number, serialization=writer)


Exact = Annotated[Fraction, _StoredAsText()]
type Point = tuple[Exact, ...]


def vector_text(vector: Iterable[Fraction | int]) -> str:
    return "(" + ", ".join(map(number_text, vector)) + ")"
