"""One action in progress: the rules' whole interface to the table."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from math import inf
from typing import Any, Generic, TypeVar, cast

from attrs import evolve

from tablewire.protocol import LimitReached, NeedsChance, Refusal, RuleViolation, Stale, limits
from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.chance import Chance, EveryWay, NoRolls, kinds_among
from tablewire.rules.kit.health_changes import change_for, reaches_the_right_viewers
from tablewire.rules.kit.kept import Kept
from tablewire.rules.kit.roll_call import RollCall
from tablewire.rules.kit.rulebook import Rulebook
from tablewire.rules.state.events import Event, Mention
from tablewire.rules.state.past import Draw, Past, Revision
from tablewire.rules.state.plain import with_fields
from tablewire.rules.state.sight import Viewer
from tablewire.rules.state.standing import Standing
from tablewire.rules.state.table import (
    Character,
    Clock,
    Condition,
    Options,
    Prompt,
    Seat,
    Table,
    same_name,
)

S = TypeVar("S")
Card = TypeVar("Card", int, str)
Opts = TypeVar("Opts", bound=Options)
C = TypeVar("C", bound=Clock)


class Objection(RuleViolation):
    """The rules forbid it because of one character: `Objection(ada, "dead", "is dead")`.

    Mark it `secret` if it reveals something of the sheet of a character who may be another's.
    """

    def __init__(self, who: Character[Any], reason: str, because: str, *, secret: bool = False):
        super().__init__(f"{who.name} {because}.", reason=reason)
        self.who = who
        self.because = because
        self.secret = secret


class TooLong(BaseException):
    """The action has used up its steps. It is no `Exception`, so that no game can catch it."""


class Play(Generic[S, Opts, C]):
    """A draft of the next table. It is thrown away if the action is refused or fails.

    Characters are frozen, so each method that changes one gives back its new value.
    """

    def __init__(self, game: Rulebook[S], table: Table, by: Viewer, chance: Chance):
        self.game = game
        self.by = by
        # The seq that the action takes.
        self.seq = 0
        self.characters: dict[str, Character[S]] = dict(table.characters)
        self.parts: dict[str, Any] = {**table.parts, "character": self.characters}
        # The ids of the characters that have been written, in order.
        self.touched: dict[str, None] = {}
        self.events: list[Event] = []
        # Each that has been written since an event last told of its health, as it was then.
        self.last_told: dict[str, Character[S]] = {}
        self.rolled = False
        # For `undo` and `amend`: what they read, and what they make of it.
        self.past: Past | None = None
        self.undoing = False
        self.revisions: dict[int, Revision] | None = None
        self.restates: dict[int, Standing] = {}
        # The dice and cards that the next event must report.
        self.untold: dict[str, list[JsonObject]] = {}
        # Whether what happens to conditions as a round ends has happened, in this action.
        self.round_closed = False
        # While a condition deals its harm: its bearer and its name, to whom the dice belong.
        self.rolling_for: tuple[Character[S], str] | None = None
        self.draws: list[Draw] = []
        # Set while `amend` plays the action again.
        self.kept: Kept | None = None
        self.roll_call: RollCall | None = None
        # Each id that has been made. A prompt's has its character, and any other has "".
        self.ids: dict[str, str] = {}
        # How many more characters may be written and events logged before `TooLong` is raised.
        self.steps_left = inf
        # Set while the odds are worked out exactly.
        self.every_way: EveryWay | None = None
        self._chance = chance

    def __getitem__(self, character_id: str) -> Character[S]:
        return self.characters[character_id]

    @property
    def options(self) -> Opts:
        options: Opts = self.parts["option"]
        return options

    @options.setter
    def options(self, options: Opts) -> None:
        self.parts["option"] = options

    @property
    def clock(self) -> C:
        clock: C = self.parts["clock"]
        return clock

    @clock.setter
    def clock(self, clock: C) -> None:
        self.parts["clock"] = clock

    @property
    def seats(self) -> Mapping[str, Seat]:
        return cast("Mapping[str, Seat]", self.parts["seat"])

    @seats.setter
    def seats(self, seats: Mapping[str, Seat]) -> None:
        self.parts["seat"] = seats

    @property
    def replaying(self) -> bool:
        """Whether `amend` is playing this action again, in which case no guard applies."""
        return self.kept is not None

    def rehearsal(self) -> "Play[S, Opts, C]":
        """Give a copy of this draft, on which an action can be tried but nothing rolled."""
        return branch(self, Table(self.parts), self.by, may_roll=False)

    def living(self) -> list[Character[S]]:
        return [who for who in self.characters.values() if who.status != self.game.dead]

    def put(self, who: Character[S]) -> Character[S]:
        self._step()
        if who.prompts and who.status == self.game.dead:
            who = evolve(who, prompts=())
        if old := self.characters.get(who.id):
            self.last_told.setdefault(who.id, old)
        self.characters[who.id] = who
        self.touched[who.id] = None
        return who

    def remove(self, who: Character[S]) -> None:
        self._step()
        del self.characters[who.id]
        self.last_told.pop(who.id, None)
        self.touched[who.id] = None

    def _step(self) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise TooLong

    def write(self, who: Character[S], status: str | None = None, **sheet: Any) -> Character[S]:
        """Change fields of a character's sheet, and its status if one is given."""
        now: Character[Any] = self[who.id]
        fields = {"status": status or now.status, "sheet": with_fields(now.sheet, sheet)}
        return self.put(with_fields(now, fields))

    def set_clock(self, **fields: Any) -> None:
        self.clock = evolve(self.clock, **fields)

    def guard(self, clock_field: str, meant: int | None) -> None:
        """Refuse unless a clock field is still as the sender saw it, so two taps count once."""
        current = getattr(self.clock, clock_field)
        if meant is not None and meant != current and not self.replaying:
            raise Stale(
                f"It is {clock_field.removesuffix('_number')} {current}, not {meant}.",
                field=clock_field,
            )

    # Who can take part

    def alive(self, character_id: str) -> Character[S]:
        who = self[character_id]
        if who.status == self.game.dead:
            raise Objection(who, self.game.dead, f"is {self.game.dead}")
        return who

    def each(
        self, targets: Iterable[str], check: Callable[[Character[S]], object] | None = None
    ) -> list[Character[S]]:
        """Pass over the dead and those to whom `check` objects; refuse if that leaves nobody."""
        able, objections = [], []
        for character_id in targets:
            try:
                who = self.alive(character_id)
                if check:
                    check(who)
                able.append(who)
            except Objection as objection:
                objections.append(objection)
        if not able:
            raise objections[0]
        for why in objections:
            full = f"is passed over, as {why.who.name} {why.because}"
            self.tell(why.who, "passed_over", "is passed over" if why.secret else full, full)
        return able

    # Conditions and prompts

    def afflict(self, who: Character[S], condition: Condition) -> Character[S]:
        """Add a condition, in place of any of the same name."""
        who = self.relieve(who, condition.name)
        return self.put(evolve(who, conditions=(*who.conditions, condition)))

    def relieve(self, who: Character[S], name: str) -> Character[S]:
        who = self[who.id]
        kept = tuple(held for held in who.conditions if not same_name(held.name, name))
        return self.put(evolve(who, conditions=kept))

    def check_room_to_ask(self, who: Character[S]) -> None:
        if len(who.prompts) >= limits.LIST_ON_A_SHEET:
            raise LimitReached(f"{who.name} has too many open prompts; answer some first.")

    def ask(
        self, who: Character[S], action: str, text: str, *, arg: str = "actor", **details: Any
    ) -> Prompt:
        """Open a prompt, which `action` answers with the character as its `arg`."""
        who = self[who.id]
        self.check_room_to_ask(who)
        prompt_id = self._new_id(who.id)
        prompt = Prompt(prompt_id, action, text, {arg: who.id, "prompt": prompt_id}, details)
        self.put(evolve(who, prompts=(*who.prompts, prompt)))
        return prompt

    def asked(self, who: Character[S], action: str, prompt_id: str | None) -> Prompt:
        """Find the prompt that an answer means: the one named, or else the oldest."""
        for prompt in self[who.id].prompts:
            if prompt.action == action and prompt_id in (None, prompt.id):
                return prompt
        raise Stale(
            f"{who.name} has no such choice waiting; it may have been made already.", field="prompt"
        )

    def reword(self, who: Character[S], prompt: Prompt, text: str, **details: Any) -> Prompt:
        """Bring an open prompt's text and details up to date. It keeps its id and its place."""
        who, new = self[who.id], evolve(prompt, text=text, details=prompt.details | details)
        self.put(evolve(who, prompts=tuple(new if p.id == new.id else p for p in who.prompts)))
        return new

    def close(self, who: Character[S], prompt: Prompt) -> Character[S]:
        who = self[who.id]
        return self.put(evolve(who, prompts=tuple(p for p in who.prompts if p.id != prompt.id)))

    # Chance

    def new_id(self, *, purpose: str = "") -> str:
        """When an amend plays the action again, its ids are used again in order, by `purpose`."""
        return self._new_id(purpose and f"for {purpose}")

    def _new_id(self, whose: str) -> str:
        made = (self.kept and self.kept.id(whose)) or self._chance.new_id()
        self.ids[made] = whose
        return made

    def roll(
        self,
        sides: int,
        typed: int | None = None,
        *,
        who: Character[S] | None = None,
        purpose: str = "",
    ) -> int:
        """Roll a die, or take the physical one typed in. It goes into the next event's data.

        When `amend` plays the action again, the die is kept for the same `who` and `purpose`.
        """
        value, was_typed = self._draw(sides, range(1, sides + 1), typed, who, purpose)
        roll = {"sides": sides, "value": value, "typed": was_typed}
        self.untold.setdefault("rolls", []).append(roll)
        return value

    def turn(
        self,
        pile: Sequence[Card],
        typed: Card | None = None,
        *,
        who: Character[S] | None = None,
        purpose: str = "",
        kind: Callable[[Card], Hashable] | None = None,
    ) -> Card:
        """Turn any one of a pile's cards, or take the one typed in. Otherwise as `roll`.

        For the odds, one card stands for all those of which `kind` gives the same value.
        """
        card, was_typed = self._draw(0, pile, typed, who, purpose, kind)
        self.untold.setdefault("cards", []).append({"card": card, "typed": was_typed})
        return card

    def forget_rolls(self, *what_matters: Hashable) -> None:
        """Promise that what was rolled so far now matters only by the table and by these values.

        It changes nothing in play. The odds then work out the rest once for all the ways here.
        """
        if self.every_way:
            self.every_way.merge(what_matters)

    def _draw(
        self,
        sides: int,
        faces: Sequence[Card],
        typed: Card | None,
        who: Character[S] | None,
        purpose: str,
        kind: Callable[[Card], Hashable] | None = None,
    ) -> tuple[Card, bool]:
        if self.rolling_for:
            who, purpose = who or self.rolling_for[0], f"{purpose} {self.rolling_for[1]}"
        whose = who.id if who else ""
        kept = self.kept and self.kept.draw(sides, whose, purpose)
        if typed is not None:
            value, was_typed = typed, True
        elif kept and kept.value in faces:
            value, was_typed = cast(Card, kept.value), kept.typed
        elif self.every_way:
            value, was_typed = self.every_way.choose(partial(kinds_among, faces, kind)), False
        else:
            value, was_typed = faces[self._below(len(faces))], False
        self.draws.append(Draw(sides, value, was_typed, whose, purpose))
        return value, was_typed

    def _below(self, bound: int) -> int:
        value = self._chance.below(bound)
        self.rolled = True
        return value

    # Events

    def tell(
        self,
        who: Character[S],
        kind: str,
        plain: str | None,
        full: str | None = None,
        /,
        *,
        on: Character[S] | None = None,
        toward: Character[S] | None = None,
        **figures: Any,
    ) -> None:
        """Log a sentence that begins with the name of `who`, and may name `on` but nobody else.

        `plain` must hold no figures: it is for those who see only a summary, and None tells them
        nothing. `full` and `figures` are for those who see `who` and `on` in full. Whoever
        cannot see `on` or `toward` at all gets no event.
        """
        self._step()
        change, old = None, self.last_told.get(who.id)
        if old and not (on or toward) and reaches_the_right_viewers(who, old, self[who.id]):
            del self.last_told[who.id]
            change = change_for(self.game, self.events, kind, old, self[who.id])
        self.events.append(
            Event(
                kind,
                plain,
                full,
                subject=Mention.of(who),
                on=Mention.of(on) if on else None,
                toward=Mention.of(toward) if toward else None,
                figures=figures | self.untold,
                change=change,
            )
        )
        self.untold = {}

    def announce(self, kind: str, text: str, **data: Any) -> None:
        """Log a sentence for everybody. It must name no character."""
        self.events.append(Event(kind, text, data=data))

    def confide(self, kind: str, text: str) -> None:
        """Log a sentence, with the dice just rolled, for the sender and the GM alone.

        It must name no character.
        """
        self.events.append(Event(kind, None, text, figures=self.untold, confided_to=self.by.seat))
        self.untold = {}


AnyPlay = Play[Any, Any, Any]


def branch(play: AnyPlay, table: Table, by: Viewer, *, may_roll: bool) -> AnyPlay:
    """Give a draft of another table, with the same game, dice and allowance of steps."""
    chance = play._chance if may_roll else NoRolls(play._chance)
    draft: AnyPlay = Play(play.game, table, by, chance)
    draft.steps_left, draft.seq = play.steps_left, play.seq
    return draft


def tentatively(play: AnyPlay, step: Callable[[], object]) -> Refusal | None:
    """Take a step. If it is refused, put the draft back as it was and give the refusal."""
    parts, characters, touched = dict(play.parts), dict(play.characters), dict(play.touched)
    events, draws, ids = len(play.events), len(play.draws), dict(play.ids)
    last_told = dict(play.last_told)
    untold = {kind: list(found) for kind, found in play.untold.items()}
    try:
        step()
    except NeedsChance:
        raise
    except Refusal as refusal:
        play.characters = characters
        play.parts = parts | {"character": characters}
        play.touched, play.ids, play.untold, play.last_told = touched, ids, untold, last_told
        del play.events[events:], play.draws[draws:]
        return refusal
    return None
