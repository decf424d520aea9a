"""Strict decoding of JSON into attrs classes: nothing is coerced and nothing is ignored."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import attrs
from cattrs import BaseConverter

from tablewire.protocol.constraints import Constraint, Invalid, Tag, Unless
from tablewire.protocol.errors import BadArgs, LimitReached, Refusal
from tablewire.protocol.introspection import (
    excused_by,
    field_types,
    is_union,
    per_class,
    split_optional,
)
from tablewire.protocol.quoting import quoted, suggestion

T = TypeVar("T")
Hook = Callable[[Any, Any], Any]


def decode(cls: type[T], data: Any, *, at: str = "", error: type[Refusal] = BadArgs) -> T:
    """Build `cls` from JSON, or raise `error` naming the first field at fault, under `at`."""
    try:
        decoded: T = _hook_for(cls)(data, None)
    except Invalid as invalid:
        raise _refusal(invalid, at, error) from None
    return decoded


def decode_some(cls: type, data: Any, *, at: str) -> dict[str, Any]:
    """Decode only those fields of `cls` that are given, as for an edit."""
    try:
        return _given_fields(cls, data)
    except Invalid as invalid:
        raise _refusal(invalid, at, BadArgs) from None


def _refusal(invalid: Invalid, at: str, error: type[Refusal]) -> Refusal:
    path = (at, *invalid.path) if at else invalid.path
    field = ".".join(step for step in path if isinstance(step, str))
    place = "".join(
        f"[{step}]" if isinstance(step, int) else f".{quoted(step)[1:-1]}" for step in path
    )
    kind = LimitReached if invalid.over_capacity else error
    return kind(f"{place[1:] or 'the value'} {invalid.problem}", field=field or None)


def _expect(value: Any, kind: type, wanted: str) -> Any:
    # isinstance would accept true as a whole number.
    if type(value) is not kind:
        raise Invalid(f"must be {wanted}, not {quoted(value)}")
    return value


def _exactly(kind: type, wanted: str) -> Hook:
    return lambda data, _: data if type(data) is kind else _expect(data, kind, wanted)


def _number_hook(data: Any, _: Any) -> Any:
    return data if type(data) is int else _expect(data, float, "a number")


def _decode_at(step: str | int, hook: Hook, value: Any) -> Any:
    try:
        return hook(value, None)
    except Invalid as invalid:
        raise invalid.within(step) from None


@per_class
def _hook_for(cls: type) -> Hook:
    return _converter.get_structure_hook(cls)


@per_class
def _field_hooks(cls: type) -> dict[str, Hook]:
    return {name: _converter.get_structure_hook(hint) for name, hint in field_types(cls).items()}


def _given_fields(cls: type, data: Any) -> dict[str, Any]:
    hooks = _field_hooks(cls)
    if not _expect(data, dict, "an object").keys() <= hooks.keys():
        name = next(name for name in data if name not in hooks)
        known = f"; the fields are {', '.join(hooks)}" if hooks else "; there are none"
        raise Invalid(f"is not a known field{suggestion(name, hooks) or known}", name)
    given = {}
    try:
        for name, value in data.items():
            given[name] = hooks[name](value, None)
    except Invalid as invalid:
        raise invalid.within(name) from None
    return given


def _class_hook(cls: type) -> Hook:
    required = [field.name for field in attrs.fields(cls) if field.default is attrs.NOTHING]
    excused = {
        name: excused_by(hint) for name, hint in field_types(cls).items() if excused_by(hint)
    }
    # A field that is named after one of Python's keywords has another name in the constructor.
    renamed = {field.name: field.alias for field in attrs.fields(cls) if field.alias != field.name}

    def hook(data: Any, _: Any) -> Any:
        given = _given_fields(cls, data)
        for name, others in excused.items():
            if name not in given and all(given.get(other) is None for other in others):
                raise Invalid(f"is required, or else {' or '.join(others)}", name)
        for name in required:
            if name not in given:
                raise Invalid("is required", name)
        for name, alias in renamed.items():
            if name in given:
                given[alias] = given.pop(name)
        return cls(**given)

    return hook


def _annotated_hook(annotation: Any) -> Hook:
    base, *notes = get_args(annotation)
    inner = _converter.get_structure_hook(base)
    constraints = [
        note for note in notes if isinstance(note, Constraint) and type(note) not in (Tag, Unless)
    ]
    if not constraints:
        return inner

    def hook(data: Any, _: Any) -> Any:
        value = inner(data, None)
        if value is not None:
            for constraint in constraints:
                constraint.check(value)
        return value

    return hook


def _union_hook(annotation: Any) -> Hook:
    real, nullable = split_optional(annotation)
    inner = _converter.get_structure_hook(real)
    return lambda data, _: None if data is None and nullable else inner(data, None)


def _literal_hook(annotation: Any) -> Hook:
    choices = get_args(annotation)

    def hook(data: Any, _: Any) -> Any:
        if any(type(data) is type(choice) and data == choice for choice in choices):
            return data
        hint = suggestion(data, map(str, choices)) if isinstance(data, str) else ""
        raise Invalid(f"must be one of {', '.join(map(str, choices))}, not {quoted(data)}{hint}")

    return hook


def _tuple_hook(annotation: Any) -> Hook:
    item = _converter.get_structure_hook(get_args(annotation)[0])
    return lambda data, _: tuple(
        [_decode_at(at, item, value) for at, value in enumerate(_expect(data, list, "a list"))]
    )


def _mapping_hook(annotation: Any) -> Hook:
    if get_args(annotation) == (str, Any):
        return _exactly(dict, "an object")
    key, item = (_converter.get_structure_hook(part) for part in get_args(annotation))
    return lambda data, _: {
        _decode_at(name, key, name): _decode_at(name, item, value)
        for name, value in _expect(data, dict, "an object").items()
    }


def _has_origin(*origins: Any) -> Callable[[Any], bool]:
    return lambda annotation: get_origin(annotation) in origins


# The hooks that cattrs comes with coerce, so that 1.5 would pass for 1.
_converter = BaseConverter()
_converter.register_structure_hook(int, _exactly(int, "a whole number"))
_converter.register_structure_hook(float, _number_hook)
_converter.register_structure_hook(str, _exactly(str, "text"))
_converter.register_structure_hook(bool, _exactly(bool, "true or false"))
_converter.register_structure_hook_factory(attrs.has, _class_hook)
_converter.register_structure_hook_factory(is_union, _union_hook)
_converter.register_structure_hook_factory(_has_origin(Literal), _literal_hook)
_converter.register_structure_hook_factory(_has_origin(tuple), _tuple_hook)
_converter.register_structure_hook_factory(_has_origin(dict, Mapping), _mapping_hook)
_converter.register_structure_hook_factory(_has_origin(Annotated), _annotated_hook)
