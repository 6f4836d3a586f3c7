"""One side of the texts: the unknown, or the known documents one below the other."""

from collections.abc import Sequence

from textual.content import Content
from textual.message import Message

from avd.results import Text
from avtui.views.texts import Marks, WrappedTexts
from avtui.widgets.lines import Lines


class TextPane(Lines):
    class Scrolled(Message):
        pass

    _texts: Sequence[Text] = ()
    _marks: Marks = ()
    _documents = range(0)
    _wrapped = WrappedTexts((), range(0), 1)
    _wrapped_width = 0
    _target: tuple[int, int] | None = None

    @property
    def place(self) -> tuple[int, int]:
        """The document and offset at the top of the pane."""
        return self._wrapped.place_of(self.top) if self.count else (0, 0)

    def show(self, texts: Sequence[Text], marks: Marks, documents: range) -> None:
        """The reader keeps their place if the texts are the same."""
        self._marks = marks
        if texts != self._texts:
            self._texts, self._documents = texts, documents
            self._wrap()
            self.scroll_to_line(0)
        self.refresh()

    def line_of(self, document: int, offset: int) -> int:
        return self._wrapped.line_of(document, offset)

    def go_to(self, document: int, offset: int) -> None:
        # A pane that has never been shown has no lines yet, and goes there when it has.
        self._target = None if self._wrapped_width else (document, offset)
        self.scroll_to_line(self.line_of(document, offset))

    def on_resize(self) -> None:
        if self.line_width != self._wrapped_width:
            place = self._target or self.place
            self._wrap()
            self.call_after_refresh(self.go_to, *place)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Scrolled())

    def draw(self, index: int, width: int) -> Content:
        return self._wrapped.draw(index, self._marks)

    def _wrap(self) -> None:
        self._wrapped_width = self.line_width
        documents = self._documents if self._wrapped_width else range(0)
        self._wrapped = WrappedTexts(self._texts, documents, self._wrapped_width)
        self.set_count(len(self._wrapped))
        self.post_message(self.Scrolled())
