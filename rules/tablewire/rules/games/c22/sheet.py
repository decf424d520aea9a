"""A character's sheet, and the game's options."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from attrs import Factory, evolve, frozen

from tablewire import rules
from tablewire.protocol import BadArgs
from tablewire.rules import (
    UNSET,
    Amount,
    Bar,
    Between,
    Positive,
    Unset,
    entered,
    fields_of,
    from_bar,
    keep_within_maximum,
    limits,
    on_clock,
)
from tablewire.rules.games.c22.cards import JOKERS, STARTER, Cards, Deck

Skill = Literal["adrenaline_rush", "comfort", "first_aid", "rally", "recuperate", "shake_it_off"]
Tier = Annotated[int, Between(1, 3)]


@frozen(kw_only=True)
class Options(rules.Options):
    zero_health: Annotated[Literal["unconscious", "dead"], "What reaching 0 Health means."] = (
        "unconscious"
    )
    skill_costs: Annotated[Mapping[Skill, Amount], "Recovery points; a skill left out costs 1."] = (
        Factory(dict)
    )
    skill_amounts: Annotated[
        Mapping[Skill, Amount], "What a skill gives when its action names no amount."
    ] = Factory(dict)


@frozen(kw_only=True)
class Condition(rules.Condition):
    tier: int = 1


@frozen(kw_only=True)
class Entry:
    max_health: Annotated[Positive, from_bar("max"), "Health when unhurt."]
    health: Annotated[Amount | Unset, from_bar("value"), "Left out, full."] = UNSET
    temp_health: Annotated[Amount, "What is entered here lasts until it is used."] = 0
    level: Positive = 1
    max_recovery_points: Annotated[Amount | Unset, "Left out, 2 and 1 for each 4 levels."] = UNSET
    recovery_points: Annotated[Amount | Unset, "Left out, full."] = UNSET
    soaks: Annotated[bool, "Only those who soak have a deck; most NPCs do not."] = True
    deck: Annotated[Cards | Unset, "A whole new deck; left out, the starter of 22."] = UNSET
    removed: Annotated[Cards | Unset, "The cards lost to soaking. Setting it shuffles."] = UNSET


@frozen(kw_only=True)
class _Shown:
    max_health: int
    health: int
    temp_health: int = 0
    level: int = 1
    max_recovery_points: int
    recovery_points: int
    soaks: bool = True
    rush_last_round: Annotated[
        int | None, on_clock("round"), "The round with which an Adrenaline Rush ends."
    ] = None
    main_actions: Annotated[int, "How many were taken in this round of combat."] = 0
    resting_since: Annotated[
        int | None, on_clock("minutes"), "The clock minute from which this rest counts."
    ] = None
    cards_earned: Annotated[int, "How many cards this rest has been credited with."] = 0
    cards_withheld_until: Annotated[
        int, on_clock("minutes"), "The clock minute at which the 12-hour gap ends."
    ] = 0


@frozen(kw_only=True)
class Sheet(_Shown):
    deck: Deck


@frozen(kw_only=True)
class View(_Shown):
    draw_pile: Annotated[int, "How many cards it has."]
    discards: Annotated[Cards, "With any Jokers that an open soak has turned."]
    removed: Cards


Hero = rules.Character[Sheet]
Play = rules.Play[Sheet, Options, rules.Clock]


def recovery_points_at(level: int) -> int:
    return 2 + level // 4


def new_sheet(entry: Entry, owned: bool) -> Sheet:
    fields = entered(entry)
    points = fields.get("max_recovery_points", recovery_points_at(entry.level))
    fresh = Sheet(
        max_health=entry.max_health,
        health=entry.max_health,
        level=entry.level,
        max_recovery_points=points,
        recovery_points=points,
        deck=Deck.of(STARTER),
    )
    return edit_sheet(fresh, fields)


def edit_sheet(sheet: Sheet, named: Mapping[str, Any]) -> Sheet:
    fields = {name: value for name, value in named.items() if name != "removed"}
    gain = recovery_points_at(named.get("level", sheet.level)) - recovery_points_at(sheet.level)
    most = min(max(sheet.max_recovery_points + gain, 0), limits.AMOUNT)
    fields.setdefault("max_recovery_points", most)
    if named.get("temp_health", sheet.temp_health) != sheet.temp_health:
        fields["rush_last_round"] = None
    for name in ("health", "recovery_points"):
        keep_within_maximum(sheet, fields, name)
    fields["deck"] = _edited_deck(sheet, named)
    return evolve(sheet, **fields)


def _edited_deck(sheet: Sheet, named: Mapping[str, Any]) -> Deck:
    if not named.get("soaks", sheet.soaks):
        for name in ("deck", "removed"):
            if named.get(name):
                raise BadArgs(f"sheet.{name} is only for one who soaks", field=f"sheet.{name}")
        return Deck()
    deck = sheet.deck
    if "deck" in named or not sheet.soaks:
        deck = Deck.of(named.get("deck", STARTER))
    if named.get("removed", deck.removed) != deck.removed:
        deck = Deck.of(deck.in_play + deck.removed)
        for joker in (card for card in sheet.deck.discards if card in JOKERS):
            deck = deck.without(joker).discarding(joker)
        for card in named["removed"]:
            if card in JOKERS or not deck.may_show(card):
                problem = "is a Joker" if card in JOKERS else "is not in the deck that often"
                raise BadArgs(f"sheet.removed has {card}, which {problem}", field="sheet.removed")
            deck = deck.without(card).removing(card)
    return deck


def view_of(who: Hero) -> View:
    fields = fields_of(who.sheet)
    deck = fields.pop("deck")
    return View(
        **fields, draw_pile=len(deck.draw_pile), discards=deck.discards, removed=deck.removed
    )


def bar(sheet: Sheet) -> Bar:
    return Bar(sheet.health, sheet.max_health, sheet.temp_health)


def fitting(play: Play, sheet: Sheet, before: Hero | None) -> tuple[str, ...]:
    if sheet.health > 0:
        return ("up",)
    if play.options.zero_health == "dead" or (sheet.soaks and not sheet.deck.can_soak):
        return ("dead",)
    return ("unconscious",)


def template_of(sheet: Sheet) -> dict[str, Any]:
    lasting = ("max_health", "level", "max_recovery_points", "soaks")
    deck = sorted(sheet.deck.in_play + sheet.deck.removed)
    own_deck = {"deck": deck} if sheet.soaks and deck != sorted(STARTER) else {}
    return {name: getattr(sheet, name) for name in lasting} | own_deck


def expected(before: Sheet, after: Sheet) -> dict[str, float]:
    return {"cards_lost": len(after.deck.removed) - len(before.deck.removed)} if after.soaks else {}
