"""Full tables, for the tests of layout and for the manual's pictures."""

HEROES = {"Ada": "Ann", "Bram": "Ben", "Cleo": "Cam", "Dov": "Dee", "Elspeth": "Eli"}
MONSTERS = [("Goblin", 6, 5), ("Dire wolf", 3, 9), ("Ogre chieftain", 1, 24), ("Lurker", 1, 12)]
FIRST_NAMES = ["Abel", "Bea", "Cyrus", "Dora", "Edwin", "Fay", "Gus", "Hattie", "Ira", "June"]
SURNAMES = ["Ashby", "Marsh", "Okafor", "Lindqvist"]


def ids_by_name(table):
    return {who["name"]: key for key, who in table.state["characters"].items()}


async def fight_of_sixteen(room):
    """Standard of Combat, in the second turn of a fight. Gives the GM and Ada's player."""
    gm, players = await room.gm(), []
    for hero, name in HEROES.items():
        players.append(await room.player(name))
        await players[-1].act("add_character", name=hero, sheet={"max_health": 7 + len(hero)})
    for name, count, health in MONSTERS:
        sheet = {"max_health": health, "dies_at_zero": name == "Goblin"}
        seen = "hidden" if name == "Lurker" else "summary"
        await gm.act("add_character", name=name, count=count, sheet=sheet, visibility=seen)
    ids = ids_by_name(gm)
    for index, key in enumerate(ids.values()):
        await gm.act("set_initiative", target=key, value=(index * 7 + 19) % 23 + 1)
    await gm.act("start_combat")
    await gm.act("next_turn")
    for name, amount in {"Bram": 11, "Cleo": 7, "Goblin 2": 3, "Ogre chieftain": 9}.items():
        await gm.act("damage", targets=[ids[name]], amount=amount)
    await gm.act("grant_temporary", targets=[ids["Dov"]], health=3)
    await gm.act("add_condition", targets=[ids["Cleo"]], name="Bleeding")
    await gm.act("add_condition", targets=[ids["Dire wolf 1"], ids["Ada"]], name="Prone", rounds=2)
    targets = [ids["Ada"], ids["Dire wolf 2"]]
    await gm.act("damage", targets=targets, dice="2d6", rolls=[2, 4], halved=targets[:1])
    return gm, players[0]


async def venue_of_forty(room):
    """Ask Again Later, with four in trouble. Gives the GM and June Lindqvist's player."""
    gm, player = await room.gm(), await room.player("June")
    names = [f"{first} {last}" for last in SURNAMES for first in FIRST_NAMES]
    for name in names[:-1]:
        await gm.act("add_character", name=name, visibility="full")
    await player.act("add_character", name=names[-1])
    ids = ids_by_name(gm)

    async def hit(name, **amounts):
        for kind, amount in amounts.items():
            await gm.act("damage", targets=[ids[name]], amount=amount, kind=kind)

    await hit("Bea Ashby", bruising=2)
    await hit("Dora Ashby", bruising=1, lethal=3)
    await hit("Ira Marsh", bruising=6)
    await hit("Gus Okafor", bruising=1, lethal=5)
    await gm.act("stay_conscious", actor=ids["Gus Okafor"], conscious=False)
    await gm.act("advance_time", minutes=9)
    await hit("Fay Lindqvist", lethal=6)
    await gm.act("stay_conscious", actor=ids["Fay Lindqvist"], conscious=False)
    await hit("June Lindqvist", bruising=2, lethal=4)
    return gm, player
