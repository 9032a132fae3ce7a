"""Tables of words, where any row could be data: a game's feedback, and its outcomes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from shatter.errors import counted, listed, quoted
from shatter.io.formats.rows import Rows, filled
from shatter.io.tables.cells import is_corner
from shatter.io.tables.choices import Choices
from shatter.io.tables.columns import columns_of
from shatter.io.tables.header import lay_out
from shatter.io.tables.table import Purpose, Table


def find_sequence(
    rows: Rows, choices: Choices, is_known: Callable[[str], bool], names: Sequence[str]
) -> Table:
    """The one row or column of `names`, in any known spelling."""
    is_cut = rows.separator == " " and any(is_known(" ".join(row)) for row in rows.cells[:9])
    if is_cut:  # at the spaces within a word
        rows = replace(rows, cells=[[" ".join(row)] for row in rows.cells])
    table = lay_out(rows, Purpose("outcome", "matrix", is_value=is_known), choices)
    if choices.header is None and any(_is_slip(" ".join(table.header or ()), n) for n in names):
        raise table.error(f"{quoted(table.heading(0))} is nearly data: correct it, or add --header")
    if len(table.cells) == 1 and not table.header:
        words = [[word] for word in table.cells[0]]
        table = replace(table, cells=words, lines=[table.lines[0]] * len(words))
    ignored = table.chosen(choices.ignore)
    free = [c for c in columns_of(table) if c.index not in ignored and not c.is_named(table)]
    known = [c for c in free if 2 * sum(map(is_known, c.sample)) > len(c.sample)] or free
    if len(columns := table.chosen(choices.columns) or [c.index for c in known]) != 1:
        found = "several columns could hold" if columns else "no column holds"
        raise table.error(f"{found} {listed(names, 6)}: name one with --columns")
    return replace(table, values=columns).set_aside(set(range(table.width)) - set(columns))


def _is_slip(typed: str, word: str) -> bool:
    """Whether two words have the same letters, but for one that is added, lost or changed."""
    ours, theirs = Counter(typed[:100].casefold()), Counter(word[:100].casefold())
    return len(typed) > 2 and max((ours - theirs).total(), (theirs - ours).total()) < 2


def twin_of(numbers: Table, rows: Rows, choices: Choices) -> Table:
    """Any word can be a value, so it is the shape that tells values from names."""
    height, width, rows = len(numbers.cells), len(numbers.values), rows.compacted()
    shape = f"but {numbers.source.name} has {counted(height, 'row')} of {counted(width, 'value')}"
    size, start = counted(len(rows.cells), "row"), len(rows.cells) - height
    if start < 0:
        raise rows.error(f"{size}, {shape}; write - where a row is blank")
    full = rows.after(start).width
    fewest = max(width, min(full, 2))
    above = [row for row in rows.cells[:start] if fewest <= len(filled(row)) <= full]
    if rows.header is None:
        is_headed = above[-1:] == [rows.cells[start - 1]] and choices.header is not False
        header = [""] * (full - len(above[-1])) + above.pop()[:full] if is_headed else []
        rows = replace(rows, header=header).noting("with a header" if header else "no header")
    twin = lay_out(rows.after(start), numbers.purpose, choices)
    extra = twin.width - width
    is_cornered = extra == 1 and bool(twin.header) and is_corner(twin.heading(0))
    are_titles = all(rows.separator == " " and row[0].istitle() for row in above)
    if not are_titles or (twin.header and not (numbers.header or is_cornered)):
        raise twin.error(f"{size}, {shape}; give both a header, or neither")
    if twin.width == numbers.width:
        twin = replace(twin, values=numbers.values, naming=numbers.naming)
    elif is_cornered or not extra:
        twin = replace(twin, values=range(extra, twin.width), naming=0 if extra else None)
    else:
        raise twin.error(f"{counted(twin.width, 'column')}, {shape}; name the rows of both")
    _refuse_hidden_names(numbers, twin, choices)
    return twin


def _refuse_hidden_names(numbers: Table, twin: Table, choices: Choices) -> None:
    """A row or column of numbers may be names, if it alone is the same in both tables."""
    if choices.header is None and not twin.header:
        if sorted(twin.texts()[0]) == sorted(numbers.headings or ()):
            raise twin.error("this row could be a header, with a row missing: add a header", 0)
        if not numbers.header and _only_first_agrees(numbers.cells, twin.cells):
            raise numbers.error("both tables open with this row: add --header or --no-header", 0)
    are_values = numbers.values[0] == twin.values[0] == 0 and not choices.columns
    if are_values and _only_first_agrees([*zip(*numbers.cells)], [*zip(*twin.cells)]):
        advice = f"add --ignore 1 if it holds names, or else --columns 1-{len(numbers.values)}"
        raise numbers.error(f"both tables open with this column: {advice}", 0, 0)


def _only_first_agrees(ours: Sequence[Sequence[str]], theirs: Sequence[Sequence[str]]) -> bool:
    first, *rest = (a == b for a, b in zip(ours, theirs))
    return first and len(rest) > 1 and not all(rest) and len(set(ours[0])) == len(ours[0]) > 2
