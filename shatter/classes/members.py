"""Members of concept classes, in their natural forms. Each tests membership exactly."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal

from shatter.errors import InputError
from shatter.exact.matrices import Vector
from shatter.exact.numbers import Exact, Point, number_text, vector_text
from shatter.exact.polynomials import Polynomial, variables, weighted_sum
from shatter.formulas.formula import Formula
from shatter.formulas.parser import parse
from shatter.io.documents import ByKind


class Algebraic:
    """A member that is the set where a polynomial is at most 0."""

    @cached_property
    def inequality(self) -> Polynomial:
        raise NotImplementedError

    def __contains__(self, point: Point) -> bool:
        return self.inequality(point) <= 0


@dataclass(frozen=True, repr=False)
class Sublevel(Algebraic):
    polynomial: Polynomial
    kind: Literal["sublevel"] = "sublevel"

    @cached_property
    def inequality(self) -> Polynomial:
        return self.polynomial

    def __repr__(self) -> str:
        return f"the set {self.polynomial} ≤ 0"


@dataclass(frozen=True, repr=False)
class Halfspace(Algebraic):
    """normal · x ≤ offset."""

    normal: Point
    offset: Exact
    kind: Literal["halfspace"] = "halfspace"

    @cached_property
    def inequality(self) -> Polynomial:
        return weighted_sum(self.normal, variables(len(self.normal))) - self.offset

    def __repr__(self) -> str:
        if not any(self.normal):
            return "the whole space" if self.offset >= 0 else "the empty set"
        return f"the half-space {self.inequality + self.offset} ≤ {number_text(self.offset)}"


@dataclass(frozen=True, repr=False)
class Threshold(Algebraic):
    """x ≥ start."""

    start: Exact
    kind: Literal["threshold"] = "threshold"

    @cached_property
    def inequality(self) -> Polynomial:
        return self.start - variables(1)[0]

    def __repr__(self) -> str:
        return f"the ray x ≥ {number_text(self.start)}"


@dataclass(frozen=True, repr=False)
class Ball(Algebraic):
    center: Point
    radius_squared: Exact
    kind: Literal["ball"] = "ball"

    @cached_property
    def inequality(self) -> Polynomial:
        squares = [x * x for x in _from(self.center)]
        return weighted_sum([1] * len(squares), squares) - self.radius_squared

    def __repr__(self) -> str:
        radius = number_text(self.radius_squared)
        return f"the ball with centre {vector_text(self.center)} and squared radius {radius}"


@dataclass(frozen=True, repr=False)
class Ellipsoid(Algebraic):
    """(x − center)ᵀ matrix (x − center) ≤ 1."""

    center: Point
    matrix: tuple[Point, ...]
    kind: Literal["ellipsoid"] = "ellipsoid"

    def __post_init__(self) -> None:
        if {len(self.matrix), *map(len, self.matrix)} != {len(self.center)}:
            raise InputError("an ellipsoid's matrix has a row and a column for each coordinate")

    @cached_property
    def inequality(self) -> Polynomial:
        shifted = _from(self.center)
        terms = [x * weighted_sum(row, shifted) for x, row in zip(shifted, self.matrix)]
        return weighted_sum([1] * len(terms), terms) - 1

    def __repr__(self) -> str:
        centre, rows = vector_text(self.center), ", ".join(map(vector_text, self.matrix))
        return f"the ellipsoid (x − c)ᵀM(x − c) ≤ 1 with c = {centre} and M = ({rows})"


@dataclass(frozen=True, repr=False)
class Intervals:
    intervals: tuple[tuple[Exact, Exact], ...]
    kind: Literal["intervals"] = "intervals"

    def __contains__(self, point: Point) -> bool:
        return any(low <= point[0] <= high for low, high in self.intervals)

    def __repr__(self) -> str:
        return " ∪ ".join(_interval(*ends) for ends in self.intervals)


@dataclass(frozen=True, repr=False)
class Box:
    lower: Point
    upper: Point
    kind: Literal["box"] = "box"

    def __contains__(self, point: Point) -> bool:
        return all(a <= x <= b for a, x, b in zip(self.lower, point, self.upper))

    def __repr__(self) -> str:
        return "the box " + " × ".join(map(_interval, self.lower, self.upper))


@dataclass(frozen=True, repr=False)
class TorusBox:
    """A product of arcs of R/Z. Each runs upwards from `lower` to `upper`, and may pass 1."""

    lower: Point
    upper: Point
    kind: Literal["torus-box"] = "torus-box"

    def __contains__(self, point: Point) -> bool:
        return all((x - a) % 1 <= b - a for a, x, b in zip(self.lower, point, self.upper))

    def __repr__(self) -> str:
        return " × ".join(map(_interval, self.lower, self.upper)) + " modulo 1"


@dataclass(frozen=True, repr=False)
class Polygon:
    """A convex polygon, with its vertices listed anticlockwise."""

    vertices: tuple[Point, ...]
    kind: Literal["polygon"] = "polygon"

    @cached_property
    def sides(self) -> list[Halfspace]:
        pairs = zip(self.vertices, self.vertices[1:] + self.vertices[:1])
        return [Halfspace((v - y, x - u), v * x - u * y) for (x, y), (u, v) in pairs]

    def __contains__(self, point: Point) -> bool:
        return all(point in side for side in self.sides)

    def __repr__(self) -> str:
        return "the polygon with vertices " + ", ".join(map(vector_text, self.vertices))


@dataclass(frozen=True, repr=False)
class Leaf:
    inside: bool
    kind: Literal["leaf"] = "leaf"

    def __contains__(self, point: Point) -> bool:
        return self.inside

    def __repr__(self) -> str:
        return "inside" if self.inside else "outside"


@dataclass(frozen=True, repr=False)
class Split:
    """A decision tree: `below` decides where x[axis] ≤ threshold, and `above` elsewhere."""

    axis: int
    threshold: Exact
    below: Member
    above: Member
    kind: Literal["split"] = "split"

    def __contains__(self, point: Point) -> bool:
        return point in (self.below if point[self.axis] <= self.threshold else self.above)

    def __repr__(self) -> str:
        test = f"x{self.axis} ≤ {number_text(self.threshold)}"
        return f"(if {test} then {self.below} else {self.above})"


@dataclass(frozen=True, repr=False)
class Instance:
    """The set that a formula gives for some values of its parameters."""

    formula: str
    parameters: dict[str, Exact] = field(hash=False)
    kind: Literal["formula"] = "formula"

    @staticmethod
    def of(formula: Formula, values: Vector) -> Instance:
        return Instance(str(formula), dict(zip(formula.parameters, map(Fraction, values))))

    @cached_property
    def parsed(self) -> Formula:
        return Formula(*parse(self.formula))

    @cached_property
    def values(self) -> Point:
        return tuple(self.parameters[name] for name in self.parsed.parameters)

    def __contains__(self, point: Point) -> bool:
        return self.parsed.contains(point, self.values)

    def __repr__(self) -> str:
        values = [f"{name} = {number_text(value)}" for name, value in self.parameters.items()]
        return f"the set with {', '.join(values)}" if values else f"the set {self.formula}"


@dataclass(frozen=True, repr=False)
class Combined:
    kind: Literal["union", "intersection", "xor"]
    parts: tuple[Member, ...]

    def __contains__(self, point: Point) -> bool:
        held = (point in part for part in self.parts)
        if self.kind == "xor":
            return sum(held) % 2 == 1
        return any(held) if self.kind == "union" else all(held)

    def __repr__(self) -> str:
        return f"the {self.kind} of " + " and ".join(f"{{{part}}}" for part in self.parts)


@dataclass(frozen=True, repr=False)
class Outside:
    part: Member
    kind: Literal["complement"] = "complement"

    def __contains__(self, point: Point) -> bool:
        return point not in self.part

    def __repr__(self) -> str:
        return f"the complement of {self.part}"


Member = Annotated[
    Sublevel
    | Halfspace
    | Threshold
    | Ball
    | Ellipsoid
    | Intervals
    | Box
    | TorusBox
    | Polygon
    | Leaf
    | Split
    | Instance
    | Combined
    | Outside,
    ByKind(),
]


def _from(center: Point) -> list[Polynomial]:
    return [x - c for x, c in zip(variables(len(center)), center)]


def _interval(low: Fraction, high: Fraction) -> str:
    return f"[{number_text(low)}, {number_text(high)}]"
