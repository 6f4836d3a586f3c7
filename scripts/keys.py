"""Write the key tables of docs/reviewing.md from the bindings: python -m scripts.keys"""

from pathlib import Path

from avtui import keys

PAGE = Path(__file__).parent.parent / "docs" / "reviewing.md"

_MARK = "<!-- generated: keys -->\n"


def refreshed(page: str) -> str:
    """The tables close the page."""
    lines = []
    for title, bindings in keys.GROUPS.items():
        lines += ["", f"| {title} | |", "| --- | --- |"]
        for binding in bindings:
            names = " ".join(f"`{name}`" for name in keys.names(binding))
            lines.append(f"| {names} | {binding.tooltip} |")
    return page.partition(_MARK)[0] + _MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
