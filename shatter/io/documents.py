"""The files that Shatter stores: JSON that names its format and version, read into dataclasses."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from shatter.errors import quoted
from shatter.io.source import PathLike, read_source
from shatter.io.writing import write_text

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@dataclass(frozen=True)
class Format:
    name: str
    version: int
    """The one that is written. Each version only adds to the last, so all earlier ones are read."""
    content: Any
    """A dataclass, or a union of dataclasses that differ in their `kind`."""

    def write(self, value: object, path: PathLike) -> None:
        """Write one field a line, so that the file is both short and easy to look through."""
        fields = {"format": f"shatter-{self.name}", "version": self.version}
        fields |= self._adapter.dump_python(value, mode="json")
        order = sorted(fields, key=lambda key: key not in ("format", "version", "kind"))
        lines = (f' "{key}": {json.dumps(fields[key], separators=(",", ":"))}' for key in order)
        write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")

    def read(self, path: PathLike) -> Any:
        from pydantic import ValidationError

        source = read_source(path)
        fields = source.json()
        if not isinstance(fields, dict) or fields.pop("format", 0) != f"shatter-{self.name}":
            raise source.error(f"this is not a Shatter {self.name}")
        if (version := fields.pop("version", None)) not in range(1, self.version + 1):
            cause = f"this {self.name} has version {quoted(version)}"
            raise source.error(f"{cause}, and this release reads up to version {self.version}")
        try:
            return self._adapter.validate_python(fields, extra="forbid")
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"][:8]))
            raise source.error(f"at {place or 'the top'}: {first['msg'][:200]}") from None

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        from pydantic import TypeAdapter

        return TypeAdapter(self.content)


class ByKind:
    """Annotates a union of dataclasses, so that pydantic tells them apart by their `kind`."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import Discriminator

        return Discriminator("kind").__get_pydantic_core_schema__(source, handler)
