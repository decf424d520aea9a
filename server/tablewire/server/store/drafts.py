"""Writing a file that holds secrets: whole or not at all, and with no draft left by a kill."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_PREFIX = ".tablewire-draft-"
_DESCRIPTORS = Path("/proc/self/fd")


@contextmanager
def drafting(file: Path) -> Iterator[BinaryIO]:
    """Give a draft that only this user can read. It becomes `file` once it is whole, on disk."""
    _sweep(file.parent)
    if nameless := _open_nameless(file.parent):
        with nameless:
            yield nameless
            _sync_file(nameless)
            _give_name(nameless, file)
    else:
        with named_draft(file.parent) as (name, draft):
            yield draft
            _sync_file(draft)
            # Windows cannot rename a file that is open.
            draft.close()
            name.replace(file)
    sync_folder(file.parent)


@contextmanager
def named_draft(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """Give a file that is deleted afterwards or, after a kill, by the folder's next draft."""
    name = _draft_name(folder)
    try:
        with open(name, "xb+", opener=_open_privately) as draft:
            if sys.platform != "win32":
                # Where the file system has no locks, `_sweep` cannot take one either.
                with suppress(OSError):
                    fcntl.flock(draft, fcntl.LOCK_EX)
            yield name, draft
    finally:
        name.unlink(missing_ok=True)


def _open_privately(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)


def _sync_file(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file)
    if sys.platform == "darwin":
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def sync_folder(folder: Path) -> None:
    # Windows and some file systems cannot sync a folder.
    with suppress(OSError), _opened(folder) as descriptor:
        os.fsync(descriptor)


def _draft_name(folder: Path) -> Path:
    return folder / f"{_PREFIX}{secrets.token_hex(8)}"


def _open_nameless(folder: Path) -> BinaryIO | None:
    if hasattr(os, "O_TMPFILE") and _DESCRIPTORS.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o600), "rb+")
    return None


def _give_name(nameless: BinaryIO, file: Path) -> None:
    with _opened(_DESCRIPTORS) as descriptors:
        try:
            os.link(str(nameless.fileno()), file, src_dir_fd=descriptors)
        except FileExistsError:
            name = _draft_name(file.parent)
            os.link(str(nameless.fileno()), name, src_dir_fd=descriptors)
            try:
                name.replace(file)
            finally:
                name.unlink(missing_ok=True)


def _sweep(folder: Path) -> None:
    """Delete the drafts of programs that were killed. A draft in use is locked."""
    for name in folder.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if sys.platform != "win32":
                with _opened(name) as descriptor:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            name.unlink()


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
    try:
        yield descriptor
    finally:
        os.close(descriptor)
