"""The evidence on one column: what its heading says, and what its first cells show."""

import re
from collections import Counter

from shatter.io.formats.entries import is_number
from shatter.io.tables import cells
from shatter.io.tables.table import Table


class Column:
    def __init__(self, index: int, words: str, sample: tuple[str, ...], in_series: bool) -> None:
        self.index, self.sample, self.kinds = index, sample, set(sample)
        self.words = words
        """The heading, in lower case. One that a program made up, such as V1, says nothing."""
        self.in_series = in_series
        """Whether it is headed as coordinates are: x, y, z, or u, v, or x1, x2."""
        self.is_distinct = len(self.kinds) == len(sample)
        self.is_text = cells.is_text(self.kinds)
        self.is_whole = all(cells.whole(cell) is not None for cell in sample[:20])
        self.is_count = self.is_whole and len(sample) > 1 and cells.is_count(sample)
        self.steps = cells.steps(sample) if self.is_whole and self.is_distinct else set()
        self.rises = min(self.steps, default=0) > 0

    @property
    def could_be_names(self) -> bool:
        return len(self.sample) > 2 and (self.rises or (self.is_text and self.is_distinct))

    @property
    def is_code(self) -> bool:
        """Whether it holds whole numbers that are as long as codes, and hardly repeat."""
        is_varied = 5 * len(self.kinds) > 4 * len(self.sample) > 12
        return is_varied and all(cell.isdecimal() and len(cell) > 4 for cell in self.sample)

    @property
    def hides_numbers(self) -> bool:
        """Whether each cell is a word and then a number, as in "A 1.5", that is no serial one."""
        ends = [cell.partition(" ")[2].rpartition(" ")[2] for cell in self.sample]
        return len(ends) > 1 and all(map(is_number, ends)) and min(cells.steps(ends), default=0) < 1

    def is_serial(self, first: bool) -> bool:
        """Whether it looks like serial numbers. Few rows are evidence only in the first column."""
        rows = len(self.sample)
        if self.in_series or not self.steps or rows < (3 if first else 6):
            return False
        if self.is_count or (first and cells.COUNTER.fullmatch(self.words)):
            return True
        if rows < 6:
            return self.rises and len(self.steps) == 1 and (rows > 3 or bool(self.words))
        return self.rises or cells.steps(sorted(self.sample, key=lambda c: (len(c), c))) == {1}

    def is_named(self, table: Table) -> bool:
        """Whether its heading, or the file's notation, says that it names or counts the rows."""
        purpose, heading, rows = table.purpose, table.heading(self.index), len(self.sample)
        is_matrix = purpose.holds == "matrix"
        if table.named and self.index == 0:
            return True
        if not table.header or len(table.header) == 1:
            return False
        if self.index == 0 and (not heading or (is_matrix and cells.is_corner(heading))):
            return not heading or self.is_distinct or self.is_text
        if cells.IDENTIFIER.fullmatch(self.words):
            return self.is_distinct or not is_matrix
        if self.words in ("label", "labels"):
            return purpose.label == "never" and not is_matrix
        if not cells.COUNTER.fullmatch(self.words) or rows < 2 + is_matrix:
            return False
        if is_matrix and table.bare:  # a loss may well be 0, 1, 2
            return self.is_count and "0" not in self.kinds
        if purpose.label == "optional":  # and time may be a coordinate
            return self.is_count
        ticks = purpose.label == "never" and not is_matrix and cells.is_clock(self.sample)
        dates = self.is_distinct and all(" " in cell for cell in self.sample)
        return self.is_count or ticks or dates or (self.rises and rows > 2)


def columns_of(table: Table) -> list[Column]:
    headings = table.header or [""] * len(table.cells[0])
    words = ["" if cells.MADE_UP.fullmatch(h) else cells.plain(h) for h in headings]
    # What x 1 and x 2 have in common, or pos x and pos y.
    stems = [re.sub(r"\b[xyz]\b|\d+$", "#", word.replace("#", "")) for word in words]
    times = Counter(stems)

    def in_series(j: int, word: str) -> bool:
        if headings[j] == "x" or ("#" in stems[j] and times[stems[j]] > 1):
            return True  # y alone is an outcome, and R heads its row numbers X
        beside = [other for other in words[max(j - 1, 0) : j + 2] if len(other) == 1]
        return len(word) == 1 and any(abs(ord(word) - ord(other)) == 1 for other in beside)

    samples = enumerate(zip(words, zip(*table.cells[: cells.SAMPLE])))
    return [Column(j, word, sample, in_series(j, word)) for j, (word, sample) in samples]
