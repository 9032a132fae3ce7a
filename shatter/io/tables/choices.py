"""What the user tells the reader."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatter.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Choices:
    """How to read a table: the options that the commands share, and the readers' keywords.

    A column is named by its heading or its place from 1. `positive` is the label that means
    inside, and `header` says whether the table has one.
    """

    label: str | None = None
    positive: str | None = None
    columns: Sequence[str] | None = None
    ignore: Sequence[str] | None = None
    header: bool | None = None
    drop_incomplete: bool = False

    def refuse(self, reason: str, *options: str) -> None:
        """Refuse these options, or any if none is named, so that nobody thinks them in force."""
        for option in options or vars(self):
            if (value := getattr(self, option)) is not getattr(AS_FOUND, option):
                flag = "no-" * (value is False) + option.replace("_", "-")
                raise InputError(f"--{flag} {reason}")


AS_FOUND = Choices()
