"""Bids, which are paid for in Discipline. There is no chance in this game."""

from typing import Annotated

from attrs import frozen

from tablewire.rules import Action, Actor, Amount, JsonObject, Objection, Positive, counted
from tablewire.rules.games.covenant.discipline import lose
from tablewire.rules.games.covenant.sheet import Person, Play


@frozen
class Bid(Action):
    """Make any bid but a medicine bid. Its cost becomes scene damage.

    The result is `cost` and `won`, which is null with nothing to bid `against`.
    """

    permission = "actor"

    actor: Actor
    amount: Positive
    against: Annotated[Amount | None, "The target of a fixed bid."] = None
    advantages: Annotated[Amount, "More of these than disadvantages halves the cost."] = 0
    disadvantages: Annotated[Amount, "More of these than advantages doubles the cost."] = 0

    def apply(self, play: Play) -> JsonObject:
        cost, rate = self.amount, "normal"
        if self.advantages > self.disadvantages:
            cost, rate = (self.amount + 1) // 2, "half"
        elif self.advantages < self.disadvantages:
            cost, rate = self.amount * 2, "double"
        who = bidder(play, self.actor, cost)
        pay(play, who, cost, "bids", f"bids {self.amount} at {rate} cost, paying {cost}")
        if self.against is None:
            return {"cost": cost, "won": None}
        won, why = contest(play, self.amount, self.against)
        verdict = "wins the bid" if won else "loses the bid"
        play.tell(who, "bid_settled", verdict, f"{verdict}: {why}", won=won)
        return {"cost": cost, "won": won}


def bidder(play: Play, actor: str, cost: int) -> Person:
    """Give the one who bids, if they may and can pay."""
    who, cap = play.alive(actor), play.options.downtime_bids
    if who.status != "up":
        raise Objection(who, "down", f"is {who.status}, and cannot bid until recharged")
    if play.clock.phase != "scene" and cap is not None and who.sheet.downtime_bids >= cap:
        because = f"has no bids left: this {play.clock.phase} allows {counted(cap, 'bid')}"
        raise Objection(who, "no_bids_left", because)
    if cost > who.sheet.free:
        because = f"has only {who.sheet.free} free Discipline, and this costs {cost}"
        raise Objection(who, "not_enough_discipline", because)
    return who


def pay(play: Play, who: Person, cost: int, plain: str, full: str) -> None:
    if play.clock.phase != "scene":
        who = play.write(who, downtime_bids=who.sheet.downtime_bids + 1)
    elif play.options.downtime_bids is not None:
        earlier = who.sheet.scene_bids if who.sheet.bid_scene == play.clock.scene else 0
        who = play.write(who, bid_scene=play.clock.scene, scene_bids=earlier + 1)
    lose(play, who, cost, "scene", "bid", plain, full)


def settle_bids(play: Play, who: Person) -> None:
    """When an undo turns the phase back, bids count as made in the phase that returns."""
    sheet = who.sheet
    if sheet.bid_scene > play.clock.scene:
        made = sheet.downtime_bids + sheet.scene_bids
        who = play.write(who, downtime_bids=made, bid_scene=0, scene_bids=0)
    if who.sheet.downtime_bids and play.clock.phase == "scene":
        play.write(who, downtime_bids=0)


def contest(play: Play, bid: int, target: int) -> tuple[bool, str]:
    must = play.options.bid_must
    won = bid > target or (bid == target and must == "meet")
    return won, f"{bid} {f'{must}s' if won else f'does not {must}'} {target}"
