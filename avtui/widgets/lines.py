"""Widgets that draw only their visible lines, so that a key costs the same at any size."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import BindingType
from textual.content import Content, Span
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from avtui import keys
from avtui.drawing.text import BLANK

View = Callable[[int], Sequence[Content]]


def label(widget: Widget, title: Content) -> None:
    """Write on a widget's border. Textual repaints it whole even if the words are the same."""
    if title.markup != (widget.border_title or ""):
        widget.border_title = title


@lru_cache(maxsize=512)
def _strip(text: str, spans: tuple[Span, ...], style: Style, width: int, theme: str) -> Strip:
    """Cached, since scrolling paints every line again. The `theme` gives the spans' colours."""
    parts = Content(text, list(spans)).render(style, end="")
    segments = [Segment(words, part.rich_style) for words, part in parts]
    return Strip(segments).adjust_cell_length(width, style.rich_style)


class Lines(ScrollView, can_focus=True, inherit_bindings=False):
    """Scrolling lines under an optional fixed heading."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.MOVING]
    HEADINGS: ClassVar[int] = 0

    count = 0

    @property
    def line_width(self) -> int:
        return self.scrollable_content_region.width

    @property
    def page(self) -> int:
        return max(self.size.height - self.HEADINGS, 1)

    @property
    def top(self) -> int:
        return self.scroll_offset.y

    def draw(self, index: int, width: int) -> Content:
        raise NotImplementedError

    def draw_heading(self, width: int) -> Content:
        return BLANK

    def line_style(self, index: int) -> Style:
        return self.visual_style

    def set_count(self, count: int) -> None:
        self.count = count
        self.virtual_size = Size(0, count + self.HEADINGS)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        index, width = self.top + y - self.HEADINGS, self.line_width
        line, style = BLANK, self.visual_style
        if y < self.HEADINGS:
            line = self.draw_heading(width)
        elif index < self.count:
            line, style = self.draw(index, width), self.line_style(index)
        return _strip(line.plain, tuple(line.spans), style, width, self.app.theme)

    def scroll_to_line(self, index: int) -> None:
        self.scroll_to(y=index, animate=False, force=True)

    def action_move(self, lines: int) -> None:
        self.scroll_to_line(self.top + lines)

    def action_turn(self, pages: float) -> None:
        self.action_move(round(pages * self.page))

    def action_end(self, direction: int) -> None:
        self.action_move(direction * self.count)


class CursorLines(Lines):
    """Lines of which one is selected. Enter, or a click on the selected line, opens it."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"lines--cursor"}
    HEADINGS = 1

    class Opened(Message):
        pass

    @property
    def cursor(self) -> int:
        raise NotImplementedError

    def select(self, index: int) -> None:
        raise NotImplementedError

    def line_style(self, index: int) -> Style:
        if index == self.cursor:
            return self.get_visual_style("lines--cursor") + Style(reverse=self.app.no_color)
        return self.visual_style

    def pointer(self, index: int) -> Content:
        return Content.styled("▌", "$text-primary") if index == self.cursor else Content(" ")

    def reveal_cursor(self) -> None:
        self.scroll_to_line(min(max(self.top, self.cursor - self.page + 1), self.cursor))

    def on_resize(self) -> None:
        self.reveal_cursor()

    def action_move(self, lines: int) -> None:
        if self.count:
            self.refresh_line(self.cursor + self.HEADINGS)
            self.select(min(max(self.cursor + lines, 0), self.count - 1))
            self.refresh_line(self.cursor + self.HEADINGS)
            self.reveal_cursor()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y < self.HEADINGS:
            return
        index = self.top + offset.y - self.HEADINGS
        if index == self.cursor:
            self.post_message(self.Opened())
        elif index < self.count:
            self.action_move(index - self.cursor)


class Page(Lines):
    """Shows a view, which is drawn again whenever the width changes."""

    def __init__(self, view: View = lambda _: (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._view = view
        self._lines: Sequence[Content] = ()
        self._drawn_width = 0
        self._shown: object = None

    def show(self, view: View, unless: object = None) -> None:
        """`unless` stands for what the view shows: nothing is drawn if it is the same as before."""
        if unless is None or unless != self._shown:
            self._view, self._shown = view, unless
            self._lay_out(self._drawn_width)

    def on_resize(self) -> None:
        if self.line_width != self._drawn_width:
            self._lay_out(self.line_width)

    def _lay_out(self, width: int) -> None:
        self._drawn_width = width
        lines = self._view(self._drawn_width) if self._drawn_width else ()
        before, self._lines = self._lines, lines
        if len(lines) != len(before):
            self.set_count(len(lines))
            return
        for index, (line, old) in enumerate(zip(lines, before, strict=True)):
            if not line.is_same(old):
                self.refresh_line(index)

    def draw(self, index: int, width: int) -> Content:
        return self._lines[index]

    def on_click(self, event: events.Click) -> None:
        """Run the action of the words under the mouse: see `views.header.clickable`."""
        offset = event.get_content_offset(self)
        if offset is None or self.top + offset.y >= self.count:
            return
        for span in self._lines[self.top + offset.y].spans:
            if isinstance(span.style, Style) and span.start <= offset.x < span.end:
                self.call_later(self.app.run_action, span.style.meta["action"], self.screen)


class Banner(Page, can_focus=False):
    """A page that is only looked at, and as tall as its lines."""

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        # A widget of no height is never told its width, so it has to be taken here.
        if width != self._drawn_width:
            self._lay_out(width)
        return self.count
