"""Fail if the wheel lacks a source file: the build drops any that git ignores, and says nothing."""

import sys
from pathlib import Path
from zipfile import ZipFile

sources = {
    path.relative_to(folder).as_posix()
    for folder in ("protocol", "rules", "server", "client-stub")
    for path in Path(folder).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts
}
with ZipFile(sys.argv[1]) as wheel:
    missing = sources - set(wheel.namelist())
if missing:
    sys.exit(f"The wheel lacks {', '.join(sorted(missing))}.")
print(f"The wheel holds all {len(sources)} source files.")
