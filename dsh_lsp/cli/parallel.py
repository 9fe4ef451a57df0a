"""Spreading a long run over the cores, with its results in order and only a few jobs in memory."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_WORTH_PROCESSES = 4  # Fewer jobs than this end before the workers have started.
_MOST_WORKERS = 32


def in_order(work: Callable[[Job], Result], jobs: Iterable[Job], workers: int | None) -> Iterator[Result]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers, jobs = min(workers or cores, _MOST_WORKERS), iter(jobs)
    # The first job runs here, so that forked workers start with the grammar and the validators built.
    yield from map(work, islice(jobs, 1))
    ahead = list(islice(jobs, _WORTH_PROCESSES))
    if workers < 2 or len(ahead) < _WORTH_PROCESSES:
        yield from map(work, chain(ahead, jobs))
        return
    from concurrent.futures import Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    pending: deque[Future[Result]] = deque()
    try:
        for job in chain(ahead, jobs):
            pending.append(pool.submit(work, job))
            if len(pending) > 3 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
