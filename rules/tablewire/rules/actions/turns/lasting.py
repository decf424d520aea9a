"""What conditions do as turns, rounds and minutes pass: their harm, and their ending."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from tablewire.protocol.decoding import decode
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.introspection import field_types
from tablewire.rules.actions.conditions import RUN_OUT, end_condition
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.play import AnyPlay, tentatively
from tablewire.rules.parts.turns import ACTED, in_turn_order
from tablewire.rules.state.sight import GM
from tablewire.rules.state.table import Character, Condition, Until, has_core_field


def damage_on(play: AnyPlay, who: Character[Any], ongoing: JsonObject) -> Action:
    kind = play.game.action("damage")
    aim = {"targets": [who.id]} if "targets" in field_types(kind) else {"target": who.id}
    return decode(kind, kind.ongoing_defaults | ongoing | aim, at="ongoing")


def deal_ongoing(play: AnyPlay, bearer: Character[Any]) -> None:
    if not has_core_field(play.game.condition, "ongoing"):
        return
    for name in [held.name for held in bearer.conditions if held.ongoing is not None]:
        who = play[bearer.id]
        held = who.condition(name)
        if held and who.status != play.game.dead:
            if tentatively(play, partial(_deal, play, who, held)):
                play.tell(who, "passed_over", f"is passed over by {name} this time")
            play.game.settle(play, play[who.id])


def _deal(play: AnyPlay, who: Character[Any], held: Condition) -> None:
    play.tell(who, "ongoing", f"suffers from {held.name}")
    by, play.by, play.rolling_for = play.by, GM, (who, held.name.casefold())
    try:
        damage_on(play, who, held.ongoing or {}).apply(play)
    finally:
        play.by, play.rolling_for = by, None


def end_those_that(
    play: AnyPlay, are_over: Callable[[Until], bool], among: Iterable[Character[Any]] | None = None
) -> None:
    for who in list(play.characters.values() if among is None else among):
        for held, until in timed_conditions(play[who.id]):
            if are_over(until):
                end_condition(play, who, held, RUN_OUT)


def timed_conditions(who: Character[Any]) -> Iterator[tuple[Condition, Until]]:
    return ((held, held.until) for held in who.conditions if isinstance(held.until, Until))


def close_round(play: AnyPlay, among: Iterable[Character[Any]] | None = None) -> None:
    """Do for those who have no turn, and for conditions that await none, what a turn would do."""
    bearers = [
        who for who in (play.characters.values() if among is None else among) if who.conditions
    ]
    for who in bearers:
        has_had_a_turn = among is None and ACTED.of(play).get(who.id) == play.clock.round
        if not (has_had_a_turn or (play.clock.combat and in_turn_order(who))):
            deal_ongoing(play, who)

    def awaits_no_turn(until: Until) -> bool:
        if until.turn_of is None:
            return False
        who = play.characters.get(until.turn_of)
        return not (
            play.clock.combat and who and in_turn_order(who) and who.status != play.game.dead
        )

    end_those_that(play, awaits_no_turn, bearers)
    play.round_closed = True
