"""Runs the `tablewire` command as a process."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from tests.support.forked import CAN_FORK, run_forked

COMMAND = [sys.executable, "-m", "tablewire.server"]
TIMEOUT_SECONDS = 60


def _interpreter_settings(env):
    return {name: value for name, value in env.items() if name.startswith("PYTHON")}


_USUAL_SETTINGS = _interpreter_settings(os.environ) | {"PYTHONIOENCODING": "utf-8"}


def tablewire(*args, stdin="", **variables):
    env = os.environ | {"PYTHONIOENCODING": "utf-8", "COLUMNS": "200"} | variables
    args = list(map(os.fspath, args))
    # Python reads its own variables only as it starts, so a change to one needs a new interpreter.
    if CAN_FORK and _interpreter_settings(env) == _USUAL_SETTINGS:
        return run_forked(args, stdin, env, TIMEOUT_SECONDS)
    options = {"capture_output": True, "encoding": "utf-8", "timeout": TIMEOUT_SECONDS}
    return subprocess.run([*COMMAND, *args], input=stdin, env=env, **options)


def failure(*args, **options):
    """Give the one line that a command fails with."""
    result = tablewire(*args, **options)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


@contextmanager
def serving(*flags, **variables):
    env = os.environ | {"TABLEWIRE_PORT": "0"} | variables
    command = [*COMMAND, "serve", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=env, text=True, **pipes) as process:
        try:
            process.banner = ""
            while "Make a room" not in process.banner:
                line = process.stdout.readline()
                assert line, process.stderr.read()
                process.banner += line
            process.port = re.search(r"https?://\S+:(\d+)", process.banner)[1]
            yield process
        finally:
            process.kill()
