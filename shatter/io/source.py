"""Getting at a file's contents: a path or standard input, gzipped or not, within a size limit."""

import gc
import gzip
import json
import os
import sys
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePath
from typing import Any

import charset_normalizer

from shatter.errors import InputError, of_kind, printable, quoted

type PathLike = str | os.PathLike[str]

MAX_BYTES = 2**30
MAX_TEXT = 2**28  # only a clean table of numbers is read without being held as text
# Numbers give the library no language to judge by: left to judge, it takes UTF-8 with a minus
# sign for Windows-1252 or Big5. With one character to look at, it takes the first that decodes.
_FIRST_THAT_DECODES: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"],
    "steps": 1,
    "chunk_size": 1,
    "threshold": float("inf"),  # or a lone # or + would count as noise
    "preemptive_behaviour": False,
}


@dataclass(frozen=True)
class Source:
    """A file's bytes, under the name that messages give it."""

    name: str
    data: bytes
    unit: str = "line"
    """What a place in it is counted in."""

    def by_rows(self) -> Source:
        """For the messages of a format whose rows are not its lines."""
        return Source(self.name, b"", "row")

    @property
    def suffix(self) -> str:
        """The extension in lower case, looking past `.gz`."""
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def text(self) -> str:
        """The contents as composed Unicode, with every line ending in a line feed."""
        if len(self.data) > MAX_TEXT:
            limit = f"{MAX_TEXT // 2**20} MiB"
            raise self.error(f"past the limit of {limit}, only a clean table of numbers is read")
        match = charset_normalizer.from_bytes(self.data, **_FIRST_THAT_DECODES).best()
        text = str(match)
        if match is None or "\0" in text:
            raise self.error("this is neither text nor a known format; save it as CSV")
        if not text.strip():
            raise self.error("the file is empty")
        return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def is_json(self) -> bool:
        """Whether the file is meant as JSON, by its name or its first character."""
        return self.suffix == ".json" or self.text.lstrip().startswith(("[", "{"))

    def json(self) -> Any:
        """The contents as JSON. Decimals stay text, so that they can be read exactly."""
        text = self.text
        try:
            return json.loads(
                text, parse_float=str, parse_constant=str, object_pairs_hook=self._object
            )
        except json.JSONDecodeError as error:
            raise self.error(f"not valid JSON: {error.msg}", error.lineno, error.colno) from None
        except InputError:
            raise
        except RecursionError, ValueError:
            raise self.error("the JSON is nested too deeply or has too long a number") from None

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        """Refuse a repeated key, whose earlier value would be lost without a word."""
        fields = dict(pairs)
        if len(fields) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise self.error(f"the key {quoted(key)} is given twice in one object")
        return fields

    def error(self, cause: str, line: int | None = None, column: int | None = None) -> InputError:
        """An error that names this file and the place in it, counting from 1."""
        place = (f", {self.unit} {line}" if line else "") + (f", column {column}" if column else "")
        return InputError(printable(f"{self.name}{place}: {cause}"))


def read_source(path: PathLike) -> Source:
    """Read a file, or standard input for "-"."""
    of_kind(path, str | os.PathLike, "the path of a file")
    name = "standard input" if str(path) == "-" else str(path)
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_BYTES + 1)
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise InputError(f"{name}: the gzip data is damaged or cut short") from None
    except OSError as error:
        raise InputError(f"{name}: {str(error.strerror).lower()}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: the file is past the limit of {MAX_BYTES // 2**20} MiB")
    return Source(name, data)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Millions of rows hold no cycle, yet the collector would search them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
