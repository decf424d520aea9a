"""Drawing the table. Whatever a person wrote is `Text`, so it is never read as markup."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rich.table import Table as Grid
from rich.text import Text

from tablewire.client.terminal.commands import inner_fields, is_filled_in, positional_args, usage
from tablewire.client.terminal.values import choices_of
from tablewire.protocol import CharacterView, EventView
from tablewire.protocol.frames import JsonObject

# For the args that can be typed in more ways than their schemas show.
_EXAMPLES = (
    ("halved", "damage ada, bram 2d6+3 halved=bram"),
    ("before", "move character ada before bram"),
    ("members", "save encounter Ambush with 3 Goblin, Ogre hidden"),
    ("template", "add character template Goblin hidden count=3"),
    ("ongoing", "add condition ada Burning ongoing 5 (deals 5 each round)"),
    ("ongoing", "add condition ada Burning ongoing 1d6 for 3 rounds"),
    ("until", "add condition ada Stunned until the start of Bram's turn"),
)


def plain(text: object, style: str = "") -> Text:
    """Show text as it is, with nothing in it that a terminal would obey."""
    controls = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"
    return Text(re.sub(controls, "\N{REPLACEMENT CHARACTER}", str(text)), style)


def log_line(event: EventView) -> Text:
    """Begin with the number by which the action is undone or amended."""
    state = event["status"]["state"] if "status" in event else "stands"
    return Text.assemble(
        (f"{event['seq']:>4}  ", "dim"),
        plain(event["text"], "strike dim" if state in ("undone", "dropped") else ""),
        plain("" if state == "stands" else f" [{state}]", "yellow"),
    )


def fields(values: Mapping[str, Any]) -> Grid:
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(style="dim")
    grid.add_column(overflow="fold")
    for name, value in values.items():
        grid.add_row(plain(name), plain(_format_value(value)))
    return grid


def notes(who: CharacterView) -> Iterator[Text]:
    for label, text in (("Note", who.get("note")), ("Secret note", who.get("secret_note"))):
        if text:
            yield plain(f"{label}: ", "dim") + Text("\n").join(map(plain, _lines_of(text)))


def _lines_of(text: str) -> list[str]:
    return text.expandtabs().splitlines()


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
    yield plain(command.get("usage") or usage(name, schema), "bold")
    yield plain(command["description"])
    args = {k: v for k, v in schema["properties"].items() if "properties" not in v}
    args |= {name: field for _, name, field in inner_fields(schema)}
    typed = {k: v for k, v in args.items() if k != "prompt" and not is_filled_in(v)}
    yield fields({f"  {name}": _describe_arg(field) for name, field in typed.items()})
    if {"rounds", "ongoing"} <= schema["properties"].keys():
        yield plain("A number straight after the name is never harm: put ongoing before it.")
    for arg, example in _EXAMPLES:
        if arg in schema["properties"]:
            yield plain(f"Such as: {example}", "dim")


def _describe_arg(field: JsonObject) -> str:
    parts = [field.get("description", "")]
    if choices := choices_of(field):
        parts.append(f"One of {', '.join(choices)}.")
    if "default" in field:
        parts.append(f"Default: {_format_value(field['default'])}.")
    if "propertyNames" in field:
        parts.append("Give each as .NAME=VALUE after this name.")
    return " ".join(filter(None, parts))
