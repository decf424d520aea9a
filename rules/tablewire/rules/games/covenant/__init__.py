"""Covenant. docs/games/covenant.md says which rules are published and which are our rulings."""

from importlib.resources import files

from tablewire.rules import Game
from tablewire.rules.games.covenant import bids, discipline, medicine, sheet, story
from tablewire.rules.games.covenant.events import EVENTS

DEMO = """
Ada: add character Ada
Bram: add character Bram
GM: add character Drone discipline=60
Ada: bid ada 40 against=30 advantages=1
GM: damage ada, drone 270 scene
GM: damage ada 10 chapter
Bram: treat bram ada scene 10
GM: add condition ada Demoralized
Bram: cure bram ada demoralized 8 bonus=3
GM: end scene
GM: end chapter
"""

GAME = Game(
    id="covenant",
    title="Covenant",
    actions=(
        discipline.Damage,
        discipline.Heal,
        bids.Bid,
        medicine.Treat,
        medicine.Cure,
        medicine.AddCondition,
        story.RollInitiative,
        story.Move,
        story.EndScene,
        story.EndChapter,
        story.StartScene,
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
    statuses=("up", "disabled", "devastated", "removed"),
    fitting=sheet.fitting,
    settle=bids.settle_bids,
)
