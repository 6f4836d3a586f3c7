"""The help, and what an empty desk says."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.content import Content

from avd.folders.layout import LAYOUTS
from avd.report.wording import TERM_SIGNS
from avtui import keys
from avtui.drawing.styles import KEY, MUTED, NOTICE
from avtui.drawing.text import BLANK, left, plain, prose, section, side_by_side, wrap
from avtui.state.desk import Desk
from avtui.views.header import clickable, event_line

_SIGNS = {
    "= ≠ ?": "Same author, different in style, undecided",
    "+ ~": "New, or changed, since you last looked",
    "✓ ⚑ –": "Confirmed, flagged, dismissed",
    "✎": "Has a note",
    "outdated": "The texts have changed since the decision",
}
_KEYS = 12


def help_page(width: int) -> list[Content]:
    column = width if width < 110 else width // 2 - 2
    blocks = [section(name, _keys(group, column)) for name, group in keys.GROUPS.items()]
    blocks.append(section("Signs", _table(_SIGNS.items(), column)))
    blocks.append(section("Terms", _table(TERM_SIGNS.items(), column)))
    if column == width:
        return [line for block in blocks for line in block]
    halves = [blocks[0] + blocks[1] + blocks[3] + blocks[5], blocks[2] + blocks[4] + blocks[6]]
    return side_by_side(halves, column)


def welcome(desk: Desk, width: int) -> list[Content]:
    opening = (
        "There are no problems in this folder yet. They will show here as soon as you save them."
        if desk.folder
        else "Did the author of the known documents write the unknown one? "
        "Start avtui with a folder to find out: avtui FOLDER"
    )
    offer = Content.assemble("Press ", ("D", KEY), " to try the demo, on a temporary copy.")
    return [
        *prose(opening, width, "bold"),
        BLANK,
        *section("Lay the files out like this", _layouts(width)),
        clickable(offer, "demo"),
        BLANK,
        *_unplaced(desk, width),
    ]


def events_page(desk: Desk, width: int) -> list[Content]:
    lines = [
        line for event in reversed(desk.events) for line in wrap(event_line(event, width), width)
    ]
    return _unplaced(desk, width) + section("Newest first", lines or [plain("None yet.", MUTED)])


def _layouts(width: int) -> list[Content]:
    lines = []
    for layout in LAYOUTS.split("\n"):
        paths, _, meaning = layout.strip().partition("  ")
        lines += prose(paths, width) + wrap(plain(meaning.strip(), MUTED), width, plain("    "))
    return lines


def _unplaced(desk: Desk, width: int) -> list[Content]:
    lines = [line for path in desk.unplaced for line in prose(path, width, NOTICE)]
    return section("Files that fit no layout, and are not used", lines) if lines else []


def _keys(bindings: Iterable[Binding], width: int) -> list[Content]:
    return _table(((" ".join(keys.names(key)), key.tooltip) for key in bindings), width)


def _table(rows: Iterable[tuple[str, str]], width: int) -> list[Content]:
    return [line for key, use in rows for line in wrap(plain(use), width, left(key, _KEYS, KEY))]
