"""The fifth edition's hit points. docs/games/srd5.md has the sources, and our own rulings."""

from importlib.resources import files

from tablewire.rules import Game
from tablewire.rules.games.srd5 import (
    concentration,
    conditions,
    d20,
    damage,
    dying,
    healing,
    rest,
    settling,
    sheet,
)
from tablewire.rules.games.srd5.events import EVENTS

DEMO = """
Ada: add character Ada max_hp=12 temp_hp=3 constitution=2 hit_dice.d10=1
Bram: add character Bram max_hp=20 constitution=1
GM: add character Ogre max_hp=60 resistances=fire vulnerabilities=fire
GM: add character Lurker visibility=hidden
Bram: concentrate bram Bless
GM: damage ogre 28 fire reduction=5
GM: damage ada, bram 16 cold halved=bram
Bram: concentration save bram roll=12
GM: end round
Ada: death save ada roll=7
GM: damage ada 2 critical=yes
GM: undo
GM: heal ada 4
Ada: short rest ada rolls=5
"""

GAME = Game(
    id="srd5",
    title="Fifth Edition",
    actions=(
        damage.Damage,
        healing.Heal,
        healing.GrantTemporary,
        dying.DeathSave,
        dying.Stabilize,
        concentration.Concentrate,
        concentration.EndConcentration,
        concentration.ConcentrationSave,
        rest.ShortRest,
        rest.SpendHitDice,
        rest.LongRest,
        healing.Exhaust,
        healing.RaiseMaximum,
        healing.LowerMaximum,
        healing.RestoreMaximum,
        conditions.AddCondition,
        d20.RollInitiative,
        dying.EndRound,
    ),
    events=EVENTS,
    demo=DEMO,
    drawing=files(__name__) / "drawing.js",
    options=sheet.Options,
    condition_names=conditions.STANDARD,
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
    settle=settling.settle,
    next_due=dying.next_waking,
    fall_due=dying.wake_in_time,
    start_turn=dying.owe_a_save,
)
