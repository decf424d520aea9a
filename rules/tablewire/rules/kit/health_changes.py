"""Finding the event that tells of each change of a bar's value, in any game."""

from typing import Any

from attrs import evolve

from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.state.events import Event, Mention, with_stricter_audience
from tablewire.rules.state.table import Character

_ALWAYS_OF_HEALTH = ("damage", "heal")


def change_for(
    game: AnyRulebook, events: list[Event], kind: str, old: Character[Any], new: Character[Any]
) -> tuple[int, int] | None:
    """Give the change that an event of this kind is to carry, as it is about to be logged.

    A game may also tell of a hit first and write it afterwards. Then that hit gets the change.
    """
    change = _between(game, old, new)
    if change and events and kind not in _ALWAYS_OF_HEALTH:
        last = events[-1]
        if last.kind in _ALWAYS_OF_HEALTH and not last.change and _may_carry(last, old, new):
            events[-1] = evolve(last, change=change)
            return None
    return change


def add_untold_change(
    game: AnyRulebook, events: list[Event], old: Character[Any], new: Character[Any]
) -> None:
    """Give a change that no event followed to the last one before it, or to one of its own."""
    if (change := _between(game, old, new)) is None:
        return
    before, after = change
    for index in reversed(range(len(events))):
        if _may_carry(event := events[index], old, new):
            before = event.change[0] if event.change else before
            events[index] = evolve(event, change=None if before == after else (before, after))
            return
    about = Mention.of(with_stricter_audience(old, new))
    events.append(Event("health", None, f"goes from {before} to {after}", about, change=change))


def reaches_the_right_viewers(
    about: Character[Any] | Mention, old: Character[Any], new: Character[Any]
) -> bool:
    """Tell whether its figures go to just those who saw the sheet both before and after."""
    if old.owner != new.owner or old.visibility != new.visibility:
        new = with_stricter_audience(old, new)
    return about.owner == new.owner and about.visibility == new.visibility


def _may_carry(event: Event, old: Character[Any], new: Character[Any]) -> bool:
    about = event.on or event.subject
    if about is None or about.id != new.id or not reaches_the_right_viewers(about, old, new):
        return False
    return all(other.id == new.id or other.visibility == "full" for other in event.mentions)


def _between(game: AnyRulebook, old: Character[Any], new: Character[Any]) -> tuple[int, int] | None:
    if old.sheet is new.sheet:
        return None
    before, after = game.bar(old.sheet).value, game.bar(new.sheet).value
    return None if before == after else (before, after)
