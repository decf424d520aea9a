"""Runs the `tablewire` command in a fork of a process that has already imported it.

Importing is most of what a short command costs. The fork is still a process of its own, with its
own environment, standard streams and exit code.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
STREAMS = ("stdin", "stdout", "stderr")
PRELOADED = [
    # multiprocessing runs the imports of the main script again in each fork.
    "pytest",
    "tablewire.server.cli",
    "tablewire.server.app",
    "tablewire.client.terminal.commands",
    "tablewire.client.terminal.display",
    "tablewire.client.terminal.live",
    "tablewire.client.testing",
]


def run_forked(args, stdin, env, timeout):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in STREAMS]
        for file, text in zip(files, (stdin, "", ""), strict=True):
            file.write_text(text, "utf-8")
        process = context.Process(target=_run_command, args=(args, env, files))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            process.join()
            raise subprocess.TimeoutExpired(args, timeout)
        output = [file.read_text("utf-8") for file in files[1:]]
        return subprocess.CompletedProcess(args, process.exitcode, *output)


def _run_command(args, env, files):
    from tablewire.server.cli import main

    os.environ.clear()
    os.environ.update(env)
    for number, (name, file, mode) in enumerate(zip(STREAMS, files, "rww", strict=True)):
        with file.open(mode) as opened:
            os.dup2(opened.fileno(), number)
        setattr(sys, name, os.fdopen(number, mode, encoding="utf-8", closefd=False))
    main(args, prog_name="tablewire")
