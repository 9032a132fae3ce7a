"""`shatter verify`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from shatter.cli.options import InputFile, Json, OutputFile
from shatter.cli.reply import Exit, Reply, reply
from shatter.errors import InputError

if TYPE_CHECKING:
    from shatter.certificates.claim import Certificate


def verify(certificate: InputFile, /, *, export: OutputFile = None, json: Json = False) -> Reply:
    """Check a certificate in exact arithmetic, with no solver.

    Parameters
    ----------
    certificate
        A file that --certificate wrote, or - for standard input.
    export
        For a shattered set: write a proof that Lean 4 checks, to a .lean file, or the certificate
        with a witness for each labelling, to a .json file.
    """
    from shatter.certificates import file

    if export and export.suffix.lower() not in (".lean", ".json"):
        raise InputError(f"{export}: a certificate is exported to a .lean or a .json file")
    proof = file.load(certificate)
    result = file.verify(proof)
    lines = repr(result).split("\n")
    if export:
        lines.append(_export(proof, export) if result.valid else "So nothing was exported.")
    return reply(json, asdict(result), lines, Exit.ANSWER if result.valid else Exit.INVALID)


def _export(proof: Certificate, path: Path) -> str:
    from shatter.certificates.file import save
    from shatter.engine.export import lean_proof, tabulated
    from shatter.io.writing import write_text

    if path.suffix.lower() == ".json":
        save(tabulated(proof), path)
        return f"Wrote {path}, with a witness for each labelling."
    write_text(path, lean_proof(proof))
    return f"Wrote {path}, in which Lean checks that every labelling is realised."
