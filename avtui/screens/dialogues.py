"""What opens above a screen: a page to read, and a line to type."""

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
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,enter,question_mark", "dismiss")]

    def __init__(self, title: str, view: View) -> None:
        super().__init__()
        self._title, self._view = title, view

    def compose(self) -> ComposeResult:
        page = Page(self._view)
        page.border_title = plain(self._title)
        page.border_subtitle = Content("j k scroll · esc close")
        yield page

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()


class NotePrompt(ModalScreen[str]):
    """Gives the note, or "" if it was cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss('')")]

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
