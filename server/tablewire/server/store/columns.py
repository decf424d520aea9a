"""The lists of columns that both stores select, in the order of their records' fields."""

import attrs

from tablewire.server.store.records import (
    EffectRecord,
    EventsRecord,
    LogRecord,
    Receipt,
    RoomRecord,
)

ROOM = ", ".join(attrs.fields_dict(RoomRecord))
RECEIPT = ", ".join(attrs.fields_dict(Receipt))
EFFECT = ", ".join(attrs.fields_dict(EffectRecord))
EVENTS = ", ".join(attrs.fields_dict(EventsRecord))

_NOT_IN_FORMAT_1 = {
    "last_seq": "seq",
    "undo_by": "NULL",
    "reverses": "false",
    "gone": "NULL",
    "amended_for": "NULL",
}


def log_columns(version: int) -> str:
    """Give a log row without its snapshot, from a store of this format."""
    stand_ins = _NOT_IN_FORMAT_1 if version == 1 else {}
    names = (name for name in attrs.fields_dict(LogRecord) if name != "snapshot")
    return ", ".join(f"{stand_ins[n]} AS {n}" if n in stand_ins else n for n in names)


def usage_columns(version: int) -> str:
    return "0, 0" if version == 1 else "size, since_snapshot"
