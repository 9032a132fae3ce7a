"""What the `shatter online` commands share."""

from collections.abc import Iterable, Mapping

from cyclopts import Parameter

from shatter.cli.options import several
from shatter.errors import InputError


def choices(names: Iterable[str], remark: str = "") -> Parameter:
    return Parameter(help=f"One of {', '.join(names)}. {remark}".strip())


def algorithms(names: Iterable[str]) -> Parameter:
    return several(f"Any of {', '.join(names)}.")


def given[T](value: T | None, default: T) -> T:
    return default if value is None else value


def refuse_unused(reason: str, **options: object) -> None:
    """An option that would have no effect is an error, so that nobody believes that it had one."""
    for name, value in options.items():
        if value is not None:
            raise InputError(f"--{name} {reason}")


def figure(value: float) -> str:
    """A measured number, to four digits or to the nearest whole one.

    >>> figure(0.123456), figure(123456.7), figure(1e20)
    ('0.1235', '123,457', '1e+20')
    """
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value + 0:.4g}"


def assignments(constants: Mapping[str, float]) -> str:
    return ", ".join(f"{name} = {figure(value)}" for name, value in constants.items())
