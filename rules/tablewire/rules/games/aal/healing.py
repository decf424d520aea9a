"""Healing by time, Medicine and magic."""

from collections.abc import Callable
from typing import Annotated

from attrs import evolve, frozen

from tablewire.protocol import BadArgs
from tablewire.rules import (
    TYPED,
    Action,
    Amount,
    CharacterId,
    Count,
    JsonObject,
    Objection,
    Target,
    Targets,
    counted,
    listed,
    picks_from,
)
from tablewire.rules.games.aal.draws import Pool, TypedCards, about_to_draw, draw
from tablewire.rules.games.aal.sheet import STEP_MINUTES, Person, Play, boxes_of, has_rested
from tablewire.rules.games.aal.track import Injury, Track, clear, mend


@frozen
class Heal(Action):
    """Magic: each point turns a Lethal to Bruising, or else heals a Bruising. It has no limit."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Annotated[Amount, "How many successes."]

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            _benefit(play, who, mend(who.sheet.injuries, self.amount), self.amount, "magic")


@frozen(kw_only=True)
class Medicine(Action):
    """Treat untreated injuries, oldest first. Only one draw helps each in a game or downtime.

    Give `successes`, or a `pool` to draw on. The result is `successes` and, for a draw, as `draw`.
    """

    permission = "actor"

    actor: Annotated[CharacterId | None, "Who treats; only the GM may leave it out."] = None
    target: Target
    successes: Annotated[Amount | None, TYPED, "From a draw made away from the server."] = None
    pool: Pool | None = None
    cards: TypedCards = None
    injury: Annotated[Count | None, picks_from("injuries"), "The one injury to treat."] = None

    def apply(self, play: Play) -> JsonObject:
        if self.successes is None and self.pool is None:
            raise BadArgs("Give either successes or pool.", field="successes")
        if self.successes is not None and self.pool is not None:
            raise BadArgs("Give either successes or pool, not both.", field="successes")
        if self.cards and self.pool is None:
            raise BadArgs("cards are for a draw, so give pool.", field="cards")
        medic = about_to_draw(play, self.actor) if self.actor else None
        patient = play.alive(self.target)
        chosen = self._treatable(patient)
        result = self._try(play, medic, patient)
        before = patient.sheet.injuries
        unchanged = set(before)
        track = tuple(
            injury if injury in unchanged else evolve(injury, treated=True)
            for injury in mend(before, result["successes"], chosen)
        )
        _benefit(play, patient, track, result["successes"], "Medicine")
        return result

    def _treatable(self, who: Person) -> Callable[[Injury], bool]:
        named = [injury for injury in who.sheet.injuries if self.injury in (None, injury.id)]
        if not named and self.injury is not None:
            raise Objection(who, "no_such_injury", f"has no injury {self.injury}", secret=True)
        if not named:
            raise Objection(who, "nothing_to_treat", "has no injuries to treat")
        untreated = {injury.id for injury in named if not injury.treated}
        if not untreated:
            because = "has had all that Medicine can do for that until the next game or downtime"
            raise Objection(who, "already_treated", because, secret=True)
        return lambda injury: injury.id in untreated

    def _try(self, play: Play, medic: Person | None, patient: Person) -> JsonObject:
        result: JsonObject = {"successes": self.successes}
        how = f"has {counted(self.successes or 0, 'success', 'successes')}"
        if self.pool is not None:
            drawn = draw(play, medic, self.pool, self.cards)
            result, how = drawn.result, f"draws {drawn}"
        if medic:
            play.tell(medic, "draw", None, f"tries Medicine and {how}", toward=patient, **result)
            play.tell(medic, "medicine", f"treats {patient.name}", on=patient)
        else:
            play.tell(patient, "medicine", "is treated", f"is treated by one who {how}", **result)
        return result


@frozen
class SetResting(Action):
    """Rest, so that 15 whole minutes heal 2 Bruising and not 1. Damage or a draw ends it."""

    permission = "own"

    targets: Targets
    resting: bool

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            if self.resting == (who.sheet.resting_since is not None):
                play.tell(who, "passed_over", "is resting" if self.resting else "is not resting")
            elif self.resting:
                play.write(who, resting_since=play.clock.minutes)
                play.tell(who, "rest_started", "rests")
            else:
                play.tell(play.write(who, resting_since=None), "rest_ended", "stops resting")


def heal_naturally(play: Play, who: Person) -> None:
    sheet, double = who.sheet, has_rested(who, play.clock.minutes)
    play.write(who, heals_at=None)
    track = without_bruising(play, who, 2 if double else 1)
    # A stored room's timer may be running for Bruising that is kept.
    if track == sheet.injuries:
        return
    how = f"in {STEP_MINUTES} minutes{' of rest' if double else ''}"
    # A sentence for each box would let those who see a summary count the boxes.
    set_track(play, who, track, how, plain=None)


def kept_bruising(play: Play, who: Person) -> int:
    """Give how much Bruising must last into the next game."""
    if play.clock.period == "game":
        return 0
    # Only a room stored without `period_number` can be in downtime at 1. It did not record
    # what was kept, so all is.
    if play.clock.period_number == 1:
        return who.sheet.bruising
    return min(who.sheet.kept_bruising, who.sheet.bruising)


def without_bruising(play: Play, who: Person, most: int) -> Track:
    """Give the track with up to `most` Bruising healed, sparing what is kept: the oldest."""
    track, kept = who.sheet.injuries, kept_bruising(play, who)
    if not kept:
        return clear(track, "bruising", most)
    return clear(track[::-1], "bruising", min(most, who.sheet.bruising - kept))[::-1]


def settle_healing(play: Play, who: Person) -> None:
    """The 15 minutes count from when there is first Bruising that can heal."""
    kept = kept_bruising(play, who)
    heals = who.sheet.bruising > kept and who.status in ("up", "unconscious")
    now, since = play.clock.minutes, who.sheet.resting_since
    due = min(who.sheet.heals_at or now + STEP_MINUTES, now + STEP_MINUTES) if heals else None
    play.write(who, heals_at=due, kept_bruising=kept, resting_since=since and min(since, now))


def set_track(
    play: Play, who: Person, track: Track, how: str, plain: str | None = "is better"
) -> None:
    """Adopt a track that is better than the old one, which ends Wounded, and say what changed."""
    before = who.sheet
    who = play.write(who, injuries=track)
    fewer_lethal = before.lethal - who.sheet.lethal
    emptied = who.sheet.empty - before.empty
    gains = [f"has {fewer_lethal} less Lethal"] if fewer_lethal else []
    gains += [f"frees {counted(emptied, 'box', 'boxes')}"] if emptied else []
    play.tell(who, "heal", plain, f"{listed(gains)} {how}: {boxes_of(who.sheet)}")
    if who.status == "wounded":
        play.tell(who, "stable", "is no longer Wounded")
    status = "up" if who.sheet.empty else "unconscious"
    if status == "up" and not before.conscious:
        play.tell(who, "woke", "wakes")
    elif status == "unconscious" and before.conscious:
        play.tell(
            who, "unconscious", "falls unconscious", "falls unconscious, as the track is full"
        )
    play.write(who, status)


def _benefit(play: Play, who: Person, track: Track, successes: int, source: str) -> None:
    if track == who.sheet.injuries:
        play.tell(who, "heal", f"gains nothing from {source}")
    else:
        set_track(play, who, track, f"by {counted(successes, 'success', 'successes')} of {source}")
