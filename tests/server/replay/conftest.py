import pytest


@pytest.fixture
async def party(host):
    """Ann plays Ada, and sees the Ogre as a summary and nothing of the Lurker. All have 20."""
    room = await host.room(players_may_target="visible")
    gm, ann = await room.gm(), await room.player("Ann")
    for name, fields in {
        "Ada": {"owner": ann.seat},
        "Ogre": {},
        "Lurker": {"visibility": "hidden"},
    }.items():
        await gm.do("add_character", name=name, id=name.lower(), sheet={"max_health": 20}, **fields)
    return room, gm, ann
