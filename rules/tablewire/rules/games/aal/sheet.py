"""A character's sheet, and the game's options and clock."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from attrs import evolve, frozen

from tablewire import rules
from tablewire.protocol import BadArgs
from tablewire.rules import (
    UNSET,
    Amount,
    Bar,
    Between,
    Minutes,
    Positive,
    Unset,
    entered,
    from_bar,
    limits,
    on_clock,
)
from tablewire.rules.games.aal.track import Injury, Track, clear, marked

BOXES_OVER_STAMINA = 5
STEP_MINUTES = 15


@frozen(kw_only=True)
class Options(rules.Options):
    death: Annotated[
        Literal["timer", "storyteller"], "Whether a death that falls due happens, or asks the GM."
    ] = "timer"
    minutes_per_round: Annotated[
        Minutes | None, "Outside combat, the minutes that are a round for the conscious Wounded."
    ] = None


@frozen(kw_only=True)
class Clock(rules.Clock):
    period: Literal["game", "downtime"] = "game"
    period_number: int = 1
    # How many times a round has ended for one fight alone.
    fight_rounds: int = 0


@frozen(kw_only=True)
class Entry:
    health_boxes: Annotated[Positive | Unset, from_bar("max"), "Left out, `stamina` + 5."] = UNSET
    stamina: Annotated[
        Annotated[int, Between(0, limits.AMOUNT - BOXES_OVER_STAMINA)] | Unset | None,
        "Left out, 1; null where `health_boxes` was given in its place.",
    ] = UNSET
    bruising: Annotated[Amount, from_bar("lost"), "Boxes marked /."] = 0
    lethal: Annotated[Amount, "Boxes marked X."] = 0
    dexterity: Annotated[Amount, "With `composure`, it is the initiative."] = 1
    composure: Amount = 1


@frozen(kw_only=True)
class Sheet:
    health_boxes: int = 1 + BOXES_OVER_STAMINA
    stamina: int | None = 1
    dexterity: int = 1
    composure: int = 1
    injuries: Track = ()
    injuries_ever: int = 0
    # The status cannot say this, since the Wounded may be conscious or not.
    conscious: bool = True
    chose_to_stay_conscious: bool = False
    resting_since: Annotated[int | None, on_clock("minutes")] = None
    # The clock minutes of the next natural healing, and of the Wounded's next step.
    heals_at: Annotated[int | None, on_clock("minutes")] = None
    worsens_at: Annotated[int | None, on_clock("minutes")] = None
    # The track filled with Lethal partway through this round, so its last whole round is the next.
    filled_this_round: bool = False
    # In downtime, how much Bruising `end_game` has kept for the next game.
    kept_bruising: int = 0
    # `clock.fight_rounds` just after a round last ended for this character's fight alone.
    last_fight_round: Annotated[int, on_clock("fight_rounds")] = 0

    @cached_property
    def bruising(self) -> int:
        return marked(self.injuries, "bruising")

    @cached_property
    def lethal(self) -> int:
        return marked(self.injuries, "lethal")

    @property
    def empty(self) -> int:
        return self.health_boxes - self.bruising - self.lethal

    @property
    def all_lethal(self) -> bool:
        return self.lethal == self.health_boxes

    @property
    def penalty(self) -> int:
        return min(0, max(self.empty, 1) - 4)


@frozen(kw_only=True)
class View:
    health_boxes: int
    stamina: int | None
    bruising: int
    lethal: int
    dexterity: int
    composure: int
    penalty: Annotated[int, "0 or less; it is added to every draw."]
    conscious: bool
    resting: bool
    injuries: Annotated[Track, "Oldest first."]
    next_change: Annotated[
        Literal["heals", "bleeds", "dies"] | None, "What happens next if nobody steps in."
    ]
    next_change_at: Annotated[
        int | None, "Its clock minute, or null if it waits for a round's end or the Storyteller."
    ]
    next_heals: Annotated[int, "How much Bruising that change heals, if nothing ends a rest."]
    rounds_left: Annotated[
        int | None, "For the conscious Wounded, the ends of a round until death falls due."
    ]


Person = rules.Character[Sheet]
Play = rules.Play[Sheet, Options, Clock]


def new_sheet(entry: Entry, owned: bool) -> Sheet:
    return edit_sheet(Sheet(), entered(entry))


def edit_sheet(sheet: Sheet, named: Mapping[str, Any]) -> Sheet:
    """Boxes that an edit adds are one new injury; those that it takes off are the oldest."""
    before, sheet = sheet, _resized(sheet, named)
    bruising = named.get("bruising", sheet.bruising) - sheet.bruising
    lethal = named.get("lethal", sheet.lethal) - sheet.lethal
    track = clear(clear(sheet.injuries, "bruising", max(-bruising, 0)), "lethal", max(-lethal, 0))
    traits = {name: named[name] for name in ("dexterity", "composure") if name in named}
    sheet = evolve(sheet, injuries=track, **traits)
    if bruising > 0 or lethal > 0:
        new = Injury(sheet.injuries_ever + 1, max(bruising, 0), max(lethal, 0))
        sheet = evolve(sheet, injuries=(*track, new), injuries_ever=new.id)
    if sheet.empty < 0:
        raise BadArgs(
            f"sheet has {sheet.bruising + sheet.lethal} marks for {sheet.health_boxes} boxes",
            field="sheet",
        )
    return with_time_to_die(before, sheet)


def with_time_to_die(before: Sheet, after: Sheet) -> Sheet:
    """A track that has just filled with Lethal gets a whole round, or a whole 15 minutes."""
    if after.all_lethal and not before.all_lethal:
        return evolve(after, worsens_at=None, filled_this_round=True)
    return after


def _resized(sheet: Sheet, named: Mapping[str, Any]) -> Sheet:
    stamina, boxes = named.get("stamina"), named.get("health_boxes")
    if stamina is not None:
        if boxes not in (None, stamina + BOXES_OVER_STAMINA):
            raise BadArgs("Give health_boxes or stamina, not both.", field="sheet.stamina")
        return evolve(sheet, stamina=stamina, health_boxes=stamina + BOXES_OVER_STAMINA)
    if boxes is not None or "stamina" in named:
        return evolve(sheet, stamina=None, health_boxes=boxes or sheet.health_boxes)
    return sheet


def view_of(who: Person) -> View:
    sheet = who.sheet
    change: Literal["heals", "bleeds", "dies"] | None = "heals" if sheet.heals_at else None
    if who.status == "wounded":
        change = "bleeds" if sheet.bruising else "dies"
    counts_rounds = who.status == "wounded" and sheet.conscious
    return View(
        health_boxes=sheet.health_boxes,
        stamina=sheet.stamina,
        bruising=sheet.bruising,
        lethal=sheet.lethal,
        dexterity=sheet.dexterity,
        composure=sheet.composure,
        penalty=sheet.penalty,
        conscious=sheet.conscious,
        resting=sheet.resting_since is not None,
        injuries=sheet.injuries,
        next_change=change,
        next_change_at=sheet.heals_at or sheet.worsens_at,
        next_heals=_next_heals(who),
        rounds_left=sheet.bruising + 1 + sheet.filled_this_round if counts_rounds else None,
    )


def has_rested(who: Person, by_minute: int) -> bool:
    """Tell whether all of the 15 minutes that end then are rest."""
    since = who.sheet.resting_since
    return who.status == "up" and since is not None and since <= by_minute - STEP_MINUTES


def _next_heals(who: Person) -> int:
    sheet = who.sheet
    if sheet.heals_at is None:
        return 0
    return min(2 if has_rested(who, sheet.heals_at) else 1, sheet.bruising - sheet.kept_bruising)


def bar(sheet: Sheet) -> Bar:
    return Bar(sheet.empty, sheet.health_boxes)


def fitting(play: Play, sheet: Sheet, before: Person | None) -> tuple[str, ...]:
    if sheet.empty:
        return ("up",)
    # One who was Wounded and has been treated may still have more Lethal.
    return ("wounded", "unconscious") if sheet.lethal > sheet.bruising else ("unconscious",)


def boxes_of(sheet: Sheet) -> str:
    """Say how the track stands."""
    penalty = f", for a penalty of {sheet.penalty}" if sheet.penalty else ""
    return f"{sheet.bruising} Bruising, {sheet.lethal} Lethal and {sheet.empty} empty{penalty}"


def template_of(sheet: Sheet) -> dict[str, Any]:
    size = "health_boxes" if sheet.stamina is None else "stamina"
    return {name: getattr(sheet, name) for name in (size, "dexterity", "composure")}
