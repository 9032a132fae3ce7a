"""The classes among labels, however each is spelt."""

import unicodedata
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from typing import Any

from shatter.errors import InputError, listed, quoted
from shatter.io.tables.cells import is_missing_label, spelling
from shatter.io.tables.table import Table


def classes_in(table: Table, positive: str | None, *more: int) -> tuple[list[list[Any]], Table]:
    """The classes in the column of labels and in any `more`; and notes on merged spellings.

    The classes are numbers if all of them are. With a `positive` class, they are 1 and -1.
    """
    columns = {j: table.column(j) for j in (table.label or 0, *more)}
    spellings: Counter[str] = Counter()
    for j, labels in columns.items():
        spellings += (found := Counter(labels))
        if missing := list(filter(is_missing_label, found)):
            advice = "--drop-incomplete" if len(missing) < len(found) else f"--ignore {j + 1}"
            cause = f"the label is missing ({quoted(missing[0])}): add {advice}"
            raise table.error(cause, labels.index(missing[0]), j)
    _require_repeats(table, len(spellings), spellings.total(), few=20)
    keys = {cell: _key(table, cell) for cell in spellings}
    numbers = [key for key in keys.values() if isinstance(key, Fraction) and abs(key) < 1e300]
    meaning: dict[str, Any]
    if positive is not None:
        if (inside := _key(table, str(positive))) not in keys.values():
            known = listed(list(spellings), 6)
            raise table.error(f"no row has the label {quoted(positive)}: choose from {known}")
        meaning = {cell: 1 if key == inside else -1 for cell, key in keys.items()}
        table = table.noting(f"{quoted(positive)} against the rest")
    elif len(numbers) == len(keys):
        meaning = {c: int(n) if n.is_integer() else float(n) for c, n in zip(keys, numbers)}
        if not all(map(Fraction.is_integer, numbers)):
            _require_repeats(table, len(set(numbers)), spellings.total(), few=2)
    else:
        commonest = {keys[cell]: cell for cell, _ in reversed(spellings.most_common())}
        meaning = {cell: commonest[key] for cell, key in keys.items()}
        merged = [f"{quoted(a)} read as {quoted(b)}" for a, b in meaning.items() if a != b]
        table = table.noting(*merged[:3])
    return [list(map(meaning.__getitem__, labels)) for labels in columns.values()], table


def _require_repeats(table: Table, distinct: int, rows: int, few: int) -> None:
    """A column whose values hardly repeat holds measurements or names, not classes."""
    if distinct > max(few, rows / 2):
        likeliest = min(table.values, key=lambda j: len({row[j] for row in table.cells}))
        raise table.error(
            f"{table.called(table.label or 0)} has {distinct:,} different values in {rows:,} "
            f"rows, so it cannot hold classes: name the labels, as in --label {likeliest + 1}"
        )


def _key(table: Table, cell: str) -> Fraction | str:
    """A label's number, or else its plainest spelling."""
    text = unicodedata.normalize("NFKC", cell).strip("' ")
    with suppress(InputError):
        return spelling(text) if text.isalpha() else table.number(text)
    return spelling(text)
