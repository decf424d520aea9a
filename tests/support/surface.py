"""Describes the public surface of the installed Tablewire, as JSON.

To pin a release, run this file with that release's Python, and format the result with Biome:

    RELEASE/.venv/bin/python tests/support/surface.py > tests/released_surface.json

To run there, this file imports only Tablewire's public names and its command.
"""

import ast
import importlib
import inspect
import json
import subprocess
import tempfile
import textwrap
import typing
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import click
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import pytest_tablewire
from tablewire.client.testing import ThrowawayServer
from tablewire.server.cli import main

PACKAGES = ("tablewire.protocol", "tablewire.rules", "tablewire.client", "tablewire.client.testing")
HTTP_ROUTES = (
    "/",
    "/asyncapi.json",
    "/client.js",
    "/foundry/module.json",
    "/foundry/tablewire.zip",
    "/healthz",
    "/panel/panel.js",
    "/systems",
)
SOCKET_ROUTES = ("/lobby", "/rooms/any")

# A function's `length` is the number of its parameters before the first that has a default.
_DESCRIBE_CLIENT_JS = """
const source = (await import("node:fs")).readFileSync(0, "utf8");
const client = await import(`data:text/javascript,${encodeURIComponent(source)}`);
const table = new client.Table("http://127.0.0.1/#room=r&token=t", {
  WebSocket: class { close() {} },
});
const describe = ({ value }) =>
  typeof value === "function" ? { kind: "function", required: value.length } : { kind: "value" };
const found = {};
const owners = [["", client], ["Table.", table], ["Table.", client.Table.prototype]];
for (const [prefix, owner] of owners) {
  for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
    found[prefix + name] = describe(property);
  }
}
table.close();
console.log(JSON.stringify(found));
"""


def python_names():
    exported = {
        f"{package}.{name}": getattr(module, name)
        for package in PACKAGES
        for module in [importlib.import_module(package)]
        for name in module.__all__
    }
    found = {}
    for path, value in exported.items():
        found[path] = _describe(value)
        if inspect.isclass(value):
            found[path]["bases"] = [
                base.__name__
                for base in value.__mro__[1:-1]
                if base.__module__ == "builtins" or any(base is e for e in exported.values())
            ]
            found |= {f"{path}.{name}": member for name, member in _members(value).items()}
    return found


def fixtures():
    return {
        name: {"scope": value._fixture_function_marker.scope}
        for name, value in vars(pytest_tablewire).items()
        if name.startswith("tablewire_")
    }


def client_js(address):
    with _open(f"{address}/client.js") as response:
        command = ["node", "--input-type=module", "--eval", _DESCRIBE_CLIENT_JS]
        return json.loads(subprocess.check_output(command, input=response.read(), timeout=60))


def commands(command=main, path="tablewire", parent=None):
    context = click.Context(command, parent, command.name, **command.context_settings)
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    found = {path: {"parameters": [_argument(argument) for argument in arguments]}}
    for option in command.params:
        if isinstance(option, click.Option):
            for flag in (*option.opts, *option.secondary_opts):
                found[f"{path} {flag}"] = _option(option, context)
    found[path]["required_flags"] = [
        p.opts[0] for p in command.params if p.required and p not in arguments
    ]
    for name, subcommand in getattr(command, "commands", {}).items():
        found |= commands(subcommand, f"{path} {name}", context)
    return found


def routes(address):
    drawings = [f"/{system['drawing']}" for system in _systems(address).values()]
    found = {}
    for route in (*HTTP_ROUTES, *drawings):
        with _open(address + route) as response:
            found[route] = {"status": response.status, "content": response.headers["Content-Type"]}
    for route in SOCKET_ROUTES:
        try:
            with connect(f"ws{address.removeprefix('http')}{route}", proxy=None) as socket:
                found[route] = {"status": socket.response.status_code}
        except InvalidStatus as refusal:
            found[route] = {"status": refusal.response.status_code}
    return found


def games(address):
    found = {}
    for game, system in _systems(address).items():
        found[game] = {"statuses": list(system["statuses"])}
        for part in ("options", "sheet"):
            found[f"{game} {part}"] = _without_prose(system[part])
        for name, action in system["actions"].items():
            schema = _without_prose(action["args"])
            found[f"{game} action {name}"] = {"permission": action["permission"], **schema}
    return found


def _open(url):
    try:
        return build_opener(ProxyHandler({})).open(url, timeout=30)
    except HTTPError as response:
        return response


def _systems(address):
    with _open(f"{address}/systems") as response:
        return json.load(response)


def _without_prose(schema):
    kept = {key: value for key, value in schema.items() if key not in ("description", "title")}
    for key in ("items", "propertyNames", "additionalProperties"):
        if isinstance(kept.get(key), dict):
            kept[key] = _without_prose(kept[key])
    if "properties" in kept:
        kept["properties"] = {k: _without_prose(v) for k, v in kept["properties"].items()}
    return kept


def _describe(value):
    if inspect.isclass(value):
        has_own_init = inspect.isfunction(value.__init__)
        return {"kind": "class", "parameters": _parameters(value.__init__) if has_own_init else []}
    if inspect.isfunction(value) or inspect.ismethod(value):
        kind = "coroutine" if inspect.iscoroutinefunction(value) else "function"
        return {"kind": kind, "parameters": _parameters(value)}
    if isinstance(value, str | int | float):
        return {"kind": "value", "value": value}
    return {"kind": "value"}


def _members(cls):
    if typing.is_typeddict(cls):
        return {
            key: {"kind": "value"} | ({"always": True} if key in cls.__required_keys__ else {})
            for key in cls.__annotations__
        }
    found = {}
    for owner in reversed(cls.__mro__):
        if owner.__module__.startswith("tablewire."):
            names = [*inspect.get_annotations(owner), *_assigned_to_self(owner), *vars(owner)]
            found |= {name: _describe(getattr(cls, name, None)) for name in names}
    protocols = ("__aiter__", "__anext__", "__enter__", "__exit__", "__str__")
    return {k: v for k, v in found.items() if not k.startswith("_") or k in protocols}


def _assigned_to_self(cls):
    nodes = ast.walk(ast.parse(textwrap.dedent(inspect.getsource(cls))))
    return [
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) == "self"
    ]


def _parameters(function):
    return [
        {"name": parameter.name, "passed": parameter.kind.name.lower()}
        | ({} if parameter.default is parameter.empty else {"default": _literal(parameter.default)})
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]


def _literal(value):
    """A sentinel or a factory has no value that could be compared between two installs."""
    return repr(value) if isinstance(value, str | int | float | tuple | None) else "an object"


def _argument(argument):
    found = {"name": argument.name, "passed": "positional_only", "variable": argument.envvar}
    return found if argument.required else found | {"default": _default(argument)}


def _option(option, context):
    variables = [option.envvar] if isinstance(option.envvar, str) else list(option.envvar or ())
    if context.auto_envvar_prefix and option.allow_from_autoenv:
        variables.append(f"{context.auto_envvar_prefix}_{option.name.upper()}")
    found = {
        "default": _default(option),
        "variables": variables,
        "takes_a_value": not option.is_flag,
        "repeats": option.multiple or None,
        "enum": list(getattr(option.type, "choices", ())) or None,
        "minimum": getattr(option.type, "min", None),
        "maximum": getattr(option.type, "max", None),
    }
    return {key: value for key, value in found.items() if value is not None}


def _default(parameter):
    return _literal(parameter.to_info_dict()["default"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ThrowawayServer(Path(folder)) as server:
        surface = {
            "python": python_names(),
            "fixtures": fixtures(),
            "client.js": client_js(server.address),
            "commands": commands(),
            "routes": routes(server.address),
            "games": games(server.address),
        }
    print(json.dumps(surface))
