"""TypeScript types for the JSON Schemas that we make. Bounds and patterns are left out."""

import json
from textwrap import indent

from tablewire.protocol.frames import JsonObject

_WRITTEN = "x-typescript"
_SCALARS = {"integer": "number"}


def written(text: str) -> JsonObject:
    """Give a schema that stands for a type written by hand."""
    return {_WRITTEN: text}


def type_of(schema: JsonObject) -> str:
    """An object has only the fields that it lists, unless it says that it may have others."""
    if _WRITTEN in schema:
        return str(schema[_WRITTEN])
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    kinds = schema.get("type", "any")
    return " | ".join(_of_kind(k, schema) for k in ([kinds] if isinstance(kinds, str) else kinds))


def _of_kind(kind: str, schema: JsonObject) -> str:
    if kind == "array":
        return f"ReadonlyArray<{type_of(schema['items'])}>"
    if kind != "object":
        return _SCALARS.get(kind, kind)
    return _object(schema) if "properties" in schema else _mapping(schema)


def _mapping(schema: JsonObject) -> str:
    keys, values = schema.get("propertyNames", {}), type_of(schema["additionalProperties"])
    if "enum" in keys:
        return f"Partial<Record<{type_of(keys)}, {values}>>"
    return f"Record<string, {values}>"


def _object(schema: JsonObject) -> str:
    fields: JsonObject = schema["properties"]
    excusable = [name for name in schema["required"] if "x-unless" in fields[name]]
    lines = [
        _member(name, field, name in schema["required"] and name not in excusable)
        for name, field in fields.items()
    ]
    if schema.get("additionalProperties") is True:
        lines.append("[field: string]: any;")
    if not lines:
        # TypeScript would let anything pass for `{}`.
        return "Record<string, never>"
    choices = ([name, *fields[name]["x-unless"]] for name in excusable)
    # A sheet's field may be excused by an arg outside the sheet, and is then just optional.
    needed = [_one_of(names) for names in choices if fields.keys() >= set(names)]
    return " & ".join(["{\n" + indent("\n".join(lines), "  ") + "\n}", *needed])


def _one_of(names: list[str]) -> str:
    return "(" + " | ".join(f"{{ {json.dumps(name)}: {{}} }}" for name in names) + ")"


def _member(name: str, field: JsonObject, is_required: bool) -> str:
    line = f"{json.dumps(name)}{'' if is_required else '?'}: {type_of(field)};"
    about = field.get("description", "").replace("*/", "* /")
    return f"/** {about} */\n{line}" if about else line
