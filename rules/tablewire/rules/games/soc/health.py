"""Losing Health, dying and being healed: the rules that the actions share."""

from tablewire.rules import Objection, counted, end_condition, moved
from tablewire.rules.games.soc.sheet import FATAL_MARKS, Creature, Play, capped, use_grants

BLEEDING = "Bleeding"
SAVE = "death_save"


def conscious(play: Play, actor: str) -> Creature:
    who = play.alive(actor)
    if who.status != "up":
        raise Objection(who, "unconscious", "is unconscious and can take no actions")
    return who


def hurt(play: Play, who: Creature, amount: int, *, attack: bool) -> None:
    """Temporary Health goes first, then Health. A hit on the fallen is one mark."""
    sheet = who.sheet
    temporary = sheet.temporary("health")
    absorbed = min(temporary, amount)
    health = max(0, sheet.health - (amount - absorbed))
    wholly_absorbed = temporary > 0 and absorbed == amount

    steps = [f"temporary Health absorbs {absorbed}"] if absorbed else []
    steps.append(moved("Health", sheet.health, health))
    full = f"takes {amount}: {', '.join(steps)}"
    plain = "takes damage" if amount else "is unharmed"
    who = play.write(who, health=health, grants=use_grants(sheet.grants, "health", absorbed))
    play.tell(who, "damage", plain, full, amount=amount, absorbed=absorbed, health=health)

    if who.status != "up":
        if attack and not wholly_absorbed:
            add_marks(play, who, 1, "for a hit while unconscious")
    elif health == 0 and sheet.dies_at_zero:
        play.tell(play.write(who, "dead"), "died", "dies")
    elif health == 0:
        play.tell(play.write(who, "dying"), "dying", "falls unconscious and is Dying")


def heal(play: Play, who: Creature, amount: int) -> None:
    """Return lost cards. Any healing at all wakes the fallen and ends Bleeding."""
    before = who.sheet.health
    health = min(who.sheet.max_health, before + amount)
    full = f"heals {amount}: {moved('Health', before, health)}"
    if before + amount > health:
        full += ", the maximum"
    plain = "is healed" if amount else "is no better"
    who = play.write(who, health=health)
    play.tell(who, "heal", plain, full, amount=amount, health=health)
    if amount == 0:
        return
    who = stop_bleeding(play, who)
    if play.options.healing_clears_marks and who.sheet.closer_to_death:
        remove_marks(play, who, who.sheet.closer_to_death, "on being healed")
    if who.status != "up":
        _wake(play, who)


def restore_energy(play: Play, who: Creature, amount: int) -> None:
    before = play[who.id].sheet.energy
    energy = min(who.sheet.max_energy, before + amount)
    full = f"recovers {amount} Energy: {moved('Energy', before, energy)}"
    play.tell(play.write(who, energy=energy), "energy", None, full, amount=amount, energy=energy)


def stop_bleeding(play: Play, who: Creature) -> Creature:
    bleeding = who.condition(BLEEDING)
    return end_condition(play, who, bleeding) if bleeding else who


def add_marks(play: Play, who: Creature, count: int, why: str) -> None:
    marks = who.sheet.closer_to_death + count
    full = f"gains {_cards(count)} {why}: {marks} in all"
    play.tell(who, "marks", "comes closer to death", full, closer_to_death=marks)
    who = play.write(who, closer_to_death=marks)
    if marks >= FATAL_MARKS:
        play.tell(play.write(who, "dead"), "died", "dies", f"dies, holding {_cards(marks)}")
    elif who.status == "stable":
        play.tell(play.write(who, "dying"), "dying", "is Dying again")


def remove_marks(play: Play, who: Creature, count: int, why: str) -> None:
    marks = play[who.id].sheet.closer_to_death - count
    full = f"discards {_cards(count)} {why}: {marks} left"
    play.tell(play.write(who, closer_to_death=marks), "marks", None, full, closer_to_death=marks)


def death_save(play: Play, who: Creature, typed: int | None) -> None:
    """Under 10 brings death closer, and a 20 is a miracle."""
    roll = play.roll(20, typed, who=who, purpose="save")
    plain, rolled = "rolls a death save", f"rolls {roll} on a death save"
    if roll == 20:
        most = capped(who.sheet.max_health + 1)
        full = f"{rolled} and gains a permanent Health card: Health 1 of {most}"
        play.tell(play.write(who, max_health=most, health=1), SAVE, plain, full)
        _wake(play, who)
    elif roll >= 10:
        play.tell(who, SAVE, plain, f"{rolled}: nothing happens")
    else:
        play.tell(who, SAVE, plain, f"{rolled} and fails")
        add_marks(play, who, 2 if roll == 1 else 1, f"for a save of {roll}")


def after_owed_save(play: Play, who: Creature) -> Creature | None:
    """Roll a save that is still owed, so that waiting cannot dodge it. Give None if it kills."""
    if prompt := who.prompt(SAVE):
        death_save(play, play.close(who, prompt), None)
    return None if play[who.id].status == "dead" else play[who.id]


def drop_needless_save(play: Play, who: Creature) -> Creature:
    """The GM's override can leave a prompt open for one who is no longer Dying."""
    prompt = who.prompt(SAVE)
    return play.close(who, prompt) if prompt and who.status != "dying" else who


def _wake(play: Play, who: Creature) -> None:
    play.write(who, "up")
    play.tell(who, "woke", "wakes, and may now prepare an action if none was prepared")


def _cards(count: int) -> str:
    return counted(count, "Closer to Death card")
