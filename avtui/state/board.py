"""The table's rows, in order, with their counts and the cursor.

A row is placed by bisection and the counts are kept as it goes, so that an arriving result costs
the same in a folder of any size.
"""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Mapping

from rich.cells import cell_len

from avtui.state.ordering import ORDERS, Filter, Rank, doubt
from avtui.state.row import Freshness, Row

HISTOGRAM_BINS = 10

_Place = tuple[Rank, str, str]


class Board:
    def __init__(self) -> None:
        self.rows: dict[str, Row] = {}
        self.fresh: dict[str, Freshness] = {}
        self.counts: Counter[str] = Counter()
        self.histogram = [0] * HISTOGRAM_BINS
        self.longest_name = 0
        self.order = "doubt"
        self.reversed = False
        self.filter = Filter()
        self.labels: Mapping[str, bool] = {}
        self._names: dict[str, str] = {}
        self._places: dict[str, _Place] = {}
        self._shown: list[_Place] = []
        self._selected: str | None = None
        self._passed: set[str] = set()

    def __len__(self) -> int:
        return len(self._shown)

    def __getitem__(self, index: int) -> Row:
        return self.rows[self._shown[~index if self.reversed else index][2]]

    @property
    def cursor(self) -> int:
        """The top line, until a problem is selected; from then on, that problem's line."""
        if self._selected not in self._places:
            return 0
        index = bisect_left(self._shown, self._places[self._selected])
        return len(self) - 1 - index if self.reversed else index

    @property
    def selected(self) -> Row | None:
        return self[self.cursor] if self._shown else None

    def select(self, problem: str) -> None:
        if problem in self._places:
            self._selected = problem

    def hold_cursor(self) -> None:
        if row := self.selected:
            self._selected = row.id

    def put(self, row: Row, freshness: Freshness | None = None) -> None:
        if freshness:
            # Put last, since the newest is what follow mode goes to.
            self.fresh[row.id] = self.fresh.pop(row.id, freshness)
            self._passed.discard(row.id)
        if row.id in self.rows:
            self._count(self.rows[row.id], -1)
        else:
            self._names[row.id] = row.natural_name
            self.longest_name = max(self.longest_name, cell_len(row.id))
        self.rows[row.id] = row
        self._count(row, +1)
        place = self._place(row)
        if place != self._places.get(row.id):
            self._hide(row.id, for_good=place is None)
            if place:
                self._places[row.id] = place
                insort(self._shown, place)

    def remove(self, problem: str) -> None:
        self._hide(problem, for_good=True)
        self._count(self.rows.pop(problem), -1)
        self.fresh.pop(problem, None)
        del self._names[problem]

    def set_labels(self, labels: Mapping[str, bool]) -> None:
        if labels != self.labels:
            self.labels = labels
            mistakes = (row.is_mistake(labels.get(row.id)) for row in self.rows.values())
            self.counts["mistake"] = sum(mistakes)
            self.arrange()

    def arrange(self) -> None:
        """Lay the table out afresh, after a change of order, filter or labels."""
        self._places = {row.id: place for row in self.rows.values() if (place := self._place(row))}
        self._shown = sorted(self._places.values())
        if self._selected not in self._places:
            self._selected = None

    def pass_over(self, problem: str) -> None:
        """The user has opened or decided it, so this round of `next_unreviewed` skips it."""
        self._passed.add(problem)

    def next_unreviewed(self, current: str | None) -> Row | None:
        """The most doubtful one that this round has not passed yet, even if that is `current`."""
        left = [row for problem in self._places if (row := self.rows[problem]).needs_review]
        ahead = [row for row in left if row.id not in self._passed]
        if not ahead:
            self._passed = {current} if current else set()
            ahead = [row for row in left if row.id != current]
        found = min(ahead, key=lambda row: (doubt(row), self._names[row.id]), default=None)
        if found:
            self.pass_over(found.id)
        return found

    def _place(self, row: Row) -> _Place | None:
        if not self.filter.accepts(row, row.id in self.fresh, self.labels.get(row.id)):
            return None
        return ORDERS[self.order](row), self._names[row.id], row.id

    def _hide(self, problem: str, for_good: bool) -> None:
        if place := self._places.pop(problem, None):
            index = bisect_left(self._shown, place)
            del self._shown[index]
            if for_good and problem == self._selected:
                heir = min(max(index - self.reversed, 0), len(self) - 1)
                self._selected = self._shown[heir][2] if self._shown else None

    def _count(self, row: Row, step: int) -> None:
        if row.activity in ("queued", "working"):
            self.counts["busy"] += step
        self.counts[row.outcome] += step
        if result := row.result:
            self.counts["to review"] += step * row.needs_review
            self.counts["mistake"] += step * row.is_mistake(self.labels.get(row.id))
            self.counts["flagged"] += step * (row.review_state == "flagged")
            column = min(int(result.probability * HISTOGRAM_BINS), HISTOGRAM_BINS - 1)
            self.histogram[column] += step
