"""The one way to compile a function: cached on disk, never stale, and outside any time limit.

Three traps remain for the author of a kernel. A kernel that is passed as an argument is compiled
again in every process. A recursive kernel that is called with a literal crashes when loaded from
the cache: use an explicit stack. And the cache cannot see the body of a `numba.extending.overload`.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba import types

from shatter.compiled.cache import DiskCache
from shatter.compiled.fragments import FragmentCompiler
from shatter.runtime import uncounted

_COMPILING = "compiling, for the first run only and outside the time limit"
_FOR_KERNELS = {"_nrt": False, "no_cpython_wrapper": True, "pipeline_class": FragmentCompiler}


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that Python calls. It releases the interpreter while it runs."""
    return compile_with(function)


def inline[F: Callable[..., Any]](function: F) -> F:
    """Compile a small step of a hot loop: always inlined, and with no reference counting.

    It may read and write arrays, but neither create nor return one.
    """
    entry: Any = compile_with(function, forceinline=True, _nrt=False)
    # Kernels are given a `step`, so the entry is compiled only if Python calls it.
    inner: Any = step(function)
    entry.get_call_template, entry.get_overload = inner.get_call_template, inner.get_overload
    return cast(F, entry)


def step[F: Callable[..., Any]](function: F) -> F:
    """`inline` with no entry from Python: quicker to compile, but a call from Python crashes."""
    return compile_with(function, forceinline=True, **_FOR_KERNELS)


def polished[F: Callable[..., Any]](function: F) -> F:
    """`step`, but optimised on its own first: slower to compile, and sometimes quicker to run."""
    return compile_with(function, forceinline=True, _nrt=False, no_cpython_wrapper=True)


def routine[F: Callable[..., Any]](function: F) -> F:
    """`step` for a function that is too large, or called from too many places, to inline."""
    return compile_with(function, **_FOR_KERNELS)


def compile_with[F: Callable[..., Any]](function: F, **options: object) -> F:
    """`kernel` with further numba options."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
    options.setdefault("forceinline", False)  # or it is inherited from the first caller
    compiled = numba.njit(**options)(function)
    compiled._cache = DiskCache(compiled)
    compiled.compile = uncounted()(compiled.compile)  # loads from the cache, or else calls:
    compiled._compiler.compile = uncounted(_COMPILING)(compiled._compiler.compile)
    # Left alone, numba compiles a function again for each constant that it is called with.
    typed = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: typed(tuple(map(types.unliteral, args)), kws)
    return cast(F, compiled)
