"""What cells and headings mean, and the words that the reader goes by."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, pairwise
from operator import eq

SAMPLE = 200
"""How many rows are enough to judge by."""

LABELS = ("label", "labels", "class", "target", "labelling", "labeling", "inside")
OUTCOMES = (*LABELS, "y", "outcome", "response")
TRUTH = {"true": "1", "yes": "1", "false": "0", "no": "0"}
SIGNS = {**TRUTH, **dict.fromkeys("+✓✔", "1"), **dict.fromkeys("-−✗✘", "0")}
CROSSES = {**dict.fromkeys("Xx×✓✔*•1", "1"), "": "0", ".": "0"}
SIDES = {**SIGNS, "in": "1", "inside": "1", "out": "0", "outside": "0"}

# Headings, as `plain` gives them. Those of COUNTER could head a value too, so they need evidence.
IDENTIFIER = re.compile(
    r"names?|index|idx|uuid|unnamed 0.*|(.+ )?(ids?|identifier)|id .+|row ?(names?|index|id)"
)
COUNTER = re.compile(
    r"[tin]|(point|row|round|step|trial|sample|case|record|obs|episode|iter|iteration|epoch)s?"
    r"|phase|segment|stage|block|arm"
    r"|time(stamp|step)?|date(time)?|day|week|month|year|period|#"
    r"|(.+ )?(no|nr|num|number|key|code|ref)"
    r"|\w+id|ts|game|turn|serial|subject|participant|patient|customer|user"
)
LENGTH = re.compile(r"(phase )?(length|duration|start|end)|(n |num )?(rounds|steps)")
MADE_UP = re.compile(r"(V|[Cc]olumn[ _]?)?\d+")
CORNER = re.compile(r"|(point|action|concept|row|set)s?|hypothesis|.+\\.+|(action|from) ?/.+")
PULLED = re.compile(r"(chosen )?(arm|action|choice|variant|item|treatment)( id)?")
SOURCES = ("source", "src", "from", "origin")
TARGETS = ("target", "tgt", "trg", "dst", "dest", "destination", "to")
# These head the ends of arcs too, but might just as well name vertices.
ENDS = re.compile(
    r"u v|i j|tail head|start end|parent child|sender (receiver|recipient)|source sink|ego alter"
    r"|(observer|play|played|action|arm) (observe[ds]?|reveal(s|ed)|see)|follower followee"
    r"|(?P<stem>\w+) 1 (?P=stem) 2|(?P<word>\w{3,}) a (?P=word) b"
)
WEIGHTS = ("weight", "weights", "w", "value", "count", "freq", "strength", "n")
TIMES = ("time", "timestamp", "t", "key")
MEMBERS = re.compile(r"id|name|(items?|elements?|members?|column|sets?)( \d+)?|v \d+")
NEIGHBOURS = re.compile(r"(out)?neighbou?rs|successors|adjacen(t|cy)(to|list)?|targets")
TOTAL = re.compile(r"((grand|sub) ?)?totals?:?|(sum|mean|average):?", re.IGNORECASE)
SPREAD = re.compile(
    r"(sd|std|st\.? ?dev|std\.? ?dev|var|variance|median|count)[.:]?", re.IGNORECASE
)
CAPTION = re.compile(r"(\d+ )?(edges|arcs|nodes|vertices):?", re.IGNORECASE)
UNIT = re.compile(
    r"[-:=]{3,}|[(\[].*[)\]]|[kcmµn]?[mgs](/.+|²|\^2)?|in|ft|deg|rad|sec|min|units?|°.?|[-%]|"
)

NOT_FINITE = re.compile(
    r"[-+]?(nan|inf|infinity|<?n/?a>?|null|none)|#\S+[!?]|#N/A|##+", re.IGNORECASE
)
_MISSING = re.compile(
    r"[-+]?nan|<?#?n/?a>?|#\S+[!?]|nat|null|none|\?*|…|\.+|[-–—]|--", re.IGNORECASE
)
# A digit first, unless a word follows, as in "2nd" or "5 points"; or an l or O for 1 or 0.
_NUMERIC = re.compile(r"\W{0,3}(\d(?![\d_ -]*+[^\W\d_]{2})|[lIO][.,]\d|sqrt\()")
# "12kg" must never pass for a name, though "1a", a date or a pair "(0,1)" may.
_QUANTITY = re.compile(r"(?!\d+[a-c]$|\d+([-/.:])\d+\1\d|\d+:\d\d|[(\[{].*,|#)\W{0,3}(\d|sqrt\()")
_WHOLE = re.compile(r"([-+]?\d{1,18})(?:[.,]0*)?(?:e[-+]?0+)?", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+|[#\\/]")


def plain(heading: str) -> str:
    """A heading as words in lower case.

    >>> plain("PassengerId"), plain("User_ID"), plain("x1")
    ('passenger id', 'user id', 'x 1')
    """
    return " ".join(_WORD.findall(heading[:200])).casefold()


def spelling(word: str) -> str:
    """A word without its spacing, full stop and letter case. "A" and "a" may differ."""
    text = " ".join(unicodedata.normalize("NFKC", word).split()).removesuffix(".")
    return text.casefold() if len(text) > 1 else text


def near_twins(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of words that are one word, spelt in two ways."""
    seen: dict[str, str] = {}
    return ((first, w) for w in words if (first := seen.setdefault(spelling(w), w)) != w)


def recur(words: Iterable[str], rows: Iterable[list[str]]) -> bool:
    """Whether one of these words comes up in the rows, other than in a copy of their own row."""
    wanted = set(words) - {""}
    return any(not wanted.isdisjoint(row) and row != words for row in rows)


def are_units(row: Sequence[str]) -> bool:
    is_unit = (UNIT.fullmatch(cell) and not looks_numeric(cell) for cell in row)
    return all(is_unit) and not set(row) <= {"-", ""}


def are_headings(row: Sequence[str], separator: str) -> bool:
    """Whether words are more like the names x and y1 than like a title."""
    if any(" " in cell or looks_numeric(cell) for cell in row):
        return False
    return separator != " " or len(row) == 1 or all(len(cell) <= 2 for cell in row[:2])


def is_sentence(row: Sequence[str]) -> bool:
    """Whether words have the capitals of "My graph", as a title has and headings have not."""
    return " ".join(row).capitalize() == " ".join(row)


def is_corner(heading: str) -> bool:
    """Whether a cell reads as the heading of a matrix's names."""
    words = plain(heading)
    return bool(words or not heading) and any(p.fullmatch(words) for p in (CORNER, IDENTIFIER))


def looks_numeric(cell: str) -> bool:
    """Whether a cell is meant as a number, well formed or not."""
    return bool(_NUMERIC.match(cell) or NOT_FINITE.fullmatch(cell)) or cell.lower() in TRUTH


def is_word(cell: str) -> bool:
    """Whether a cell has a letter, and is not meant as a number in digits."""
    return any(map(str.isalpha, cell)) and not (_NUMERIC.match(cell) or NOT_FINITE.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_missing_label(cell: str) -> bool:
    return is_missing(cell) and cell.casefold() not in ("none", "-")


def is_text(cells: Collection[str]) -> bool:
    """Whether there are words, and no cell is meant as a number."""
    if any(map(_QUANTITY.match, cells)):
        return False
    return not all(is_missing(c) or NOT_FINITE.fullmatch(c) or c.lower() in TRUTH for c in cells)


def whole(cell: str) -> int | None:
    """The whole number that a cell holds, however it is written."""
    if cell.isdecimal() and len(cell) < 19:
        return int(cell)
    if number := _WHOLE.fullmatch(cell.replace("−", "-")):
        return int(number[1])
    is_scientific = re.fullmatch(r"-?\d(\.\d{1,30})?[eE]\+(0\d|1[0-4])", cell)  # as NumPy writes 12
    return int(float(cell)) if is_scientific and float(cell).is_integer() else None


def steps(cells: Sequence[str]) -> set[int]:
    """The differences from each cell to the next; none unless all are whole numbers."""
    numbers = []
    for cell in cells:
        if (number := whole(cell)) is None:
            return set()
        numbers.append(number)
    return {after - before for before, after in pairwise(numbers)}


def is_count(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2, … or 1, 2, 3, …"""
    start = int("1" in cells[:1])
    return all(map(eq, cells, map(str, count(start))))


def is_clock(cells: Sequence[str]) -> bool:
    """Whether numbers never fall, and rise past what a reward could be."""
    if not all(re.fullmatch(r"\d+([.,]\d+)?", cell) for cell in cells):
        return False
    times = [float(cell.replace(",", ".")) for cell in cells]
    return times == sorted(times) and times[-1] > 1


def are_bits(cells: Collection[str]) -> bool:
    """Whether the cells hold nothing but 0 and 1, or −1 and 1, in digits or in words."""
    values = {whole(SIGNS.get(cell.lower(), cell)) for cell in set(cells)}
    return values <= {0, 1} or values <= {-1, 1}


def are_names(cells: Sequence[str], inner: set[str]) -> bool:
    """Whether a matrix's first row or column holds names, going by the values in the rest."""
    foreign = set(cells) - inner
    if not inner or not foreign or len(set(cells) - {""}) < len(cells):
        return False
    if is_text(cells) and not any(map(str.isdecimal, cells)):
        return len(foreign) == len(cells)
    strays = sum(not are_bits([cell]) for cell in foreign)  # just one is more likely a slip
    return are_bits(inner) and (strays > 1 or (strays == 1 and is_count(cells)))


def matching(names: Sequence[str], among: Sequence[str]) -> list[int]:
    """The place of each name among others, or -1. Letter case counts only if it tells two apart."""
    is_idle = all(len(set(map(str.casefold, each))) == len(each) for each in (names, among))
    key = str.casefold if is_idle else str
    places = {key(name): j for j, name in enumerate(among)}
    return [places.get(key(name), -1) for name in names]
