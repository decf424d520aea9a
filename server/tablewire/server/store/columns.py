"""The lists of columns that both stores select, in the order of their records' fields."""

import attrs

from tablewire.server.store.records import EffectRecord, LogRecord, Receipt, RoomRecord

ROOM = ", ".join(attrs.fields_dict(RoomRecord))
RECEIPT = ", ".join(attrs.fields_dict(Receipt))
EFFECT = ", ".join(attrs.fields_dict(EffectRecord))


def log_columns(version: int) -> str:
    """Give a log row without its snapshot, from a store of this format."""
    columns = ", ".join(name for name in attrs.fields_dict(LogRecord) if name != "snapshot")
    return columns.replace("last_seq", "seq AS last_seq") if version == 1 else columns


def usage_columns(version: int) -> str:
    return "0, 0" if version == 1 else "size, since_snapshot"
