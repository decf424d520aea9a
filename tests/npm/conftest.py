import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.programs import find_program, lacking, program

HERE = Path(__file__).parent
STRICT = [
    "--strict",
    "--noEmit",
    "--skipDefaultLibCheck",
    "--target",
    "es2022",
    "--pretty",
    "false",
]


class Project:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *command, env=None):
        """Give what it printed, and fail with that if it does."""
        result = subprocess.run(
            command, cwd=self.folder, env=env, capture_output=True, encoding="utf-8", timeout=200
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def install(self, server):
        address = f"{server.address}/tablewire-client.tgz"
        self.run(program("npm"), "install", "--no-audit", "--no-fund", address)

    def write(self, name, text):
        (self.folder / name).write_text(text, "utf-8")
        return name

    def compile(self, *arguments, compiler="typescript"):
        modules = [] if "--module" in arguments else ["--module", "nodenext"]
        self.run("node", f"node_modules/{compiler}/bin/tsc", *STRICT, *modules, *arguments)


@pytest.fixture(scope="session")
def project(tablewire_server, tmp_path_factory):
    """Has the client, by `npm install` from the server."""
    project = Project(tmp_path_factory.mktemp("author"))
    shutil.copy(HERE / "package.json", project.folder)
    project.install(tablewire_server)
    return project


@pytest.fixture(params=[20, 22], ids="node{}".format)
def with_node(request, tmp_path):
    """An environment whose `node` is of that version: `node20` or `node22`, or else the usual."""
    wanted = f"v{request.param}."
    for found in filter(None, map(find_program, [f"node{request.param}", "node"])):
        if subprocess.check_output([found, "--version"], text=True).startswith(wanted):
            (tmp_path / "node").symlink_to(found)
            return os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    return lacking(f"Node {request.param}, as node{request.param} on the PATH")
