"""The commands that can be typed: a game's actions, and the terminal's own."""

from tablewire.client.terminal.entries import takes_entry_time
from tablewire.protocol.frames import JsonObject


def _local(description: str, *, optional: bool = False, **args: JsonObject) -> JsonObject:
    schema = {"properties": args, "required": [] if optional else list(args)}
    return {"description": description, "permission": "local", "args": schema}


LOCAL = {
    "table": _local("Show everyone's health, and the turns."),
    "show": _local("Show a character's sheet and notes.", target={"x-names": "character"}),
    "library": _local("List the templates and encounters, or some of them: library goblin."),
    "log": _local(
        "Show the latest events again, with what has been undone or amended.",
        optional=True,
        lines={"type": "integer", "description": "How many, up to 500."},
    ),
    "fights": _local("List the room's fights."),
    "recap": _local(
        "Tell the story of the latest fight, or of the one with this number.",
        optional=True,
        fight={"type": "integer", "description": "Its number, as fights lists it."},
    ),
    "replay": _local(
        "Show the table as it was after the action with this number.", seq={"type": "integer"}
    ),
    "seats": _local("Show the seats and who is connected."),
    "options": _local("Show the room's options."),
    "links": _local("Show your own link, and to a GM the invite and watch links."),
    "preview": _local("Put this before a command to see what it would do."),
    "odds": _local(
        "Put this before a command to see how it may turn out. Add repeat=3 to play it three "
        "times. After end round, whole_round=yes gives everybody a turn too."
    ),
    "redo": _local("Undo the latest undo."),
    "help": _local("List the commands, or explain one: help damage."),
    "quit": _local("Leave the table."),
}

_AMEND = {
    "usage": "amend SEQ NAME=VALUE… [without=NAME]",
    "description": "Correct one of the last 200 actions, and play the later ones again. "
    "Give the args that were wrong, as in amend 12 amount=3 or amend 12 targets=bram, "
    "and name any to remove, as in amend 12 without=rolls.",
}
_TAKE_BACK = {"description": "Strike out an earlier action, and play the later ones again."}


def import_schema(actions: JsonObject) -> JsonObject:
    """An import is not in `/systems`, and only these two of its args can be typed."""
    fields = actions["add_character"]["args"]["properties"]
    return {"properties": {name: fields[name] for name in ("group", "visibility")}, "required": []}


def commands_for(actions: JsonObject) -> dict[str, JsonObject]:
    commands = dict(LOCAL)
    for name, action in actions.items():
        commands[name] = action
        schema = action["args"]
        if takes_entry_time(schema):
            # The terminal fills in the other args itself.
            only_seq = schema | {"properties": {"seq": schema["properties"]["seq"]}}
            commands[name] = action | {"args": only_seq, "corrects_by": name}
            if name == "amend":
                commands.setdefault("take_back", commands[name] | _TAKE_BACK)
                commands[name] |= _AMEND
    return commands
