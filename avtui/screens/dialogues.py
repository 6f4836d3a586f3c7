"""What opens above a screen: pages to read, and a line to type."""

from collections.abc import Mapping
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input

from avtui.drawing.text import plain
from avtui.widgets.lines import Page, View


class Reader(ModalScreen[None]):
    """Titled pages, one above the other."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,enter,question_mark", "dismiss", priority=True)
    ]

    def __init__(self, views: Mapping[str, View]) -> None:
        super().__init__(classes="-split" if len(views) > 1 else None)
        self._views = views

    def compose(self) -> ComposeResult:
        for title, view in self._views.items():
            page = Page(view)
            page.border_title = plain(title)
            yield page
        pane = "tab pane · " * (len(self._views) > 1)
        page.border_subtitle = Content(f"j k scroll · {pane}esc close")

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()


class NotePrompt(ModalScreen[str]):
    """Gives the note, or "" if it was cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss('')", priority=True)]

    def __init__(self, problem: str, draft: str) -> None:
        super().__init__()
        self._problem, self._draft = problem, draft

    def compose(self) -> ComposeResult:
        line = Input(self._draft, select_on_focus=False)
        line.cursor_blink = False
        line.border_title = plain(f"Note on {self._problem}")
        line.border_subtitle = Content("enter save · esc cancel")
        yield line

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())
