"""A character's deck. No card is ever made or lost: each is in one of three piles."""

from collections.abc import Iterable
from typing import Annotated

from attrs import evolve, frozen

from tablewire.protocol import BadArgs
from tablewire.rules import OneOf, Size, limits

RED_JOKER, BLACK_JOKER = JOKERS = ("RJ", "BJ")
_SUITS = "HDCS"
_RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")

Card = Annotated[str, OneOf((*(rank + suit for rank in _RANKS for suit in _SUITS), *JOKERS))]
Cards = Annotated[tuple[Card, ...], Size(0, limits.CARDS, capacity=True)]

STARTER = (*(rank + suit for rank in "24568" for suit in _SUITS), *JOKERS)


@frozen
class Deck:
    """The draw pile is kept unordered, so it holds no secret: a card is picked as it is turned.

    A Joker is among the discards only while a soak that turned it is still open.
    """

    draw_pile: tuple[str, ...] = ()
    discards: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()

    @classmethod
    def of(cls, cards: tuple[str, ...]) -> "Deck":
        if any(cards.count(joker) != 1 for joker in JOKERS):
            raise BadArgs("sheet.deck must hold RJ and BJ, once each", field="sheet.deck")
        return cls(_unordered(cards))

    @property
    def in_play(self) -> tuple[str, ...]:
        return self.draw_pile + self.discards

    @property
    def can_soak(self) -> bool:
        return len(self.in_play) > len(JOKERS)

    @property
    def shows_a_joker(self) -> bool:
        return any(card in JOKERS for card in self.discards)

    def shuffled(self) -> "Deck":
        return Deck(_unordered(self.in_play), (), self.removed)

    def refilled(self) -> "Deck":
        """Shuffle the discards into an empty draw pile, except Jokers that a soak has turned."""
        aside = tuple(card for card in self.discards if card in JOKERS)
        others = (card for card in self.discards if card not in JOKERS)
        return Deck(_unordered(others), aside, self.removed)

    def without(self, card: str) -> "Deck":
        """Take a card out. A physical deck may show one that this deck has among the discards."""
        if card in self.draw_pile:
            return evolve(self, draw_pile=_less(self.draw_pile, card))
        return evolve(self, discards=_less(self.discards, card))

    def discarding(self, *cards: str) -> "Deck":
        return evolve(self, discards=self.discards + cards)

    def removing(self, card: str) -> "Deck":
        return evolve(self, removed=(*self.removed, card))

    def returning(self, card: str) -> "Deck":
        return Deck(_unordered([*self.draw_pile, card]), self.discards, _less(self.removed, card))

    def may_show(self, card: str) -> bool:
        return card in (self.draw_pile if card in JOKERS else self.in_play)


def joker_or_not(card: str) -> str | None:
    """Health never depends on a card's rank or suit."""
    return card if card in JOKERS else None


def _unordered(cards: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(cards))


def _less(pile: tuple[str, ...], card: str) -> tuple[str, ...]:
    place = pile.index(card)
    return pile[:place] + pile[place + 1 :]
