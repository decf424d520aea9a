"""Runs one seat's commands, whether typed or from a script."""

from collections.abc import Sequence

from attrs import evolve
from rich.console import Console

from tablewire.client.events import EventStream
from tablewire.client.table import Ack, Table
from tablewire.client.terminal import display
from tablewire.client.terminal.commands import find_command, read_args, usage
from tablewire.client.terminal.undo import (
    ShownEntries,
    latest,
    takes_entry_time,
    without_entry_time,
)
from tablewire.client.terminal.words import ParseError, Word, excerpt, keyword, split_line
from tablewire.protocol import EventView
from tablewire.protocol.frames import JsonObject

HISTORY_REPLACED = "The host has restored this room. Some entries above may no longer apply."


def _local(description: str, **args: JsonObject) -> JsonObject:
    schema = {"properties": args, "required": list(args)}
    return {"description": description, "permission": "local", "args": schema}


_LOCAL = {
    "table": _local("Show everyone's health."),
    "show": _local("Show a character's sheet.", target={"x-names": "character"}),
    "seats": _local("Show the seats and who is connected."),
    "options": _local("Show the room's options."),
    "links": _local("Show your own link, and to a GM the invite and watch links."),
    "preview": _local("Put this before a command to see what it would do."),
    "redo": _local("Undo the latest undo."),
    "help": _local("List the commands, or explain one: help damage."),
    "quit": _local("Leave the table."),
}


class Quit(Exception):
    """The person has asked to leave."""


class Interpreter:
    def __init__(self, table: Table, system: JsonObject, console: Console):
        self.table = table
        self.console = console
        self._actions: dict[str, JsonObject] = system["actions"]
        self.commands = _LOCAL | {
            name: without_entry_time(action) for name, action in self._actions.items()
        }
        self._shown = ShownEntries(table)

    def offered(self) -> dict[str, JsonObject]:
        """Give the commands that this seat could use, the game's first."""
        role = self.table.seat["role"]
        forbidden = {"gm": (), "player": ("gm",)}.get(role, ("gm", "own", "actor", "player"))
        usable = (item for item in self.commands.items() if item[1]["permission"] not in forbidden)
        return dict(sorted(usable, key=lambda item: item[1]["permission"] == "local"))

    async def run(self, line: str) -> Ack | None:
        """Carry out one line. Raises `ParseError`, a `Refusal` or `Quit`."""
        words = split_line(line)
        if not words:
            return None
        name, rest = find_command(words, list(self.commands))
        if name == "redo" or (name == "undo" and not rest):
            if rest:
                raise ParseError("redo takes nothing after it; give undo the number of an undo.")
            event = await latest(self.table, redo=name == "redo")
            # An older server does not take `at`.
            guard = {"at": event["at"]} if takes_entry_time(self._actions["undo"]["args"]) else {}
            return await self.table.act("undo", seq=event["seq"], **guard)
        if self.commands[name]["permission"] == "local":
            await self._run_local(name, rest)
            return None
        ack = await self.table.act(name, **await self._action_args(name, rest))
        if "token" in ack.result:
            self._show_links({"Their link": ack.result["token"]})
        return ack

    def follow_events(self) -> EventStream:
        """Give a stream for `show_event`, which prints a notice if the history is replaced."""
        notice = display.plain(HISTORY_REPLACED, "bold yellow")
        return self.table.events(on_history_replaced=lambda: self.console.print(notice))

    def show_event(self, event: EventView) -> None:
        self._shown.add(event)
        self.console.print(display.log_line(event))

    def show_table(self) -> None:
        state = self.table.state
        self.console.print(display.heading(state))
        self.console.print(display.roster(list(state["characters"].values())))

    async def _action_args(self, name: str, words: Sequence[Word]) -> JsonObject:
        args = self._args(name, words)
        if (
            name in self._actions
            and takes_entry_time(self._actions[name]["args"])
            and "seq" in args
        ):
            args["at"] = await self._shown.time_of(args["seq"])
        return args

    def _args(self, name: str, words: Sequence[Word]) -> JsonObject:
        schema = self.commands[name]["args"]
        try:
            return read_args(schema, words, self.table.state, self.table.seat["id"])
        except ParseError as error:
            raise ParseError(f"{error} Usage: {usage(name, schema)}") from None

    async def _run_local(self, name: str, rest: Sequence[Word]) -> None:
        state, show = self.table.state, self.console.print
        if name == "help":
            self._help(rest)
        elif name == "preview":
            await self._preview(rest)
        elif args := self._args(name, rest):
            who = state["characters"][args["target"]]
            show(display.roster([who]), display.fields(who.get("sheet", {})))
        elif name == "table":
            self.show_table()
        elif name == "options":
            show(display.fields(state["room"]["options"]))
        elif name == "seats":
            for key, seat in state["seats"].items():
                here = "connected" if key in self.table.presence["seats"] else "away"
                show(display.plain(f"{seat['name']} ({seat['role']}, {here})"))
        elif name == "links":
            room = dict(state["room"])
            tokens = {kind.title(): room.get(f"{kind}_token") for kind in ("invite", "watch")}
            self._show_links({"Yours": self.table.link.token, **tokens})
        else:
            raise Quit

    def _help(self, words: Sequence[Word]) -> None:
        if words:
            name, rest = find_command(words, list(self.commands))
            if rest:
                raise ParseError(f"{excerpt(rest[0].text)} is left over. Usage: help COMMAND")
            for part in display.command_help(name, self.commands[name]):
                self.console.print(part)
        else:
            self.console.print(display.command_list(self.offered()))

    async def _preview(self, words: Sequence[Word]) -> None:
        if not words or keyword(words[0].text) in _LOCAL:
            raise ParseError("Put an action after preview, such as: preview damage ada 3.")
        name, rest = find_command(words, list(self.commands))
        preview = await self.table.preview(name, **await self._action_args(name, rest))
        for event in preview["events"]:
            self.console.print(display.plain(f"   ?  {event['text']}", "italic"))

    def _show_links(self, tokens: JsonObject) -> None:
        for label, token in tokens.items():
            if token:
                link = evolve(self.table.link, token=token)
                self.console.print(display.plain(f"{label}: {link}"), soft_wrap=True)
