import pytest


async def test_an_invite_names_its_room(room):
    guest = await room.hello(room.made["invite_token"])
    assert await guest.farewell() == ("name_required", 4500)
    assert guest.frames[-1]["room"] == {"name": "Friday", "system": "soc"}


@pytest.mark.parametrize(
    "name", ["Zoë Ann", " zoë  ANN", "Zoe\u0308 Ann", "Zoë Ann\u200b", "GM", "G\u200bM", "ｇｍ"]
)
async def test_a_name_that_looks_like_a_seats_is_refused_if_the_hello_asks(room, gm, name):
    await room.player("Zoë Ann")
    twin = await room.hello(room.made["invite_token"], name=name, unique_name=True)
    assert await twin.farewell() == ("name_taken", 4500)
    assert "for a new link to that seat" in twin.frames[-1]["message"]
    assert len((await gm.catch_up())["seats"]) == 2


async def test_other_clients_may_still_share_a_name(room):
    assert (await room.player("Ann")).seat != (await room.player("Ann")).seat


async def test_a_join_key_reopens_its_seat_though_the_name_is_now_taken(room):
    hello = {"join_key": "secret", "unique_name": True}
    assert (await room.player("Ann", **hello)).seat == (await room.player("Ann", **hello)).seat
    await room.player("Anna", unique_name=True)
