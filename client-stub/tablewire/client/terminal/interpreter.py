"""Runs one seat's commands, whether typed or from a script."""

from collections.abc import Sequence

from attrs import evolve
from rich.console import Console

from tablewire.client.events import EventStream
from tablewire.client.table import Ack, Table
from tablewire.client.terminal import display, library, looking_back, odds, roster
from tablewire.client.terminal.amend import as_typed, read_rewording
from tablewire.client.terminal.commands import find_command, read_args, usage
from tablewire.client.terminal.entries import ShownEntries, latest
from tablewire.client.terminal.vocabulary import LOCAL, commands_for, import_schema
from tablewire.client.terminal.words import ParseError, Word, excerpt, joined, split_line
from tablewire.protocol import EventView, Forbidden, UndoConflict, View
from tablewire.protocol.frames import JsonObject

HISTORY_REPLACED = "The host has restored this room. Some entries above may no longer apply."
RECENT_EVENTS = 15


class Quit(Exception):
    """The person has asked to leave."""


class Interpreter:
    def __init__(self, table: Table, system: JsonObject, console: Console):
        self.table = table
        self.console = console
        self.actions: dict[str, JsonObject] = system["actions"]
        self.commands = commands_for(self.actions)
        self.shown = ShownEntries(table)

    def offered(self) -> dict[str, JsonObject]:
        """Give the commands that this seat could use, the game's first."""
        role = self.table.seat["role"]
        forbidden = {"gm": (), "player": ("gm",)}.get(role, ("gm", "own", "actor", "player"))
        usable = (item for item in self.commands.items() if item[1]["permission"] not in forbidden)
        usable = (item for item in usable if item[1] is not LOCAL["library"] or role == "gm")
        return dict(sorted(usable, key=lambda item: item[1]["permission"] == "local"))

    async def run(self, line: str) -> Ack | None:
        """Carry out one line. Raises `ParseError`, a `Refusal` or `Quit`."""
        words = split_line(line)
        if not words:
            return None
        name, rest = find_command(words, list(self.commands))
        if self.commands[name]["permission"] == "local" and name != "redo":
            await self._run_local(name, rest)
            return None
        action, args = await self._action(name, rest)
        try:
            ack = await self.table.act(action, **args)
        except UndoConflict as conflict:
            if action == "undo" and "take_back" in self.offered():
                way_out = f"To keep what came later, type take back {args['seq']}."
                raise UndoConflict(f"{conflict.message} {way_out}") from None
            raise
        if "token" in ack.result:
            self._show_links({"Their link": ack.result["token"]})
        return ack

    def follow_events(self) -> EventStream:
        """Give a stream for `show_event`, which prints a notice if the history is replaced."""
        notice = display.plain(HISTORY_REPLACED, "bold yellow")
        return self.table.events(on_history_replaced=lambda: self.console.print(notice))

    def show_event(self, event: EventView) -> None:
        self.shown.add(event)
        self.console.print(display.log_line(event))

    async def show_log(self, lines: int = RECENT_EVENTS) -> None:
        events, _ = await self.table.history(before=self.table.seq + 1, limit=lines)
        for event in events:
            self.show_event(event)

    def show_table(self, state: View | None = None) -> None:
        state = state or self.table.state
        self.console.print(roster.heading(state))
        self.console.print(roster.roster(state, roster.in_order(state)))
        if turns := roster.turn_line(state):
            self.console.print(turns)

    async def _action(self, name: str, words: Sequence[Word]) -> tuple[str, JsonObject]:
        """Give the action that a command stands for, and its args."""
        if name == "redo" or (name == "undo" and not words):
            if words:
                raise ParseError("redo takes nothing after it; give undo the number of an undo.")
            event = await latest(self.table, redo=name == "redo")
            return "undo", {"seq": event["seq"], "at": event["at"]}
        action = self.commands[name].get("corrects_by")
        if action is None:
            return name, self._args(name, words)
        args = self._args(name, words[:1] if name == "amend" else words)
        args["at"] = await self.shown.time_of(args["seq"])
        if name == "amend":
            args |= await self._rewording(args["seq"], words[1:])
        return action, args

    async def _rewording(self, seq: int, words: Sequence[Word]) -> JsonObject:
        if self.table.seat["role"] != "gm":
            raise Forbidden("Only the GM may amend an action.")
        past = await self.table.past_action(seq)
        if self.commands.get(past["action"], {}).get("corrects_by"):
            raise ParseError(f"{seq} is an undo, with nothing to amend; you can take back {seq}.")
        if past["action"] in self.actions:
            schema = self.actions[past["action"]]["args"]
        elif past["action"] == "import_roster":
            schema = import_schema(self.actions)
            past["args"].pop("roster")
        else:
            raise ParseError(f"{seq} is the server's own doing, and cannot be amended.")
        state = self.table.state
        try:
            if not words:
                raise ParseError(f"Say what to change, as NAME=VALUE, or type take back {seq}.")
            return read_rewording(past, schema, words, state)
        except ParseError as error:
            raise ParseError(f"{error} {past['seq']} is: {as_typed(past, schema, state)}") from None

    def _args(self, name: str, words: Sequence[Word]) -> JsonObject:
        schema = self.commands[name]["args"]
        try:
            return read_args(schema, words, self.table.state, self.table.seat["id"])
        except ParseError as error:
            how = self.commands[name].get("usage") or usage(name, schema)
            raise ParseError(f"{error} Usage: {how}") from None

    async def _run_local(self, name: str, rest: Sequence[Word]) -> None:
        state, show = self.table.state, self.console.print
        if name == "help":
            self._help(rest)
        elif name == "preview":
            await self._preview(rest)
        elif name == "odds":
            await self._odds(rest)
        elif name == "log":
            await self.show_log(**self._args(name, rest))
        elif name == "library":
            if "library" not in state:
                raise Forbidden("Only the GM has a library.")
            show(*library.listing(state["library"], joined(rest)), sep="\n")
        elif name == "recap":
            show(await looking_back.recap(self.table, **self._args(name, rest)))
        elif name == "replay":
            self.show_table(await self.table.view_at(**self._args(name, rest)))
        elif args := self._args(name, rest):
            who = state["characters"][args["target"]]
            show(roster.roster(state, [args["target"]]), display.fields(who.get("sheet", {})))
            for note in display.notes(who):
                show(note)
        elif name == "table":
            self.show_table()
        elif name == "fights":
            show(await looking_back.fights(self.table))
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
        name, rest = find_command(words, list(self.commands)) if words else ("preview", ())
        if self.commands[name]["permission"] == "local" and name != "redo":
            raise ParseError("Put an action after preview, such as: preview damage ada 3.")
        action, args = await self._action(name, rest)
        preview = await self.table.preview(action, **args)
        for event in preview["events"]:
            self.console.print(display.plain(f"   ?  {event['text']}", "italic"))

    async def _odds(self, words: Sequence[Word]) -> None:
        name, rest = find_command(words, list(self.commands)) if words else ("odds", ())
        if self.commands[name]["permission"] == "local" or "corrects_by" in self.commands[name]:
            raise ParseError("Put an action after odds, such as: odds damage ada 2d6.")
        state, schema = self.table.state, odds.with_its_args(self.commands[name]["args"])
        args = read_args(schema, rest, state, self.table.seat["id"])
        if name == "end_round" and "repeat" in args:
            # Whoever asks about the next rounds means their turns too, which bring saves and harm.
            args.setdefault("whole_round", True)
        for line in odds.described(await self.table.odds(name, **args), state):
            self.console.print(display.plain(f"   ?  {line}", "italic"))

    def _show_links(self, tokens: JsonObject) -> None:
        for label, token in tokens.items():
            if token:
                link = evolve(self.table.link, token=token)
                self.console.print(display.plain(f"{label}: {link}"), soft_wrap=True)
