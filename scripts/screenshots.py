"""Draw docs/images from the demo, with a real daemon: python -m scripts.screenshots"""

import asyncio
import os
import re
from pathlib import Path

from avd.client import Client
from avd.options import Options
from avtui.app import Avtui
from avtui.demo import demo_copy
from tests.tui.driving import running

IMAGES = Path(__file__).parent.parent / "docs" / "images"

_SIZE = (150, 32)
# Each picture's name, the keys that lead to it, and words that show once it is ready.
_SCENES = [
    ("avtui", ["G", "k", "c", "k", "c", "g", "f"], "weight"),
    ("terms", ["enter"], "Totals by family"),
    ("texts", ["2"], "for different"),
    ("methods", ["3"], "impostor 5"),
    ("standing", ["4"], "A lead, not a verdict"),
]
_WEB_FONTS = re.compile(r"@font-face \{.*?\}", re.DOTALL)


async def draw(app: Avtui, images: Path) -> None:
    images.mkdir(parents=True, exist_ok=True)
    async with running(app, _SIZE) as officer:
        await officer.at_rest()
        for name, keys, words in _SCENES:
            await officer.press(*keys)
            await officer.sees(words, "⚑ flagged")
            await officer.until(lambda: "working…" not in officer.screen)
            picture = _WEB_FONTS.sub("", app.export_screenshot(simplify=True))
            (images / f"{name}.svg").write_text(picture, encoding="utf-8")


def main(images: Path = IMAGES) -> None:
    with demo_copy() as (folder, store):
        os.environ["AVD_SOCKET"] = str(folder.parent / "run" / "avd.sock")
        try:
            asyncio.run(draw(Avtui(folder, Options(), store), images))
        finally:
            Client(start=False).shutdown()


if __name__ == "__main__":
    main()
