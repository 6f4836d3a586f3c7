"""What the table and the open problem have in common: deciding, and reporting."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Literal

from textual import getters
from textual.binding import Binding, BindingType
from textual.screen import Screen

from avd.errors import AvdError
from avd.results import Result, Term
from avd.reviews.decisions import State
from avtui import keys
from avtui.state.desk import Desk
from avtui.state.row import Row
from avtui.views.header import key_bar
from avtui.views.texts import in_context
from avtui.widgets.lines import Banner
from avtui.widgets.term_table import TermTable

if TYPE_CHECKING:
    from avtui.app import Avtui


class ReviewingScreen(Screen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.DECIDING, *keys.GENERAL, *keys.PANES]
    ALLOW_SELECT = False

    if TYPE_CHECKING:
        app = getters.app(Avtui)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.terms = TermTable()
        self.key_bar = Banner(id="keys")
        self._unsaved_note = ""

    @property
    def row(self) -> Row | None:
        """The problem that the keys act on."""
        raise NotImplementedError

    def go_to(self, problem: str) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_descendant_focus(self) -> None:
        self.redraw()

    def commands(self) -> list[Binding]:
        """The bindings that the command palette offers."""
        return [*keys.DECIDING, *keys.GENERAL]

    def bindings_of(self, labels: Sequence[str]) -> list[Binding]:
        by_label = {key.description: key for key in (*self.commands(), *keys.PANES)}
        return [by_label[label] for label in labels]

    def show_keys(self, labels: str, always: str = "help quit") -> None:
        """The key bar: as many of `labels` as fit, and `always` at the right."""
        view = partial(key_bar, self.bindings_of(labels.split()), self.bindings_of(always.split()))
        self.key_bar.show(view, unless=(labels, always))

    def show_terms(self) -> Result | None:
        """Fill the term table, and give the explained result once there is one."""
        row = self.row
        answer = self.app.link.explained(row) if row and row.result else None
        if isinstance(answer, Result):
            self.terms.show(answer, "No terms.")
            return answer
        waiting = "working…" if self.desk.daemon == "ready" else "The evidence needs the daemon."
        self.terms.show(None, answer.message if answer else waiting * bool(row and row.result))
        return None

    async def open_term(self, term: Term | None) -> None:
        result = self.show_terms()
        if term and result and result.explanation:
            await self.app.read(in_context(term, result.explanation.texts))

    def action_next(self) -> None:
        row = self.row
        if following := self.desk.board.next_unreviewed(row.id if row else None):
            self.go_to(following.id)
            if following is row:
                self.app.say("This is the most doubtful unreviewed problem. Enter opens it.")
        elif row and row.needs_review:
            self.app.say("This is the last unreviewed problem.")
        else:
            self.app.say("Nothing is left to review.")

    def action_decide(self, state: State) -> None:
        if row := self._decidable():
            self.desk.board.pass_over(row.id)
            self.app.run_worker(self._record(row, state, ""))

    async def action_note(self) -> None:
        from avtui.screens.dialogues import NotePrompt

        if row := self._decidable():

            def save(note: str | None) -> None:
                if note:
                    self.app.run_worker(self._record(row, None, note))

            await self.app.enter(NotePrompt(row.id, self._unsaved_note), save)

    def action_undo(self) -> None:
        self.app.run_worker(self._undo())

    def action_report(self, scope: Literal["problem", "workspace", "bundle"]) -> None:
        if scope == "workspace" and self.desk.board.rows:
            self.app.run_worker(self.app.report(None, bundle=False))
        elif row := self._decidable():
            self.app.run_worker(self.app.report(row.id, bundle=scope == "bundle"))

    def _decidable(self) -> Row | None:
        row = self.row
        if row and row.result and not row.activity:
            # The top line may still be changing, and a note has to follow its flag.
            self.desk.board.select(row.id)
            return row
        self.app.say("That needs a problem with a result.", "warning")
        return None

    async def _record(self, row: Row, state: State | None, note: str) -> None:
        """`row` is the problem as it was on the screen, whatever has arrived since."""
        assert row.subject and row.result
        try:
            await self.desk.ledger.record(row.subject, row.result, state, note)
        except AvdError as error:
            self._unsaved_note = note or self._unsaved_note
            self.app.say(error.message, "error", f"Not saved: {row.id}")
        else:
            self._unsaved_note = "" if note else self._unsaved_note
            self.desk.see(row.id)
            self.desk.tell(row.id, f"{state or 'noted'} (u undoes)")

    async def _undo(self) -> None:
        try:
            decision = await self.desk.ledger.undo()
        except AvdError as error:
            self.app.say(error.message, "error", "Not undone")
            return
        if decision is None:
            self.app.say("Nothing to undo.")
            return
        self.desk.tell(decision.subject.problem, f"{decision.state or 'note'} undone")
        if decision.subject.problem in self.desk.board.rows:
            self.go_to(decision.subject.problem)
