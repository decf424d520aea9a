"""Reading and writing rosters with no server."""

import io
from pathlib import Path

from openpyxl import Workbook

from tablewire.protocol.decoding import decode
from tablewire.protocol.requests import RosterExport, RosterImport
from tablewire.rules.actions.rosters import ImportRoster
from tablewire.rules.engine.resolve import resolve
from tablewire.rules.kit.play import Play
from tablewire.server.rosters.headings import Headings
from tablewire.server.rosters.planning import Plan
from tablewire.server.rosters.reading import read_roster
from tablewire.server.rosters.writing import write_roster
from tests.support.tabletop import GM, Tabletop, seeded

SAMPLES = Path(__file__).parents[1] / "server" / "rosters" / "samples"

PARTY = (
    "Name,Player,Max Health,Health,Class,Notes\r\n"
    'Mira,Alice,12,9,Medic,"Owes the guild, badly"\r\n'
    "Søren,Bob,8,,Scout,\r\n"
).encode()


def empty(game="soc", **options):
    return Tabletop(game, seeded(7), **options)


def plan(data, table=None, **options):
    table = table or empty()
    headings = Headings(table.game)
    roster = read_roster(data.encode() if isinstance(data, str) else data, headings)
    play = Play(table.game, table.table, GM, table.chance)
    return Plan(play, headings, roster, RosterImport("id", "upload", **options))


def imported(data, table=None, **options):
    """Import into a table, and give the new characters as the GM sees them, by name."""
    table = table or empty()
    action = decode(ImportRoster, plan(data, table, **options).args)
    table.seq += 1
    table.outcome = resolve(table.game, table.table, GM, action, table.chance, seq=table.seq)
    table.table = table.outcome.table
    return {who.name: who for who in map(table.__getitem__, table.outcome.result["ids"])}


def bars(data, table=None):
    return {name: (w.bar["value"], w.bar["max"]) for name, w in imported(data, table).items()}


def problems(data, table=None, **options):
    return [problem["message"] for problem in plan(data, table, **options).preview["problems"]]


def exported(table, **options):
    return write_roster(table.game, table.table, RosterExport("id", **options))[0]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
