"""A character's sheet, and the game's options and clock."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from attrs import evolve, frozen

from tablewire import rules
from tablewire.protocol import BadArgs
from tablewire.rules import Amount, Bar, Name, Positive, fields_of, from_bar, on_clock

Kind = Literal["scene", "chapter", "long_term"]


@frozen(kw_only=True)
class Options(rules.Options):
    bid_must: Annotated[Literal["exceed", "meet"], "What a bid must do to its target to win."] = (
        "exceed"
    )
    downtime_bids: Annotated[
        Amount | None, "Each character's bids in an interstitial or intermission; null is no cap."
    ] = None


@frozen(kw_only=True)
class Clock(rules.Clock):
    scene: int = 1
    chapter: int = 1
    phase: Literal["scene", "interstitial", "intermission"] = "scene"


@frozen(kw_only=True)
class Condition(rules.Condition):
    difficulty: int | None = None
    special_cure: str | None = None


@frozen(kw_only=True)
class Entry:
    discipline: Annotated[
        Positive, from_bar("max"), "Free Discipline and all damage add up to it."
    ] = 300
    scene_damage: Annotated[Amount, from_bar("lost")] = 0
    chapter_damage: Amount = 0
    long_term_damage: Amount = 0
    area: Annotated[Name, "Where the character is."] = "here"
    patients: Annotated[Positive, "How many one medicine bid can reach."] = 1
    heals_any_area: Annotated[bool, "Whether medicine reaches other areas."] = False
    heals_self: Annotated[bool, "Whether the character can be their own patient."] = False


@frozen(kw_only=True)
class Sheet(Entry):
    downtime_bids: Annotated[int, "Bids made in this interstitial or intermission."] = 0
    # Under a cap, the scene of the latest bid and how many were made in it. They count toward the
    # cap if that scene's start is undone.
    bid_scene: Annotated[int, on_clock("scene")] = 0
    scene_bids: int = 0

    @property
    def lasting_damage(self) -> int:
        return self.chapter_damage + self.long_term_damage

    @property
    def free(self) -> int:
        return self.discipline - self.scene_damage - self.lasting_damage

    def damage(self, kind: Kind) -> int:
        return int(getattr(self, f"{kind}_damage"))


@frozen(kw_only=True)
class View(Entry):
    free: Annotated[int, "The Discipline that is left to spend or lose."]
    downtime_bids: Annotated[int, "Bids made in this interstitial or intermission."]


Person = rules.Character[Sheet]
Play = rules.Play[Sheet, Options, Clock]


def new_sheet(entry: Entry, owned: bool) -> Sheet:
    return edit_sheet(Sheet(), fields_of(entry))


def edit_sheet(sheet: Sheet, named: Mapping[str, Any]) -> Sheet:
    sheet = evolve(sheet, **named)
    if sheet.free < 0:
        raise BadArgs(
            f"sheet has {sheet.discipline - sheet.free} damage for {sheet.discipline} Discipline",
            field="sheet",
        )
    return sheet


def view_of(who: Person) -> View:
    fields = fields_of(who.sheet)
    del fields["bid_scene"], fields["scene_bids"]
    return View(**fields, free=who.sheet.free)


def bar(sheet: Sheet) -> Bar:
    return Bar(sheet.free, sheet.discipline)


def fitting(play: Play, sheet: Sheet, before: Person | None) -> tuple[str, ...]:
    if sheet.free:
        return ("up",)
    if not sheet.scene_damage or not sheet.lasting_damage:
        return ("disabled",) if sheet.scene_damage else ("devastated",)
    # The last hit decides, and an edit that adds lasting damage is read as one.
    if before and (
        before.status == "devastated" or sheet.lasting_damage > before.sheet.lasting_damage
    ):
        return ("devastated", "disabled")
    return ("disabled", "devastated")


def template_of(sheet: Sheet) -> dict[str, Any]:
    lasting = ("discipline", "patients", "heals_any_area", "heals_self")
    return {name: getattr(sheet, name) for name in lasting}
