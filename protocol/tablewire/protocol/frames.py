"""What the server sends. A later server may add fields, message types and enum values."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

JsonObject = dict[str, Any]


class RoomView(TypedDict):
    id: str
    name: str
    system: str
    options: JsonObject
    invite_token: NotRequired[Annotated[str, "The GM's view only."]]
    watch_token: NotRequired[Annotated[str, "The GM's view only."]]
    public_url: NotRequired[Annotated[str, "The address for links, if the host has set one."]]


class ClockView(TypedDict):
    """A game adds its own fields."""

    round: int
    combat: bool
    minutes: int
    running: bool
    rate: int
    combat_round: Annotated[int, "From 1 in each fight, and 0 outside one. Show this to people."]


class SeatView(TypedDict):
    name: str
    role: str


class ConditionView(TypedDict):
    """A game adds its own fields. A summary has the name alone."""

    name: str
    last_round: NotRequired[int | None]
    until: NotRequired[Annotated[JsonObject, "`turn_of` and `at`, or the clock's `minute`."]]
    ongoing: NotRequired[Annotated[JsonObject, "The args of the damage that it deals each round."]]


class BarView(TypedDict):
    value: int
    max: int
    temp: int


class PromptView(TypedDict):
    """A choice that waits. Answer it by sending `action` with `args` and the choice."""

    id: str
    action: str
    text: str
    args: JsonObject


class CharacterView(TypedDict):
    """`bar`, `sheet` and `prompts` are left out of a summary."""

    name: str
    owner: str | None
    external_id: str | None
    visibility: Literal["full", "summary", "hidden"]
    status: str
    health_word: Literal["unhurt", "hurt", "badly_hurt", "down", "dead"]
    initiative: float | None
    position: Annotated[float, "Every screen sorts by this."]
    group: str | None
    benched: bool
    claimable: Annotated[bool, "A hero who waits for a player."]
    note: NotRequired[Annotated[str, "If there is one, for the owner and the GM."]]
    secret_note: NotRequired[Annotated[str, "If there is one, for the GM."]]
    conditions: list[ConditionView]
    bar: NotRequired[BarView]
    sheet: NotRequired[JsonObject]
    prompts: NotRequired[list[PromptView]]


class TurnsView(TypedDict):
    order: Annotated[list[str], "Highest initiative first."]
    current: Annotated[str | None, "Null too during the turn of one whom this viewer cannot see."]
    acted: Annotated[dict[str, int], "The `clock.round` in which each last began a turn."]


class TemplateView(TypedDict):
    sheet: Annotated[JsonObject, "As it was entered."]
    note: str
    secret_note: str


class MemberView(TypedDict):
    template: str
    count: int
    visibility: Literal["full", "summary", "hidden"]


class EncounterView(TypedDict):
    members: list[MemberView]


class LibraryView(TypedDict):
    templates: dict[str, TemplateView]
    encounters: dict[str, EncounterView]


class View(TypedDict):
    """All of a room that one connection may see."""

    room: RoomView
    clock: ClockView
    seats: dict[str, SeatView]
    characters: dict[str, CharacterView]
    turns: TurnsView
    library: NotRequired[Annotated[LibraryView, "The GM's view only."]]


class StatusView(TypedDict):
    """Whether an action still counts, and what can be done about it."""

    state: Literal["stands", "amended", "undone", "dropped"]
    undo: Annotated[Literal["gm", "author"] | None, "Who may undo it; `author` adds the seat `by`."]
    redo: Annotated[bool, "It takes an action back, so undoing it is a redo."]
    amend: Annotated[bool, "Whether the GM may amend it."]


class RestatedView(TypedDict):
    seq: int
    status: StatusView


class EventView(TypedDict):
    """One thing that happened, in the words that this connection may read."""

    seq: int
    at: Annotated[str, "RFC 3339, in UTC."]
    by: Annotated[str | None, "A seat id, or null for the server."]
    kind: str
    text: str
    characters: list[str]
    data: JsonObject
    status: NotRequired[Annotated[StatusView, "Of the event's action, when the event was sent."]]
    restates: NotRequired[Annotated[list[RestatedView], "The new status of earlier actions."]]


class Op(TypedDict):
    """One step of an RFC 6902 patch."""

    op: Literal["add", "remove", "replace"]
    path: str
    value: NotRequired[Any]


class OwnSeat(TypedDict):
    id: Annotated[str | None, "Null for a watcher."]
    name: str | None
    role: Literal["gm", "player", "watcher"]


class MarkView(TypedDict):
    seq: int
    at: str


class WelcomeFrame(TypedDict):
    """Answers a hello with the whole view, which replaces all that the client had."""

    type: Literal["welcome"]
    protocol: int
    server: str
    seat: OwnSeat
    token: Annotated[str, "The token to use on every later visit."]
    seq: int
    state: View
    mark: Annotated[MarkView, "The history's latest entry, to send as `seen` in the next hello."]
    history_replaced: NotRequired[
        Annotated[bool, "True if the hello's `seen` is not in this room's history."]
    ]


class PatchFrame(TypedDict):
    """One accepted action. Every connection gets every seq."""

    type: Literal["patch"]
    seq: int
    ops: list[Op]
    events: list[EventView]


class AckFrame(TypedDict):
    """The request succeeded. An action is stored by the time that this is sent."""

    type: Literal["ack"]
    id: str
    seq: NotRequired[int]
    result: JsonObject
    duplicate: NotRequired[bool]


class InvitingRoom(TypedDict):
    name: str
    system: str


class ErrorFrame(TypedDict):
    """The request was refused and changed nothing, or the connection is about to close."""

    type: Literal["error"]
    id: str | None
    code: str
    message: str
    field: NotRequired[str]
    reason: NotRequired[str]
    room: NotRequired[Annotated[InvitingRoom, "With `name_required`: where the invite leads."]]


class PongFrame(TypedDict):
    """Answers a ping."""

    type: Literal["pong"]


class PresenceFrame(TypedDict):
    """Who is connected."""

    type: Literal["presence"]
    seats: list[str]
    watchers: int


class LeaseFrame(TypedDict):
    """Whether this connection holds the lease that its hello asked for."""

    type: Literal["lease"]
    name: str
    held: bool
