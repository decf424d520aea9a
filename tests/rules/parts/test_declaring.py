"""One declaration gives a new part its storage, its views and its undo."""

import pytest
from attrs import evolve, frozen

from tablewire.rules import Action, Name, Target
from tablewire.rules.engine import registry
from tablewire.rules.parts import PARTS
from tablewire.rules.parts.part import Collection, Record
from tablewire.rules.state.sight import insiders_of


class Notebook(Collection[str]):
    name, path, gm_only = "note", ("notes",), True

    def load_entry(self, game, key, stored):
        return stored

    def label(self, play, change):
        return f"The note {change.key}"


@frozen
class Lit:
    on: str | None = None


class Spotlight(Record[Lit]):
    """It names a character, and so must look different when that character is hidden."""

    name, path = "spotlight", ("spotlight",)

    def kind(self, game):
        return Lit

    def view(self, game, table, key, entry, viewer):
        who = table.characters.get(entry)
        return entry if who and viewer.sight(who) != "hidden" else None

    def insiders(self, table, key, entry):
        return insiders_of(table.characters[entry]) if entry in table.characters else ()

    def affected_by(self, table, changes):
        return ["on"] if any(change.part == "character" for change in changes) else []

    def label(self, play, change):
        return "The spotlight"


NOTEBOOK, SPOTLIGHT = Notebook(), Spotlight()


@frozen
class Jot(Action):
    title: Name
    text: Name

    def apply(self, play):
        NOTEBOOK.put(play, {**NOTEBOOK.of(play), self.title: self.text})


@frozen
class Light(Action):
    target: Target

    def apply(self, play):
        SPOTLIGHT.put(play, Lit(self.target))


@pytest.fixture(autouse=True)
def _declared(monkeypatch):
    games = registry.installed_games()
    monkeypatch.setitem(
        games, "soc", evolve(games["soc"], actions=(*games["soc"].actions, Jot, Light))
    )
    for part in (NOTEBOOK, SPOTLIGHT):
        monkeypatch.setitem(PARTS, part.name, part)


async def test_a_part_for_the_gm_is_stored_undone_and_amended_unseen(host, room, gm):
    ann = await room.player("Ann")
    first = await gm.do("jot", title="a/b", text="traitor")
    second = await gm.do("jot", title="a/b", text="assassin")
    await gm.do("undo", seq=second["seq"])
    assert gm.state["notes"] == {"a/b": "traitor"}
    await gm.do("amend", seq=first["seq"], args={"text": "turncoat"})
    await ann.history()
    assert "notes" not in ann.state
    assert not any(word in str(ann.frames) for word in ("traitor", "assassin", "turncoat"))
    await host.restart()
    assert (await room.gm()).state["notes"] == {"a/b": "turncoat"}


async def test_a_part_can_follow_what_each_viewer_sees_of_another(room, gm):
    ann = await room.player("Ann")
    await gm.do("add_character", name="Lurker", id="lurker", visibility="hidden")
    await gm.do("undo", seq=(await gm.do("light", target="lurker"))["seq"])
    await gm.do("light", target="lurker")
    assert (await ann.catch_up())["spotlight"] == {"on": None}
    assert gm.state["spotlight"] == {"on": "lurker"}
    assert "lurker" not in str(ann.frames)
    await gm.do("edit_character", target="lurker", visibility="summary")
    assert (await ann.catch_up())["spotlight"] == {"on": "lurker"}
