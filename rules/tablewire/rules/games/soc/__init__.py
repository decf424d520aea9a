"""Lele's Standard of Combat. docs/games/soc.md says which rules are our own rulings."""

from importlib.resources import files

from tablewire.rules import Game
from tablewire.rules.games.soc import (
    checks,
    combat,
    day,
    gear,
    health,
    rest,
    sheet,
    temporary,
    training,
)
from tablewire.rules.games.soc.events import EVENTS
from tablewire.rules.games.soc.sheet import Creature, Play

DEMO = """
Ada: add character Ada max_health=7 temp_health=2
Bram: add character Bram skills.Medicine=3
GM: add character Ogre max_health=12
GM: add character Lurker visibility=hidden
GM: attack ogre ada 2d6+1 roll=17 defence_roll=9 rolls=5,4
GM: damage ogre, lurker 3
GM: end round saves.ada=6
Bram: stabilize bram ada roll=13
GM: damage ada 1
GM: undo
Bram: tend bram ada roll=14 rolls=4
"""


def _settle(play: Play, who: Creature) -> None:
    day.settle_hunger(play, health.drop_needless_save(play, who))
    day.settle_dates(play, play[who.id])


GAME = Game(
    id="soc",
    title="Standard of Combat",
    rank=1,
    actions=(
        combat.Damage,
        combat.Heal,
        combat.Attack,
        temporary.GrantTemporary,
        combat.SpendEnergy,
        checks.SkillCheck,
        checks.Stabilize,
        checks.Tend,
        combat.RollInitiative,
        combat.EndRound,
        combat.DeathSave,
        rest.ShortRest,
        rest.PickEnergyDie,
        rest.NightRest,
        day.Eat,
        day.EndDay,
        training.Meditate,
        training.Train,
        gear.SetGear,
        gear.Repair,
    ),
    events=EVENTS,
    demo=DEMO,
    drawing=files(__name__) / "drawing.js",
    options=sheet.Options,
    clock=sheet.Clock,
    condition=sheet.Condition,
    entry=sheet.Entry,
    sheet=sheet.Sheet,
    view=sheet.View,
    new_sheet=sheet.new_sheet,
    edit_sheet=sheet.edit_sheet,
    view_of=sheet.view_of,
    bar=sheet.bar,
    template_of=sheet.template_of,
    statuses=("up", "dying", "stable", "dead"),
    fitting=sheet.fitting,
    settle=_settle,
    next_due=temporary.next_expiry,
    fall_due=temporary.expire_by_the_minute,
)
