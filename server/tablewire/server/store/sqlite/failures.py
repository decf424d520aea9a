"""What can go wrong with a SQLite file, in a host's words."""

import sqlite3

LOCKED = "another program has locked the file; unless it is an import, close it"
IN_USE = "a server or another program has it open; stop that first"
DAMAGED = (
    "the file is damaged; save the rooms that open with "
    "`tablewire export ROOM --salvage --out FILE`, "
    "or go back to a backup with `tablewire restore BACKUP`"
)
NOT_A_STORE = "the file is not a Tablewire store, or its start is damaged"

_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full; free some space",
    sqlite3.SQLITE_IOERR: "a read or a write failed; the disk may be full, read-only or failing",
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only; let this user write to both",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; the file and its folder must be writable",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: NOT_A_STORE,
}


def describe_failure(error: Exception) -> str:
    """Name the cause of a failure, and the way out where there is one."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    # The low byte is the family of SQLite's extended code.
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error))
