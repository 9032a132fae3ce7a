"""What long work needs: a deadline that Ctrl-C ends, progress reports and a parallel map."""

import math
import signal
import time
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from numbers import Real
from threading import Event, RLock, Thread
from typing import TYPE_CHECKING

from shatter.errors import InputError, quoted, whole_number

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

type Seed = int | np.random.SeedSequence | np.random.Generator | None
type StopFlag = NDArray[np.uint8]

ABANDONED = "abandoned"
"""The name of a thread whose result nobody waits for any more."""

_POLL_SECONDS = 0.05
_interrupt = Event()
_one_at_a_time = RLock()
_deadlines: weakref.WeakSet[Deadline] = weakref.WeakSet()
_listeners: list[Callable[[str], None]] = []
_notices: list[str] = []


class _Clock:
    """The seconds that limits count. It stands still while any thread does uncounted work."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._pauses = 0
        # The time lost so far, and the reading if it stands still: one value, read with no lock.
        self._setting: tuple[float, float | None] = 0.0, None

    def now(self) -> float:
        lost, standing = self._setting
        return time.monotonic() - lost if standing is None else standing

    def pause(self) -> None:
        with self._lock:
            self._pauses += 1
            self._setting = 0.0, self.now()

    def resume(self) -> None:
        with self._lock:
            self._pauses -= 1
            if not self._pauses:
                self._setting = time.monotonic() - self.now(), None


_clock = _Clock()


@contextmanager
def uncounted(notice: str | None = None) -> Iterator[None]:
    """Keep work, such as compiling or reading a file, out of every time limit. Also a decorator.

    While it lasts, the notice is the only progress that is reported.
    """
    _clock.pause()
    try:
        if notice:
            _notices.append(notice)
            report(notice)
        yield
    finally:
        _clock.resume()
        if notice:
            _notices.remove(notice)
            report("working")


class Deadline:
    """The moment at which work stops and returns the best result so far.

    It counts from when it is made, and leaves out what is `uncounted`.
    """

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
            given = quoted(seconds) if isinstance(seconds, str) else seconds
            raise InputError(f"a time limit is a number of seconds, at least 0, not {given}")
        self._end = _clock.now() + (math.inf if seconds is None else seconds)
        _deadlines.add(self)

    def __getstate__(self) -> tuple[float]:
        """Another process gets the end by the wall clock, which is all that machines share."""
        return (time.time() + self.remaining,)

    def __setstate__(self, state: tuple[float]) -> None:
        Deadline.__init__(self, max(0.0, state[0] - time.time()))

    @property
    def remaining(self) -> float:
        """Seconds left: infinite with no limit, 0 after Ctrl-C."""
        return 0.0 if _interrupt.is_set() else max(0.0, self._end - _clock.now())

    @property
    def expired(self) -> bool:
        return self.remaining == 0

    @property
    def reason(self) -> str:
        """Why work stopped early, in words."""
        return "interrupted" if _interrupt.is_set() else "the time limit was reached"

    def check(self) -> None:
        """Raise TimeoutError if the time is up, for work that has no partial result."""
        if self.expired:
            raise TimeoutError(self.reason)

    def within(self, seconds: float) -> Deadline:
        """A deadline for one step, never later than this one."""
        return Deadline(min(seconds, self.remaining))

    def watch[R](
        self,
        work: Callable[[], R],
        stop: Callable[[], object],
        status: Callable[[], str] | None = None,
    ) -> R:
        """Run native work in a thread, so that this one can see Ctrl-C and call `stop`."""
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(copy_context().run, work)
            try:
                while not wait([future], _POLL_SECONDS).done:
                    if self.expired:
                        stop()
                    elif status:
                        report(status())
            finally:
                while not future.done():  # on KeyboardInterrupt, leave nothing running
                    stop()
                    wait([future], _POLL_SECONDS)
            return future.result()

    def wait_for[R](self, work: Callable[[], R]) -> R:
        """Run native work that cannot be told to stop, and raise TimeoutError at the deadline.

        The work is then left to end by itself, so it must change nothing that is still in use.
        A command exits without it, but Python waits for it: give it a time limit of its own.
        """
        self.check()
        future: Future[R] = Future()

        def settle() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        # Not a daemon: native code that returns while Python is shutting down aborts the process.
        thread = Thread(target=copy_context().run, args=[settle])
        thread.start()
        try:
            while not wait([future], _POLL_SECONDS).done:
                self.check()
        finally:
            if not future.done():
                thread.name = ABANDONED
        return future.result()

    def run[R](self, work: Callable[[StopFlag], R], status: Callable[[], str] | None = None) -> R:
        """Run compiled work that polls the flag it is given with `compiled.bits.stopped`."""
        import numpy as np

        flag = np.array([self.expired], dtype=np.uint8)
        return self.watch(lambda: work(flag), lambda: flag.fill(1), status)


class NoDeadline(Deadline):
    """For the short work of proving or drawing a result, which a first Ctrl-C must not cut off."""

    def __init__(self) -> None:
        pass

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return NoDeadline, ()

    @property
    def remaining(self) -> float:
        return math.inf


def winding_down() -> bool:
    """Whether some work is running that a first Ctrl-C ends with a result."""
    return bool(_deadlines) or _interrupt.is_set()


@contextmanager
def interruptible() -> Iterator[Event]:
    """Let Ctrl-C end work as a time limit would, so that the best result so far comes back.

    A second Ctrl-C, or one with no such work running, raises KeyboardInterrupt as usual.
    The event is set if there was one.
    """
    pressed = Event()

    def handle(*_: object) -> None:
        if pressed.is_set() or not winding_down():
            raise KeyboardInterrupt
        pressed.set()
        _interrupt.set()

    previous = signal.signal(signal.SIGINT, handle)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, previous)
        _interrupt.clear()


@contextmanager
def reporting(listener: Callable[[str], None]) -> Iterator[None]:
    """Pass each line of progress to `listener` while the block runs."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def report(progress: str) -> None:
    """Tell whoever listens how far the work is."""
    with _one_at_a_time:
        for listener in _listeners:
            listener(next(iter(_notices), progress))


def generator(rng: Seed) -> np.random.Generator:
    """The random numbers that an `rng=` argument stands for."""
    import numpy as np

    try:
        return np.random.default_rng(rng)
    except TypeError, ValueError:
        raise InputError(f"rng is a seed from 0 or a NumPy Generator, not {quoted(rng)}") from None


def checked_jobs(jobs: int) -> int:
    """A number of workers, or -1 for one for each core."""
    return (
        jobs
        if jobs == -1
        else whole_number(jobs, "the number of jobs (or -1 for every core)", 1, 1024)
    )


def worker_count(jobs: int) -> int:
    """How many workers `jobs` asks for. Counting the cores loads joblib, and NumPy with it."""
    if jobs != -1:
        return checked_jobs(jobs)
    import joblib

    return int(joblib.cpu_count())


def parallel_map[T, R](
    function: Callable[[T], R],
    items: Iterable[T],
    *,
    jobs: int = 1,
    cluster: str | None = None,
    compiled: bool = True,
) -> Iterator[R]:
    """Yield `function(item)` in order, from this machine's cores or a Dask cluster.

    Compiled work releases the interpreter and runs in threads; other work needs processes.
    Items are drawn only a little ahead of the results, so an endless supply is fine.
    """
    workers = worker_count(jobs)
    if cluster is None and workers == 1:
        yield from map(function, items)
        return
    import joblib

    with ExitStack() as stack:
        if cluster is None:
            backend = "threading" if compiled else "loky"
        else:
            stack.enter_context(_connect(cluster))
            backend, workers = "dask", -1
        stack.enter_context(joblib.parallel_config(backend=backend))
        parallel = joblib.Parallel(n_jobs=workers, return_as="generator", batch_size=1)
        yield from parallel(joblib.delayed(function)(item) for item in items)


@contextmanager
def _connect(address: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs Dask: install Shatter with its `cluster` extra") from None
    try:
        client = Client(address, timeout=5)
    except OSError, ValueError:
        raise InputError(f"no Dask scheduler answers at {address}") from None
    with client:
        if not client.nthreads():
            raise InputError(f"the Dask cluster at {address} has no workers")
        yield
