"""Running a command: showing its progress, and turning its end into an exit status."""

import gc
import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import metadata

from cyclopts import App, CycloptsError, Parameter

from shatter.cli import streams
from shatter.cli.guards import guard
from shatter.cli.reply import Exit, Reply, say
from shatter.errors import InputError, UndecidedError, printable
from shatter.runtime import ABANDONED, interruptible, reporting, winding_down

type Commands = Mapping[str, tuple[str, str]]

_QUIET_SECONDS = 0.5
_GRACE_SECONDS = 0.5
_CLEAR_SPINNER = "\r\x1b[2K\x1b[?25h"


def build_app(commands: Commands) -> App:
    app = App(
        name="shatter",
        help="Exact answers in learning theory, with their proofs.",
        version=lambda: metadata.version("shatter-toolkit"),
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        config=guard,
        suppress_keyboard_interrupt=False,
    )
    for place, (name, (target, summary)) in enumerate(commands.items()):
        app.command(target, name=name, help=summary, sort_key=place)
    return app


def run(commands: Commands, arguments: Sequence[str] | None) -> Exit:
    """Nothing escapes, since Python would exit with 1, which means an invalid certificate."""
    gc.set_threshold(100_000)  # frequent collections add a third to reading a large table
    with _last_resort() as aborted:
        try:
            streams.prepare()
            return _answer(build_app(commands), arguments)
        except BaseException as error:
            # An extension module that is interrupted as it loads raises an error of its own.
            return _failure(KeyboardInterrupt() if aborted.wait(0.01) else error)


def leave(status: Exit) -> Exit:
    """Get ready to end the process, without waiting for work that a time limit left behind."""
    signal.signal(signal.SIGINT, lambda *_: os._exit(status))
    with suppress(InputError):
        streams.write_out("", end="")
    if any(thread.name == ABANDONED for thread in threading.enumerate()):
        os._exit(status)
    gc.freeze()  # or Python spends a tenth of a second on freeing numba
    return status


def _answer(app: App, arguments: Sequence[str] | None) -> Exit:
    with interruptible() as interrupted, _progress():
        result = app(
            arguments, exit_on_error=False, print_error=False, result_action="return_value"
        )
    if not isinstance(result, Reply):  # help or the version, already printed
        return Exit.ANSWER
    say(result.lines)
    return Exit.INTERRUPTED if interrupted.is_set() else result.status


def _failure(error: BaseException) -> Exit:
    match error:
        case KeyboardInterrupt():
            message, status = "interrupted", Exit.INTERRUPTED
        case InputError() | CycloptsError():
            message, status = str(error), Exit.BAD_INPUT
        case UndecidedError() | TimeoutError():
            message, status = f"the answer is unknown: {error}", Exit.UNKNOWN
        case MemoryError():
            message, status = "the answer is unknown: the memory ran out", Exit.UNKNOWN
        case SystemExit() if isinstance(error.__context__, BrokenPipeError):
            return Exit.ANSWER  # how the printer of help meets a reader such as `head`
        case OSError(strerror=str(cause)):
            place = f"{error.filename}: " if error.filename else ""
            message, status = place + cause.lower(), Exit.BAD_INPUT
        case _:
            with suppress(OSError):
                traceback.print_exception(error)
            message, status = "this is a fault in Shatter, not in the input", Exit.FAULT
    streams.complain(message)
    return status


@contextmanager
def _last_resort() -> Iterator[threading.Event]:
    """End the process if a Ctrl-C that should stop it at once does not. The event marks one.

    Python handles a signal only when native work returns, but it writes the signal's number to a
    socket straight away, where another thread can see it.
    """
    aborted, ended = threading.Event(), threading.Event()
    reader, writer = socket.socketpair()
    writer.setblocking(False)

    def watch() -> None:
        presses = 0
        while number := reader.recv(1):
            presses += number[0] == signal.SIGINT
            if presses > winding_down():
                aborted.set()
                if not ended.wait(_GRACE_SECONDS):
                    _exit_now()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    previous = signal.set_wakeup_fd(writer.fileno())
    try:
        yield aborted
    finally:
        ended.set()
        signal.set_wakeup_fd(previous)
        writer.shutdown(socket.SHUT_WR)
        watcher.join()
        writer.close()
        reader.close()


def _exit_now() -> None:
    with suppress(OSError):  # straight to the descriptor: the stream's lock may be held
        os.write(2, f"{_CLEAR_SPINNER * os.isatty(2)}shatter: interrupted\n".encode())
    os._exit(Exit.INTERRUPTED)


@contextmanager
def _progress() -> Iterator[None]:
    """Show the latest report beside a spinner, on a terminal, once the work proves long."""
    start, spinner = time.monotonic(), None

    def show(progress: str) -> None:
        nonlocal spinner
        elapsed = time.monotonic() - start
        if elapsed < _QUIET_SECONDS:
            return
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        if spinner is None:
            spinner = stack.enter_context(
                Live(
                    console=Console(stderr=True),
                    transient=True,
                    redirect_stdout=sys.stdout.isatty(),
                )
            )
        spinner.update(
            Spinner("dots", Text(f"{printable(progress)} ({elapsed:.0f} s)")), refresh=False
        )

    with ExitStack() as stack:
        if sys.stderr.isatty():
            stack.enter_context(reporting(show))
        yield
