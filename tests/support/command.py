"""Runs the `tablewire` command as a process."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "tablewire.server"]


def tablewire(*args, stdin="", **variables):
    env = os.environ | {"PYTHONIOENCODING": "utf-8", "COLUMNS": "200"} | variables
    return subprocess.run(
        [*COMMAND, *args], input=stdin, env=env, capture_output=True, encoding="utf-8", timeout=60
    )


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
