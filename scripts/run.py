#!/usr/bin/env python3
"""Run a command in the project's own environment, `.venv`, which is set up on first use.

python3 scripts/run.py shatter --help
python3 scripts/run.py pytest
python3 scripts/run.py bench

This file runs on any Python from 3.11. The environment has the one in `.python-version`.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
BIN = "Scripts" if os.name == "nt" else "bin"
PROGRAMS = ENVIRONMENT / BIN
PYTHON = (ROOT / ".python-version").read_text().strip()
VERSION = tuple(map(int, PYTHON.split(".")))
EXTRAS = {"pytest": "test", "bench": "bench", "ruff": "dev", "mypy": "dev", "lint-imports": "dev"}
PIP_INSTALL = "-m", "pip", "install", "--quiet", "--disable-pip-version-check"


def step(aim: str, *command: str | Path) -> None:
    """Run one command of the set-up, and stop if it fails."""
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"The set-up could not {aim}: the reason is above.")


def has_right_python() -> bool:
    """Whether `.venv` was made with the wanted version, and its interpreter is still there."""
    settings = ENVIRONMENT / "pyvenv.cfg"
    if not (settings.exists() and shutil.which("python", path=PROGRAMS)):
        return False
    return bool(re.search(rf"^version(_info)? = {PYTHON}\b".encode(), settings.read_bytes(), re.M))


def create() -> None:
    """Make `.venv` afresh: with this interpreter if it is the wanted one, or else through uv."""
    venv = "-m", "venv", "--clear", ENVIRONMENT
    if sys.version_info[:2] == VERSION:
        step("create .venv", sys.executable, *venv)
        return
    with tempfile.TemporaryDirectory() as scratch:
        python = Path(scratch, BIN, "python")
        step("create an environment for uv", sys.executable, "-m", "venv", scratch)
        step("install uv", python, *PIP_INSTALL, "uv")
        uv_run = python, "-m", "uv", "run", "--no-project", "--python", PYTHON
        step(f"find or fetch Python {PYTHON}", *uv_run, "python", *venv)


def set_up(extra: str | None) -> None:
    """Install the project with one extra, unless this pyproject.toml is installed already."""
    stamp = ENVIRONMENT / f"installed-{extra or 'base'}"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    usable = has_right_python()
    if usable and stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Setting up {ENVIRONMENT} with Python {PYTHON} (a minute or two, once)", file=sys.stderr)
    if not usable:
        create()
    elif not any(PROGRAMS.glob("pip*")):
        step("add pip to .venv", PROGRAMS / "python", "-m", "ensurepip")
    target = f".[{extra}]" if extra else "."
    step("install the libraries", PROGRAMS / "python", *PIP_INSTALL, "--editable", target)
    stamp.write_text(digest)


def run(program: str, *arguments: str) -> None:
    """Hand this process over to a program of the environment."""
    set_up(EXTRAS.get(program))
    if program == "bench":
        program, arguments = "python", (str(ROOT / "scripts" / "bench"), *arguments)
    command = [str(PROGRAMS / program), *arguments]
    if os.name == "nt":  # Windows has no exec that keeps the console
        sys.exit(subprocess.run(command).returncode)
    try:
        os.execv(command[0], command)
    except FileNotFoundError:
        sys.exit(f"{ENVIRONMENT} has no program {program!r}")


def shatter(*arguments: str) -> None:
    """Run the `shatter` command: in this interpreter if it has the toolkit, else in `.venv`."""
    if sys.version_info >= VERSION and any(metadata.distributions(name="shatter-toolkit")):
        from shatter.cli.app import main

        sys.argv[1:] = arguments
        sys.exit(main())
    run("shatter", *arguments)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    run(*sys.argv[1:])
