"""Giving each column a role: a value, the label, or a name or counter that is set aside.

A column that is unlike its neighbours is not a value by default.
"""

from dataclasses import replace
from typing import Any

from shatter.errors import InputError, counted, quoted
from shatter.io.formats.tabular import rows_of
from shatter.io.source import collector_paused
from shatter.io.tables import cells
from shatter.io.tables.choices import AS_FOUND, Choices
from shatter.io.tables.columns import Column, columns_of
from shatter.io.tables.header import lay_out
from shatter.io.tables.table import Purpose, Table, as_option


@collector_paused()
def read_table(data: Any, purpose: Purpose, choices: Choices = AS_FOUND) -> Table:
    """Read a file or a data frame; "-" is standard input. Cells stay text, so numbers are exact."""
    table = with_roles(lay_out(rows_of(data), purpose, choices), choices)
    refuse_totals(table)
    needed = *table.values, table.label
    return table.without_incomplete(*needed) if choices.drop_incomplete else table


def with_roles(table: Table, choices: Choices) -> Table:
    if table.purpose.label == "never":
        reason = f"each column is one {table.purpose.noun}, unless --ignore names it"
        choices.refuse(f"has no meaning here: {reason}", "label", "positive")
    return _Roles(table, choices).assign()


def refuse_totals(table: Table) -> None:
    """A spreadsheet sums its columns in the last rows, and pandas in a margin named All."""
    names, i = table.column(0, slice(-9, None)), -1
    while i > -len(names) and cells.SPREAD.fullmatch(names[i]):  # these follow a mean
        i -= 1
    is_margin = names[-1] == "All" == table.heading(-1) and not cells.are_bits(table.cells[-1][1:])
    is_unnamed = table.naming == 0 and not names[-1] and all(names[:-1] or [""])
    is_class = table.label == 0 and table.column(0).count(names[i]) > 1  # such as "average"
    if is_margin or is_unnamed or (cells.TOTAL.fullmatch(names[i]) and not is_class):
        raise table.error("this looks like a row of totals; remove or rename it", i)


class _Roles:
    """`free` holds the columns that no option took away, and `open` those that may be values."""

    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, self.purpose, self.choices = table, table.purpose, choices
        self.columns = columns_of(table)
        self.picked, self.told, ignored = (
            dict.fromkeys(self.columns[j] for j in table.chosen(option))
            for option in (choices.columns, choices.label, choices.ignore)
        )
        taken = ignored | self.told
        self.free = [column for column in self.columns if column not in taken]
        self.open = [column for column in self.picked or self.free if column not in taken]

    def assign(self) -> Table:
        table, unpicked = self.table, [c for c in self.free if c not in self.picked]
        names = {c for c in unpicked if c.is_named(table)}
        self.open = [column for column in self.open if column not in names]
        label = self._label([column for column in unpicked if column not in names] or self.open)
        self.open = [column for column in self.open if column is not label]
        if not self.picked:
            self._refuse_log()
            names |= set(filter(self._cells_name, self.open))
            self.open = [column for column in self.open if column not in names]
        if len(self.open) < (fewest := 1 + (self.purpose.holds == "rewards")):
            cause = f"there must be at least {counted(fewest, self.purpose.noun)}, each in a column"
            kept = [column for column in self.free if column is not label and not column.is_text]
            advice = f"; to keep all, add --columns {_places(kept)}"
            raise table.error(cause + advice * (len(kept) >= fewest and not self.picked))
        self._refuse_text()

        table = table.set_aside(column.index for column in set(self.columns) - {label, *self.open})
        if names:  # words tell rows apart better than an index does
            naming = max(names, key=lambda c: (len(c.kinds), c.is_text, -c.index))
            table = replace(table, naming=naming.index)
        if label:
            table = replace(table, label=label.index)
            table = table.noting(f"labels in {table.called(label.index)}")
        return replace(table, values=[column.index for column in self.open])

    def _ask(self, column: Column, doubt: str, option: str = "--ignore") -> InputError:
        advice = f"add {option} {column.index + 1}, or else --columns {_places(self.open)}"
        return self.table.error(f"{self.table.called(column.index)} {doubt}: {advice}")

    def _cells_name(self, column: Column) -> bool:
        """Whether a column's cells show that it names or counts the rows."""
        table, first = self.table, self.columns[0]
        others = [other for other in self.open[:20] if other is not column]
        if self.purpose.holds == "matrix":
            return column in (self.open[0], self.open[-1]) and self._names_a_matrix(column, others)
        is_one_word = not table.header and len(first.kinds) == 1  # "Point 1", split at its space
        if is_one_word and cells.COUNTER.fullmatch(cells.plain(first.sample[0])):
            return column.index < 2 and any(other.is_count for other in self.columns[1:2])
        if not column.is_text:
            numeric = [other for other in others if not other.is_text]
            return not table.bare and self._counts_rows(column, numeric)
        if not table.header and column.hides_numbers:
            cause = f"{quoted(column.sample[0])} could end in a value: put a separator before it"
            raise table.error(f"{cause}, or else add --ignore {column.index + 1}", 0)
        is_slip = len(column.sample) == 1 and column.index > 0 and not table.header
        is_category = not column.is_distinct and self.purpose.holds != "rewards"
        return not (is_slip or is_category or column.words in ("x", "y", "z"))

    def _counts_rows(self, column: Column, others: list[Column]) -> bool:
        """Serial numbers are values only beside others of their kind, or as points of a grid."""
        is_first, rows = not others or column.index < others[0].index, len(column.sample)
        is_unheaded, is_rewards = is_first and not column.words, self.purpose.holds == "rewards"
        is_feature = is_unheaded and self.purpose.label == "required"
        if is_feature and column.is_code and not any(other.is_code for other in others):
            raise self._ask(column, "could identify the rows")
        if is_rewards and column.is_whole and cells.LENGTH.fullmatch(column.words):
            raise self._ask(column, "could be a number of rounds, and no arm")
        is_pair = is_rewards and is_unheaded and column.is_count and rows == 2 <= len(others)
        if is_pair and not any(other.is_whole for other in others):
            raise self._ask(column, "could count the rows")
        if not column.is_serial(is_first) or all(c.rises or c.is_serial(False) for c in others):
            return False
        if self.purpose.label != "optional" and column.is_count:
            return True
        is_small = self.purpose.label == "optional" and (len(others) == 1 or rows < 4)
        if is_small and not column.words and all(other.is_whole for other in others):
            return False
        raise self._ask(column, "could count the rows")

    def _names_a_matrix(self, edge: Column, others: list[Column]) -> bool:
        """Words beside numbers are no values, and nor is a first column that is all its own."""
        is_alone = edge.is_text and all(edge.kinds.isdisjoint(c.kinds - {""}) for c in others)
        if is_alone and 2 * sum(column.is_text for column in others) < len(others):
            if not edge.is_distinct and edge.index and self.purpose.label == "never":
                raise self._ask(edge, "holds words, unlike the others")
            return edge.is_distinct or not edge.index  # names that repeat are refused as such
        if edge is not self.open[0] or self.table.bare:
            return False
        inner = set().union(*(column.kinds for column in self.open[1:]))
        is_named = cells.are_names(edge.sample, inner)
        if is_named and (edge.is_text or not self.purpose.any_numbers):
            return True
        if is_named or (edge.rises and len(edge.sample) > 2 and len(edge.kinds - inner) > 1):
            raise self._ask(edge, "could name the rows or hold values")
        return False

    def _label(self, left: list[Column]) -> Column | None:
        if len(self.told) > 1:
            raise self.table.error("--label takes one column")
        if self.told or self.purpose.label == "never" or not left:
            return next(iter(self.told), None)
        headed = [c for c in left if c.words in cells.LABELS and c not in self.picked]
        if self.purpose.label == "required":
            return self._last_unless_rivalled(left, headed)
        if len(headed) > 1:
            raise self.table.error(f"columns {_places(headed)} could each be labels: add --label")
        if label := next(iter(headed), None):  # "label" also means what is written beside a point
            is_caption = label.is_text and label.is_distinct and "label" in label.words
            is_side = self.choices.positive or label.sample[0].lower() in cells.SIDES
            return label if is_side or not is_caption else None
        # Among bare whole numbers, a middle column of 0 and 1 is likely to be a coordinate.
        is_plain = not self.table.header and all(column.is_whole for column in left)
        middle = [] if is_plain else left[1:20]
        for column in () if self.picked or self.table.bare else (left[-1], left[0], *middle):
            if self._could_be_labels(column):
                if column.words in cells.OUTCOMES and cells.are_bits(column.kinds):
                    return column
                raise self._ask(column, "looks like labels", "--label")
        return None

    def _last_unless_rivalled(self, left: list[Column], rivals: list[Column]) -> Column:
        first, last = next((c for c in left if not c.could_be_names), left[0]), left[-1]
        is_outcome = last.words in cells.OUTCOMES
        could_measure = last.is_whole and len(last.kinds) > 2 and not is_outcome
        if last.in_series and not first.in_series:
            rivals.append(first)
        if could_measure:
            bits = [c for c in left[:20] if last.is_distinct and cells.are_bits(c.kinds)]
            rivals += filter(self._could_be_labels, [first, *bits])
        if not is_outcome:
            outcomes = (c for c in self.open if c.words in cells.OUTCOMES and not c.in_series)
            rivals += [column for column in outcomes if len(column.kinds) == 2]
        if rivals and last not in rivals:
            cause = f"the labels could be in {self.table.called(rivals[0].index)} or in the last"
            options = f"--label {rivals[0].index + 1} or --label {last.index + 1}"
            raise self.table.error(f"{cause} column: give {options}")
        return last

    def _could_be_labels(self, column: Column) -> bool:
        """Whether a column has two values, and is unlike its neighbours in that or its heading."""
        others = [other for other in self.open[:20] if other is not column]
        if len(column.kinds) > 2 or not others or column.in_series:
            return False
        if len(values := set(self.table.column(column.index))) != 2:
            return False
        if all(value.lower() in cells.SIDES for value in values):
            return True
        enough = len(others) > 1 and len(column.sample) > 3
        varied = all(len(other.kinds) > 2 for other in others)
        if not column.words:
            return enough and varied and cells.are_bits(values)
        if column.words in cells.OUTCOMES or cells.are_bits(values):
            return len(column.sample) > 2
        return enough and not column.is_text and (varied or all(c.in_series for c in others))

    def _refuse_log(self) -> None:
        """A log has a row for each pull, and a column that says which arm was pulled."""
        for column in self.free if self.purpose.holds == "rewards" else ():
            repeats = (column.is_text or column.is_whole) and not column.is_distinct
            if repeats and cells.PULLED.fullmatch(column.words):
                cause = f"{self.table.called(column.index)} shows a log, with one value in a row"
                raise self.table.error(f"{cause}: a row needs one for every arm")

    def _refuse_text(self) -> None:
        """Name every column of text at once, so that the advice need be followed only once."""
        text = next((column for column in self.open if column.is_text), None)
        if not text or self.purpose.holds == "matrix":
            return
        words = {c: [cell for cell in c.sample if cells.is_text([cell])] for c in self.open}
        unfit = [column for column in self.open if column.is_text or len(words[column]) > 2]
        gaps = any(any(map(cells.is_missing, c.kinds)) for c in set(self.open) - set(unfit))
        advice = f"add --ignore {_places(unfit)}"
        advice += " --drop-incomplete" * (gaps and not self.choices.drop_incomplete)
        if self.purpose.label != "never" and not self.told:
            advice += f"; if it holds the labels, give --label {text.index + 1}"
        cause = f"{self.table.called(text.index)} holds text such as {quoted(words[text][0])}"
        raise self.table.error(f"{cause}, not numbers: {advice}")


def _places(columns: list[Column]) -> str:
    return as_option(column.index for column in columns)
