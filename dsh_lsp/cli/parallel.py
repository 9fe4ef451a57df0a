"""Spreading a long run over the cores, with its results in order and only a few jobs in memory."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from dsh_lsp.model.errors import DshError

Job = TypeVar("Job")
Result = TypeVar("Result")

_WORTH_PROCESSES = 4  # Fewer jobs than this end before the workers have started.
_MOST_WORKERS = 32
# On Windows and macOS a worker starts as `python -c`, which imports from the folder that it starts in. That must not be
# the user's project. PYTHONSAFEPATH would not do, since pipx runs Python with `-E`, and the workers inherit that flag.
_SAFE_FOLDER = Path(os.__file__).parent


def in_order(work: Callable[[Job], Result], jobs: Iterable[Job], workers: int | None) -> Iterator[Result]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers, jobs = min(workers or cores, _MOST_WORKERS), iter(jobs)
    # The first job runs here, so that forked workers start with the grammar and the validators built.
    yield from map(work, islice(jobs, 1))
    ahead = list(islice(jobs, _WORTH_PROCESSES))
    if workers < 2 or len(ahead) < _WORTH_PROCESSES:
        yield from map(work, chain(ahead, jobs))
        return
    yield from _in_processes(work, chain(ahead, jobs), workers)


def _in_processes(work: Callable[[Job], Result], jobs: Iterable[Job], workers: int) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    pending: deque[Future[Result]] = deque()
    try:
        home = Path.cwd()
        with chdir(_SAFE_FOLDER):
            pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(home,))
        try:
            for job in jobs:
                with chdir(_SAFE_FOLDER):  # Any job may start a worker.
                    pending.append(pool.submit(work, job))
                if len(pending) > 3 * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
    except BrokenExecutor as error:
        raise DshError("a worker process was ended, perhaps for lack of memory; try --jobs 1") from error
    except (BlockingIOError, FileNotFoundError, PermissionError, NotImplementedError) as error:
        raise DshError(f"cannot start worker processes: {error}; try --jobs 1") from error


def _start_worker(home: Path) -> None:
    """Leaves Ctrl+C to the parent, and ends the worker if the parent is killed, or it would wait for jobs for ever."""
    from multiprocessing import parent_process
    from threading import Thread

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            signal.raise_signal(signal.SIGTERM)  # A write that is under way ends first.

    os.chdir(home)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=follow, daemon=True).start()
