"""The application: it owns the desk and its workers, and redraws the screen in batches."""

import asyncio
import os
import time
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, TypeVar, get_args

from msgspec.structs import replace
from textual.app import App, SystemCommand
from textual.binding import BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen

from avd.errors import AvdError
from avd.options import MethodName, Options
from avd.reviews.store import ReviewStore
from avd.sentences import printable
from avtui import keys
from avtui.screens.monitor import MonitorScreen
from avtui.screens.reviewing import ReviewingScreen
from avtui.state.desk import Desk
from avtui.themes import DARK, LIGHT
from avtui.views.guides import help_page
from avtui.widgets.lines import View

if TYPE_CHECKING:
    from avtui.link import Link

Reply = TypeVar("Reply")

_REDRAW_SECONDS = 0.1
_BURST_SECONDS = 0.3
_AGES_SECONDS = 20
_STORE_SECONDS = 2


class Avtui(App[bool], inherit_bindings=False):
    """Exits with True if the user asked for the demo.

    The modules that the first screen does not need are imported where they are first used.
    """

    TITLE = "avtui"
    CSS_PATH = "avtui.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [keys.INTERRUPT]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012

    def __init__(
        self,
        folder: Path | None,
        options: Options,
        store: ReviewStore,
        *,
        reports: Path | None = None,
        light: bool = False,
    ) -> None:
        # Under NO_COLOR, Textual paints in greys unless it is told to use the terminal's colours.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.desk = Desk(folder, options, store, self._changed)
        self._reports = reports
        self._redraw_due = False
        self._redrawn = 0.0
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = "ansi-dark" if self.no_color else (LIGHT if light else DARK).name

    @cached_property
    def link(self) -> "Link":
        from avtui.link import Link

        assert self.desk.folder
        return Link(self.desk, self.desk.folder)

    def get_default_screen(self) -> Screen[None]:
        return MonitorScreen(self.desk)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"frame": "ansi_bright_black"}

    def on_ready(self) -> None:
        if self.desk.folder:
            self.connect()
            self.run_worker(self._follow_store())
            self.set_interval(_AGES_SECONDS, self._changed)

    def connect(self) -> None:
        self.run_worker(self.link.follow(), group="daemon", exclusive=True)

    def on_unmount(self) -> None:
        if "link" in vars(self):
            self.link.close()

    def say(self, message: str, severity: SeverityLevel = "information", title: str = "") -> None:
        self.notify(
            printable(message, keep="\n"),
            title=printable(title),
            severity=severity,
            timeout=15 if title else 3,
            markup=False,
        )

    def _changed(self) -> None:
        """A few changes, such as one saved file makes, are drawn at once; a stream in batches."""
        if not self._redraw_due:
            self._redraw_due = True
            wait = self._redrawn + _REDRAW_SECONDS - time.monotonic()
            asyncio.get_running_loop().call_later(wait, self.call_next, self._redraw)

    def _redraw(self) -> None:
        self._redraw_due = False
        self._redrawn = max(self._redrawn + _REDRAW_SECONDS, time.monotonic() - _BURST_SECONDS)
        desk = self.desk
        if desk.arrived and desk.bell:
            self.bell()
        desk.arrived = False
        if self.screen_stack and isinstance(self.screen, ReviewingScreen):
            self.screen.redraw()

    async def _follow_store(self) -> None:
        while True:
            try:
                await self.desk.ledger.catch_up()
                self.desk.set_trouble("store", "")
            except AvdError as error:
                self.desk.set_trouble("store", error.message)
            await asyncio.sleep(_STORE_SECONDS)

    def toggle_truth(self) -> None:
        desk = self.desk
        self.workers.cancel_group(self, "truth")
        desk.truth_shown = bool(desk.folder) and not desk.truth_shown
        desk.board.set_labels({})
        desk.changed()
        if desk.truth_shown:
            self.run_worker(self._follow_truth(), group="truth")

    async def _follow_truth(self) -> None:
        try:
            await self.link.follow_truth()
        except AvdError as error:
            self.say(error.message, "warning", "No labels to show")
            self.toggle_truth()

    async def enter(
        self, screen: Screen[Reply], callback: Callable[[Reply | None], None] | None = None
    ) -> None:
        """Open a screen and focus it before the next key is routed, so that none is lost."""
        await self.push_screen(screen, callback)
        if screen.focused is None:
            screen.set_focus(next(iter(screen.query("TermTable, Reader Page, Input"))))

    async def open_problem(self, problem: str) -> None:
        from avtui.screens.problem import ProblemScreen

        await self.enter(ProblemScreen(self.desk, problem))

    async def read(self, views: Mapping[str, View]) -> None:
        from avtui.screens.dialogues import Reader

        await self.enter(Reader(views))

    async def report(self, problem: str | None, bundle: bool) -> None:
        from avtui.reports import new_file

        desk, kind = self.desk, "bundle" if bundle else "report"
        assert desk.folder
        desk.tell(problem or "", f"writing the {kind}…")
        name, suffix = problem or desk.folder.name, ".zip" if bundle else ".html"
        try:
            await desk.ledger.written()
            with new_file(desk.folder, self._reports, name, suffix) as path:
                await self.link.report(path, problem, bundle)
        except AvdError as error:
            desk.tell(problem or "", f"no {kind}: {error.message}", trouble=True)
            self.say(error.message, "error", f"No {kind} was written")
        else:
            desk.tell("", f"wrote {path}")
            self.say(str(path), title=f"The {kind} is written")

    def action_method(self) -> None:
        if self.desk.folder:
            methods, options = get_args(MethodName), self.desk.options
            following = methods[(methods.index(options.method) + 1) % len(methods)]
            self.desk.switch(replace(options, method=following))
            self.connect()

    def action_toggle_dark(self) -> None:
        if not self.no_color:
            self.theme = (LIGHT if self.current_theme.dark else DARK).name

    async def action_help(self) -> None:
        await self.read({"Keys": help_page})

    async def action_quit(self) -> None:
        await self.desk.ledger.written()
        self.exit(False)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if isinstance(screen, ReviewingScreen):
            for key in screen.commands():
                if key.id != "app.command_palette" and screen.check_action(key.action, ()):
                    run = partial(self.run_action, key.action, screen)
                    yield SystemCommand(key.tooltip, f"key: {keys.names(key)[0]}", run)
