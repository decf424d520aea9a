"""Damage, and paying for it with cards."""

from typing import Annotated

from attrs import frozen

from tablewire.rules import (
    TARGETS_CHOICE,
    Action,
    Actor,
    Amount,
    JsonObject,
    Objection,
    Prompt,
    PromptId,
    Targets,
)
from tablewire.rules.games.c22.cards import BLACK_JOKER, RED_JOKER
from tablewire.rules.games.c22.draws import SOAK, Dealer, TypedCards, shuffle_after_a_joker
from tablewire.rules.games.c22.health import heal, hurt
from tablewire.rules.games.c22.rest import interrupt
from tablewire.rules.games.c22.sheet import Hero, Play


@frozen
class Hit:
    """Damage that is still to be taken. The Black Joker makes 1 of it unpreventable."""

    damage: int
    unpreventable: int = 0

    @classmethod
    def of(cls, prompt: Prompt) -> "Hit":
        return cls(prompt.details["damage"], prompt.details["unpreventable"])

    @property
    def preventable(self) -> int:
        return self.damage - self.unpreventable


@frozen
class Damage(Action):
    """Hit the targets. For one who can soak, the hit waits in a prompt."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Amount
    soak: Annotated[
        Amount | None, TARGETS_CHOICE, "Soak this much at once, or more where that is compulsory."
    ] = None

    def apply(self, play: Play) -> None:
        targets = play.each(self.targets)
        for who in targets:
            if self.soak is not None and who.prompt(SOAK):
                because = "has an earlier hit to soak first; answer that, or leave out soak"
                raise Objection(who, "soak_open", because)
        for who in targets:
            self._hit(play, who, Hit(self.amount))

    def _hit(self, play: Play, who: Hero, hit: Hit) -> None:
        if not hit.damage or not who.sheet.deck.can_soak:
            hurt(play, who, hit.damage)
        elif self.soak is None:
            text, details = _question(play, who, hit)
            play.ask(who, SOAK, text, **details)
            full = f"is hit for {hit.damage}, and {_must_or_may(details['least'])}"
            play.tell(who, "prompt", "is hit", full, **details)
        else:
            wanted = max(self.soak, least_soak(play, who, hit))
            _take(play, who, _turn_cards(play, who, hit, wanted, None))
        if hit.damage:
            interrupt(play, who, "by damage")


@frozen
class Soak(Action):
    """Answer the oldest hit, by trying to cancel a further `amount` of it with cards.

    A card is removed and cancels 1. The Red Joker cancels 2. The Black Joker makes 1 unpreventable.
    """

    permission = "actor"

    actor: Actor
    amount: Annotated[Amount, "How much more to cancel; 0 takes the rest."]
    cards: TypedCards = None
    keep_open: Annotated[bool, "Decide again after these cards, if there is a choice left."] = False
    prompt: PromptId = None

    def apply(self, play: Play) -> None:
        who = play[self.actor]
        prompt = play.asked(who, SOAK, self.prompt)
        if prompt != who.prompt(SOAK):
            raise Objection(who, "soak_open", "has an earlier hit to soak first")
        least = prompt.details["least"]
        if self.amount < least and not self.keep_open:
            because = (
                f"must try to soak at least {least}, as there is no choice against a fatal hit"
            )
            raise Objection(who, "must_soak", because)
        if who.sheet.resting_since != play.clock.minutes:
            interrupt(play, who, "by damage")
        hit = _turn_cards(play, who, Hit.of(prompt), self.amount, self.cards, pause=self.keep_open)
        who = play[who.id]
        if self.keep_open and hit.preventable and who.sheet.deck.can_soak:
            text, details = _question(play, who, hit)
            play.reword(who, prompt, text, **details)
            full = f"has {hit.damage} still to take, and {_must_or_may(details['least'])}"
            play.tell(who, "prompt", None, full, **details)
        else:
            _take(play, play.close(who, prompt), hit)


@frozen
class Heal(Action):
    """Restore Health at no cost, as a potion does. It returns no cards."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Amount

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            heal(play, who, self.amount)


def least_soak(play: Play, who: Hero, hit: Hit) -> int:
    """Whoever can prevent their death by soaking must."""
    sheet = who.sheet
    if sheet.health > 0 and play.options.zero_health == "unconscious":
        return 0
    survivable = sheet.temp_health + max(sheet.health - 1, 0)
    return min(max(hit.damage - survivable, 0), hit.preventable)


def settle_soaks(play: Play, who: Hero) -> None:
    """Keep each waiting hit's `least` current, and land the hits once no soak is possible."""
    while (prompt := play[who.id].prompt(SOAK)) and not play[who.id].sheet.deck.can_soak:
        _take(play, play.close(who, prompt), Hit.of(prompt))
    who = play[who.id]
    for prompt in who.prompts:
        text, details = _question(play, who, Hit.of(prompt))
        play.reword(who, prompt, text, **details)
    if not who.prompts:
        shuffle_after_a_joker(play, who)


def _turn_cards(
    play: Play,
    who: Hero,
    hit: Hit,
    wanted: int,
    typed: tuple[str, ...] | None,
    *,
    pause: bool = False,
) -> Hit:
    dealer = Dealer(play, who, SOAK, typed)
    before, steps = hit.damage, []
    while before - hit.damage < wanted and hit.preventable and dealer.deck.can_soak:
        card = dealer.turn()
        if card == BLACK_JOKER:
            hit = Hit(hit.damage, unpreventable=1)
            steps.append("the Black Joker makes 1 unpreventable")
        else:
            cancelled = min(2 if card == RED_JOKER else 1, hit.preventable)
            hit = Hit(hit.damage - cancelled, hit.unpreventable)
            steps.append(
                f"the Red Joker cancels {cancelled}" if card == RED_JOKER else f"{card} is removed"
            )
        is_joker = card in (RED_JOKER, BLACK_JOKER)
        dealer.deck = dealer.deck.discarding(card) if is_joker else dealer.deck.removing(card)
        # A player who decides card by card may pause at the Black Joker, which cancels nothing.
        if pause and card == BLACK_JOKER and typed == tuple(dealer.turned):
            break
    dealer.finish()
    if steps:
        if not dealer.deck.can_soak:
            steps.append("only the Jokers remain")
        full = f"soaks {before - hit.damage} of {before}: {', '.join(steps)}"
        play.write(who, deck=dealer.deck)
        play.tell(who, SOAK, "soaks", full, cancelled=before - hit.damage)
    return hit


def _take(play: Play, who: Hero, hit: Hit) -> None:
    shuffle_after_a_joker(play, who)
    hurt(play, who, hit.damage)


def _question(play: Play, who: Hero, hit: Hit) -> tuple[str, JsonObject]:
    least = least_soak(play, who, hit)
    text = f"Soak how much of {hit.damage} damage?" + (f" At least {least}." if least else "")
    return text, {"damage": hit.damage, "least": least, "unpreventable": hit.unpreventable}


def _must_or_may(least: int) -> str:
    return f"must soak at least {least}" if least else "may soak"
