"""The fault simulation at any length: `python -m tests.simulation --actions 100000`."""

import asyncio
import itertools
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from tests.simulation.faults import ACTIONS_A_CAMPAIGN, Campaign
from tests.support.programs import Postgres


@click.command(context_settings={"show_default": True})
@click.option("--seed", default=1, help="The first campaign's; each later one takes the next.")
@click.option("--actions", type=click.IntRange(1, 10**7), default=ACTIONS_A_CAMPAIGN)
@click.option("--postgres", is_flag=True, help="Start a PostgreSQL, in place of a SQLite file.")
def main(seed, actions, postgres):
    if postgres:
        with Postgres() as server:
            simulate(server.new_database, seed, actions)
    else:
        with tempfile.TemporaryDirectory() as folder:
            files = (Path(folder, f"{number}.sqlite3") for number in itertools.count())
            simulate(lambda: next(files), seed, actions)


def simulate(new_place, first_seed, actions):
    began, sent, landed, faults = time.monotonic(), 0, Counter(), Counter()
    for seed in itertools.count(first_seed):
        campaign = Campaign(new_place(), seed)
        asyncio.run(campaign.run())
        for party in campaign.parties:
            landed.update(one.action for one in party.ledger.values() if one.seqs)
        acknowledged = landed.total()
        sent += sum(len(party.ledger) for party in campaign.parties)
        faults += campaign.faults + campaign.slips
        click.echo(f"seed {seed} passed: {acknowledged:,} actions so far", err=True)
        if acknowledged >= actions:
            break
    click.echo(
        f"{acknowledged:,} actions acknowledged and {sent - acknowledged:,} refused, with "
        f"{faults.total():,} faults, in {time.monotonic() - began:.0f} s. Every check passed."
    )
    for name, count in sorted(faults.items()):
        click.echo(f"{count:>7,}  {name}")
    click.echo(f"Acknowledged: {', '.join(f'{n:,} {name}' for name, n in landed.most_common())}.")


if __name__ == "__main__":
    main()
