"""Ask Again Later. docs/games/aal.md says which rules are published and which are our rulings."""

from importlib.resources import files

from tablewire.rules import Game
from tablewire.rules.games.aal import draws, healing, periods, rounds, sheet, wounds
from tablewire.rules.games.aal.events import EVENTS
from tablewire.rules.games.aal.sheet import Person, Play

DEMO = """
Ada: add character Ada stamina=2
Bram: add character Bram
GM: add character Cultist health_boxes=5
GM: damage ada, cultist 3 bruising
GM: damage ada 4 lethal
Ada: stay conscious ada yes
GM: end round
Bram: medicine bram ada pool=5 cards=10,1
GM: advance time 30
Ada: draw ada 4 cards=7
GM: end game
GM: downtime care ada 2
"""


def _settle(play: Play, who: Person) -> None:
    wounds.settle_wounds(play, who)
    healing.settle_healing(play, play[who.id])


def _next_due(play: Play, who: Person) -> int | None:
    return who.sheet.heals_at or who.sheet.worsens_at


def _fall_due(play: Play, who: Person) -> None:
    if who.status == "wounded":
        wounds.worsen(play, who)
    else:
        healing.heal_naturally(play, who)


GAME = Game(
    id="aal",
    title="Ask Again Later",
    actions=(
        wounds.Damage,
        healing.Heal,
        wounds.StayConscious,
        healing.Medicine,
        draws.Draw,
        healing.SetResting,
        rounds.RollInitiative,
        rounds.EndRound,
        periods.EndGame,
        periods.StartGame,
        periods.DowntimeCare,
        wounds.ConfirmDeath,
    ),
    events=EVENTS,
    demo=DEMO,
    drawing=files(__name__) / "drawing.js",
    options=sheet.Options,
    clock=sheet.Clock,
    entry=sheet.Entry,
    sheet=sheet.Sheet,
    view=sheet.View,
    new_sheet=sheet.new_sheet,
    edit_sheet=sheet.edit_sheet,
    view_of=sheet.view_of,
    bar=sheet.bar,
    template_of=sheet.template_of,
    statuses=("up", "unconscious", "wounded", "dead"),
    fitting=sheet.fitting,
    settle=_settle,
    next_due=_next_due,
    fall_due=_fall_due,
)
