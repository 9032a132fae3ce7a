"""Decimal marks and thousands separators."""

import re
from collections.abc import Iterable

from shatter.errors import InputError, quoted
from shatter.io.tables.cells import TRUTH

_THOUSANDS = {mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}\{mark}\d{{3}}") for mark in ",."}
_DECIMAL = {mark: re.compile(rf"[-+−]?[\d\xa0\u202f]*\{mark}\d+([eE][-+]?\d+)?") for mark in ",."}
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\xa0\u202f](?=\d{3}(?!\d))")
_THOUSANDS_AND_DECIMALS = re.compile(r"[-+−]?[1-9]\d{0,2}([,.])\d{3}(\1\d{3})*(?!\1)[,.]\d+")


def shows_decimals(rows: Iterable[list[str]], mark: str) -> bool:
    """Whether some cell has this mark where it cannot be a thousands separator."""
    marked = (cell for row in rows if mark in "".join(row) for cell in row)
    return any(_DECIMAL[mark].fullmatch(c) and not _THOUSANDS[mark].fullmatch(c) for c in marked)


def spelled_out(cell: str, decimal_mark: str | None) -> str:
    """A number with a decimal point and no thousands separators."""
    if cell.isalpha():
        return TRUTH.get(cell.lower(), cell)
    if cell.isascii() and "," not in cell and decimal_mark == ".":
        return cell
    cell = _SPACED_THOUSANDS.sub("", cell)
    if any(pattern.fullmatch(cell) for mark, pattern in _THOUSANDS.items() if mark != decimal_mark):
        cause = f"{quoted(cell)} could be a decimal or have a thousands separator"
        raise InputError(f"{cause}; put a 0 after a decimal, or leave the separator out")
    if both := _THOUSANDS_AND_DECIMALS.fullmatch(cell):
        cell = cell.replace(both[1], "")
    return cell.replace(",", ".") if _DECIMAL[","].fullmatch(cell) else cell
