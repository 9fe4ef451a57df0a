"""Input that is far too large, deep or broken. Each must get a short answer within 5 seconds and 1 GiB."""

from benchmarks.checking import seconds_and_megabytes
from benchmarks.report import Row
from tests.hostile import HOSTILE, file_name


def hostile(ours, folder):
    results = []
    for name, (make, _) in HOSTILE.items():
        (path := folder / file_name(name)).write_text(make(), encoding="utf-8")
        results.append(seconds_and_megabytes([ours, "check", path], succeeds=False))
    times, sizes = zip(*results, strict=True)
    yield Row(f"The slowest of {len(results)} hostile files", "the most allowed", max(times), 5, "s", 1.0)
    yield Row(f"The hungriest of {len(results)} hostile files", "the most allowed", max(sizes), 1024, "MB", 1.0)
