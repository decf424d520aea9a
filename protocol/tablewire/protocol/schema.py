"""JSON Schema from the same annotations that decoding follows."""

import inspect
from collections.abc import Mapping
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import attrs

from tablewire.protocol.constraints import Constraint
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.introspection import excused_by, field_types, is_union, split_optional

_SCALARS = {int: "integer", float: "number", str: "string", bool: "boolean"}


def schema_of(annotation: Any) -> JsonObject:
    """Describe a type. An attrs class is closed; a TypedDict may gain fields."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _annotated(parts[0], parts[1:])
    if origin is NotRequired:
        return schema_of(parts[0])
    if is_union(annotation):
        real, nullable = split_optional(annotation)
        return _or_null(schema_of(real)) if nullable else schema_of(real)
    if origin is Literal:
        return {"type": _SCALARS[type(parts[0])], "enum": list(parts)}
    if origin is list or (origin is tuple and parts[1:] == (...,)):
        return {"type": "array", "items": schema_of(parts[0])}
    if origin in (dict, Mapping):
        keys, values = map(schema_of, parts)
        return {"type": "object", "propertyNames": keys, "additionalProperties": values}
    if is_typeddict(annotation):
        return _open_object(annotation)
    if attrs.has(annotation):
        return _closed_object(annotation)
    if annotation is not Any and annotation not in _SCALARS:
        raise TypeError(f"{annotation} is not a type that a field may have.")
    return {} if annotation is Any else {"type": _SCALARS[annotation]}


def all_optional(schema: JsonObject) -> JsonObject:
    """Turn an object's schema into that of an edit, which names only what it changes."""
    properties = {
        name: {key: value for key, value in field.items() if key != "default"}
        for name, field in schema["properties"].items()
    }
    return {**schema, "properties": properties, "required": []}


def summary_of(cls: type) -> str:
    """Give a class's docstring on one line."""
    return " ".join((inspect.getdoc(cls) or "").split())


def _annotated(base: Any, notes: tuple[Any, ...]) -> JsonObject:
    schema = schema_of(base)
    for note in notes:
        if isinstance(note, Constraint):
            schema |= note.describe(schema)
        elif isinstance(note, str):
            schema["description"] = note
    return schema


def _or_null(schema: JsonObject) -> JsonObject:
    if "enum" in schema:
        schema["enum"].append(None)
    return {**schema, "type": [schema["type"], "null"]}


def _open_object(cls: Any) -> JsonObject:
    hints = get_type_hints(cls, include_extras=True)
    return {
        "type": "object",
        "properties": {name: schema_of(hint) for name, hint in hints.items()},
        "required": [name for name in hints if name in cls.__required_keys__],
    }


def _closed_object(cls: type) -> JsonObject:
    properties, required = {}, []
    for field in attrs.fields(cls):
        try:
            properties[field.name] = schema_of(field_types(cls)[field.name])
        except (TypeError, ValueError) as error:
            raise TypeError(f"{cls.__name__}.{field.name}: {error}") from None
        if field.default is attrs.NOTHING or excused_by(field_types(cls)[field.name]):
            required.append(field.name)
        elif isinstance(field.default, int | str):
            properties[field.name]["default"] = field.default
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }
