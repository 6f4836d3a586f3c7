"""Tell a page's body from its headers, footers, page number and footnotes."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median
from typing import NamedTuple

_PAGE_NUMBER = re.compile(
    r"""[-–—\[(|\s]*(?:(?:page|p\.|pag\.?|p[aá]gina|seite|strona|σελ\.?|σελίδα|стр\.?)\s*)?
    (?:\d{1,4}|(?-i:[ivx]{1,6}))(?:\s*(?:/|of|de|van|von|di|sur|z|από|из)\s*\d{1,4})?
    [-–—\])|\s]*(?:page|p\ a\ g\ e)?""",
    re.IGNORECASE | re.VERBOSE,
)
_EDGE_LINES = 4
# In points: an inch.
_MARGIN = 72


class Line(NamedTuple):
    """Places are in points, upwards from the page's foot. `spaced`: it ended in a space."""

    text: str
    spaced: bool
    left: float
    right: float
    bottom: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom


class Page(NamedTuple):
    lines: list[Line]
    bottom: float
    top: float


def body_lines(pages: list[Page]) -> list[Line]:
    """The lines of the running text, in the order that they were written."""
    lines = [line for page in pages for line in page.lines]
    if not lines:
        return []
    heights: Counter[float] = Counter()
    for line in lines:
        heights[round(line.height, 1)] += len(line.text)
    height = heights.most_common(1)[0][0]
    pitch = line_pitch(lines)
    edges = [_edges(page) for page in pages]
    seen = Counter(key for edge in edges for key in {_key(line) for side in edge for line in side})
    often = max(2, min(4, len(pages) // 3))
    width = median(line.right - line.left for line in lines)

    def is_furniture(line: Line, page: Page, apart: bool) -> bool:
        # In a few pages a header may not recur, and has only its looks to go by.
        return seen[_key(line)] >= often or (
            len(pages) <= 3 and apart and _looks_like_header(line, page, height, width)
        )

    body = []
    for page, edge in zip(pages, edges, strict=True):
        furniture: list[Line] = []
        for side in edge:
            peeled: list[Line] = []
            up_to_gap, numbered = 0, False
            for line, inner in zip(side, [*side[1:], None], strict=False):
                apart = inner is not None and abs(line.bottom - inner.bottom) > 1.4 * pitch
                if not numbered and _PAGE_NUMBER.fullmatch(line.text):
                    numbered = True
                elif not is_furniture(line, page, apart):
                    break
                peeled.append(line)
                up_to_gap = len(peeled) if apart else up_to_gap
            # Where every line recurs, the body itself repeats.
            furniture += peeled[:up_to_gap] if len(peeled) == _EDGE_LINES else peeled
        body += _without_footnotes([line for line in page.lines if line not in furniture], height)
    return body or lines


def line_pitch(lines: list[Line]) -> float:
    """The usual distance from one line down to the next."""
    steps = [above.bottom - below.bottom for above, below in pairwise(lines)]
    return median([step for step in steps if step > 1] or [12.0])


def _edges(page: Page) -> tuple[list[Line], list[Line]]:
    """The outermost lines at the head and at the foot, from the outside in."""
    ordered = sorted(page.lines, key=lambda line: line.bottom)
    return ordered[::-1][:_EDGE_LINES], ordered[:_EDGE_LINES]


def _key(line: Line) -> tuple[str, int]:
    """A header recurs in one place, with only its numbers changed."""
    return re.sub(r"\d+", "0", line.text), round(line.bottom / 6)


def _looks_like_header(line: Line, page: Page, height: float, width: float) -> bool:
    narrow = line.right - line.left < 0.75 * width
    return (
        (line.bottom > page.top - _MARGIN or line.top < page.bottom + _MARGIN)
        and line.height < (1.1 if narrow else 0.95) * height
        and len(line.text.split()) <= 12
        and not line.text.endswith(tuple('.!?:,"”’»'))
    )


def _without_footnotes(lines: list[Line], height: float) -> list[Line]:
    """Footnotes close a page in smaller type, and the first begins with its number."""
    start = len(lines)
    while start and lines[start - 1].height < 0.92 * height:
        start -= 1
    for index in range(start, len(lines)) if start else ():
        if re.match(r"\d{1,3}(?![\d.,)])|[*†]", lines[index].text):
            return lines[:index]
    return lines
