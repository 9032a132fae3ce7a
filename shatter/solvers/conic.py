"""Does a rational subspace meet an open cone? An exact point of both, or an exact proof of no.

By the separation theorem, either the subspace holds a point inside the cone, or its orthogonal
complement holds a nonzero point of the closed cone: a *separator*. Small problems are settled by
exact steps alone, unless the caller chose a solver. Otherwise cvxpy proposes one or the other, and
the proposal is made exact and checked.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain

from shatter.errors import UndecidedError
from shatter.exact import matrices
from shatter.exact.cones import Cone, nonpositive_direction
from shatter.exact.matrices import combination, dot, integral, product, transpose
from shatter.exact.rounding import shortest
from shatter.runtime import Deadline, report
from shatter.solvers import linear
from shatter.solvers.choice import chosen_solver
from shatter.solvers.faces import Face

type Vectors = Sequence[Sequence[int]]

_EXACT_DIMENSION = 24  # above this, floating point is quicker than the exact simplex method
_ROUNDS = 80  # each round of rescaling sees about four digits further
_SHORTEN_UP_TO = 120
_LONGEST_CUT = 2000  # bits


@dataclass(frozen=True)
class Inside:
    """Coefficients that combine the spanning vectors into a point inside the cone."""

    coefficients: list[int]


@dataclass(frozen=True)
class Separator:
    """A nonzero point of the closed cone that is orthogonal to every spanning vector."""

    vector: list[int]


def meet(
    cone: Cone,
    span: Vectors,
    deadline: Deadline,
    roomy: bool = False,
    view: Callable[[], Face | None] = lambda: None,
) -> Inside | Separator:
    """Decide whether the span of some integer vectors meets the cone.

    With `roomy`, a point is taken from well inside. A doubtful case is tried again in the
    coordinates that `view` gives, if any. Raises UndecidedError where the only separators are
    irrational, and TimeoutError at the deadline.

    >>> meet(Cone(2), [[1, -1]], Deadline())
    Separator(vector=[1, 1])
    """
    if not cone.centre:
        return Inside([0] * len(span))
    if not any(map(any, span)):
        return Separator(cone.centre)
    answer = None if roomy or chosen_solver() else _exactly(cone, span, deadline)
    try:
        return answer or _by_rescaling(cone, span, deadline, _ROUNDS)
    except UndecidedError:
        if not (change := view()):
            raise
    seen = [change.restrict(vector) for vector in span]
    answer = _by_rescaling(cone, seen, deadline, _ROUNDS, balance=False)
    return answer if isinstance(answer, Inside) else Separator(change.extend(answer.vector))


def _exactly(cone: Cone, span: Vectors, deadline: Deadline) -> Inside | Separator | None:
    if len(span) > _EXACT_DIMENSION:
        return None
    if not cone.blocks:
        return _by_cuts(cone, span, deadline)
    # One 2×2 block is a circular cone, for which projecting the centre always decides.
    answer = _by_projection(cone, span, cone.centre)
    if not answer and not cone.scalars:
        answer = _by_newton(cone, span, deadline)
    return answer or (_by_cuts(cone, span, deadline) if len(span) <= 3 else None)


def _by_projection(cone: Cone, span: Vectors, target: Sequence[int]) -> Inside | Separator | None:
    """Split a vector into parts along and across the span, and see if either is an answer."""
    products = product([cone.paired(vector) for vector in span], transpose([*span, target]))
    solution = matrices.solve([row[:-1] for row in products], [row[-1] for row in products])
    assert solution is not None  # normal equations always have one
    *coefficients, scale = integral([*solution, 1])
    along = combination(coefficients, span)
    if cone.contains(along):
        return Inside(coefficients)
    across = [scale * t - a for t, a in zip(target, along)]
    if any(across) and cone.contains(across, strictly=False):
        return Separator(integral(across))
    return None


def _by_newton(cone: Cone, span: Vectors, deadline: Deadline) -> Inside | Separator | None:
    """A guess in floating point that is quicker than cvxpy's, but only for clear cases."""
    from shatter.solvers import newton

    basis = matrices.basis_rows(span)
    rows, sizes = newton.scaled([span[i] for i in basis])
    if (found := newton.guess(cone, rows, deadline, steps=25)) is None:
        return None
    near = [Fraction(x) for x in found.vector]
    if found.across:
        answer = _by_projection(cone, span, integral(near))
        return _shortened(cone, span, answer.vector) if isinstance(answer, Separator) else answer
    used = {i: x / size for i, x, size in zip(basis, near, sizes)}
    coefficients = integral([used.get(i, 0) for i in range(len(span))])
    return Inside(coefficients) if cone.contains(combination(coefficients, span)) else None


def _by_cuts(cone: Cone, span: Vectors, deadline: Deadline) -> Inside | Separator | None:
    """Exact linear programs, in which vᵀBv > 0 for a few v stands in for "B is definite".

    Each v is cut short, or the numbers would grow several times longer in every round.
    """
    cuts: list[list[int]] = []
    for _ in range(8):
        rows: list[matrices.Vector] = [*transpose(span)[: cone.scalars]]
        if not rows and not cuts:
            cuts.append(cone.centre)
        rows += [tuple(dot(cone.paired(cut), vector) for vector in span) for cut in cuts]
        result = linear.solve_homogeneous(rows, deadline=deadline)
        if isinstance(result, linear.Infeasible):
            y = integral(result.y)
            vector = combination(y[cone.scalars :], cuts) if cuts else [0] * len(cone.centre)
            return Separator([*y[: cone.scalars], *vector[cone.scalars :]])
        coefficients = integral(result.x)
        blocks = cone.split(combination(coefficients, span))[1]
        directions = [nonpositive_direction(block) for block in blocks]
        if not any(directions):
            return Inside(coefficients)
        vectors = [
            shortest(v, partial(_refutes, b)) if v else [0] * len(b)
            for v, b in zip(directions, blocks)
        ]
        if max(map(abs, chain(*vectors))).bit_length() > _LONGEST_CUT:
            break
        cuts.append(cone.join([0] * cone.scalars, (product(transpose([v]), [v]) for v in vectors)))
    return None


def _refutes(block: Vectors, v: list[int]) -> bool:
    return any(v) and dot(v, combination(v, block)) <= 0


def _by_rescaling(
    cone: Cone, span: Vectors, deadline: Deadline, rounds: int, balance: bool = True
) -> Inside | Separator:
    """Solve in floating point; where that cannot see the answer, magnify and solve again."""
    from shatter.solvers.magnifier import Magnifier

    view = Magnifier(cone, span, deadline, balance)
    tried: set[Face] = set()
    for round_ in range(rounds):
        report(f"solving a conic program of {len(span):,} variables, round {round_ + 1}")
        proposal = view.propose()
        if proposal.margin > 0:
            coefficients = view.coefficients(proposal)
            if cone.contains(combination(coefficients, span)):
                return Inside(coefficients)
        # A separator on the boundary of the cone does not survive rounding, but inside its own
        # face it does. A smaller face also makes a shorter proof.
        for face in view.faces(proposal):
            if face not in tried and face.cone != cone:
                tried.add(face)
                if separator := _within(face, span, deadline, rounds // 8):
                    return separator
        if proposal.margin < 0:
            answer = _by_projection(cone, view.span, view.separator(proposal))
            if isinstance(answer, Separator):
                return _shortened(cone, span, view.restore(answer.vector))
        view.magnify(proposal)
    if not cone.blocks and (answer := _by_cuts(cone, span, deadline)):
        return answer
    raise UndecidedError("the case is on a knife edge, and no rational proof was found either way")


def _within(face: Face, span: Vectors, deadline: Deadline, rounds: int) -> Separator | None:
    smaller = [face.restrict(vector) for vector in span]
    if not any(map(any, smaller)):
        return Separator(face.extend(face.cone.centre)) if face.cone.centre else None
    smaller = [smaller[i] for i in matrices.basis_rows(smaller)]
    try:
        answer = _exactly(face.cone, smaller, deadline)
        if not answer and rounds:
            answer = _by_rescaling(face.cone, smaller, deadline, rounds)
    except UndecidedError:
        return None
    return Separator(face.extend(answer.vector)) if isinstance(answer, Separator) else None


def _shortened(cone: Cone, span: Vectors, separator: list[int]) -> Separator:
    if len(separator) > _SHORTEN_UP_TO:
        return Separator(separator)
    basis = matrices.kernel([cone.paired(vector) for vector in span], len(separator))
    coordinates = matrices.solve(transpose(basis), separator)
    assert coordinates is not None

    def serves(short: list[int]) -> bool:
        return any(short) and cone.contains(combination(short, basis), strictly=False)

    return Separator(integral(combination(shortest(coordinates, serves), basis)))
