"""Conditions that last until a turn or for some minutes, and that deal harm each round."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from attrs import evolve, frozen

from tablewire.protocol import BadArgs, UnknownCharacter
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.introspection import field_types
from tablewire.protocol.quoting import quoted
from tablewire.rules.access.permissions import check_args, check_role
from tablewire.rules.actions.extensions.amounts import WithAmounts
from tablewire.rules.actions.extensions.extending import Extension, extended
from tablewire.rules.actions.turns.lasting import damage_on
from tablewire.rules.kit.action import Action, args_tagged
from tablewire.rules.kit.args import AMONG_TARGETS, TYPED, CharacterId, Minutes
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.kit.wording import counted, spoken
from tablewire.rules.parts.turns import TURN
from tablewire.rules.state.table import Character, Condition, Until, has_core_field


@frozen
class Duration:
    turn_of: Annotated[CharacterId | None, "It ends in this character's next turn."] = None
    at: Annotated[Literal["start", "end"] | None, "Where in that turn; left out, the end."] = None
    minutes: Annotated[Minutes | None, "Or else it ends after this much game time."] = None


_ARGS = {
    "until": Annotated[Duration | None, "When it ends: in a next turn, or after some minutes."],
    "ongoing": Annotated[
        JsonObject | None, "The args of `damage`, dealt to its bearer each round."
    ],
}


def with_lasting(own: type[Action], condition: type[Condition]) -> type[Action]:
    if not {"targets", "name"} <= field_types(own).keys():
        return own
    return extended(own, WithLasting, {a: _ARGS[a] for a in _ARGS if has_core_field(condition, a)})


def not_for_ongoing(game: AnyRulebook) -> set[str]:
    """Give the args of `damage` that make no sense round after round."""
    damage = game.action("damage")
    return {"targets", "target", *args_tagged(damage, TYPED), *args_tagged(damage, AMONG_TARGETS)}


class WithLasting(Extension):
    __slots__ = ()

    targets: tuple[str, ...]
    name: str

    def apply(self, play: AnyPlay) -> JsonObject | None:
        duration, ongoing = self.given("until"), self.given("ongoing")
        terms: dict[str, Any] = {}
        if duration is not None:
            terms["until"] = _until(play, duration)
        if ongoing is not None:
            for key in self.targets:
                _check_ongoing(play, play[key], ongoing)
            terms["ongoing"] = ongoing
        before = {key: play[key].condition(self.name) for key in self.targets}
        result = self.own_action().apply(play)
        for key in self.targets if terms else ():
            held = play[key].condition(self.name)
            if held and held is not before[key]:
                _tell_terms(play, play.afflict(play[key], evolve(held, **terms)), held.name, terms)
        return result


def _until(play: AnyPlay, duration: Duration) -> Until:
    if (duration.turn_of is None) == (duration.minutes is None) or (
        duration.minutes and duration.at
    ):
        raise BadArgs("until takes either turn_of and at, or minutes.", field="until")
    if duration.minutes:
        return Until(minute=play.clock.minutes + duration.minutes)
    who = play.characters.get(duration.turn_of or "")
    # When an amend has taken that character away, the condition ends with the round.
    if not play.replaying and (who is None or play.by.sight(who) == "hidden"):
        message = f"There is no character {quoted(duration.turn_of)}."
        raise UnknownCharacter(message, field="until.turn_of")
    return Until(turn_of=duration.turn_of, at=duration.at or "end", given_in=TURN.of(play).count)


def _check_ongoing(play: AnyPlay, who: Character[Any], ongoing: JsonObject) -> None:
    for arg in sorted(not_for_ongoing(play.game) & ongoing.keys()):
        raise BadArgs(f"ongoing cannot have {arg}; leave it out.", field=f"ongoing.{arg}")
    try:
        damage = damage_on(play, who, ongoing)
        if isinstance(damage, WithAmounts):
            damage.checked_dice()
    except BadArgs as refusal:
        arg = (refusal.field or "").removeprefix("ongoing.")
        raise BadArgs(refusal.message, field=f"ongoing.{arg}") from None
    if not play.replaying:
        check_role(play.by, type(damage))
        check_args(play.by, damage, play.characters, play.options)


def _terms_of(play: AnyPlay, args: JsonObject) -> Iterator[str]:
    for arg, value in args.items():
        if isinstance(value, list):
            yield from (" ".join(_terms_of(play, v)) for v in value if isinstance(v, dict))
        elif isinstance(value, bool):
            yield spoken(arg) if value else f"no {spoken(arg)}"
        elif isinstance(value, int | str) and value not in play.characters:
            yield str(value) if arg in ("amount", "dice", "type") else f"{spoken(arg)} {value}"


def _tell_terms(play: AnyPlay, who: Character[Any], name: str, terms: dict[str, Any]) -> None:
    if ongoing := terms.get("ongoing"):
        harm = ", ".join(_terms_of(play, ongoing))
        play.tell(who, "condition_terms", None, f"will be hurt by {name} each round: {harm}")
    until: Until | None = terms.get("until")
    if until and until.minute is not None:
        span = counted(until.minute - play.clock.minutes, "minute")
        play.tell(who, "condition_terms", None, f"has {name} for {span}")
    elif until and (other := play.characters.get(until.turn_of or "")):
        full = f"has {name} until the {until.at} of {other.name}'s next turn"
        play.tell(who, "condition_terms", None, full, toward=other)
