"""Run avtui without a terminal, read its screen as text, and wait for what it shows."""

import asyncio
import time
from contextlib import asynccontextmanager

from avd.options import Options
from avd.reviews.store import ReviewStore
from avtui.app import Avtui

SMALL, WIDE = (80, 24), (160, 44)


class Officer:
    """Presses keys and reads the screen."""

    def __init__(self, app, pilot):
        self.app, self.pilot, self.board = app, pilot, app.desk.board

    @property
    def screen(self):
        strips = self.app.screen._compositor.render_strips()
        return "".join(f"{strip.text.rstrip()}\n" for strip in strips)

    @property
    def selected(self):
        return self.board.selected.id

    @property
    def order(self):
        return [row.id for row in map(self.board.__getitem__, range(len(self.board)))]

    def line(self, words):
        """The first line that shows `words`, or ""."""
        return next((line for line in self.screen.splitlines() if words in line), "")

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def until(self, condition, seconds=20):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"Still waiting, at:\n{self.screen}"
            await asyncio.sleep(0.03)

    async def sees(self, *phrases):
        await self.until(lambda: all(phrase in self.screen for phrase in phrases))

    async def sees_row(self, name, *phrases):
        await self.until(
            lambda: any(
                all(phrase in line for phrase in (name, *phrases))
                for line in self.screen.splitlines()
            )
        )

    async def at_rest(self):
        desk = self.app.desk
        await self.until(lambda: desk.rounds and not desk.board.counts["busy"])
        await self.sees("daemon ready")


@asynccontextmanager
async def running(app, size=SMALL):
    async with app.run_test(size=size, notifications=True) as pilot:
        yield Officer(app, pilot)


@asynccontextmanager
async def watching(folder, size=SMALL, reports=None, **options):
    """avtui on a folder, with a real daemon, once every problem is answered."""
    app = Avtui(folder, Options(**options), ReviewStore(), reports=reports)
    async with running(app, size) as officer:
        await officer.at_rest()
        yield officer
