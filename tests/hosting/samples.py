"""Opening the frozen samples of a stored format.

A sample's `postgres.sql` is a dump of a store into which its exports were imported. Its `seen.json`
holds what each token was shown when it was made.
"""

import shutil
import subprocess
from pathlib import Path

from tests.support.programs import program


def put_in_place(sample, place):
    if isinstance(place, Path):
        shutil.copy(sample / "rooms.sqlite3", place)
    else:
        dump = (sample / "postgres.sql").read_text("utf-8")
        psql = [program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", place]
        subprocess.run(psql, input=dump, encoding="utf-8", check=True, capture_output=True)
    return place


def holds(now, then):
    """A later release may show more fields, but none may go or change."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then
