"""Users' names and texts as inert text, cut and wrapped by terminal cells."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from textual.content import Content

from avd.sentences import printable
from avtui.drawing.styles import HEADING

BLANK = Content("")


def plain(text: str, style: str = "") -> Content:
    """`text` as it stands, never read as markup."""
    return Content.styled(printable(text), style) if style else Content(printable(text))


def left(text: str, width: int, style: str = "") -> Content:
    return fit(plain(text, style), width)


def right(text: str, width: int, style: str = "") -> Content:
    return plain(" " * (width - cell_len(text)) + text, style)


def fit(line: Content, width: int) -> Content:
    return line.truncate(max(width, 1), ellipsis=True, pad=True)


def tail(text: str, width: int) -> str:
    """The end of `text`, in at most `width` cells."""
    text = printable(text)[-width:] if width > 0 else ""
    while text and cell_len(text) > width:
        text = text[1:]
    return text


def shorten(name: str, width: int) -> str:
    """Cut the middle out of the file's name, or else out of the whole: the person matters most."""
    name = printable(name)
    if cell_len(name) <= width:
        return name
    folder, slash, file = name.rpartition("/")
    if folder and cell_len(folder) + 2 <= width:
        return folder + slash + shorten(file, width - cell_len(folder) - 1)
    end = tail(name, (width - 1) // 2)
    return set_cell_size(name, max(width - 1 - cell_len(end), 0)) + "…" + end


def join(parts: Iterable[Content], gap: str = " ") -> Content:
    return Content(gap).join(part for part in parts if part)


def spread(start: Content, end: Content, width: int) -> Content:
    """`start` at the left edge and `end` at the right."""
    return fit(start, width - end.cell_length - 1) + " " + end if end else start


def wrap(line: Content, width: int, lead: Content = BLANK) -> list[Content]:
    """A paragraph, hanging from `lead`."""
    indent = Content(" " * lead.cell_length)
    lines = line.wrap(max(width - lead.cell_length, 8))
    return [(indent if index else lead) + part for index, part in enumerate(lines)]


def prose(text: str, width: int, style: str = "") -> list[Content]:
    return [line for part in text.split("\n") for line in wrap(plain(part, style), width)]


def flow(items: Iterable[Content], width: int, gap: str = "   ") -> list[Content]:
    """As many whole items a line as fit."""
    lines: list[Content] = []
    for item in items:
        if lines and lines[-1].cell_length + len(gap) + item.cell_length <= width:
            lines[-1] += Content(gap) + item
        else:
            lines.append(item)
    return lines


def section(title: str, lines: Iterable[Content]) -> list[Content]:
    return [plain(title, HEADING), *lines, BLANK]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def side_by_side(blocks: Sequence[Sequence[Content]], column: int) -> list[Content]:
    rows = zip_longest(*blocks, fillvalue=BLANK)
    return [join((fit(part, column) for part in row), " " * 4) for row in rows]
