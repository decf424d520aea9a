"""Joins the page's modules, and its stylesheets, so that a browser needs one request for each.

On a slow link each request costs two round trips, and a browser makes six at a time. This is no
general bundler: it knows named imports and exported declarations, as Biome lays them out, and
refuses any other kind.
"""

import posixpath
import re
from collections.abc import Callable

import orjson

Reader = Callable[[str], str]

_COMMENT_LINES = re.compile(r"^ *(?:/\*(?:(?!\*/).)*\*/|//[^\n]*)\n", re.M | re.S)
_INDENT = re.compile(r"^ +", re.M)
_IMPORT = re.compile(r'^import \{([^}]*)\} from "(\.[^"]+)";\n', re.M)
_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) ([\w$]+))", re.M)
_UNKNOWN = re.compile(r'^(?:import|export)\b.*|\bimport\("\..*', re.M)
_EXPORT_LIST = re.compile(r"^export \{([^}]*)\};\n", re.M)
_TYPE_IMPORTS = re.compile(r"^/\*\*(?: @import .* |\n(?: \* @import .*\n)+ )\*/\n", re.M)
_CSS_IMPORT = re.compile(r'^@import "([^"]+)";\n', re.M)

# Each module becomes a block. In an import circle, a name is bound once its module has run.
_RUNTIME = """\
const $exports = {}, $waiting = {};
const $import = (path, bind) =>
  $exports[path] ? bind($exports[path]) : ($waiting[path] ??= []).push(bind);
const $export = (path, names) => {
  $exports[path] = names;
  for (const bind of $waiting[path] ?? []) bind(names);
};
"""


def join_modules(entry: str, read: Reader) -> str:
    """Give one module that runs `entry` and all that it imports, in the same order."""
    started: set[str] = set()
    blocks = [_RUNTIME]

    def add(path: str) -> None:
        started.add(path)
        source = _COMMENT_LINES.sub("", read(path))
        head = []
        for names, relative in _IMPORT.findall(source):
            if (imported := _resolve(path, relative)) not in started:
                add(imported)
            head.append(_binding(imported, names))
        exported = ", ".join(_EXPORT.findall(source))
        body = _EXPORT.sub("", _IMPORT.sub("", source))
        if unknown := _UNKNOWN.search(body):
            raise ValueError(f"{path} cannot be joined to the page's script: {unknown[0]}")
        address = _quoted(posixpath.relpath(path, posixpath.dirname(entry)))
        body = body.replace("import.meta.url", f"new URL({address}, import.meta.url).href")
        tail = f"$export({_quoted(path)}, {{ {exported} }});\n"
        blocks.append(f"{{\n{''.join(head)}{_INDENT.sub('', body)}{tail}}}\n")

    add(entry)
    return "".join(blocks)


def inline_modules(entry: str, read: Reader) -> str:
    """Give one readable module that exports what `entry` does. The modules share one scope."""
    offered = re.findall(r"[\w$]+", " ".join(_EXPORT_LIST.findall(read(entry))))
    public = {*offered, *_EXPORT.findall(read(entry))}
    inlined: set[str] = set()

    def text_of(path: str) -> str:
        if path in inlined:
            return ""
        inlined.add(path)
        source = _TYPE_IMPORTS.sub("", _EXPORT_LIST.sub("", read(path)))
        source = _EXPORT.sub(lambda found: found[0] if found[1] in public else "", source)
        return _IMPORT.sub(lambda found: text_of(_resolve(path, found[2])), source) + "\n"

    return re.sub(r"\n{3,}", "\n\n", text_of(entry)).rstrip() + "\n"


def join_stylesheets(path: str, read: Reader) -> str:
    """Give a stylesheet with those that it imports in their places."""
    source = _INDENT.sub("", _COMMENT_LINES.sub("", read(path)))
    return _CSS_IMPORT.sub(lambda found: join_stylesheets(_resolve(path, found[1]), read), source)


def _binding(path: str, names: str) -> str:
    pairs = [name.split() for name in names.split(",") if name.strip()]
    variables = ", ".join(pair[-1] for pair in pairs)
    pattern = ", ".join(": ".join(pair[::2]) for pair in pairs)
    return f"let {variables}; $import({_quoted(path)}, ($) => ({{ {pattern} }} = $));\n"


def _resolve(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def _quoted(text: str) -> str:
    return orjson.dumps(text).decode()
