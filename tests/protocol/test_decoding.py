from collections.abc import Mapping
from typing import Annotated, Literal

import jsonschema
import pytest
from attrs import Factory, frozen
from hypothesis import given
from hypothesis import strategies as st

from tablewire.protocol import BadArgs
from tablewire.protocol.constraints import Between, Distinct, Size
from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import Id, Name
from tablewire.protocol.schema import schema_of


@frozen
class Hit:
    amount: Annotated[int, Between(0, 10)]
    name: Name | None = None
    targets: Annotated[tuple[Id, ...], Size(1, 2), Distinct()] = ("ada",)
    kind: Literal["bruising", "lethal"] = "lethal"
    attack: bool = True
    saves: Mapping[Id, int] = Factory(dict)


@pytest.mark.parametrize(
    ("data", "field", "message"),
    [
        ({"amount": "3"}, "amount", 'amount must be a whole number, not "3"'),
        ({"amount": 1.5}, "amount", "amount must be a whole number, not 1.5"),
        ({"amount": True}, "amount", "amount must be a whole number, not true"),
        ({"amount": None}, "amount", "amount must be a whole number, not null"),
        ({"amount": [1]}, "amount", "amount must be a whole number, not a list"),
        ({"amount": 11}, "amount", "amount must be from 0 to 10, not 11"),
        ({}, "amount", "amount is required"),
        ({"amuont": 1}, "amuont", "amuont is not a known field; did you mean amount?"),
        ({"amount": 1, "attack": 1}, "attack", "attack must be true or false, not 1"),
        ({"amount": 1, "name": 7}, "name", "name must be text, not 7"),
        ({"amount": 1, "targets": "ada"}, "targets", 'targets must be a list, not "ada"'),
        ({"amount": 1, "targets": []}, "targets", "targets must not be empty"),
        ({"amount": 1, "targets": ["a", 2]}, "targets", "targets[1] must be text, not 2"),
        ({"amount": 1, "targets": ["a", "a"]}, "targets", "must not name the same one twice"),
        ({"amount": 1, "kind": "Lethal"}, "kind", 'not "Lethal"; did you mean lethal?'),
        ({"amount": 1, "saves": {"a": "1"}}, "saves.a", "saves.a must be a whole number"),
    ],
)
def test_an_error_names_the_field_and_the_cause(data, field, message):
    with pytest.raises(BadArgs) as caught:
        decode(Hit, data)
    assert caught.value.field == field
    assert message in caught.value.message


@pytest.mark.parametrize("name", ["Zoë", "李雷", "مُحَمَّد", "👩‍🚀", "<b>x</b>", "𝔸" * 80])
def test_a_name_may_be_in_any_script(name):
    assert decode(Hit, {"amount": 1, "name": name}).name == name


@pytest.mark.parametrize("name", ["", "  ", "x" * 81, "a\n", "\x1b[2J", "\x9b", "a\0", "\u202ea"])
def test_a_name_is_visible_short_and_free_of_control_characters(name):
    with pytest.raises(BadArgs) as caught:
        decode(Hit, {"amount": 1, "name": name})
    assert caught.value.message.isprintable()


scalars = (
    st.none() | st.booleans() | st.integers(-2, 12) | st.just(1.5) | st.text("ab -", max_size=3)
)
values = (
    scalars | st.lists(scalars, max_size=3) | st.dictionaries(st.text("a-", max_size=2), scalars)
)
FIELDS = ["amount", "name", "targets", "kind", "attack", "saves", "other"]


@given(st.dictionaries(st.sampled_from(FIELDS), values, max_size=2))
def test_the_schema_and_the_decoder_agree(fields):
    data = {"amount": 1} | fields
    try:
        decoded = bool(decode(Hit, data))
    except BadArgs:
        decoded = False
    assert decoded == jsonschema.Draft202012Validator(schema_of(Hit)).is_valid(data)
