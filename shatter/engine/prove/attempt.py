"""The search for a proof that a class shatters no n points.

One solver proposes signs for the points. A second finds labellings that those signs do not admit,
and the first must then realise these too. It ends in a contradiction, or in signs that admit all.
"""

from array import array
from bisect import bisect_right
from collections.abc import Generator, Iterator
from functools import partial
from itertools import chain, combinations, count, islice

from shatter.certificates.clauses.cnf import Cnf
from shatter.certificates.clauses.labellings import Encoding
from shatter.certificates.replay import MAX_HINTS, MAX_WIDTH, Contradiction
from shatter.classes.base import ConceptClass
from shatter.classes.structure import Or
from shatter.errors import UndecidedError
from shatter.runtime import Deadline
from shatter.solvers.cadical import Cadical, Proof

type Work[T] = Generator[None, None, T]
"""Work that pauses every fraction of a second, so that other work can take a turn."""

_BATCH = 8
_SCAN_BETWEEN_PAUSES = 1024
_CLAUSES_BETWEEN_CHECKS = 4096
_MAX_PROOF_BYTES = 2**29  # before trimming; more would not trim to what `verify` accepts
_QUICK_STEPS, _QUICK_CLAUSES = 3000, 60_000
_ANY = "any"


class Attempt:
    def __init__(self, concepts: ConceptClass, n: int, deadline: Deadline) -> None:
        self.n, self.deadline = n, deadline
        self.labellings: list[str] = []
        self._written = count(1)
        self._literals, self._starts = array("i"), array("q", [0])
        self._firsts: list[int] = []
        """For each labelling, the place of its first clause. The laws come before them all."""
        self._solver, self._scanner = Cadical(with_proof=True), Cadical()
        self._cnf = cnf = Cnf(self._keep)
        self.encoding = Encoding(cnf, concepts.structure, concepts.dim, n)

        cnf.emit = partial(self._add, self._scanner)
        self._labels = [cnf.variable(f"{_ANY} label {p}") for p in range(n)]
        opposites = [-label for label in self._labels]
        self.encoding.separate(self.encoding.structure, self._labels, opposites, _ANY)
        cnf.emit = self._keep
        self._signs = [x for name, x in cnf.numbers.items() if not name.startswith(_ANY)]

    def run(self) -> Work[Contradiction | None]:
        """A proof, or None if the clauses can be satisfied, from which nothing follows."""
        while (yield from self._solve(self._solver)):
            true = set(self._solver.model())
            failing = yield from self._scan([x if x in true else -x for x in self._signs])
            if not failing:
                return None
            for labelling in failing:
                self._firsts.append(len(self._starts) - 1)
                self.labellings.append(labelling)
                self.encoding.realise(labelling)
            yield
        proof = self._solver.proof(self.deadline)
        if len(proof.steps) <= _QUICK_STEPS and len(self._starts) <= _QUICK_CLAUSES:
            proof = yield from self._prove_from(self._fewest(self._used(proof)))
        return self._contradiction(proof)

    def _solve(self, solver: Cadical) -> Work[bool]:
        while (answer := solver.advance(self.deadline)) is None:
            if solver.proof_bytes > _MAX_PROOF_BYTES:
                raise UndecidedError("the proof would be too large to check")
            yield
        return answer

    def _scan(self, signs: list[int]) -> Work[list[str]]:
        """The first few labellings that these signs do not admit."""
        failing, known = [], set(self.labellings)
        for tried, labelling in enumerate(self._candidates(), 1):
            if labelling not in known:
                known.add(labelling)
                labels = [x if bit == "1" else -x for x, bit in zip(self._labels, labelling)]
                if not self._scanner.solve(self.deadline, signs + labels):
                    failing.append(labelling)
            if len(failing) == _BATCH:
                break
            if not tried % _SCAN_BETWEEN_PAUSES:
                if failing:
                    break
                yield
        return failing

    def _candidates(self) -> Iterator[str]:
        """The alternating labellings, then all, from those that leave the parts least choice."""
        n, shared = self.n, "10" if isinstance(self.encoding.structure, Or) else "01"
        yield from ((pair * n)[:n] for pair in ("10", "01"))
        for some in chain.from_iterable(combinations(range(n), size) for size in range(n + 1)):
            yield "".join([shared[p not in some] for p in range(n)])

    # The clauses so far

    def _add(self, solver: Cadical, clause: list[int]) -> None:
        solver.add(clause)
        if not next(self._written) % _CLAUSES_BETWEEN_CHECKS:
            self.deadline.check()

    def _keep(self, clause: list[int]) -> None:
        self._add(self._solver, clause)
        self._literals.extend(clause)
        self._starts.append(len(self._literals))

    def _clause(self, place: int) -> list[int]:
        return self._literals[self._starts[place] : self._starts[place + 1]].tolist()

    def _places(self, labelling: int) -> range:
        """Where the clauses of a labelling are, or for −1, the laws."""
        bounds = [0, *self._firsts, len(self._starts) - 1]
        return range(bounds[labelling + 1], bounds[labelling + 2])

    def _used(self, proof: Proof) -> list[int]:
        return sorted({bisect_right(self._firsts, place) - 1 for place in proof.inputs} - {-1})

    # From a contradiction to a short certificate

    def _fewest(self, labellings: list[int]) -> list[int]:
        """Drop each labelling without which the rest are still quickly seen to contradict."""
        solver, switch = Cadical(), len(self._cnf.numbers) + 1
        for place in self._places(-1):
            solver.add(self._clause(place))
        for i in labellings:
            for place in self._places(i):
                solver.add([*self._clause(place), -(switch + i)])
        for dropped in reversed(labellings):
            rest = [switch + i for i in labellings if i != dropped]
            if dropped in labellings and solver.advance(self.deadline, rest) is False:
                labellings = sorted(x - switch for x in solver.core())
        return labellings

    def _prove_from(self, labellings: list[int]) -> Work[Proof]:
        solver = Cadical(with_proof=True)
        places = [place for i in (-1, *labellings) for place in self._places(i)]
        for place in places:
            solver.add(self._clause(place))
        yield from self._solve(solver)
        inputs, steps = solver.proof(self.deadline)
        return Proof([places[i] for i in inputs], steps)

    def _contradiction(self, proof: Proof) -> Contradiction:
        """Keep only the variables that the proof uses, numbered afresh."""
        widest = max((step.index(0) for step in proof.steps), default=0)
        if sum(map(len, proof.steps)) > MAX_HINTS or widest > MAX_WIDTH:
            raise UndecidedError("the proof would be too large to check")
        clauses = list(map(self._clause, proof.inputs))
        lemmas = (islice(step, step.index(0)) for step in proof.steps)
        used = sorted(set(map(abs, chain(*clauses, *lemmas))))
        number = {sign * old: sign * new for new, old in enumerate(used, 2) for sign in (1, -1)}
        names = ["", *self._cnf.numbers]

        def renumbered(step: tuple[int, ...]) -> tuple[int, ...]:
            end = step.index(0)
            return (*map(number.__getitem__, step[:end]), *step[end:])

        return Contradiction(
            tuple(self.labellings[i] for i in self._used(proof)),
            tuple(names[old] for old in used),
            tuple(tuple(map(number.__getitem__, clause)) for clause in clauses),
            tuple(map(renumbered, proof.steps)),
        )
