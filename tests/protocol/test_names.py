"""A name must show something."""

import json
import subprocess

import pytest
from attrs import frozen

from tablewire.protocol import BadArgs
from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import Name, StoredName, is_blank
from tablewire.protocol.schema import schema_of
from tests.support.programs import program

BLANK = ["\u200b", "\u3164", "\u2800", "\ufeff \u200d", "\u115f\u1160", "\xad", "\ufe0f"]
BLANK_ABOVE_FFFF = ["\U000e0020", "\u200b\U000e0100", "\U0001d173"]
VISIBLE = ["Ada", "\u200bAda", "👩\u200d🚀", "❤\ufe0f", "🏴\U000e0067\U000e007f", "한", "⠁", "𝔸"]


@frozen
class Entered:
    name: Name


@frozen
class Stored:
    name: StoredName


def javascript(code, *values):
    command = [program("node"), "-p", f"JSON.stringify(({code})(...{json.dumps(values)}))"]
    return json.loads(subprocess.check_output(command, timeout=60))


@pytest.mark.parametrize("name", BLANK + BLANK_ABOVE_FFFF, ids=ascii)
def test_an_invisible_name_cannot_be_entered_but_a_stored_one_is_read(name):
    with pytest.raises(BadArgs, match="name must be visible text"):
        decode(Entered, {"name": name})
    assert decode(Stored, {"name": name}).name == name


@pytest.mark.parametrize("name", VISIBLE, ids=ascii)
def test_invisible_characters_may_stand_beside_a_visible_one(name):
    assert decode(Entered, {"name": name}).name == name


def test_all_that_unicode_calls_ignorable_or_white_space_is_blank():
    ignorable = javascript(
        r"""() => [...Array(0x110000).keys()].filter((code) =>
            /[\p{Default_Ignorable_Code_Point}\p{White_Space}]/u.test(String.fromCodePoint(code)))"""
    )
    assert len(ignorable) > 4000
    assert [hex(code) for code in ignorable if not is_blank(chr(code))] == []


@pytest.mark.parametrize("flags", ["", "u"])
def test_the_published_pattern_works_in_javascript(flags):
    pattern = schema_of(Entered)["properties"]["name"]["pattern"]
    code = "(pattern, flags, names) => names.filter((name) => RegExp(pattern, flags).test(name))"
    assert javascript(code, pattern, flags, [*BLANK, *VISIBLE, " ", "a\n"]) == VISIBLE


@pytest.mark.parametrize("name", ["\u200b", "\u3164 ", "\U000e0020"], ids=ascii)
async def test_no_room_seat_or_character_gets_an_invisible_name(host, room, gm, name):
    invited = await room.hello(room.made["invite_token"], name=name)
    assert await invited.farewell() == ("name_required", 4500)
    answers = [
        await host.lobby("create_room", system="soc", name=name),
        await gm.act("add_seat", name=name, role="player"),
        await gm.act("add_character", name=name),
    ]
    assert [(answer["code"], answer["field"]) for answer in answers] == [("bad_args", "name")] * 3
