"""Classes as users give them: a name, a formula, or an expression like "union(polygon(3), 2)"."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from inspect import isfunction

from shatter.classes import compositions, names
from shatter.classes.base import ConceptClass, WrongDimensionError
from shatter.classes.compositions import MAX_PARTS, Combination, Complement, Either, Xor
from shatter.classes.cone import MAX_DIMENSION, ConeClass
from shatter.classes.cone_leaf import ConeData
from shatter.classes.formula import FormulaClass
from shatter.classes.structure import Undeclared
from shatter.errors import InputError, quoted, whole_number
from shatter.formulas.formula import Formula
from shatter.formulas.parser import FUNCTIONS, Argument, Braced, Call, parse_call
from shatter.formulas.symbols import Definition, text_from

type ClassLike = ConceptClass | str | Definition

# A stored file may define its own class under any other name, so no word may ever be added.
_RESERVED = {*names.CATALOGUE, "union", "intersection", "complement"}


def concept_class(which: ClassLike, dim: int | None = None, k: int | None = None) -> ConceptClass:
    """The class that a name, a formula or an expression stands for.

    The dimension is 2 unless it is given or the class fixes it. `k` is the parameter of any class
    that is written without its own. A function of the coordinates and the parameters is a formula.

    >>> concept_class("union(polygon, 2)", k=3)
    union(polygon(3), 2) in dimension 2
    """
    if isinstance(which, str):
        return _Expression(which, dim, k, {}).read()
    if isfunction(which):
        dim = whole_number(2 if dim is None else dim, "the dimension", 1, MAX_DIMENSION)
        return concept_class(f"{{{text_from(which, dim)}}}", dim, k)
    if not isinstance(which, ConceptClass):
        raise InputError(f"{quoted(which)} is neither a concept class nor the name of one")
    if k is not None:
        raise InputError("k goes with a class's name, not with a class that is already made")
    return _in_dimension(which, dim)


def union(*parts: ClassLike | int, dim: int | None = None) -> ConceptClass:
    """The unions of one member of each class, or of so many members of one: `union("ball", 2)`."""
    return _combine("union", partial(Combination, "union"), parts, dim)


def intersection(*parts: ClassLike | int, dim: int | None = None) -> ConceptClass:
    """The intersections of one member of each class, or of so many members of one."""
    return _combine("intersection", partial(Combination, "intersection"), parts, dim)


def xor(*parts: ClassLike | int, dim: int | None = None) -> ConceptClass:
    """The symmetric differences of one member of each class, or of so many members of one."""
    return _combine("xor", Xor, parts, dim)


def either(*parts: ClassLike, dim: int | None = None) -> ConceptClass:
    """The sets that are a member of one class or another. A `union` takes a member of each."""
    if len(parts) < 2 or any(isinstance(part, int) for part in parts):
        raise InputError("write either(class, class, …)")
    return _combine("either", Either, parts, dim)


def complement(part: ClassLike, dim: int | None = None) -> ConceptClass:
    """The complements of a class's members."""
    return Complement(concept_class(part, dim))


def signed(part: ClassLike, dim: int | None = None) -> ConceptClass:
    """A class's members, and their complements too."""
    return compositions.signed(concept_class(part, dim))


_OF_SEVERAL: dict[str, Callable[..., ConceptClass]] = {
    "union": union,
    "intersection": intersection,
    "xor": xor,
    "either": either,
}
_OF_ONE: dict[str, Callable[..., ConceptClass]] = {"complement": complement, "signed": signed}


@dataclass(frozen=True)
class ClassData:
    """A class as a file stores it: its expression, and the definitions of a user's own parts."""

    name: str
    dim: int
    definitions: tuple[ConeData, ...] = ()

    @staticmethod
    def of(concepts: ConceptClass) -> ClassData:
        own = dict.fromkeys(leaf for leaf in concepts.leaves() if not is_catalogued(leaf))
        data = ClassData(concepts.name, concepts.dim, tuple(map(_definition, own)))
        if own and data.build().structure != concepts.structure:
            raise InputError(f"{concepts.name} cannot be stored: give each part a name of its own")
        return data

    def build(self) -> ConceptClass:
        own = {data.name: ConeClass.of(data, self.dim) for data in self.definitions}
        for name in own:
            _require_free(name)
        if len(own) < len(self.definitions):
            raise InputError("a class is defined twice")
        concepts = _Expression(self.name, self.dim, None, own).read()
        if unused := own.keys() - {leaf.name for leaf in concepts.leaves()}:
            raise InputError(f"{min(unused)} is defined, but is no part of {concepts.name}")
        return concepts


def is_catalogued(leaf: ConceptClass) -> bool:
    """Whether a class's name gives this very class back."""
    try:
        twin = concept_class(leaf.name, leaf.dim)
    except InputError:
        return False
    return type(twin) is type(leaf) if isinstance(twin.structure, Undeclared) else twin == leaf


def _definition(leaf: ConceptClass) -> ConeData:
    if type(leaf) is not ConeClass:
        raise InputError(f"{leaf.name} cannot be stored, as only its Python code defines it")
    _require_free(leaf.name)
    return leaf.leaf.data


def _require_free(name: str) -> None:
    if "(" in name or name in _RESERVED:
        raise InputError(f"a class of your own cannot be called {quoted(name)}")


def _in_dimension(concepts: ConceptClass, dim: int | None) -> ConceptClass:
    if dim not in (None, concepts.dim):
        raise WrongDimensionError(f"{concepts.name} lives in dimension {concepts.dim}, not {dim}")
    return concepts


def _combine(
    kind: str,
    compose: Callable[[Sequence[ConceptClass]], ConceptClass],
    parts: Sequence[ClassLike | int],
    dim: int | None,
) -> ConceptClass:
    dim = dim or next((part.dim for part in parts if isinstance(part, ConceptClass)), None)
    classes = [concept_class(part, dim) for part in parts if not isinstance(part, int)]
    if len(parts) == 2 and isinstance(parts[1], int) and classes:
        classes *= whole_number(parts[1], f"the number of parts of a {kind}", 1, MAX_PARTS)
    elif len(classes) < max(2, len(parts)):
        raise InputError(f"write {kind}(class, count) or {kind}(class, class, …)")
    return compose(classes) if len(classes) > 1 else classes[0]


class _Expression:
    """Builds the class of a formula, `name`, `name(k)` or `operation(argument, …)`."""

    def __init__(
        self, text: str, dim: int | None, k: int | None, own: Mapping[str, ConceptClass]
    ) -> None:
        self.text, self.k, self.own, self.k_used = text, k, own, False
        self.whole = Braced(text) if _is_formula(text) else parse_call(text)
        self.made: dict[Argument, ConceptClass | int] = {}
        self.dim = dim if dim is None else whole_number(dim, "the dimension", 1, MAX_DIMENSION)

    def read(self) -> ConceptClass:
        if self.dim is None:
            self.dim = self._usual_dimension()
        result = self._argument(self.whole)
        if isinstance(result, int):
            raise self._malformed()
        if self.k is not None and not self.k_used:
            raise InputError(f"{result.name} takes no further parameter k")
        return result

    def _usual_dimension(self) -> int:
        """That of the last coordinate in a formula, and at least 2 if a name leaves it open."""
        ends = list(_ends(self.whole))
        called = [end.name for end in ends if isinstance(end, Call)]
        if any(map(names.is_on_a_line, called)):
            return 1
        needed = [Formula.read(end.text).least_dim for end in ends if isinstance(end, Braced)]
        return max([2 if called else 1, *needed])

    def _argument(self, argument: Argument) -> ConceptClass | int:
        if argument not in self.made:
            self.made[argument] = self._build(argument)
        return self.made[argument]

    def _build(self, argument: Argument) -> ConceptClass | int:
        match argument:
            case Fraction() if argument.is_integer():
                return argument.numerator
            case Braced(text):
                return FormulaClass(text, self.dim)
            case Call(word, (), ()) if word in self.own:
                return self.own[word]
            case Call(word, parts, ()) if word in _OF_SEVERAL:
                return _OF_SEVERAL[word](*map(self._argument, parts), dim=self.dim)
            case Call(word, [Call() | Braced() as part], ()) if word in _OF_ONE:
                return _OF_ONE[word](self._argument(part))
            case Call(word) if word in _OF_ONE:
                raise InputError(f"write {word}(class)")
            case Call(word, (), ()):
                takes_k = names.takes_k(word)
                self.k_used |= takes_k
                return self._named(word, self.k if takes_k else None)
            case Call(word, [Fraction() as k], ()) | Call(word, (), [("k", Fraction() as k)]):
                if k.is_integer():
                    return self._named(word, k.numerator)
        raise self._malformed()

    def _named(self, name: str, k: int | None) -> ConceptClass:
        return _in_dimension(names.named(name, self.dim or 2, k), self.dim)

    def _malformed(self) -> InputError:
        return InputError(
            f"{quoted(self.text)} is not a class: write one like union(polygon(3), 2)"
        )


def _ends(argument: Argument) -> Iterator[Argument]:
    """The parts of an expression that are not operations."""
    if isinstance(argument, Call) and argument.name in _OF_SEVERAL | _OF_ONE:
        for part in argument.arguments:
            yield from _ends(part)
    else:
        yield argument


def _is_formula(text: str) -> bool:
    """Whether it has a formula's signs or functions, and does not begin as an operation does."""
    first = re.split(r"[({]", text, maxsplit=1)[0].strip().lower()
    if first in _OF_SEVERAL | _OF_ONE or text.lstrip().startswith("{"):
        return False
    return first in FUNCTIONS or bool(re.search(r"[<>≤≥≠+*^]|(?<!\(k)=", text))
