"""The turn order, which is drawn from the decks."""

from collections.abc import Mapping
from typing import Annotated

from attrs import Factory, frozen

from tablewire.protocol import BadArgs
from tablewire.rules import TYPED, CharacterId, Initiative, Objection
from tablewire.rules.games.c22.cards import STARTER, Card
from tablewire.rules.games.c22.draws import SOAK
from tablewire.rules.games.c22.sheet import Hero, Play

_SUITS_LAST_FIRST = "HDCS"


@frozen
class RollInitiative(Initiative):
    """Turn a number card for each target, and discard it.

    Spades count 400, clubs 300, diamonds 200 and hearts 100, plus the card's number. A player's
    character adds a half, and so wins a tie.
    """

    cards: Annotated[Mapping[CharacterId, Card], TYPED, "Physical cards, by character."] = Factory(
        dict
    )

    def check(self, play: Play, who: Hero) -> None:
        if who.prompt(SOAK):
            raise Objection(who, "soak_open", "has a soak to finish first", secret=True)
        card, own = self.cards.get(who.id), _numbers(who.sheet.deck.in_play)
        if card and not _numbers((card,)):
            raise BadArgs(f"cards has {card}, which is not a number card", field="cards")
        if card and own and card not in own:
            raise BadArgs(f"cards has {card}, which is not left in the deck", field="cards")

    def initiative_of(self, play: Play, who: Hero) -> tuple[float, str]:
        deck = who.sheet.deck
        if not _numbers(deck.draw_pile):
            deck = deck.shuffled()
        own = _numbers(deck.draw_pile)
        card = play.turn(
            own or _numbers(STARTER), self.cards.get(who.id), who=who, purpose="initiative"
        )
        if own:
            play.write(who, deck=deck.without(card).discarding(card))
        suit, number = 100 * (_SUITS_LAST_FIRST.index(card[-1]) + 1), int(card[:-1])
        how = f"the card {card}, which is {suit} for its suit + {number}"
        if who.owner or who.claimable:
            return suit + number + 0.5, f"{how}, and a half to win ties"
        return suit + number, how


def _numbers(cards: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(card for card in cards if card[:-1].isdigit())
