"""Actors as dnd5e and pf2e store them."""

import pytest

in_dnd5e = pytest.mark.parametrize("world", ["srd5 in dnd5e"], indirect=True)
in_pf2e = pytest.mark.parametrize("world", ["soc in pf2e"], indirect=True)


def _dnd5e(hp, traits, **attributes):
    attributes |= {
        "hp": {"temp": 0, "tempmax": 0} | hp,
        "death": {"success": 0, "failure": 0},
        "exhaustion": 0,
        "ac": {"value": 15},
        "init": {"total": 1},
        "concentration": {"save": 4},
    }
    lists = {key: {"value": t} if isinstance(t, list) else t for key, t in traits.items()}
    return {"attributes": attributes, "abilities": {"con": {"mod": 2}}, "traits": lists}


def hero(world, name, value=20, most=20, *, temp=0, **traits):
    """A dnd5e character of level 3, who belongs to the user of that name."""
    system = _dnd5e({"value": value, "max": None, "temp": temp}, traits)
    key = world.place_actor(name, system, "attributes.hp", owner=name.lower())
    levels = {"levels": 3, "hitPoints": most, "hd": {"denomination": "d10", "max": 3, "spent": 0}}
    world.hub.change(
        "create", f"Actor.{key}.Item.class", source={"type": "class", "system": levels}
    )
    return key


def monster(world, name, most, *, copies=0, hidden=False, **traits):
    dice = {"max": 7, "spent": 0, "denomination": 10}
    system = _dnd5e({"value": most, "max": most}, traits, hd=dice)
    return world.place_actor(name, system, "attributes.hp", copies=copies, hidden=hidden)


def pathfinder(world, name, value, *, most=None, temp=0, owner=None):
    """A character is of level 2, for a maximum of 20."""
    hp = {"value": value, "temp": temp} | ({} if owner else {"max": most or value})
    system = {"attributes": {"hp": hp}, "details": {"level": {"value": 2}}}
    return world.place_actor(name, system, "attributes.hp", owner=owner)
