"""The base of every result that is a quantity between two bounds."""

from typing import TYPE_CHECKING, Literal

from shatter.errors import UndecidedError

type Basis = Literal["proved", "exhaustive", "cited"]
"""What a bound rests on: `verify` checks it, a complete search found it, or a theorem states it."""


class Interval[N]:
    """A quantity from `lower` to `upper`. Both bounds are true whenever the work stops.

    A subclass supplies the bounds, the basis of each, and `stopped`, as fields or as properties.
    """

    if TYPE_CHECKING:

        @property
        def lower(self) -> N: ...
        @property
        def upper(self) -> N | None:
            """None if no upper bound is known."""

        @property
        def lower_basis(self) -> Basis: ...
        @property
        def upper_basis(self) -> Basis | None: ...
        @property
        def stopped(self) -> str | None:
            """Why the work ended before the bounds met, if it did."""

    @property
    def exact(self) -> bool:
        return self.lower == self.upper

    @property
    def value(self) -> N:
        """The quantity itself. Raises UndecidedError if only bounds are known."""
        if self.exact:
            return self.lower
        known = f"from {self.lower} to {self.upper}"
        if self.upper is None:
            known = f"at least {self.lower}"
        why = f": {self.stopped}" if self.stopped else ""
        raise UndecidedError(f"the value is only known to be {known}{why}")

    def __bool__(self) -> bool:
        """Bounds that have not met never pass for an answer."""
        return self.value is not None
