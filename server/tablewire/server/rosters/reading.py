"""From a file's bytes to its rows. The content decides the format, as pasted cells have no name."""

import re

from tablewire.server.rosters.formats.delimited import read_text
from tablewire.server.rosters.formats.documents import read_json
from tablewire.server.rosters.formats.workbooks import read_workbook
from tablewire.server.rosters.headings import Headings
from tablewire.server.rosters.roster import Roster, unreadable

# Without a short list of candidates, a short file is often taken for a rare encoding.
_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1251",
)
_NOT_TEXT = "The file is not CSV, TSV, .xlsx or JSON. Save it as one of those."


def read_roster(data: bytes, headings: Headings) -> Roster:
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, headings)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise unreadable(
            "This is an old .xls workbook, or has a password. Save it as .xlsx or CSV."
        )
    text = _decoded(data)
    if text.startswith("```"):
        # Pasted from a chat. The fence's first line is left empty, so the rows keep their numbers.
        text = re.sub(r"^```\w*", "", text).rstrip().removesuffix("```")
    if re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]"])', text):
        return read_json(text, headings)
    return read_text(text, headings)


def _decoded(data: bytes) -> str:
    # It takes 5 MiB, which most servers never need.
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    try:
        text = data.decode(found["encoding"] or "utf-8").lstrip("\ufeff").rstrip("\x1a")
    except UnicodeDecodeError:
        raise unreadable(_NOT_TEXT) from None
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise unreadable(_NOT_TEXT)
    return text
