"""Getting into the turn order."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from attrs import Factory, evolve, frozen

from tablewire.protocol import BadArgs, limits
from tablewire.protocol.constraints import Between
from tablewire.rules.kit.action import Action, given_with
from tablewire.rules.kit.args import GM_ONLY, TYPED, CharacterId, Modifier, Target, Targets
from tablewire.rules.kit.play import AnyPlay, Objection
from tablewire.rules.kit.wording import plus
from tablewire.rules.state.table import Character


@frozen
class SetInitiative(Action):
    """Put a character in the turn order, where the highest goes first, or take one out."""

    target: Target
    value: Annotated[float | None, Between(-limits.AMOUNT, limits.AMOUNT), "Null takes it out."]

    def apply(self, play: AnyPlay) -> None:
        who = play.put(evolve(play[self.target], initiative=self.value))
        if self.value is None:
            play.tell(who, "initiative", "leaves the turn order")
        else:
            full = f"has an initiative of {self.value:.10g}"
            play.tell(who, "initiative", "takes a place in the turn order", full, value=self.value)


@frozen
class Initiative(Action):
    """Subclass this as `RollInitiative`, and give it `initiative_of`.

    An arg for physical dice or cards must be a mapping by character.
    """

    permission = "own"

    targets: Targets
    share: Annotated[bool, "Copies of one monster, such as Goblin 1 and 2, share a roll."] = False

    def initiative_of(self, play: AnyPlay, who: Character[Any]) -> tuple[float, str]:
        """Give the number, and words for how it came about, such as "12 + 3"."""
        raise NotImplementedError

    def check(self, play: AnyPlay, who: Character[Any]) -> None:
        """Refuse here, if at all, since this runs for every target before the first roll."""

    def apply(self, play: AnyPlay) -> None:
        typed = self._typed_for(play)

        def check(who: Character[Any]) -> None:
            if play.by.role != "gm" and who.initiative is not None:
                raise Objection(who, "has_initiative", "has an initiative; the GM can change it")
            self.check(play, who)

        groups: dict[object, list[Character[Any]]] = {}
        for who in play.each(self.targets, check):
            is_copy = self.share and not _is_hero(who) and who.id not in typed
            groups.setdefault(_monster(who) if is_copy else (who.id,), []).append(who)
        for who in map(play.__getitem__, typed if self.share else ()):
            if not _is_hero(who) and (who.id,) in groups:
                groups[who.id,] += groups.pop(_monster(who), [])
        for first, *copies in groups.values():
            value, how = self.initiative_of(play, first)
            _place(play, first, value, how)
            for who in copies:
                # A lone goblin that "shares" a roll would give away a hidden one.
                shared = how if first.visibility == "hidden" else "shared with its kind"
                _place(play, who, value, shared)

    def _typed_for(self, play: AnyPlay) -> list[str]:
        typed = []
        for arg, by_character in given_with(self, TYPED):
            for key in by_character:
                if key not in self.targets:
                    raise BadArgs(f"{play[key].name} is not among the targets.", field=arg)
                typed.append(key)
        return typed


def _is_hero(who: Character[Any]) -> bool:
    return who.owner is not None or who.claimable


def _monster(who: Character[Any]) -> str:
    return re.sub(r" [0-9]+$", "", who.name).casefold()


def _place(play: AnyPlay, who: Character[Any], value: float, how: str) -> None:
    who = play.put(evolve(play[who.id], initiative=value))
    full = f"has an initiative of {value:.10g}: {how}"
    play.tell(who, "initiative", "takes a place in the turn order", full, value=value)


@frozen
class RollInitiative(Initiative):
    """Roll a d20 for each target. This is for a game that has no rule of its own."""

    modifier: Modifier = 0
    rolls: Annotated[
        Mapping[CharacterId, Annotated[int, Between(1, 20), TYPED]], "The d20, by character."
    ] = Factory(dict)

    def initiative_of(self, play: AnyPlay, who: Character[Any]) -> tuple[float, str]:
        roll = play.roll(20, self.rolls.get(who.id), who=who, purpose="initiative")
        return roll + self.modifier, f"{roll} on a d20{plus(self.modifier)}"


@frozen
class InitiativeBySides(Initiative):
    """Subclass this as `RollInitiative`, for a game in which one side goes and then the other."""

    first: Annotated[
        Literal["players", "others"] | None, GM_ONLY, "The side that starts; left out, the players."
    ] = None

    def initiative_of(self, play: AnyPlay, who: Character[Any]) -> tuple[float, str]:
        starts = _is_hero(who) != (self.first == "others")
        return (2, "on the side that starts") if starts else (1, "on the side that follows")
