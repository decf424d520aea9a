"""Drawing the clock, the turns and the characters."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich.table import Table as Grid
from rich.text import Text

from tablewire.client.terminal.display import plain
from tablewire.client.terminal.names import by_position
from tablewire.protocol import CharacterView, View
from tablewire.protocol.frames import ConditionView

BAR_CELLS = 12

_COLOURS = {"unhurt": "green", "hurt": "yellow", "badly_hurt": "red", "down": "magenta"}
# These count only so that two GMs' taps can be told apart.
_GUARD_COUNTERS = ("period_number", "fight_rounds")


def heading(state: View) -> Text:
    clock: dict[str, Any] = {k: v for k, v in state["clock"].items() if k not in _GUARD_COUNTERS}
    parts = ["combat"] if clock.pop("combat") else []
    clock["round"] = clock.pop("combat_round", 0) or clock["round"]
    hours, minutes = divmod(clock.pop("minutes"), 60)
    running, rate = clock.pop("running"), clock.pop("rate")
    parts += [f"{name.replace('_', ' ')} {value}" for name, value in clock.items()]
    parts.append(f"{hours}:{minutes:02}" + (f", running at {rate} a minute" if running else ""))
    return plain(state["room"]["name"], "bold") + plain("".join(f" · {p}" for p in parts), "dim")


def turn_line(state: View) -> Text | None:
    """Say whose turn it is and who has yet to act, if a fight has an order."""
    if not (state["clock"]["combat"] and _order(state)):
        return None
    characters, current = state["characters"], state["turns"]["current"]
    now = plain(f"{characters[current]['name']}'s turn. " if current else "", "bold")
    waiting = ", ".join(characters[key]["name"] for key in _yet_to_act(state))
    return now + plain(f"Yet to act: {waiting or 'nobody'}.")


def in_order(state: View) -> list[str]:
    """Give those in the turn order, and then the others."""
    return list(dict.fromkeys([*_order(state), *by_position(state["characters"])]))


def most_wanted(state: View, seat: str | None, count: int) -> list[str]:
    """Choose whom to show where there is no room for all."""
    everyone = in_order(state)
    current = [state["turns"]["current"]] if _order(state) else []
    own = [key for key in everyone if seat and state["characters"][key]["owner"] == seat]
    benched_last = sorted(everyone, key=lambda key: state["characters"][key].get("benched", False))
    ranked = dict.fromkeys(filter(None, [*current, *own, *_yet_to_act(state), *benched_last]))
    chosen = set(list(ranked)[:count])
    return [key for key in everyone if key in chosen]


def roster(state: View, keys: Sequence[str]) -> Grid:
    order, waiting = set(_order(state)), set(_yet_to_act(state))
    grid = Grid.grid(padding=(0, 2))
    if order:
        grid.add_column(no_wrap=True)
        grid.add_column(no_wrap=True, justify="right", style="dim")
    grid.add_column(no_wrap=True, max_width=28)
    grid.add_column(no_wrap=True)
    for key in keys:
        who = state["characters"][key]
        turn = []
        if order:
            has_acted = state["clock"]["combat"] and key in order and key not in waiting
            mark = "▶" if key == state["turns"]["current"] else "✓" if has_acted else ""
            initiative = who["initiative"] if key in order else ""
            turn = [plain(mark if who["health_word"] != "dead" else ""), plain(initiative)]
        grid.add_row(*turn, plain(who["name"], "bold"), _health(who), _remarks(state, who))
    return grid


def _order(state: View) -> list[str]:
    """An older server has no turns."""
    return state["turns"]["order"] if "turns" in state else []


def _yet_to_act(state: View) -> list[str]:
    return [
        key
        for key in _order(state)
        if state["turns"]["acted"].get(key) != state["clock"]["round"]
        and state["characters"][key]["health_word"] != "dead"
    ]


def _health(who: CharacterView) -> Text:
    colour = _COLOURS.get(who["health_word"], "dim")
    if "bar" not in who:
        return plain(who["health_word"].replace("_", " "), colour)
    bar = who["bar"]
    # Rounded up, so that a bar is empty only at 0.
    full = -(-bar["value"] * BAR_CELLS // max(bar["max"], 1))
    return Text.assemble(
        ("█" * full, colour),
        ("░" * (BAR_CELLS - full), "dim"),
        f" {bar['value']}/{bar['max']}",
        (f" +{bar['temp']}" if bar["temp"] else "", "cyan"),
    )


def _remarks(state: View, who: CharacterView) -> Text:
    remarks = [who["status"]] if who["status"] != "up" else []
    for held in who["conditions"]:
        terms = ", ".join(_terms(state, held))
        remarks.append(f"{held['name']} ({terms})" if terms else held["name"])
    marks = ", ".join(_marks(who))
    line = f"{', '.join(remarks)} {marks and f'({marks})'}".strip()
    prompts = (
        plain(f"▸ {prompt['action'].replace('_', ' ')}: {prompt['text']}", "bold cyan")
        for prompt in who.get("prompts", ())
    )
    return Text("\n").join(filter(None, [plain(line), *prompts]))


def _marks(who: CharacterView) -> Iterable[str]:
    if group := who.get("group"):
        yield f"in {group}"
    if who["visibility"] == "hidden":
        yield "benched" if who.get("benched") else "hidden"
    if who.get("claimable"):
        yield "waits for a player"
    if "note" in who or "secret_note" in who:
        yield "has a note"


def _terms(state: View, held: ConditionView) -> Iterable[str]:
    """A game's own conditions may use these names for other things."""
    ongoing, until, clock = held.get("ongoing"), held.get("until"), state["clock"]
    if isinstance(ongoing, dict):
        harm = [ongoing.get(arg) for arg in ("amount", "dice", "kind")]
        yield " ".join([*(str(part) for part in harm if part is not None), "a round"])
    if (last_round := held.get("last_round")) is not None:
        rounds = last_round - clock["round"] + 1
        yield f"{rounds} rounds left" if rounds > 1 else "last round"
    if isinstance(until, dict) and "minute" in until:
        yield f"{max(until['minute'] - clock['minutes'], 0)} min left"
    elif isinstance(until, dict) and "at" in until:
        other = state["characters"].get(until.get("turn_of") or "")
        yield f"until the {until['at']} of {other['name'] if other else 'someone'}'s turn"
