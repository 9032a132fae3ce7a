"""The Boolean classes of the textbooks, on the vectors of k bits x1, …, xk.

A function is its truth table: an integer in which bit v is its value on the vector v. Each class
maps its functions to names, and keeps the shortest description of each.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from shatter.finite.concepts import FiniteClass

type Functions = dict[int, str]

# Every threshold function of up to 5 bits has whole weights no larger than these (Muroga, 1971).
_LARGEST_WEIGHTS = {1: 1, 2: 1, 3: 2, 4: 3, 5: 5}


def cube(k: int) -> tuple[NDArray[np.int64], list[str]]:
    """The vectors of k bits, and their names."""
    vectors = np.arange(2**k)[:, None] >> np.arange(k)[::-1] & 1
    return vectors, [f"{vector:0{k}b}" for vector in range(2**k)]


def _as_class(functions: Functions, k: int) -> FiniteClass:
    width = (2**k + 7) // 8
    data = np.frombuffer(b"".join(f.to_bytes(width, "little") for f in functions), np.uint8)
    table = np.unpackbits(data.reshape(-1, width), axis=1, count=2**k, bitorder="little")
    return FiniteClass.from_table(table, cube(k)[1], list(functions.values()))


def _true(k: int) -> int:
    return (1 << (1 << k)) - 1


def _literals(k: int) -> Iterator[Functions]:
    """Each bit with its negation."""
    for i, column in enumerate(cube(k)[0].T, 1):
        table = sum(1 << vector for vector in np.flatnonzero(column).tolist())
        yield {table: f"x{i}", table ^ _true(k): f"¬x{i}"}


def _terms(k: int) -> Functions:
    terms = {_true(k): ""}
    for literals in _literals(k):
        for (term, text), (literal, name) in product(terms.items(), literals.items()):
            terms[term & literal] = f"{text}∧{name}" if text else name
    return {0: "false"} | terms | {_true(k): "true"}


def conjunctions(k: int) -> FiniteClass:
    return _as_class(_terms(k), k)


def dnf(most_terms: int, k: int) -> FiniteClass:
    terms = _terms(k)
    functions, latest = dict(terms), terms
    for _ in range(most_terms - 1):
        longer = {}
        for (function, text), (term, name) in product(latest.items(), terms.items()):
            if function | term not in functions:
                functions[function | term] = longer[function | term] = f"{text} ∨ {name}"
        latest = longer
    return _as_class(functions, k)


def decision_lists(k: int) -> FiniteClass:
    literals = [literal for pair in _literals(k) for literal in pair.items()]
    functions = {0: "0", _true(k): "1"}
    latest = dict(functions)
    while latest:
        longer = {}
        for (rest, text), (literal, name) in product(latest.items(), literals):
            for label, function in enumerate((rest & ~literal, rest | literal)):
                if function not in functions:
                    functions[function] = longer[function] = f"{name}→{label}; {text}"
        latest = longer
    return _as_class(functions, k)


def symmetric_functions(k: int) -> FiniteClass:
    (vectors, points), choices = cube(k), cube(k + 1)[0].astype(bool)
    names = ["sum in {" + ",".join(map(str, np.flatnonzero(sums))) + "}" for sums in choices]
    return FiniteClass.from_table(choices[:, vectors.sum(axis=1)], points, names)


def threshold_functions(k: int) -> FiniteClass:
    """Weights of at least 0 give the rising functions, and negating bits gives the others."""
    rising: dict[int, tuple[tuple[int, ...], int]] = {}
    vectors, places = cube(k)[0], 1 << np.arange(2**k)
    for weights in sorted(product(range(_LARGEST_WEIGHTS[k] + 1), repeat=k), key=sum):
        tables = (vectors @ weights >= np.arange(sum(weights) + 2)[:, None]) @ places
        for level, table in enumerate(tables.tolist()):
            rising.setdefault(table, (weights, level))
    every, levels = map(np.array, zip(*rising.values()))
    functions: Functions = {}
    for negated in vectors:
        signed, shifted = every * (1 - 2 * negated), levels - every @ negated
        tables = (signed @ vectors.T >= shifted[:, None]) @ places
        for table, row, level in zip(tables.tolist(), signed.tolist(), shifted.tolist()):
            functions.setdefault(table, f"{row}·x ≥ {level}")
    return _as_class(functions, k)
