"""The `avtui` command in a real pseudo-terminal, and what the docs generate from it."""

import re
import subprocess

import pytest

from avd.reviews.store import ReviewStore
from avtui import keys
from benchmarks.terminal import Terminal
from scripts import screenshots
from scripts.keys import PAGE, refreshed
from tests.writers import text


def test_the_demo_opens_from_the_welcome_follows_an_edit_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Terminal("avtui") as terminal:
        terminal.wait_for("try the demo")
        terminal.press("D")
        terminal.wait_for(r"/avd-\w+/demo")
        terminal.wait_for("daemon ready")
        (demo,) = tmp_path.glob("avd-*/demo")
        (demo / "writer-a" / "unknown" / "bicycle.txt").write_text(text(1))
        terminal.wait_for(r"bicycle\.txt \w+ → ")
        terminal.press("f")
        terminal.wait_for("u undoes")
        terminal.press("q")
        assert terminal.exit_code() == 0
    assert not demo.exists()
    assert not ReviewStore().path.exists()


def test_keys_typed_in_one_burst_go_where_they_were_meant(folder):
    with Terminal("avtui", folder) as terminal:
        terminal.wait_for("daemon ready")
        terminal.press("sgjacf d\r")
        terminal.wait_for("noted")
        terminal.press("/undecided flagged")
        terminal.wait_for("0 of 4: /undecided flagged")
        # Escape must be seen to act before the next key, or the two are read as one.
        terminal.rest(0)
        terminal.press("\x1b")
        terminal.wait_for("Problems 4")
        terminal.rest(0)
        terminal.press("/003\r")
        terminal.wait_for("1 of 4: /003")
        terminal.wait_for("esc clear  enter open")
    (decision,) = ReviewStore().load(folder).decisions
    assert (decision.subject.problem, decision.state, decision.note) == ("EN002", None, "cf d")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "does not exist"),
        ([".", "--demo"], "either"),
        ([".", "--reports", "inside"], "watched folder"),
        ([".", "--prior", "7"], "prior"),
        (["."], "needs a terminal"),
    ],
)
def test_bad_arguments_get_a_message(tmp_path, arguments, words):
    done = subprocess.run(["avtui", *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and words in done.stderr and "Traceback" not in done.stderr


def test_the_manuals_key_tables_are_the_bindings():
    page = PAGE.read_text(encoding="utf-8")
    assert page == refreshed(page), "Run: python -m scripts.keys"


@pytest.mark.parametrize("screen", [keys.MONITOR, keys.PROBLEM])
def test_no_key_has_two_meanings_on_one_screen(screen):
    bindings = (*screen, *keys.DECIDING, *keys.GENERAL, *keys.MOVING, *keys.PANES)
    pressed = [key for binding in bindings for key in binding.key.split(",")]
    assert len(pressed) == len(set(pressed))


def test_the_script_draws_every_screenshot_in_the_docs(tmp_path):
    screenshots.main(tmp_path)
    drawn = {path.name for path in tmp_path.iterdir()}
    assert drawn == set(re.findall(r"images/(\w+\.svg)", PAGE.read_text(encoding="utf-8")))
    assert 'url("http' not in (tmp_path / "avtui.svg").read_text(encoding="utf-8")
