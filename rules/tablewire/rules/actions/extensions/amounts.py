"""Dice in place of an amount, and halves and doubles of it for some of the targets."""

import re
from typing import Annotated, Any

from attrs import NOTHING, evolve

from tablewire.protocol import BadArgs, NeedsChance, Refusal, limits
from tablewire.protocol.constraints import Unless
from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import UNSET
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.introspection import excused_by, field_types
from tablewire.protocol.schema import schema_of
from tablewire.rules.actions.extensions.extending import Extension, defaults_of, extended
from tablewire.rules.kit.action import Action, check_among_targets
from tablewire.rules.kit.args import SomeTargets
from tablewire.rules.kit.dice import Dice, DiceText, TypedDice
from tablewire.rules.kit.play import AnyPlay, Objection, tentatively
from tablewire.rules.state.events import Event

_DICE_ARGS = {
    "dice": Annotated[DiceText | None, "In place of `amount`: 2d6+3 or 15/2, rolled once for all."],
    "rolls": TypedDice,
}
_SHARE_ARGS = {
    "halved": Annotated[SomeTargets, "The targets who take half, rounded down."],
    "doubled": Annotated[SomeTargets, "The targets who take double."],
}


def with_amounts(own: type[Action], *, shares: bool) -> type[Action]:
    types = field_types(own)
    if "amount" not in types or "integer" not in schema_of(types["amount"])["type"]:
        return own
    added: dict[str, Any] = dict(_SHARE_ARGS) if shares and "targets" in types else {}
    replaced = {}
    if "dice" not in types:
        added = _DICE_ARGS | added
        if defaults_of(own)["amount"] is NOTHING or excused_by(types["amount"]):
            others = Unless((*excused_by(types["amount"]), "dice"))
            own_amount: Any = types["amount"]
            replaced["amount"] = (Annotated[own_amount, others], UNSET)
    if added.keys() <= types.keys():
        return own
    return extended(own, WithAmounts, added, replaced)


class WithAmounts(Extension):
    __slots__ = ()

    amount: Any

    def apply(self, play: AnyPlay) -> JsonObject | None:
        dice = self.checked_dice()
        if dice is None and not (self.given("halved") or self.given("doubled")):
            return self.own_action().apply(play)
        self._check(play, dice)
        amount, sum_shown = self.amount, str(self.amount)
        if dice is not None:
            values = dice.roll(play, self.given("rolls"), purpose="amount")
            amount, sum_shown = max(dice.total(values), 0), f"{dice} = {dice.total(values)}"
        rolled, play.untold = play.untold, {}
        first_event = len(play.events)
        result: JsonObject = {}
        for (share, how), targets in self._groups(amount).items():
            began = len(play.events)
            result |= self._deal(play, share, targets)
            if how or dice is not None:
                _show_the_sum(play, began, targets, share, ", ".join([sum_shown, *how]))
        if dice is not None and values:
            self._report_dice(play, first_event, rolled, f"{dice}: {dice.worked(values)}")
        return result

    def checked_dice(self) -> Dice | None:
        text, typed = self.given("dice"), self.given("rolls")
        if text is None:
            if typed is not None:
                raise BadArgs("rolls are for dice, so give dice too.", field="rolls")
            return None
        if self.amount is not UNSET and self.amount != defaults_of(self.own)["amount"]:
            raise BadArgs("Give either amount or dice, not both.", field="dice")
        dice = Dice.parse(text)
        dice.check(typed)
        return dice

    @property
    def _targets(self) -> tuple[str, ...]:
        one = getattr(self, "target", None)
        return tuple(getattr(self, "targets", (one,) if one else ()))

    def _check(self, play: AnyPlay, dice: Dice | None) -> None:
        """Find now whatever the game would refuse, as nothing may be refused after a roll."""
        check_among_targets(play, self)
        if dice is None and not isinstance(self.amount, int):
            raise BadArgs("halved and doubled need an amount or dice.", field="amount")
        schema = schema_of(field_types(self.own)["amount"])
        sample = self.amount if dice is None else max(1, schema.get("minimum", 1))
        try:
            self.own_action(amount=sample).apply(play.rehearsal())
        except NeedsChance:
            return

    def _groups(self, amount: int) -> dict[tuple[int, tuple[str, ...]], list[str]]:
        """Give the targets by what they take, and the words for why."""
        halved, doubled = (set(self.given(arg) or ()) for arg in _SHARE_ARGS)
        groups: dict[tuple[int, tuple[str, ...]], list[str]] = {}
        for key in self._targets:
            share, how = (amount // 2, ["halved"]) if key in halved else (amount, [])
            if key in doubled:
                share, how = min(2 * share, limits.AMOUNT), [*how, "doubled"]
            groups.setdefault((share, tuple(how)), []).append(key)
        return groups or {(amount, ()): []}

    def _deal(self, play: AnyPlay, amount: int, targets: list[str]) -> JsonObject:
        """Targets for whom the game refuses are passed over, as the others have been hit."""
        result: JsonObject = {}

        def step() -> None:
            aim = {"targets": tuple(targets)} if hasattr(self, "targets") else {}
            checked = decode(field_types(self.own)["amount"], amount, at="amount")
            result.update(self.own_action(amount=checked, **aim).apply(play) or {})

        if refusal := tentatively(play, step):
            for key in targets:
                plain = "is passed over" if amount else "is unchanged"
                play.tell(play[key], "passed_over", plain, plain + _because(refusal, key, amount))
        return result

    def _report_dice(
        self, play: AnyPlay, first_event: int, rolled: JsonObject, worked: str
    ) -> None:
        """The first event carries the dice. A player who may not read that one gets their own."""
        events = play.events
        view = events[first_event].view_for(play.by) if len(events) > first_event else None
        named = events[first_event].mentions if view else []
        if named and all(play.by.sight(who) == "full" for who in named):
            figures = events[first_event].figures
            rolls = [*rolled["rolls"], *figures.get("rolls", ())]
            events[first_event] = evolve(events[first_event], figures=figures | {"rolls": rolls})
        else:
            own = Event(
                "roll", None, f"The dice are {worked}", figures=rolled, confided_to=play.by.seat
            )
            events.insert(first_event, own)


def _because(refusal: Refusal, key: str, amount: int) -> str:
    if isinstance(refusal, Objection) and refusal.who.id == key:
        return f", as {refusal.who.name} {refusal.because}"
    return f" by an amount of {amount}"


def _show_the_sum(play: AnyPlay, began: int, targets: list[str], amount: int, note: str) -> None:
    """Put the sum into the first sentence about each target that has its amount."""
    waiting = set(targets)
    clause = re.compile(rf"\b{amount}\b[^:,]*")
    for index in range(began, len(play.events)):
        event = play.events[index]
        about = event.on or event.subject
        if not about or about.id not in waiting:
            continue
        # A save that is rolled first may show the same number.
        is_another_roll = "rolls" in event.figures and "amount" not in event.figures
        if not is_another_roll and (found := clause.search(event.full or "")):
            waiting.remove(about.id)
            full = f"{found.string[: found.end()]} ({note}){found.string[found.end() :]}"
            play.events[index] = evolve(event, full=full)
    for key in targets:
        if key in waiting and key in play.characters and play[key].status != play.game.dead:
            play.tell(play[key], "amount", None, f"is dealt {amount} ({note})")
