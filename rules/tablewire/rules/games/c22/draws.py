"""Turning cards, and the checks that do."""

from typing import Annotated

from attrs import frozen

from tablewire.protocol import BadArgs
from tablewire.rules import TYPED, Action, Actor, JsonObject, Objection, Positive, counted, listed
from tablewire.rules.games.c22.cards import Cards, joker_or_not
from tablewire.rules.games.c22.rest import interrupt
from tablewire.rules.games.c22.sheet import Hero, Play

SOAK = "soak"

TypedCards = Annotated[Cards | None, TYPED, "The cards that a physical deck showed, in order."]


class Dealer:
    """Turns cards from one deck: the typed ones if there are any, which must all be used."""

    def __init__(self, play: Play, who: Hero, purpose: str, typed: tuple[str, ...] | None):
        self.deck = who.sheet.deck
        self.turned: list[str] = []
        self._play = play
        self._who = who
        self._purpose = purpose
        self._typed = typed

    def turn(self) -> str:
        """Take the next card out of the deck; the caller says where it goes."""
        if not self.deck.draw_pile:
            self.deck = self.deck.refilled()
        pile, typed = self.deck.draw_pile, self._next_typed()
        card = self._play.turn(pile, typed, who=self._who, purpose=self._purpose, kind=joker_or_not)
        self.deck = self.deck.without(card)
        self.turned.append(card)
        return card

    def finish(self) -> None:
        if self._typed is not None and len(self._typed) > len(self.turned):
            needed = counted(len(self.turned), "card")
            raise BadArgs(f"cards has too many: this takes {needed}", field="cards")

    def _next_typed(self) -> str | None:
        if self._typed is None:
            return None
        if len(self.turned) == len(self._typed):
            raise BadArgs("cards has too few: turn another", field="cards")
        card = self._typed[len(self.turned)]
        if not self.deck.may_show(card):
            raise BadArgs(f"cards has {card}, which is not left in the deck", field="cards")
        return card


@frozen
class Draw(Action):
    """Turn cards for a check and discard them. A Joker shuffles the discards back in.

    In combat it restarts a rest. The result is `cards`.
    """

    permission = "actor"

    actor: Actor
    count: Positive = 1
    cards: TypedCards = None

    def apply(self, play: Play) -> JsonObject:
        who = _with_a_free_deck(play, self.actor)
        left = len(who.sheet.deck.in_play)
        if self.count > left:
            raise Objection(who, "not_enough_cards", f"has only {counted(left, 'card')} left")
        dealer = Dealer(play, who, "draw", self.cards)
        cards = [dealer.turn() for _ in range(self.count)]
        dealer.finish()
        play.write(who, deck=dealer.deck.discarding(*cards))
        play.tell(who, "draw", "draws", f"draws {listed(cards)}")
        shuffle_after_a_joker(play, who)
        if play.clock.combat:
            interrupt(play, who, "by acting")
        return {"cards": cards}


@frozen
class Shuffle(Action):
    """Shuffle the discards into the draw pile."""

    permission = "actor"

    actor: Actor

    def apply(self, play: Play) -> None:
        _shuffle(play, _with_a_free_deck(play, self.actor), "shuffles")


def shuffle_after_a_joker(play: Play, who: Hero) -> None:
    if play[who.id].sheet.deck.shows_a_joker:
        _shuffle(play, play[who.id], "shuffles after a Joker")


def _shuffle(play: Play, who: Hero, verb: str) -> None:
    deck = who.sheet.deck.shuffled()
    full = f"{verb}: {counted(len(deck.draw_pile), 'card')} to draw from"
    play.tell(play.write(who, deck=deck), "shuffle", None, full)


def _with_a_free_deck(play: Play, actor: str) -> Hero:
    who = play.alive(actor)
    if not who.sheet.soaks:
        raise Objection(who, "no_deck", "has no deck")
    if who.prompt(SOAK):
        raise Objection(who, "soak_open", "has a soak to finish first")
    return who
