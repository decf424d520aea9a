"""The section on opening the table page over bad wifi."""

import asyncio
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from attrs import evolve, frozen

from tablewire.client import Lobby, connect
from tests.benchmarks.contenders import HOST_KEY, tablewire_on
from tests.benchmarks.report import Section, Verdict, number, spread, table
from tests.benchmarks.rig import interleaved
from tests.benchmarks.slow_link import SlowLink
from tests.support.chromium import HOME_NETWORK, running_chromium

BITS_A_SECOND, ROUND_TRIP_SECONDS = 400_000, 0.4
COMBATANTS = 16
TARGET_SECONDS = {"First load": 5, "Reload": 2}
# A browser trusts loopback as it does https.
HOSTS = {"plain http": HOME_NETWORK, "with a service worker": "127.0.0.1"}

# The page times itself, so that asking it costs nothing.
STOPWATCH = """
globalThis.times = new Promise((resolve) => {
  let shown;
  const timer = setInterval(() => {
    const panel = document.querySelector(".table")?.shadowRoot;
    if (!panel?.querySelector("article")?.checkVisibility()) return;
    shown ??= performance.now() / 1000;
    if (panel.querySelector(".banner")) return;
    clearInterval(timer);
    resolve([shown, performance.now() / 1000]);
  }, 20);
});
"""


@frozen
class Load:
    shown: float
    live: float
    kilobytes: float


async def page(rig):
    with tempfile.TemporaryDirectory(dir=rig.folder) as folder:
        async with (
            tablewire_on(Path(folder, "rooms.sqlite3"), rig) as server,
            running_chromium() as browser,
        ):
            link = (await Lobby(server.address, HOST_KEY).create_room("Friday")).gm
            async with connect(link) as gm:
                await gm.act("add_character", name="Goblin", count=COMBATANTS)
            samples = await interleaved(rig.runs, list(HOSTS), partial(_visit, browser, link))
    rows, verdicts = [], []
    for host, visits in samples.items():
        for index, (kind, target) in enumerate(TARGET_SECONDS.items()):
            loads = [visit[index] for visit in visits]
            case = f"{kind}, {host}"
            shown, live = [load.shown for load in loads], [load.live for load in loads]
            size = median(load.kilobytes for load in loads)
            rows.append([case, spread(shown), spread(live), number(size)])
            for stage, seconds in (("shown", median(shown)), ("live", median(live))):
                bound, measured = f"{stage} in {target} s", f"{number(seconds)} s"
                verdicts.append(Verdict(case, bound, measured, seconds <= target))
    blocks = [
        f"Chromium opens a GM's table of {COMBATANTS} at {BITS_A_SECOND // 1000} kbit/s, with a"
        f" round trip of {ROUND_TRIP_SECONDS * 1000:g} ms and one more to open each connection. A"
        " table that is shown takes actions; one that is live has the server's present state.",
        table(["Case", "Shown, s", "Live, s", "kB down"], rows),
    ]
    return Section("The table page", blocks, verdicts)


async def _visit(browser, link, host):
    wifi = SlowLink(urlsplit(link.server).port, BITS_A_SECOND, ROUND_TRIP_SECONDS)
    async with wifi.open() as port, await browser.new_context() as context:
        tab = await context.new_page()
        await tab.add_init_script(STOPWATCH)
        address = str(evolve(link, server=f"http://{HOSTS[host]}:{port}"))
        first = await _timed(tab, wifi, partial(tab.goto, address))
        await tab.evaluate("navigator.serviceWorker?.ready.then(() => {})")
        return first, await _timed(tab, wifi, tab.reload)


async def _timed(tab, wifi, start):
    before = wifi.bytes_down
    await start(wait_until="commit")
    shown, live = await asyncio.wait_for(tab.evaluate("times"), 60)
    load = Load(shown, live, (wifi.bytes_down - before) / 1000)
    await tab.wait_for_load_state("networkidle")
    return load
