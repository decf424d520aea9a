"""Steps that games share in turning what was typed into a sheet."""

from typing import Any

from tablewire.protocol import BadArgs
from tablewire.protocol.fields import UNSET
from tablewire.rules.state.plain import fields_of


def entered(entry: Any) -> dict[str, Any]:
    """Give an entry's fields, but not those left `UNSET`."""
    return {name: value for name, value in fields_of(entry).items() if value is not UNSET}


def keep_within_maximum(sheet: Any, fields: dict[str, Any], name: str) -> None:
    """Lower the field `name` along with `max_<name>`, but refuse a figure typed above it."""
    most = fields.get(f"max_{name}", getattr(sheet, f"max_{name}"))
    if fields.setdefault(name, min(getattr(sheet, name), most)) > most:
        raise BadArgs(f"sheet.{name} is above max_{name}, {most}", field=f"sheet.{name}")
