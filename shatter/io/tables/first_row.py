"""A first row that could pass for data, and may yet count the rows or head the columns."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, compress, filterfalse, zip_longest

from shatter.errors import InputError, quoted
from shatter.io.formats.entries import is_number
from shatter.io.formats.rows import filled
from shatter.io.tables import cells
from shatter.io.tables.cells import SAMPLE, is_count, is_word, plain, recur
from shatter.io.tables.table import Purpose, Table


def question(table: Table, role: str) -> InputError:
    row = quoted(" ".join(filled(table.cells[0])))
    return table.error(f"{row} could {role}: add --header or --no-header", 0)


def counts(table: Table) -> tuple[int, int]:
    """How many rows or vertices the opening numbers count, or 0; and how many rows they take."""
    rows, holds = table.cells, table.purpose.holds
    height = 2 if [len(filled(row)) for row in rows[:2]] == [1, 1] and holds != "sets" else 1
    opening, body = filled(chain(*rows[:height])), rows[height:]
    if table.bare or len(body) < 3 - (holds == "arcs") or not rows[0][0] or not _up_to(opening):
        return 0, 0
    numbers, size, width = list(map(int, opening)), len(body), len(body[0])
    if holds == "arcs":
        return _counts_of_graph(numbers, body), height
    if holds == "sets":
        others = [n for n in numbers[:2] if n != size] or numbers[1:2]
        fits = size in numbers[:2] and len(numbers) < 4 and len(set(map(len, rows))) > 1
        return size * (fits and _up_to(filled(set(chain(*body))), *others[:1])), height
    unlabelled = [size, width - (width > 2)]
    fits = numbers in ([size], [size, width], [width, size], unlabelled) and width >= height
    return size * fits, height


def _counts_of_graph(numbers: list[int], arcs: list[list[str]]) -> int:
    """The number of vertices, if the numbers count them, the edges or both."""
    if numbers[1:] not in ([], [len(arcs)], [numbers[0], len(arcs)]):
        return 0
    if not all(any(row[1:2]) for row in arcs):
        return 0
    size, vertices = numbers[0], {cell for row in arcs for cell in row[:2]}
    if len(vertices) == size or (len(vertices) < size and _up_to(vertices, size)):
        return size
    return len(vertices) if numbers == [len(arcs)] else 0


def _up_to(numbers: Iterable[str], most: int = 10**9) -> bool:
    return all(cell.isdecimal() and len(cell) < 10 and int(cell) <= most for cell in numbers)


def lacks_corner(row: list[str], below: list[list[str]], purpose: Purpose) -> bool:
    """R and pandas put no heading above the names or numbers of the rows."""
    names = [other[0] for other in below]
    is_shorter = all(names) and all(len(other) == len(row) + 1 for other in below)
    return is_shorter and (is_count(names) if purpose.is_list else len(set(names)) == len(names))


def is_header(table: Table) -> bool:
    """Whether the first row is shown to be a header."""
    first, *below = table.cells[:SAMPLE]
    if not below or len(first) > len(below[0]) or table.purpose.holds == "sets":
        return False
    names, headings, words = [row[0] for row in below], first[1:], list(filter(is_word, first))
    if table.purpose.is_list:  # an arc has a source, so this is the corner of pandas or R
        return not first[0] and len(first) > 2 and (is_count(headings) or words == headings)
    if headings and is_count(first) and lacks_corner(first, below, table.purpose):
        return True
    if cells.is_corner(first[0]) and headings and len(set(headings)) == len(headings):
        named = all(names) and cells.is_text(names) and not any(map(cells.is_corner, names))
        numbered = is_count(headings) and (len(first) > 2 or headings == ["0"] == names[:1])
        if named or (numbered and all(names)) or headings == names:
            return True
    could_name = table.purpose.holds == "matrix" and (words or not table.bare)
    inner = {cell for row in below for cell in row[1:]} if could_name else set()
    if cells.are_names(first[not first[0] :], set(filterfalse(cells.is_missing_label, inner))):
        could_be_values = table.purpose.any_numbers and all(map(is_number, filled(first)))
        if could_be_values and not _numbers_columns(first):
            raise question(table, "be a header or values")
        return True
    if sorted(map(str.lower, first)) in (["no", "yes"], ["false", "true"]):
        return not any(map(is_word, chain(*below)))
    is_outcome = any(plain(word) in cells.OUTCOMES for word in words)
    return is_outcome and _numbers_columns(first) and not recur(words, below)


def doubt(table: Table) -> str | None:
    """What else the first row could do, if it stands out from those below."""
    first, *below = table.cells[:SAMPLE]
    words = list(filter(is_word, first))
    if len(below) < 2 or table.bare or recur(words, below):
        return None
    if table.purpose.is_list and is_word(first[0]):
        return "be a title or a header" if _stands_apart(table) else None
    is_series = first == ["0"] and len(below) > 2 and not table.purpose.is_list  # of pandas
    if not (is_series or _numbers_columns(first)):
        return None
    columns = ([*filterfalse(cells.is_missing, c)] for c in zip_longest(*below, fillvalue=""))
    foreign = [_is_foreign(cell, column, table.purpose) for cell, column in zip(first, columns)]
    if table.purpose.holds == "sets":  # pandas pads short rows
        is_unlike = all(foreign) or (first[0] in ("", "0") and not all(row[-1] for row in below))
    elif table.purpose.is_list or len(first) <= 2:  # plenty of points and arcs are (0, 1)
        is_unlike = all(foreign[:2])
    elif words:
        is_unlike = any(compress(foreign, map(is_word, first)))
    else:
        is_unlike = any(foreign) or (first[0] == "0" and table.purpose.holds != "matrix")
    return "number the columns" if is_unlike else None


def _numbers_columns(row: list[str]) -> bool:
    numbers = [cell for cell in row if cell and not is_word(cell)]
    return all(map(str.isdecimal, numbers)) and cells.steps(numbers) == {1}


def _is_foreign(cell: str, column: list[str], purpose: Purpose) -> bool:
    """Whether a cell is of another kind than those below it, or is none of their few values."""
    has_few = 2 * len(set(column)) <= len(column) and not purpose.is_list
    are_decimals = not any(other.lstrip("-+").isalnum() for other in column)
    is_unlike = is_word(cell) != cells.is_text(column) or (are_decimals and not is_word(cell))
    return cell not in column and (has_few or is_unlike)


def _stands_apart(table: Table) -> bool:
    """Whether the first row of a list, whose words never come up again, is unlike the others."""
    (first, *below), lines = map(filled, table.cells[: 10 * SAMPLE]), table.lines
    if recur(filter(is_word, first), below):
        return False
    if table.purpose.holds == "sets":
        is_made_up = all(cells.MEMBERS.fullmatch(plain(word)) for word in first)
        is_named = not any(map(is_word, first[1:])) and all(is_word(row[0]) for row in below)
        is_set_off = " " in first[0] or lines[1] - lines[0] > lines[2] - lines[1]
        return is_made_up or (is_set_off and not is_named)
    times = Counter(chain.from_iterable(row[:2] for row in below))
    others_meet = all(any(times[cell] > 1 for cell in row[:2]) for row in below)
    is_longer = table.separator == " " and len(first) > 2 == max(map(len, below))
    return len(below) > 2 and any(map(is_word, first[1:2])) and (others_meet or is_longer)
