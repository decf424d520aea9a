"""Plain hit points, with temporary points and death saves."""

from typing import Annotated

from attrs import frozen

from tablewire import rules
from tablewire.rules import TYPED, Action, Actor, Amount, Between, Positive, PromptId, Targets


@frozen
class Sheet:
    max_hp: Positive = 10
    lost: Annotated[Amount, "Hit points lost."] = 0
    temp: Annotated[Amount, "Temporary points, which go first."] = 0
    successes: Annotated[int, Between(0, 3)] = 0
    failures: Annotated[int, Between(0, 3)] = 0

    @property
    def hp(self) -> int:
        return max(self.max_hp - self.lost, 0)

    @property
    def status(self) -> str:
        if self.failures == 3:
            return "dead"
        if self.hp:
            return "up"
        return "stable" if self.successes == 3 else "dying"


Creature = rules.Character[Sheet]
Play = rules.Play[Sheet, rules.Options, rules.Clock]


def settle(play: Play, who: Creature) -> None:
    """The status follows the sheet, and only the dying owe saves."""
    if who.status not in ("dead", who.sheet.status):
        who = play.write(who, who.sheet.status)
        play.tell(who, "status", f"is now {who.status}")
    if who.status == "up":
        play.write(who, successes=0, failures=0)
    if who.status != "dying":
        for prompt in who.prompts:
            play.close(who, prompt)


@frozen
class Damage(Action):
    """Take temporary points and then hit points. At 0, a hit is a failure and undoes successes."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Positive

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            sheet = who.sheet
            absorbed = min(sheet.temp, self.amount)
            hp = max(sheet.hp - (self.amount - absorbed), 0)
            play.write(who, temp=sheet.temp - absorbed, lost=sheet.max_hp - hp)
            full = f"takes {self.amount}: {absorbed} absorbed, HP {sheet.hp} → {hp}"
            if not sheet.hp and absorbed < self.amount:
                play.write(who, successes=0, failures=sheet.failures + 1)
                full += ", which is a failed save and undoes any successes"
            play.tell(who, "damage", "takes damage", full, amount=self.amount)


@frozen
class Heal(Action):
    """Restore hit points."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Positive

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            hp = min(who.sheet.hp + self.amount, who.sheet.max_hp)
            play.write(who, lost=who.sheet.max_hp - hp)
            play.tell(who, "heal", "is healed", f"heals {self.amount}: HP {who.sheet.hp} → {hp}")


@frozen
class Bolster(Action):
    """Give temporary points. They do not add up: the larger figure stays."""

    permission = "own"

    targets: Targets
    amount: Positive

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            temp = max(who.sheet.temp, self.amount)
            play.write(who, temp=temp)
            play.tell(who, "temporary", "is bolstered", f"has {temp} temporary points")


@frozen
class EndRound(rules.EndRound):
    """End the round. Each of the dying owes a death save."""

    def wind_up(self, play: Play) -> None:
        for who in play.living():
            if who.status == "dying" and not who.prompt("death_save"):
                play.ask(who, "death_save", "Roll a death save.")


@frozen
class DeathSave(Action):
    """Roll a d20: 10 or more succeeds. Three successes stabilise, and three failures kill."""

    permission = "actor"

    actor: Actor
    roll: Annotated[int | None, Between(1, 20), TYPED, "A physical d20."] = None
    prompt: PromptId = None

    def apply(self, play: Play) -> None:
        who = play[self.actor]
        play.close(who, play.asked(who, "death_save", self.prompt))
        roll = play.roll(20, self.roll, who=who, purpose="save")
        if roll >= 10:
            sheet = play.write(who, successes=who.sheet.successes + 1).sheet
        else:
            sheet = play.write(who, failures=who.sheet.failures + 1).sheet
        full = f"rolls {roll} on a death save: {sheet.successes} passed, {sheet.failures} failed"
        play.tell(who, "death_save", "rolls a death save", full)


GAME = rules.Game(
    id="hitpoints",
    title="Plain Hit Points",
    actions=(Damage, Heal, Bolster, EndRound, DeathSave),
    entry=Sheet,
    sheet=Sheet,
    view=Sheet,
    bar=lambda sheet: rules.Bar(sheet.hp, sheet.max_hp, sheet.temp),
    statuses=("up", "dying", "stable", "dead"),
    fitting=lambda play, sheet, before: (sheet.status,),
    settle=settle,
    demo="""
Ada: add character Ada temp=2
Bram: add character Bram
GM: damage ada 12
GM: end round
Ada: death save ada 7
Bram: bolster bram 5
GM: heal ada 4
""",
)
