"""The user's data folder, and the secrets that are kept in it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import click
from platformdirs import user_data_path

HOST_KEY = "host-key"
STORE = "rooms.sqlite3"


def home() -> Path:
    return Path(os.environ.get("TABLEWIRE_HOME") or user_data_path("tablewire", appauthor=False))


def read_secret(name: str) -> str | None:
    path = home() / name
    try:
        secret = path.read_text(encoding="utf-8-sig").strip()
    except FileNotFoundError:
        return None
    except (OSError, UnicodeError) as error:
        raise click.ClickException(f"Cannot read {path}: {_cause(error)}.") from None
    if not secret:
        raise click.ClickException(f"{path} is empty; delete it to have a new one made.")
    return secret


def kept_secret(name: str) -> str:
    """Give a secret, making it first if there is none. Only this user can read it."""
    if secret := read_secret(name):
        return secret
    path = home() / name
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            print(secrets.token_hex(16), file=draft, flush=True)
            # A link never replaces a file, so two programs starting at once agree on one secret.
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {_cause(error)}.") from None
    return kept_secret(name)


def _cause(error: Exception) -> str:
    return (error.strerror if isinstance(error, OSError) else None) or str(error)
