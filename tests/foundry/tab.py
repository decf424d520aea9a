"""A person at one of Foundry's tabs, and the browsers that the tabs are opened in."""

import re

from playwright.async_api import expect

from tests.foundry.hub import PATIENCE_SECONDS

COMBAT = "Combat.fight"

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


class Browsers:
    """Lends pages that share nothing. They are slow to make, and each hub is a new origin."""

    def __init__(self, chromium):
        self._chromium = chromium
        self._idle, self._lent = [], []

    async def lend(self):
        page = self._idle.pop() if self._idle else await self._new_page()
        self._lent.append(page)
        return page

    async def take_back(self):
        while self._lent:
            page = self._lent.pop()
            for other in page.context.pages:
                await (other.goto("about:blank") if other is page else other.close())
            if not page.is_closed():
                self._idle.append(page)

    async def _new_page(self):
        context = await self._chromium.new_context(viewport={"width": 1280, "height": 800})
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        return await context.new_page()


class Tab:
    def __init__(self, world, page):
        self.page, self._world = page, world
        self.dialog = page.get_by_role("dialog")
        self.warnings = page.locator("#notifications .warning")
        self.window = page.locator("#tablewire-window")
        #: Every frame that this tab has received, from Foundry and from Tablewire.
        self.frames = []

        def on_console(message):
            # A line that is cut on purpose makes these.
            expected = re.match("WebSocket (connection to|is already)|Failed to load", message.text)
            if message.type == "error" and not expected:
                world.errors.append(message.text)

        page.on("console", on_console)
        page.on("pageerror", lambda error: world.errors.append(str(error)))
        page.on("websocket", lambda socket: socket.on("framereceived", self._received))

    def _received(self, frame):
        self.frames.append(frame)

    async def run(self, script, argument=None):
        """Run a script, once the tab has heard all that Foundry has sent it so far."""
        await self.page.evaluate("standin.ask({op: 'ping'})")
        return await self.page.evaluate(script, argument)

    async def until(self, condition):
        await self.page.wait_for_function(f"Boolean({condition})", polling=20)

    async def flush(self):
        """Go to Foundry and to the room and back, behind all that this tab has sent to either."""
        await self.run("api.table?.online && api.table.history({limit: 1}).then(() => {})")

    async def close(self):
        self._world.tabs.remove(self)
        await self.page.close()

    async def reload(self):
        await self.page.reload()
        await self.until("globalThis.standin")

    async def cut(self):
        await self.run("standin.faults.cut()")
        await self.until("!api.table.online")

    async def mend(self):
        await self.run("standin.faults.isCut = false; dispatchEvent(new Event('online'))")
        await self.until("api.table?.online")

    async def click(self, name, within=None):
        await (within or self.page).get_by_role("button", name=name, exact=True).click()

    async def answer(self, button, **fields):
        """Fill in the open dialog by its labels, and press a button."""
        for label, value in fields.items():
            field = self.dialog.get_by_label(label.replace("_", " "))
            if await field.evaluate("field => field.tagName") == "SELECT":
                await field.select_option(label=value)
            else:
                await field.fill(str(value))
        await self.click(button, self.dialog)

    async def paste(self, link):
        await self.click("Connect to Tablewire with a link")
        await self.answer("Connect", link=link)

    async def select(self, *tokens):
        await self.run("standin.select", tokens)

    async def link(self, *tokens, **fields):
        await self.select(*tokens)
        await self.click("Link the selected tokens to Tablewire")
        await self.answer("Link", **fields)
        await self._world.until(lambda _: all(map(self._world.linked, tokens)))
        await self.flush()

    async def hud(self, token):
        await self.run("standin.openHud", token)
        return self.page.locator("#hud")

    async def type_in_bar(self, token, text):
        bar = (await self.hud(token)).get_by_label("Bar")
        await bar.fill(text)
        await bar.press("Enter")

    async def edit_actor(self, token, changes):
        """Do what a sheet does when it is saved."""
        await self.run("([id, data]) => standin.token(id).actor.update(data)", [token, changes])

    async def actor(self, token, call, *dice):
        """Call a method of a token's actor, with the numbers that its system's dice will show."""
        shown = [die if isinstance(die, dict) else {"die": die} for die in dice]
        await self.run("(dice) => void standin.dice.push(...dice)", shown)
        await self.run(f"standin.token({token!r}).actor.{call}.then(() => {{}})")

    async def type_in_sheet(self, token, field, text):
        """Open a sheet, type in one box, and close it, which submits it a second time."""
        await self.run("standin.openSheet", token)
        box = self.page.locator(f"#sheet [name$='.{field}']")
        await box.fill(text)
        await box.press("Tab")
        await self.flush()
        await self.actor(token, "openSheet.close()")

    async def tracker(self, button):
        await self.run(f"fromUuidSync('{COMBAT}').{button}()")

    async def go_to_round(self, number):
        await self.run(f"fromUuidSync('{COMBAT}').update({{round: {number}}})")

    def card(self, text):
        return self.page.locator("#chat li").filter(has_text=text)

    async def is_told(self, text):
        await expect(self.page.locator("#notifications .info", has_text=text)).to_have_count(1)

    async def is_warned(self, text):
        await expect(self.warnings.filter(has_text=text)).to_have_count(1)
