"""Frozen values as plain dicts and lists."""

from collections.abc import Callable
from typing import Any

from cattrs import BaseConverter, Converter
from cattrs.fns import identity
from cattrs.gen import make_dict_unstructure_fn

from tablewire.protocol.introspection import per_class

plain_json = Converter(unstruct_collection_overrides={tuple: list}).unstructure


def fields_of(value: Any) -> dict[str, Any]:
    """As `attrs.asdict` without recursion, in a fifth of the time."""
    return _field_reader(type(value))(value)


@per_class
def _field_reader(cls: type) -> Callable[[Any], dict[str, Any]]:
    unconverted = BaseConverter()
    unconverted.register_unstructure_hook_func(lambda _: True, identity)
    return make_dict_unstructure_fn(cls, unconverted)
