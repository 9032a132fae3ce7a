"""A table of witnesses as a Lean 4 file, which proves from a formula that points are shattered.

A reader need only agree with the definitions and the theorem's statement. Lean's kernel does the
rest, in rational arithmetic and with no library.
"""

import re
import textwrap
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import batched

from shatter.errors import InputError, printable
from shatter.exact.numbers import Point, number_text
from shatter.formulas.formula import Formula, coordinate_names
from shatter.formulas.printing import TEXT, Text
from shatter.formulas.tree import Node, Table, fold

_ROWS_IN_A_BLOCK = 64  # Lean's stack bounds the length of a list that is written out

_FILE = """\
{title}
-- Check this file with `lean FILE`: it prints the axioms used, and no error.

set_option maxRecDepth 100000
set_option maxHeartbeats 0
set_option linter.unusedVariables false

structure Point where
  ({coordinates} : Rat)
  deriving DecidableEq

/-- A member of the class is given by parameters that are `allowed`. -/
structure Parameters{fields}

def allowed (θ : Parameters) : Bool :=
  {where}

/-- Whether the member θ holds the point p. -/
def holds (θ : Parameters) (p : Point) : Bool :=
  {body}

/-- The points are distinct, and every labelling of them is that of some member. -/
def Shattered (points : List Point) : Prop :=
  points.Nodup ∧ ∀ label : Point → Bool, ∃ θ, allowed θ ∧ ∀ p ∈ points, holds θ p = label p

def points : List Point :=
  {points}

-- Only the statement of `shattered`, at the end, needs reading from here on.

{blocks}

/-- A member for each labelling, in the order of `labellings`. -/
def witnesses : List Parameters :=
  List.flatten {names}

def labellings : Nat → List (List Bool)
  | 0 => [[]]
  | n + 1 => (labellings n).flatMap fun rest => [false :: rest, true :: rest]

theorem mem_labellings (labels : List Bool) : labels ∈ labellings labels.length := by
  induction labels with
  | nil => simp [labellings]
  | cons first rest ih => cases first <;> simp [labellings, ih]

theorem all_allowed : witnesses.all allowed := by
  decide +kernel

theorem all_realised :
    (witnesses.map fun θ => points.map (holds θ)) == labellings points.length := by
  decide +kernel

theorem shattered : points.length = {count} ∧ Shattered points := by
  refine ⟨by decide +kernel, by decide +kernel, fun label => ?_⟩
  have listed := mem_labellings (points.map label)
  rw [List.length_map, ← eq_of_beq all_realised] at listed
  obtain ⟨θ, member, same⟩ := List.mem_map.mp listed
  exact ⟨θ, List.all_eq_true.mp all_allowed θ member, List.map_inj_left.mp same⟩

#print axioms shattered
"""


def lean_text(title: str, formula: Formula, points: Sequence[Point], table: Sequence[Point]) -> str:
    """Row m of the table has the parameters of the member that holds point i if bit i of m is 1."""
    if not formula.algebraic:
        raise InputError("Lean has no sin, cos or exp without Mathlib, so this cannot be exported")
    coordinates = coordinate_names(len(points[0]))
    names = {name: f"θ.{_field(name)}" for name in formula.parameters}
    names |= {name: f"p.{coordinates[axis]}" for name, axis in formula.axes.items()}
    fields = " ".join(map(_field, formula.parameters))
    batches = batched(table, _ROWS_IN_A_BLOCK, strict=False)
    blocks = {f"block{i}": rows for i, rows in enumerate(batches)}
    return _FILE.format(
        title="\n".join(f"-- {line}" for line in textwrap.wrap(printable(title), 97)),
        coordinates=" ".join(coordinates),
        fields=f" where\n  ({fields} : Rat)" if fields else "",
        where=_condition(formula.where, names),
        body=_condition(formula.body, names),
        points=_rows(points),
        blocks="\n\n".join(
            f"def {name} : List Parameters :=\n  {_rows(rows)}" for name, rows in blocks.items()
        ),
        names=_wrapped(f"[{', '.join(blocks)}]"),
        count=len(points),
    )


def _compared(op: str) -> Callable[[Text, Text], Text]:
    def words(left: Text, right: Text) -> Text:
        typed = any(map(str.isalpha, left.words + right.words))  # else Lean would take naturals
        return Text(f"{left.words if typed else f'({left.words} : Rat)'} {op} {right.words}", 1)

    return words


def _joined(op: str, empty: str) -> Callable[..., Text]:
    return lambda *parts: Text(f" {op} ".join(part.within(1) for part in parts) or empty, 0)


def _extreme(called: str) -> Callable[..., Text]:
    def of_two(left: Text, right: Text) -> Text:
        return Text.atom(f"({called} {_argument(left)} {_argument(right)})")

    return lambda *values: reduce(of_two, values)


def _argument(text: Text) -> str:
    return text.within(Text.atom("").binds)


_LEAN: Table = {
    **{op: TEXT[op] for op in ("number", "+", "*", "neg", "^")},
    **{op: _compared(sign) for op, sign in {"<=": "≤", "<": "<", "==": "=="}.items()},
    "abs": lambda value: Text.atom(f"(Rat.abs {_argument(value)})"),
    "min": _extreme("min"),
    "max": _extreme("max"),
    "indicator": lambda condition: Text.atom(f"(if {condition.words} then 1 else 0 : Rat)"),
    "not": lambda condition: Text.atom(f"(!({condition.words}))"),
    "and": _joined("&&", "true"),
    "or": _joined("||", "false"),
    "xor": _joined("^^", "false"),
}


def _field(name: str) -> str:
    """A longer name may be a keyword, or one that Lean makes for a structure, such as `mk`."""
    return name if re.fullmatch(r"[A-Za-z]([A-Za-z0-9_]*[0-9])?", name) else f"«{name}'»"


def _rows(rows: Sequence[Point]) -> str:
    return "[" + ",\n   ".join(f"⟨{', '.join(map(number_text, row))}⟩" for row in rows) + "]"


def _wrapped(text: str) -> str:
    return "\n    ".join(textwrap.wrap(text, 96, break_long_words=False, break_on_hyphens=False))


def _condition(node: Node, names: dict[str, str]) -> str:
    table = {**_LEAN, "name": lambda name: Text.atom(names[name])}
    return _wrapped(fold(node, table).words)
