"""Reading the annotations of attrs classes."""

import types
from collections.abc import Callable
from functools import cache
from typing import (
    Annotated,
    Any,
    Literal,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import attrs

from tablewire.protocol.constraints import Tag, Unless
from tablewire.protocol.fields import Unset

F = TypeVar("F", bound=Callable[..., Any])


def per_class(function: F) -> F:
    """`functools.cache`, keeping the signature: mypy does not know that classes are hashable."""
    return cast(F, cache(function))


@per_class
def field_types(cls: type) -> dict[str, Any]:
    """Give an attrs class's fields in order, with their annotations."""
    hints = get_type_hints(cls, include_extras=True)
    return {field.name: hints[field.name] for field in attrs.fields(cls)}


def is_union(annotation: Any) -> bool:
    return get_origin(annotation) in (Union, types.UnionType)


def split_optional(union: Any) -> tuple[Any, bool]:
    """Give a union's one real type, and whether it takes null."""
    members = get_args(union)
    (real,) = (member for member in members if member not in (types.NoneType, Unset))
    return real, types.NoneType in members


def has_tag(annotation: Any, tag: Tag) -> bool:
    """Tell whether the tag is anywhere in a field's type."""
    return annotation == tag or any(has_tag(part, tag) for part in get_args(annotation))


def has_choices(annotation: Any) -> bool:
    """Tell whether a `Literal` is anywhere in a field's type."""
    return get_origin(annotation) is Literal or any(map(has_choices, get_args(annotation)))


def notes_of(annotation: Any) -> tuple[Any, ...]:
    """Give what `Annotated` adds to a field's type."""
    return get_args(annotation)[1:] if get_origin(annotation) is Annotated else ()


def excused_by(annotation: Any) -> tuple[str, ...]:
    """Give the fields that may stand in for one that is marked `Unless`."""
    notes = (note for note in notes_of(annotation) if isinstance(note, Unless))
    return tuple(dict.fromkeys(other for note in notes for other in note.others))
