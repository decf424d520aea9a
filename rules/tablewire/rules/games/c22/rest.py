"""Rest. A benefit comes at a set minute, its mark, so the minutes between cost nothing."""

from typing import Annotated

from attrs import frozen

from tablewire.rules import (
    Action,
    Between,
    Objection,
    Targets,
    advance_time,
    counted,
    limits,
    listed,
)
from tablewire.rules.games.c22.cards import joker_or_not
from tablewire.rules.games.c22.sheet import Hero, Play

HOUR = 60
LONG_REST = 7 * HOUR
FURTHER_CARDS = 2 * HOUR
LONG_REST_GAP = 12 * HOUR


@frozen
class StartRest(Action):
    """Begin resting. Each hour returns a recovery point, and seven hours or more return cards."""

    permission = "own"

    targets: Targets

    def apply(self, play: Play) -> None:
        def check(who: Hero) -> None:
            if who.sheet.resting_since is not None:
                raise Objection(who, "already_resting", "is resting already", secret=True)

        for who in play.each(self.targets, check):
            _start(play, who)


@frozen
class EndRest(Action):
    """Stop resting. What was earned is kept."""

    permission = "own"

    targets: Targets

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets, _check_resting):
            _end(play, who)


@frozen
class InterruptRest(Action):
    """Disturb a rest, whose count starts again. What was earned is kept."""

    permission = "own"

    targets: Targets

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets, _check_resting):
            interrupt(play, who, "by a disturbance")


@frozen
class Rest(Action):
    """Start resting, advance the room's clock and stop, in one step."""

    targets: Targets
    hours: Annotated[int, Between(1, limits.MINUTES // HOUR)]

    def apply(self, play: Play) -> None:
        resting = play.each(self.targets)
        for who in resting:
            if who.sheet.resting_since is None:
                _start(play, who)
        advance_time(play, self.hours * HOUR)
        for who in resting:
            _end(play, play[who.id])


def interrupt(play: Play, who: Hero, how: str) -> None:
    who = play[who.id]
    if who.sheet.resting_since is not None and who.status != "dead":
        gap = _stop_counting(play, who)
        play.write(who, resting_since=play.clock.minutes)
        plain = f"is roused from rest {how}"
        play.tell(who, "rest_interrupted", plain, f"{plain}, and the count starts again{gap}")


def settle_rest(play: Play, who: Hero) -> None:
    """Death ends a rest, and an undo of the clock must leave nothing dated in the future."""
    sheet, now = play[who.id].sheet, play.clock.minutes
    since = None if play[who.id].status == "dead" else sheet.resting_since
    until = min(sheet.cards_withheld_until, now + LONG_REST_GAP)
    play.write(who, resting_since=since and min(since, now), cards_withheld_until=until)


def next_mark(play: Play, who: Hero) -> int | None:
    """Give the next minute at which this rest has anything to give."""
    sheet, now = who.sheet, play.clock.minutes
    since = sheet.resting_since
    if since is None:
        return None
    marks = []
    if sheet.recovery_points < sheet.max_recovery_points:
        marks.append(_next_after(now, since + HOUR, HOUR))
    if sheet.deck.removed:
        marks.append(_next_after(now, since + LONG_REST, FURTHER_CARDS))
        if _cards_earned(now - since) > sheet.cards_earned:
            marks.append(max(sheet.cards_withheld_until, now + 1))
    return min(marks, default=None)


def reach_mark(play: Play, who: Hero) -> None:
    sheet, now = who.sheet, play.clock.minutes
    if sheet.resting_since is None:
        return
    rested = now - sheet.resting_since
    if rested and rested % HOUR == 0 and sheet.recovery_points < sheet.max_recovery_points:
        points, most = sheet.recovery_points + 1, sheet.max_recovery_points
        full = f"regains a recovery point by an hour's rest: {points} of {most}"
        play.tell(play.write(who, recovery_points=points), "recovery", None, full, points=points)
    if now >= sheet.cards_withheld_until:
        _return_cards(play, play[who.id], rested)
    elif sheet.deck.removed and _cards_earned(rested) > _cards_earned(rested - 1):
        wait = _duration(sheet.cards_withheld_until - now)
        full = f"gets no cards back for another {wait}, so soon after a long rest"
        play.tell(who, "cards_withheld", None, full)


def _cards_earned(rested: int) -> int:
    return 0 if rested < LONG_REST else 10 + 5 * ((rested - LONG_REST) // FURTHER_CARDS)


def _return_cards(play: Play, who: Hero, rested: int) -> None:
    """Return the cards that this rest has earned and not yet been given."""
    deck, back = who.sheet.deck, []
    count = _cards_earned(rested) - who.sheet.cards_earned
    if count <= 0 or not deck.removed:
        return
    play.write(who, cards_earned=_cards_earned(rested))
    # There is nothing to pick when all come back.
    by_chance = count < len(deck.removed)
    for _ in range(min(count, len(deck.removed))):
        card = deck.removed[0]
        if by_chance:
            card = play.turn(deck.removed, who=who, purpose="return", kind=joker_or_not)
        back.append(card)
        deck = deck.returning(card)
    full = f"regains {counted(len(back), 'card')} after {_duration(rested)} of rest: {listed(back)}"
    play.tell(play.write(who, deck=deck), "cards_returned", None, full, returned=back)


def _start(play: Play, who: Hero) -> None:
    play.tell(
        play.write(who, resting_since=play.clock.minutes, cards_earned=0),
        "rest_started",
        "begins to rest",
    )


def _end(play: Play, who: Hero) -> None:
    rested = play.clock.minutes - (who.sheet.resting_since or 0)
    # A rest that an undo brought back may be owed cards for marks that have passed.
    if play.clock.minutes >= who.sheet.cards_withheld_until:
        _return_cards(play, who, rested)
    full = f"stops resting after {_duration(rested)}{_stop_counting(play, who)}"
    play.tell(play.write(who, resting_since=None), "rest_ended", "stops resting", full)


def _stop_counting(play: Play, who: Hero) -> str:
    """Begin the 12-hour gap if this was a long rest that gave its benefit, and say so."""
    sheet, now = play.write(who, cards_earned=0).sheet, play.clock.minutes
    if now - (sheet.resting_since or 0) < LONG_REST or now < sheet.cards_withheld_until:
        return ""
    play.write(who, cards_withheld_until=now + LONG_REST_GAP)
    return "; no rest returns cards for the next 12 hours"


def _check_resting(who: Hero) -> None:
    if who.sheet.resting_since is None:
        raise Objection(who, "not_resting", "is not resting", secret=True)


def _next_after(now: int, first: int, every: int) -> int:
    return first if now < first else now + every - (now - first) % every


def _duration(minutes: int) -> str:
    hours, rest = divmod(minutes, HOUR)
    parts = [counted(hours, "hour")] if hours else []
    return " ".join([*parts, counted(rest, "minute")] if rest or not hours else parts)
