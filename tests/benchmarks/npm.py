"""The peers' packages, which are installed on first use."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from tablewire.client.load.room import LoadFailed

HERE = Path(__file__).parent


def install_peers():
    """Give the version of Node and of each package, installing those that package.json names."""
    if not (shutil.which("node") and shutil.which("npm")):
        raise LoadFailed("The peers need Node and npm; install them, or give --no-peers.")
    wanted = json.loads((HERE / "package.json").read_text())["dependencies"]
    if any(_installed(name) != version for name, version in wanted.items()):
        command = ["npm", "install", "--no-package-lock", "--ignore-scripts", "--no-audit"]
        if subprocess.run(command, cwd=HERE, stdout=sys.stderr).returncode:
            raise LoadFailed("npm could not install the peers; its output above says why.")
    node = subprocess.check_output(["node", "--version"], text=True).strip().removeprefix("v")
    return {"Node": node} | {name: _installed(name) for name in wanted}


def _installed(name):
    manifest = HERE / "node_modules" / name / "package.json"
    return json.loads(manifest.read_text())["version"] if manifest.exists() else None
