"""The hardware and the versions that a report's figures belong to."""

import os
import platform
import re
import sqlite3
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from statistics import median


def hardware():
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M)
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    processor = model[1] if model else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, {gib:.0f} GiB, Linux {platform.release()}"


def python_versions():
    packages = {name: version(name) for name in ("tablewire", "websockets", "orjson", "uvloop")}
    return packages | {"Python": platform.python_version(), "SQLite": sqlite3.sqlite_version}


def file_system(folder):
    mounts = (line.split() for line in Path("/proc/mounts").read_text().splitlines())
    kinds = {Path(point): kind for _, point, kind, *_ in mounts}
    folder = folder.resolve()
    return next(kinds[path] for path in (folder, *folder.parents) if path in kinds)


def sync_ms(folder):
    """Give the median time to make an appended page durable, which every commit waits for."""
    times = []
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        for _ in range(50):
            started = time.perf_counter()
            file.write(bytes(4096))
            os.fdatasync(file)
            times.append(time.perf_counter() - started)
    return 1000 * median(times)
