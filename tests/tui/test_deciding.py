"""Decisions and reports, by key presses against a real daemon and a real store."""

import subprocess

from avd.options import SpatiumSettings
from avd.reviews.store import ReviewStore
from avtui.reports import default_folder
from tests.tui.driving import WIDE, watching
from tests.writers import text, write


def stored(folder):
    decisions = ReviewStore().load(folder).decisions
    return [(made.subject.problem, made.state or made.note) for made in decisions]


async def test_next_leads_through_the_folder_by_doubt_and_undo_leads_back(folder):
    async with watching(folder) as officer:
        first, second, third, last = officer.order
        await officer.press(*"fncnd", "a", *"seen it", "enter")
        await officer.sees_row(third, "– dismissed✎")
        await officer.sees("1 to review")
        made = [(first, "flagged"), (second, "confirmed"), (third, "dismissed"), (third, "seen it")]
        assert stored(folder) == made
        await officer.press("n", "n")
        await officer.sees("last unreviewed")
        assert officer.selected == last
        await officer.press(*"uuu")
        await officer.sees("3 to review")
        assert (stored(folder), officer.selected) == (made[:1], second)


async def test_a_decision_outlives_the_window_a_move_and_an_edit(folder):
    async with watching(folder) as officer:
        problem = officer.selected
        await officer.press("f", "q")
    moved = folder.rename(folder.with_name("moved"))
    async with watching(moved, WIDE) as officer:
        await officer.sees_row(problem, "⚑ flagged")
        write(moved / problem / "unknown.txt", text(50))
        await officer.sees_row(problem, "⚑ outdated")
        await officer.press("enter", "5")
        await officer.sees("changed since this was flagged", "on earlier texts")


async def test_another_windows_decision_shows(folder):
    async with watching(folder) as officer:
        row = officer.board.selected
        ReviewStore().record(folder, row.subject, row.result, "dismissed")
        await officer.sees_row(row.id, "dismissed")
        await officer.press("u")
        await officer.sees("Nothing to undo")


async def test_a_damaged_store_is_shown_and_kept_and_the_note_is_not_lost(folder):
    path = write(ReviewStore().path, "not a database, " * 100)
    async with watching(folder, WIDE) as officer:
        await officer.sees("damaged")
        await officer.press("a", *"ask", "enter")
        await officer.sees("Not saved")
        assert path.read_text() == "not a database, " * 100
        assert not officer.board.selected.review.decisions
        path.unlink()
        await officer.press("a", "enter")
        await officer.sees("✎")
        assert stored(folder) == [(officer.selected, "ask")]


async def test_reports_and_a_bundle_are_written_outside_the_workspace(folder, tmp_path):
    before, reports = set(folder.rglob("*")), tmp_path / "reports"
    async with watching(folder, reports=reports, spatium=SpatiumSettings(r=7)) as officer:
        problem, *others = officer.order
        await officer.press("a", *"zebra", "enter", "r", "R", "B")
        events = officer.app.desk.events
        await officer.until(lambda: sum(event.text.startswith("wrote") for event in events) == 3)
    (single,) = reports.glob(f"*{problem}*.html")
    assert "zebra" in single.read_text()
    assert not any(other in single.read_text() for other in others)
    (whole,) = reports.glob("*essays*.html")
    assert all(other in whole.read_text() for other in others)
    (bundle,) = reports.glob("*.zip")
    subprocess.run(["avd", "reproduce", bundle], check=True, capture_output=True)
    assert set(folder.rglob("*")) == before


async def test_a_report_that_cannot_be_written_says_so(folder, tmp_path):
    async with watching(folder, WIDE, reports=write(tmp_path / "file", "") / "sub") as officer:
        await officer.press("r")
        await officer.sees("No report was written", "--reports")


def test_reports_never_default_to_the_watched_folder(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder / "EN001")
    assert not default_folder(folder).is_relative_to(folder)
    monkeypatch.chdir(tmp_path)
    assert default_folder(folder) == tmp_path
