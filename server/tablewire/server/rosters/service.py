"""Answering the requests about rosters."""

import asyncio
from base64 import b64encode
from typing import Any

import orjson

from tablewire.protocol import Forbidden
from tablewire.protocol.frames import AckFrame
from tablewire.protocol.requests import RosterExport, RosterImport, RosterRequest, Upload
from tablewire.rules.engine.game import Game
from tablewire.rules.kit.chance import Chance
from tablewire.rules.kit.play import Play
from tablewire.rules.state.sight import GM
from tablewire.rules.state.table import Table
from tablewire.server.room.members import Member
from tablewire.server.room.room import Room
from tablewire.server.rosters.headings import Headings
from tablewire.server.rosters.planning import Plan
from tablewire.server.rosters.reading import read_roster
from tablewire.server.rosters.uploads import Uploads
from tablewire.server.rosters.writing import write_roster
from tablewire.server.workers import run_in_thread


class Rosters:
    def __init__(self, chance: Chance):
        self.uploads = Uploads()
        self._chance = chance
        # One file at a time in the whole server, which leaves the other threads for play.
        self._turn = asyncio.Lock()

    async def answer(self, room: Room, member: Member, request: RosterRequest) -> None:
        if member.viewer.role != "gm":
            raise Forbidden("Only the GM may import or export a roster.")
        state = room.state
        match request:
            case Upload():
                received = self.uploads.add(state.claim.room, member.viewer.seat, request)
                member.peer.send(AckFrame(type="ack", id=request.id, result={"received": received}))
            case RosterExport():
                async with self._turn:
                    member.peer.send(await run_in_thread(_export, state.game, state.table, request))
            case RosterImport():
                await self._import(room, member, request)

    async def _import(self, room: Room, member: Member, request: RosterImport) -> None:
        state = room.state
        if not request.dry_run and await room.import_roster(member, request, None):
            return
        headings = Headings(state.game)
        async with self._turn:
            data = self.uploads.whole(state.claim.room, member.viewer.seat, request.upload)
            roster = await run_in_thread(read_roster, data, headings)

            def plan(table: Table) -> Plan:
                return Plan(Play(state.game, table, GM, self._chance), headings, roster, request)

            def preview(table: Table) -> bytes:
                return orjson.dumps(AckFrame(type="ack", id=request.id, result=plan(table).preview))

            if request.dry_run:
                member.peer.send(await run_in_thread(preview, state.table))
            else:
                await room.import_roster(member, request, plan)


def _export(game: Game[Any], table: Table, request: RosterExport) -> bytes:
    data, report = write_roster(game, table, request)
    result = report | {"data": b64encode(data).decode()}
    return orjson.dumps(AckFrame(type="ack", id=request.id, result=result))
