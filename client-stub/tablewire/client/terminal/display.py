"""Drawing the table. Whatever a person wrote is `Text`, so it is never read as markup."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rich.table import Table as Grid
from rich.text import Text

from tablewire.client.terminal.commands import inner_fields, positional_args, usage
from tablewire.client.terminal.values import choices_of
from tablewire.protocol import CharacterView, EventView, View
from tablewire.protocol.frames import JsonObject

BAR_CELLS = 12

_COLOURS = {"unhurt": "green", "hurt": "yellow", "badly_hurt": "red", "down": "magenta"}


def plain(text: object, style: str = "") -> Text:
    """Show text as it is, with nothing in it that a terminal would obey."""
    controls = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"
    return Text(re.sub(controls, "\N{REPLACEMENT CHARACTER}", str(text)), style)


def log_line(event: EventView) -> Text:
    return Text.assemble((f"{event['seq']:>4}  ", "dim"), plain(event["text"]))


def heading(state: View) -> Text:
    clock: dict[str, Any] = dict(state["clock"])
    parts = ["combat"] if clock.pop("combat") else []
    hours, minutes = divmod(clock.pop("minutes"), 60)
    running, rate = clock.pop("running"), clock.pop("rate")
    parts += [f"{name} {value}" for name, value in clock.items()]
    parts.append(f"{hours}:{minutes:02}" + (f", running at {rate} a minute" if running else ""))
    return plain(state["room"]["name"], "bold") + plain("".join(f" · {p}" for p in parts), "dim")


def roster(characters: list[CharacterView]) -> Grid:
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(no_wrap=True, max_width=28)
    grid.add_column(no_wrap=True)
    for who in characters:
        notes = [who["status"]] if who["status"] != "up" else []
        notes += [condition["name"] for condition in who["conditions"]]
        notes += ["(hidden)"] if who["visibility"] == "hidden" else []
        prompts = (
            plain(f"▸ {prompt['action'].replace('_', ' ')}: {prompt['text']}", "bold cyan")
            for prompt in who.get("prompts", ())
        )
        note = Text("\n").join(filter(None, [plain(", ".join(notes)), *prompts]))
        grid.add_row(plain(who["name"], "bold"), _health(who), note)
    return grid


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


def fields(values: Mapping[str, Any]) -> Grid:
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(style="dim")
    grid.add_column(overflow="fold")
    for name, value in values.items():
        grid.add_row(plain(name), plain(_format_value(value)))
    return grid


def _format_value(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{key} {_format_value(part)}" for key, part in value.items() if part is not None]
    if isinstance(value, list):
        separator = "; " if value and isinstance(value[0], dict) else ", "
        return separator.join(map(_format_value, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def command_list(commands: Mapping[str, JsonObject]) -> Grid:
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    for name, command in commands.items():
        args = " ".join(map(str.upper, positional_args(command["args"])))
        first_sentence = command["description"].split(". ")[0].rstrip(".")
        grid.add_row(
            plain(f"{name.replace('_', ' ')} ", "bold") + plain(args), plain(first_sentence)
        )
    return grid


def command_help(name: str, command: JsonObject) -> Iterator[Text | Grid]:
    schema = command["args"]
    yield plain(usage(name, schema), "bold")
    yield plain(command["description"])
    args = {k: v for k, v in schema["properties"].items() if "properties" not in v}
    args |= {name: field for _, name, field in inner_fields(schema)}
    yield fields(
        {f"  {name}": _describe_arg(field) for name, field in args.items() if name != "prompt"}
    )


def _describe_arg(field: JsonObject) -> str:
    parts = [field.get("description", "")]
    if choices := choices_of(field):
        parts.append(f"One of {', '.join(choices)}.")
    if "default" in field:
        parts.append(f"Default: {_format_value(field['default'])}.")
    if "propertyNames" in field:
        parts.append("Give each as .NAME=VALUE after this name.")
    return " ".join(filter(None, parts))
