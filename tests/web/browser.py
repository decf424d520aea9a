"""People at the table page, who only click and type."""

import asyncio
import json
import re
from contextlib import asynccontextmanager, suppress

from playwright.async_api import expect

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
SERVER_IS_DOWN = "^WebSocket connection to|^Failed to load resource|when fetching the script"
IN_THE_MENU = {"Options", "Add character", "Seats", "Seats and links", "Advance time", "End round"}

expect.set_options(timeout=20_000)


class Visitors:
    def __init__(self, browser, axe):
        self.errors = []
        self._browser, self._axe = browser, axe
        self._contexts = []

    async def __call__(self, address, *, phone=False, before=None, **options):
        """Phones are dark and desktops light, so that every test sees both."""
        context = await self._browser.new_context(
            viewport=PHONE if phone else DESKTOP,
            color_scheme="dark" if phone else "light",
            **options,
        )
        self._contexts.append(context)
        context.set_default_timeout(20_000)
        visitor = Visitor(await context.new_page(), self._axe, self.errors)
        if before:
            await before(visitor.page)
        await visitor.page.goto(str(address))
        return visitor

    async def player(self, invite, name, **options):
        visitor = await self(invite, phone=True, **options)
        await visitor.take_seat(name)
        return visitor

    def watch(self, page):
        return Visitor(page, self._axe, self.errors)

    async def another_tab(self, visitor):
        tab = self.watch(await visitor.page.context.new_page())
        await tab.page.goto(visitor.page.url)
        return tab

    async def close(self):
        await asyncio.gather(*(context.close() for context in self._contexts))


class Visitor:
    def __init__(self, page, axe, errors):
        self.page, self._axe = page, axe
        self.urls, self.frames, self.sockets = [], [], []
        #: The names of the actions that the page has sent, previews aside.
        self.actions = []
        self.dialog = page.get_by_role("dialog")
        self.log = page.locator(".log ol")
        self.amount = page.get_by_role("textbox", name="Amount", exact=True)
        self.banner = page.locator(".banner")

        def on_console(message):
            # A server that is down on purpose makes these.
            expected = re.search(SERVER_IS_DOWN, message.text)
            if message.type == "error" and not expected:
                errors.append(message.text)

        def on_sent(frame):
            message = json.loads(frame)
            if message.get("type") == "action" and not message.get("preview"):
                self.actions.append(message["action"])

        def on_socket(socket):
            self.sockets.append(socket)
            self.urls.append(socket.url)
            socket.on("framereceived", lambda frame: self.frames.append(frame))
            socket.on("framesent", on_sent)

        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", on_console)
        page.on("request", lambda request: self.urls.append(request.url))
        page.on("websocket", on_socket)

    async def take_seat(self, name):
        await self.page.get_by_label("Your name").fill(name)
        await self.page.keyboard.press("Enter")
        await expect(self.page.get_by_text(f"you are {name}")).to_be_visible()

    def card(self, name):
        """A character's row, or on a phone's first screen a player's own card."""
        return self.page.get_by_role("article", name=name, exact=True)

    async def tab(self, name):
        """Go to one of a phone's screens. A laptop shows them all at once."""
        await self.page.locator(".panel").wait_for()
        tab = self.page.get_by_role("navigation").get_by_role("button", name=name)
        if await tab.count() and not await tab.get_attribute("aria-current"):
            await tab.press("Enter")

    async def find(self, name):
        """Bring a character's row into the list, from another screen or from among the dead."""
        await self.page.locator(".panel").wait_for()
        if not await self.card(name).get_by_role("checkbox").count():
            await self.tab("Party")
        folded = self.page.locator(".heading [aria-expanded=false]")
        await self.card(name).or_(folded).first.wait_for()
        if not await self.card(name).count():
            await folded.last.press("Enter")
        return self.card(name)

    async def details(self, name):
        """Show a character in full: beside the list, or on a phone in a dialog."""
        row = await self.find(name)
        if await self.page.locator(".narrow").count():
            await self.button(f"Details: {name}", row).press("Enter")
            return self.dialog
        await row.locator(".name").press("Enter")
        await self.page.keyboard.press("Escape")
        return self.page.get_by_role("region", name="Details")

    async def edit(self, name):
        await self.click(f"Edit: {name}", await self.details(name))

    def prompt(self, text):
        return self.page.get_by_role("group", name=text)

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    async def click(self, name, within=None):
        if name in IN_THE_MENU and not within:
            await self.page.locator(".panel").wait_for()
            if not await self.button(name).count():
                await self.button("Menu").click()
        await self.button(name, within).click()

    async def pick(self, *names):
        for name in names:
            await (await self.find(name)).get_by_role("checkbox").check()

    async def damage(self, names, amount, kind=None):
        if kind:
            await self.page.get_by_role("combobox", name="Kind").select_option(label=kind)
        await self.pick(*names)
        await self.page.keyboard.type(f"{amount}\n")

    async def fill(self, **fields):
        """Fill in the open form, by its labels."""
        for key, value in fields.items():
            label = re.compile(f"^{key.replace('_', ' ')}$", re.I)
            field = self.dialog.get_by_label(label).first
            await field.wait_for(state="attached")
            if not await field.is_visible():
                await self.dialog.get_by_text("More of the").click()
            if await field.evaluate("field => field.tagName") == "SELECT":
                await field.select_option(label=value)
            elif isinstance(value, bool):
                await field.set_checked(value)
            else:
                await field.fill(str(value))

    async def submit(self, **fields):
        await self.fill(**fields)
        await self.dialog.locator(".outcome button").click()
        await expect(self.dialog).to_be_hidden()

    async def form(self, button, /, **fields):
        await self.click(button)
        await self.submit(**fields)

    async def other_action(self, title, /, **fields):
        await self.click("All actions")
        await self.click(title, self.dialog)
        await self.submit(**fields)

    async def sees(self, name, *texts):
        """Check what a character's row says."""
        await self.page.locator(".panel").wait_for()
        if not await self.card(name).count():
            await self.find(name)
        for text in texts:
            await expect(self.card(name)).to_contain_text(text)

    async def reads(self, name, *texts):
        """Check what a character's full drawing says."""
        details = await self.details(name)
        for text in texts:
            await expect(details).to_contain_text(text)
        if details is self.dialog:
            await self.page.keyboard.press("Escape")

    async def check_accessible(self):
        await expect(
            self.page.locator(".prompt").last.or_(self.page.locator("html")).last
        ).to_have_css("opacity", "1")
        await self.page.evaluate(self._axe.read_text("utf-8"))
        found = await self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        assert found["passes"]
        assert [(v["id"], v["nodes"][0]["html"]) for v in found["violations"]] == []
        overflowing = "e => e.scrollWidth > e.clientWidth"
        for part in await self.page.locator("html, .panel, .roster, .content, .fields").all():
            assert not await part.evaluate(overflowing)


async def stop_timers(page):
    await page.clock.install(time=0)
    await page.clock.pause_at(1)


@asynccontextmanager
async def under_prefix(server, prefix):
    """A proxy that serves `server` under a path prefix, and nothing outside it."""
    relays = set()

    async def pump(source, sink):
        with suppress(OSError):
            while data := await source.read(1 << 16):
                sink.write(data)
        sink.close()

    async def relay(reader, writer):
        relays.add(asyncio.current_task())
        try:
            if (line := await reader.readline()).startswith(f"GET {prefix}/".encode()):
                replies, upstream = await asyncio.open_connection("127.0.0.1", server.split(":")[2])
                upstream.write(line.replace(prefix.encode(), b"", 1))
                try:
                    await asyncio.gather(pump(reader, upstream), pump(replies, writer))
                finally:
                    upstream.close()
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            writer.close()

    listener = await asyncio.start_server(relay, "127.0.0.1", 0)
    yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}{prefix}"
    listener.close()
    for task in relays:
        task.cancel()
    await asyncio.gather(*relays)
