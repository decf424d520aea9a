"""Reading a file of commands, however it was saved."""

import codecs
import re

from tablewire.protocol import TablewireError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


class ScriptError(TablewireError):
    """A script cannot be read, or one of its lines failed."""


def script_lines(data: bytes) -> list[str]:
    """Give the lines, numbered as an editor numbers them."""
    try:
        text = _decoded(data).rstrip("\x1a")
    except UnicodeDecodeError:
        text = "\0"
    if re.search(r"[\0-\x08\x0e-\x1f]", text) or text.startswith("{\\rtf"):
        raise ScriptError("The script is not plain text; save it as text, in UTF-8.")
    return re.split(r"\r*\n|\r", text)


def _decoded(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data:
        # UTF-16 with no mark: commands are mostly ASCII, so every other byte is zero.
        return data.decode("utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")
