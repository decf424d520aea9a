"""Tablewire at another commit or on another Python, in an environment of its own."""

import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from tablewire.client.load.room import LoadFailed

ROOT = Path(__file__).parents[2]
# Every build gets these as they are installed here, so that only Tablewire or Python differs.
_ON_THE_HOT_PATH = ("attrs", "cattrs", "orjson", "uvloop", "websockets")


def build(folder, *, commit=None, python=sys.executable):
    """Install a commit, or else the working tree, under `folder`, and give its interpreter."""
    home, source = Path(tempfile.mkdtemp(dir=folder)), ROOT
    if commit:
        source = home / "source.tar"
        _run(f"{commit} is not a commit", "git", "archive", "--prefix=s/", "-o", source, commit)
    _run(f"{python} cannot make an environment", python, "-m", "venv", home / "env")
    interpreter = home / "env" / "bin" / "python"
    pins = [f"{name}=={version(name)}" for name in _ON_THE_HOT_PATH]
    wanted = [f"{source}[postgres]", *pins]
    _run("The build failed", interpreter, "-m", "pip", "install", "--quiet", *wanted)
    return interpreter


def python_version(interpreter):
    return subprocess.check_output([interpreter, "--version"], text=True).strip()


def _run(failure, *command):
    try:
        subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise LoadFailed(f"{failure}; the output above may say why.") from None
