"""C22. docs/games/c22.md says which rules are published and which are our rulings."""

from importlib.resources import files

from tablewire.rules import Game
from tablewire.rules.games.c22 import draws, initiative, recovery, rest, sheet, soaking
from tablewire.rules.games.c22.events import EVENTS
from tablewire.rules.games.c22.sheet import Hero, Play

DEMO = """
Ada: add character Ada max_health=10
Bram: add character Bram max_health=8
GM: add character Bandit max_health=6 soaks=no
GM: start combat
GM: damage ada, bandit 5
Ada: soak ada 1 cards=RJ keep_open=yes
Ada: soak ada 2 cards=BJ,4H,8S
GM: damage bram 3
Bram: adrenaline rush bram 2
Bram: soak bram 0
Bram: comfort bram ada 1
GM: end combat
GM: rest ada, bram 7
"""


def _settle(play: Play, who: Hero) -> None:
    soaking.settle_soaks(play, who)
    who = play[who.id]
    if who.sheet.main_actions and not play.clock.combat:
        play.write(who, main_actions=0)
    recovery.settle_rush(play, who)
    rest.settle_rest(play, who)


def _next_due(play: Play, who: Hero) -> int | None:
    minutes = (recovery.rush_fades_at(play, who), rest.next_mark(play, who))
    return min((minute for minute in minutes if minute is not None), default=None)


def _fall_due(play: Play, who: Hero) -> None:
    recovery.fade_rush(play, who)
    rest.reach_mark(play, who)


GAME = Game(
    id="c22",
    title="C22",
    actions=(
        soaking.Damage,
        soaking.Soak,
        soaking.Heal,
        draws.Draw,
        draws.Shuffle,
        recovery.AdrenalineRush,
        recovery.Comfort,
        recovery.FirstAid,
        recovery.Rally,
        recovery.Recuperate,
        recovery.ShakeItOff,
        recovery.Act,
        recovery.AddCondition,
        initiative.RollInitiative,
        recovery.EndRound,
        rest.StartRest,
        rest.EndRest,
        rest.InterruptRest,
        rest.Rest,
    ),
    events=EVENTS,
    demo=DEMO,
    drawing=files(__name__) / "drawing.js",
    options=sheet.Options,
    condition=sheet.Condition,
    entry=sheet.Entry,
    sheet=sheet.Sheet,
    view=sheet.View,
    new_sheet=sheet.new_sheet,
    edit_sheet=sheet.edit_sheet,
    view_of=sheet.view_of,
    bar=sheet.bar,
    template_of=sheet.template_of,
    expected=sheet.expected,
    statuses=("up", "unconscious", "dead"),
    fitting=sheet.fitting,
    settle=_settle,
    next_due=_next_due,
    fall_due=_fall_due,
)
