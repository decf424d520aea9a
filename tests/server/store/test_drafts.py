import os
import subprocess
import sys

import pytest

from tablewire.server.store.drafts import drafting

KILLED_WRITER = """
import os, sys
from pathlib import Path
from tablewire.server.store.drafts import drafting

if sys.argv[2] == "named":
    vars(os).pop("O_TMPFILE", None)
with drafting(Path(sys.argv[1])) as draft:
    draft.write(b"secret")
    draft.flush()
    os._exit(9)
"""


def kill_a_writer(file, kind):
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER, file, kind]).returncode == 9


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="Only Linux has files with no name")
def test_a_killed_writer_leaves_nothing(tmp_path):
    kill_a_writer(tmp_path / "out", "nameless")
    assert not list(tmp_path.iterdir())


def test_elsewhere_a_stale_draft_is_swept_and_one_in_use_is_not(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    kill_a_writer(tmp_path / "out", "named")
    assert len(list(tmp_path.iterdir())) == 1
    with drafting(tmp_path / "one") as one, drafting(tmp_path / "two") as two:
        one.write(b"1")
        two.write(b"2")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"one": "1", "two": "2"}
