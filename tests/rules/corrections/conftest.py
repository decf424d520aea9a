import pytest


@pytest.fixture
async def ann(room, gm):
    """A player, who owns Ada."""
    ann = await room.player("Ann")
    await gm.do("edit_character", target="ada", owner=ann.seat)
    return ann
