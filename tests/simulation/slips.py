"""What a host does to a SQLite store by mistake, and then puts right. None may lose an action."""

import asyncio

import pytest

from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite.file import copy_file

SECONDS_TO_NOTICE = 0.05


async def move_the_store_and_put_it_back(host):
    await _move_and_put_back(host.path)


async def move_the_wal_and_put_it_back(host):
    await _move_and_put_back(host.path.with_name(f"{host.path.name}-wal"))


async def restart_with_the_store_moved(host):
    moved = _move_away(host.path)
    await asyncio.sleep(SECONDS_TO_NOTICE)
    with pytest.raises(StoreError, match="Put the store back"):
        await host.restart()
    moved.rename(host.path)
    await host.start()


async def move_a_backup_in_and_think_again(host):
    backup = host.path.with_suffix(".backup")
    with backup.open("wb") as file:
        await asyncio.to_thread(copy_file, host.path, file, backup.parent)
    whole = backup.read_bytes()
    moved = _move_away(host.path)
    backup.rename(host.path)
    await asyncio.sleep(SECONDS_TO_NOTICE)
    await host.stop()
    assert host.path.read_bytes() == whole, "the backup was written to"
    moved.replace(host.path)
    (wal,) = host.path.parent.glob(f"{host.path.name}-replaced-*/*-wal")
    wal.rename(host.path.with_name(wal.name))
    await host.start()


SLIPS = [
    move_the_store_and_put_it_back,
    move_the_wal_and_put_it_back,
    restart_with_the_store_moved,
    move_a_backup_in_and_think_again,
]


async def _move_and_put_back(file):
    moved = _move_away(file)
    await asyncio.sleep(SECONDS_TO_NOTICE)
    moved.rename(file)


def _move_away(file):
    return file.rename(file.with_name(f"moved-{file.name}"))
