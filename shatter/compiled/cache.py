"""Compiled code on disk: a file for each function and signature, named by their fingerprint.

A file never changes once written, so none can go stale, and processes need no lock. The folder is
the user's, so a read-only install caches too.
"""

import os
import pickle
import sys
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import compiler, serialize
from numba.core.caching import NullCache

from shatter.compiled.fingerprint import fingerprint

_FOLDER = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("shatter"))
_COMPILERS = "jit", "dispatch", "fragments"
_TOOLCHAIN = fingerprint(
    sys.implementation.cache_tag,
    np.__version__,
    numba.__version__,
    numba.config.BOUNDSCHECK,
    numba.config.OPT,
    [Path(__file__).with_name(f"{name}.py").read_bytes() for name in _COMPILERS],
)


class DiskCache(NullCache):  # type: ignore[misc]
    """Stands in for numba's cache, which checks only a function's own file."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled function, or None if its file is missing or damaged."""
        try:
            parts = pickle.loads(self._path(signature).read_bytes())
        except OSError, EOFError, pickle.UnpicklingError:
            return None
        context.refresh()
        return compiler.CompileResult._rebuild(context, *parts)

    def save_overload(self, signature: Any, result: Any) -> None:
        """Keep the function if there is room. If not, the next process compiles it again."""
        if result.library.has_dynamic_globals:  # addresses, which hold in this process alone
            return
        path = self._path(signature)
        draft = path.with_suffix(f".{uuid.uuid4().hex}.part")
        with suppress(OSError):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(serialize.dumps(result._reduce()))
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, signature: Any) -> Path:
        processor = self._dispatcher.targetctx.codegen().magic_tuple()
        key = fingerprint(_TOOLCHAIN, processor, self._dispatcher, signature)
        return _FOLDER / f"{self._dispatcher.__name__.strip('<>')}-{key}.nbc"
