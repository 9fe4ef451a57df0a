"""`dsh-lsp check` as a whole process, beside two schema validators, and beside itself on a longer stream."""

import subprocess
from contextlib import suppress
from statistics import median
from time import perf_counter, sleep

import psutil

from benchmarks import cards
from benchmarks.report import Row


def milliseconds(command, folder):
    began = perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return 1000 * (perf_counter() - began)


def files(ours, peers, folder, *, count, runs, limit):
    """`peers` maps a name to a function from file names to a command. The limit holds beside the faster of them."""
    names = [f"{seed}.dsh.json" for seed in range(count)]
    for seed, name in enumerate(names):
        (folder / name).write_text(cards.laid_out(cards.small(seed)), encoding="utf-8")
    commands = [[ours, "check", "--strict", *names], *(command(names) for command in peers.values())]
    rounds = [[milliseconds(command, folder) for command in commands] for _ in range(runs)]
    own, *others = map(median, zip(*rounds, strict=True))
    work = "`check` on one card" if count == 1 else f"`check` on {count:,} cards"
    for name, time in zip(peers, others, strict=True):
        yield Row(work, name, own, time, "ms", limit if time == min(others) else None)


def seconds_and_megabytes(command, succeeds=True):
    """The memory is the peak of the sum over the process and its workers."""
    began, peak = perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        sleep(0.1)
    assert process.returncode == 0 or not succeeds
    return perf_counter() - began, peak / 2**20


def streams(ours, folder):
    results = []
    for records in (100_000, 10_000):
        with (path := folder / "records.dsh.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(cards.on_one_line(cards.small(seed)) + "\n" for seed in range(records))
        results.append(seconds_and_megabytes([ours, "check", "--strict", path]))
    times, sizes = zip(*results, strict=True)
    yield Row("100,000 JSON Lines records, time", "itself on 10,000", *times, "s", 11.0)
    yield Row("100,000 JSON Lines records, memory", "itself on 10,000", *sizes, "MB", 1.2)
