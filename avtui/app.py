"""The application: it owns the desk and its workers, and redraws the screen in batches."""

import asyncio
import time
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, get_args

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

_REDRAW_SECONDS = 0.1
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
        super().__init__()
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
        """The first change after a quiet spell is drawn at once; a stream of them in batches."""
        if not self._redraw_due:
            self._redraw_due = True
            wait = self._redrawn + _REDRAW_SECONDS - time.monotonic()
            asyncio.get_running_loop().call_later(wait, self.call_next, self._redraw)

    def _redraw(self) -> None:
        self._redraw_due, self._redrawn = False, time.monotonic()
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

    def open_problem(self, problem: str) -> None:
        from avtui.screens.problem import ProblemScreen

        self.push_screen(ProblemScreen(self.desk, problem))

    def read(self, title: str, view: View) -> None:
        from avtui.screens.dialogues import Reader

        self.push_screen(Reader(title, view))

    async def report(self, problem: str | None, bundle: bool) -> None:
        from avtui.reports import default_folder, write_report

        desk, kind = self.desk, "bundle" if bundle else "report"
        assert desk.folder
        desk.tell(problem or "", f"writing the {kind}…")
        folder = self._reports or default_folder(desk.folder)
        try:
            await desk.ledger.written()
            path = await write_report(
                desk.folder, problem, bundle, desk.options, desk.store.path, folder
            )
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

    def action_help(self) -> None:
        self.read("Keys", help_page)

    async def action_quit(self) -> None:
        await self.desk.ledger.written()
        self.exit(False)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if isinstance(screen, ReviewingScreen):
            for key in screen.commands():
                if key.id != "app.command_palette" and screen.check_action(key.action, ()):
                    run = partial(self.run_action, key.action, screen)
                    yield SystemCommand(key.tooltip, f"key: {keys.names(key)[0]}", run)
