"""Snapshots of the main screens, from fixed results. UPDATE_SNAPSHOTS=1 writes them anew."""

import os
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from avd.options import Options
from avd.results import Distribution, Explanation, Failure
from avd.reviews.store import ReviewStore
from avtui.app import Avtui
from avtui.views.standing import standing
from tests.tui.driving import SMALL, WIDE, running
from tests.tui.fixed import answer, explanation, fixed_app, result

SNAPSHOTS = Path(__file__).parent / "snapshots"
AWKWARD = "[/x] [sic] <script> \x1b[31m\x07 \u202e 作者验证 التحقق"

# Each step is the keys to press, words to wait for, and the snapshot's name.
TOUR = [
    ([], "weight", "table"),
    (["f"], "(u undoes)", None),
    (["t"], "AUC 0.900", "truth"),
    (["t", "enter"], "function words", "terms"),
    (["enter"], "in the known", "context"),
    (["escape", "2"], "stretch 1 of 4", "texts"),
    (["3"], "eer ≠ different", "methods"),
    (["4"], "this problem", "standing"),
    (["5"], "rests on", "record"),
    (["question_mark"], "Decide and report", "help"),
]


def check(officer, name):
    # Clock times are all that differs between runs.
    screen = re.sub(r"\d\d(:\d\d)+|\d{4}-\d\d-\d\d", lambda m: "#" * len(m[0]), officer.screen)
    path = SNAPSHOTS / f"{name}-{officer.app.size.width}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(screen, encoding="utf-8")
    return screen == path.read_text(encoding="utf-8")


async def matches(officer, name):
    await officer.pilot.pause()
    await officer.until(lambda: check(officer, name))


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_main_screens(size, monkeypatch):
    monkeypatch.setenv("LOGNAME", "officer")
    async with running(fixed_app(), size) as officer:
        for keys, words, name in TOUR:
            await officer.press(*keys)
            await officer.sees(words)
            await officer.until(lambda: "working…" not in officer.screen)
            if name:
                await matches(officer, name)


async def test_with_no_folder_it_shows_the_layouts_and_offers_the_demo():
    app = Avtui(None, Options(), ReviewStore())
    async with running(app) as officer:
        await officer.sees("try the demo")
        await matches(officer, "welcome")
        await officer.press(*"jmtncfarRBusF", "enter", "D")
    assert app.return_value is True


async def test_names_texts_and_notes_stay_text_on_every_screen():
    given = [answer(f"{AWKWARD}/{number}", result(number - 2)) for number in range(5)]
    given.append(answer("broken", Failure("unreadable", AWKWARD)))
    app = fixed_app(given, lambda score: explanation(score, f"the {AWKWARD} the", AWKWARD))
    steps = [[], ["a", *"[/x] [b]", "enter"], ["enter"], ["enter"], ["escape", "2"], ["4"], ["5"]]
    steps += [["escape", "slash", *"[/x]", "enter"], ["e"]]
    async with running(app, WIDE) as officer:
        for keys in steps:
            await officer.press(*keys)
            await officer.sees("[/x] [sic] <script>", "作者验证 التحقق")
            assert not set(officer.screen) & set("\x1b\x07\u202e")
            assert max(map(cell_len, officer.screen.splitlines())) <= WIDE[0]
        app.say(f"toast {AWKWARD}", title=AWKWARD)
        await officer.sees("toast [/x] [sic]")


async def test_no_color_leaves_no_colour_and_a_visible_cursor(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running(fixed_app()) as officer:
        await officer.sees("weight")
        strips = officer.app.screen._compositor.render_strips()
        styles = [segment.style for strip in strips for segment in strip if segment.style]
        colours = [colour for style in styles for colour in (style.color, style.bgcolor) if colour]
        assert all(colour.is_default for colour in colours)
        (cursor,) = [strip for strip in strips if "▌" in strip.text]
        assert any(segment.style.reverse for segment in cursor)


async def test_the_theme_key_switches_between_dark_and_light():
    async with running(fixed_app()) as officer:
        await officer.sees("weight")
        table = officer.app.screen.table
        dark = list(table.render_line(2))
        await officer.press("T")
        light = list(table.render_line(2))
        assert sum(dark[0].style.bgcolor.triplet) < 200 < 600 < sum(light[0].style.bgcolor.triplet)


@pytest.mark.parametrize("size", [(12, 4), (44, 14)])
async def test_a_tiny_terminal_does_no_harm(size):
    async with running(fixed_app(), size) as officer:
        await officer.press("enter")
        await officer.until(lambda: officer.app.screen.terms.count)
        await officer.press("enter", "escape", *"2pw345", "question_mark", "escape", "1")
        await officer.pilot.resize_terminal(*SMALL)
        await officer.sees("Student 02/essay.pdf", "function words")


async def test_the_cursor_stays_in_sight_when_the_table_shrinks():
    many = [answer(f"Student {number:02}/essay.txt", result(number / 10)) for number in range(30)]
    async with running(fixed_app(many)) as officer:
        await officer.sees("weight")
        await officer.press("G", "k")
        officer.app.desk.set_lost("The daemon has gone. " * 9)
        await officer.sees("daemon lost", "▌ Student 29")


@pytest.mark.parametrize(("size", "review"), [(SMALL, "⚑ flag✎"), (WIDE, "⚑ flagged✎")])
async def test_one_long_name_does_not_crowd_out_the_review(size, review):
    given = [answer("short/a.txt", result(-2)), answer("long " * 20 + "/a.txt", result(2))]
    async with running(fixed_app(given), size) as officer:
        await officer.sees("weight")
        await officer.press("f", "a", "x", "enter")
        await officer.sees_row("▌ short/a.txt", review)


async def test_a_note_follows_its_flag_while_the_first_results_arrive():
    app = fixed_app([])
    async with running(app) as officer:
        await officer.sees("no problems in this folder")
        app.link.feed(answer("first/a.txt", result(-1)))
        await officer.sees("weight")
        await officer.press("f")
        app.link.feed(answer("later/a.txt", result(-2)))
        await officer.press("a", "x", "enter")
        await officer.sees_row("first/a.txt", "⚑ flagged✎")


async def test_the_mouse_selects_opens_and_presses_keys():
    async with running(fixed_app()) as officer:

        async def click(words):
            await officer.sees(words)
            line = officer.line(words)
            await officer.pilot.click(
                offset=(line.index(words), officer.screen.splitlines().index(line))
            )

        await officer.sees("weight")
        await click("Student 03")
        assert officer.selected == "Student 03/essay.odt"
        await click("Student 03")
        await click("Record")
        await click("c confirm ")
        await officer.sees_row("✓ confirmed", "then ? undecided")


async def test_the_command_palette_runs_what_the_keys_do():
    async with running(fixed_app()) as officer:
        await officer.sees("weight")
        await officer.press("colon", *"flag:")
        await officer.sees("key: f")
        await officer.until(lambda: "key: c" not in officer.screen)
        await officer.press("enter")
        await officer.sees_row("Student 02", "⚑ flag")


async def test_keys_lead_to_shared_passages_and_along_the_stretches():
    async with running(fixed_app()) as officer:
        await officer.sees("weight")
        await officer.press("enter", "p")
        await officer.until(lambda: officer.screen.count("Describe a journey") == 2)
        await officer.press("w", "w")
        await officer.sees("stretch 4 of 4: −0.60")
        await officer.press("g")
        await officer.sees("stretch 1 of 4: +0.40", "A journey")


def test_a_score_at_the_bound_is_not_called_lower_than_all_those_that_share_it():
    piled = Distribution((-1, -0.5, 0, 0.5), (0, 0.2, 0.8), (0, 0.9, 0.1))
    floored = replace(result(-0.5), explanation=Explanation(terms=(), distribution=piled))
    said = " ".join(line.plain for line in standing(floored, None, 110))
    assert "20% of true authors scored about this low" in said
    said = " ".join(line.plain for line in standing(replace(floored, log10_lr=-0.9), None, 110))
    assert "beyond all the calibration scores" in said
