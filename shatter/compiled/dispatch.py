"""Write a rule once, as methods of a NamedTuple, and run it a step at a time or in a cached loop.

A kernel that is passed as an argument is compiled again in every process. A NamedTuple is not:
its class is part of its type, so a loop that calls `state.step()` is compiled once for each class
of state, with the method inlined, and is then found on disk. The state's arrays are all that
changes, so it copies and pickles as any tuple does. States may hold other states.
"""

from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

import numba
import numba.core.typing.collections  # before any method, so that a field of the same name wins
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload_method
from numpy.typing import NDArray

from shatter.compiled.fingerprint import fingerprint
from shatter.compiled.fragments import FragmentCompiler
from shatter.compiled.jit import compile_with

type Scalars = NDArray[Any]

_INLINED = {
    "forceinline": True,
    "_nrt": False,
    "error_model": "numpy",
    "pipeline_class": FragmentCompiler,
}
_parameter_counts: dict[str, int] = {}


def compiled_methods[C: type](state_class: C) -> C:
    """Let kernels call the methods of a NamedTuple. Like `inline` steps, they create no arrays."""
    for member in vars(state_class).values():
        if isinstance(member, FunctionType) and member.__module__ == state_class.__module__:
            _register(member)
    return state_class


def scalars(**values: float) -> Scalars:
    """The numbers of a state that change: a kernel takes `now = state.now[0]` and sets `now.time`.

    >>> scalars(time=0, level=0.5).dtype.names
    ('time', 'level')
    """
    return np.array([tuple(values.values())], [(name, type(x)) for name, x in values.items()])


def specialised[R](function: Callable[..., R], *examples: object) -> Callable[..., R]:
    """An `inline` function compiled for arguments of exactly the types of these examples.

    The result checks no types, and so costs a tenth of a kernel call: pass it nothing else.
    """
    entry: Callable[..., R] = _compile(function, tuple(map(numba.typeof, examples)))
    return entry


def _register(method: FunctionType) -> None:
    """numba takes one overload for a name, and binds every call by that overload's parameters."""
    name, count = method.__name__, method.__code__.co_argcount
    if name not in _parameter_counts:
        _parameter_counts[name] = count

        @wraps(method)
        def choose(state: Any, *_arguments: Any) -> Any:
            return getattr(state.instance_class, name, None)

        overload_method(types.BaseNamedTuple, name, strict=False, jit_options=_INLINED)(choose)
    elif _parameter_counts[name] != count:
        raise TypeError(f"compiled methods named {name} must all take as many arguments")


@cache
def _compile(function: Any, signature: tuple[Any, ...]) -> Any:
    """Compile under a name of its own: numba's symbols would confuse two states of one name."""
    plain = function.py_func
    copy = FunctionType(plain.__code__, plain.__globals__)
    copy.__qualname__ = f"{plain.__name__}_{fingerprint(signature)}"
    compiled: Any = compile_with(copy, _nrt=False)
    return compiled.compile(signature)


def _copy_arrays(context: Any, builder: Any, kind: Any, target: Any, source: Any) -> None:
    if isinstance(kind, types.BaseTuple):
        for place, field in enumerate(kind):
            parts = (builder.extract_value(whole, place) for whole in (target, source))
            _copy_arrays(context, builder, field, *parts)
    elif isinstance(kind, types.Array) and kind.mutable:
        to, of = (context.make_array(kind)(context, builder, array) for array in (target, source))
        cgutils.raw_memcpy(builder, to.data, of.data, of.nitems, of.itemsize)


@intrinsic  # type: ignore[untyped-decorator]
def restore(_typing: Any, state: Any, _saved: Any) -> Any:
    """In a kernel, `restore(state, saved)` sets a state back to a deep copy made earlier."""

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        _copy_arrays(context, builder, state, *arguments)
        return context.get_dummy_value()

    return types.none(state, state), build
