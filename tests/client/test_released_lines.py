"""Every line that the first release's manual shows for the terminal."""

from tests.support.terminal import healths, named, type_in

CAST = ("Bram max_health=20", "Ogre max_health=40")
GMS_LINES = (
    "add character Ada",
    "add character Goblin hidden count=3",
    "add character Old Tom max_health=8 skills.Medicine=2",
    "edit ada max_health=20 health=20",
    "damage ada 3",
    "preview damage ada 3",
    "damage ada, goblin 2 and bram 4",
    "edit ada health=2",
    "attack ada ogre 2d6+1 roll=17 rolls=4,5",
    "damage goblin 2 1",
    'end round saves."Goblin 2"=14',
    "undo 12",
    "redo",
    "undo",
    "edit goblin 2 health=5",
    "end round",
    "edit ada owner=none",
    *("help", "help short rest", "table", "show ada", "seats", "options", "links"),
)


async def test_they_still_play(tablewire_new_room, sit):
    room = await tablewire_new_room("soc")
    gm = sit(await room.gm())
    await type_in(gm, *(f"add character {who}" for who in CAST))
    printed = await type_in(gm, *GMS_LINES)
    assert healths(gm, "Ada", "Bram", "Old Tom") == [2, 16, 8]
    assert "Goblin 2 rolls 14 on a death save" in printed

    ann = sit(await room.player("Ann"))
    await type_in(gm, "set options death_saves=ask", "edit bram owner=ann health=0", "end round")
    await room.settle()
    assert "Bram rolls 14" in await type_in(ann, "death save 14")
    assert named(ann, "Bram")["prompts"] == []
