"""Watching a folder, by key presses against a real daemon."""

import json
import os
import shutil
import signal
import subprocess

import pytest

from avd.client import Client
from avd.options import Options
from avd.reviews.store import ReviewStore
from avd.sentences import percent
from avtui.app import Avtui
from tests.tui.driving import WIDE, running, watching
from tests.writers import text, write


def batch(folder, *flags):
    output = folder.parent / "answers.jsonl"
    subprocess.run(["avd", "batch", folder, "-o", output, *flags], check=True, capture_output=True)
    return {line["id"]: line for line in map(json.loads, output.read_text().splitlines())}


async def test_each_method_shows_the_verdicts_of_avd_batch(folder):
    async with watching(folder, WIDE) as officer:
        for method in ("fusion", "spatium", "eer"):
            await officer.sees_row(method, "daemon ready")
            for name, line in batch(folder, "--method", method).items():
                await officer.sees_row(name, line["verdict"], percent(line["probability"]))
            await officer.sees("weight" if method == "fusion" else "share")
            assert ("often wrong" in officer.screen) == (method != "fusion")
            assert not officer.board.fresh
            await officer.press("m")


async def test_adding_editing_renaming_and_deleting_all_show(folder):
    async with watching(folder, WIDE) as officer:
        await officer.press("j")
        held = officer.selected
        write(folder / "late" / "known01.txt", text(40))
        await officer.sees_row("late/", "waiting", "no unknown document yet")
        write(folder / "late" / "unknown.txt", text(40, 1, 300))
        await officer.sees("+late", "late new → ", " new (F)")
        before = officer.board.rows["late"].result
        write(folder / "late" / "unknown.txt", text(41, 1, 900))
        await officer.sees(f"late {before.verdict} → ")
        assert officer.board.rows["late"].result.words.unknown >= 900
        (folder / "late").rename(folder / "renamed")
        await officer.sees("late removed", "+renamed")
        shutil.rmtree(folder / "renamed")
        await officer.sees("renamed removed", "Problems 4")
        assert officer.selected == held


async def test_a_saved_file_changes_the_term_table(folder):
    async with watching(folder, method="spatium") as officer:
        await officer.press("enter")
        await officer.sees("share")
        write(folder / officer.selected / "unknown.txt", text(9) + "Zounds, the day. " * 80)
        await officer.sees("zounds")
        shutil.rmtree(folder / officer.app.screen.problem)
        await officer.sees("no longer in the workspace")


async def test_a_failed_problem_and_an_unused_file_say_why(folder):
    (folder / "EN002" / "unknown.txt").write_bytes(b"")
    write(folder / "EN001" / "draft.txt", text(3))
    async with watching(folder) as officer:
        await officer.sees_row("EN002", "failed", "unknown.txt")
        await officer.press("slash", *"failed", "enter", "f")
        await officer.sees("1 of 4", "empty", "needs a problem with a result", "1 file unused")
        await officer.press("e")
        await officer.sees("fit no layout", "EN001/draft.txt")


async def test_follow_goes_to_arrivals_and_the_bell_rings(folder, monkeypatch):
    async with watching(folder) as officer:
        rung = []
        monkeypatch.setattr(officer.app, "bell", lambda: rung.append(True))
        await officer.press("F", "b")
        shutil.copytree(folder / "EN003", folder / "late")
        await officer.until(lambda: officer.selected == "late" and rung)
        await officer.sees("following")
        await officer.press("g", "G")
        await officer.until(lambda: "following" not in officer.screen)


async def test_sorting_and_filtering(folder):
    async with watching(folder) as officer:
        odds = [officer.board.rows[name].result.probability for name in officer.order]
        assert odds == sorted(odds)
        held = officer.selected
        await officer.press("s")
        assert officer.order == ["EN001", "EN002", "EN003", "EN004"]
        await officer.press("S")
        assert (officer.order[0], officer.selected) == ("EN004", held)
        await officer.press("slash", *"en003", "enter")
        await officer.sees("1 of 4: /en003")
        assert officer.selected == "EN003"
        await officer.press("escape")
        assert len(officer.order) == 4


async def test_truth_is_hidden_until_asked_for_and_its_figures_are_avd_evaluates(folder):
    write(folder / "truth.txt", "EN001 N\nEN002 Y\nEN003 Y\nEN004 N\n")
    run = ["avd", "evaluate", folder, "--json", "--method", "spatium"]
    figures = json.loads(subprocess.run(run, check=True, capture_output=True).stdout)
    async with watching(folder, method="spatium") as officer:
        assert "truth" not in officer.screen.split("\n", 1)[1]
        await officer.press("t")
        await officer.sees(f"AUC {figures['auc']:.3f}", f"c@1 {figures['c_at_1']:.3f}")
        await officer.press("slash", *"mistake", "enter")
        await officer.sees_row("EN001", "same", "N wrong")
        assert "EN003" not in officer.order
        (folder / "truth.txt").unlink()
        await officer.sees("No labels to show")


async def test_an_empty_folder_shows_the_layouts_until_a_problem_arrives(folder, tmp_path):
    (tmp_path / "empty").mkdir()
    async with watching(tmp_path / "empty") as officer:
        await officer.sees("no problems in this folder", "known/*", "try the demo")
        shutil.copytree(folder / "EN001", tmp_path / "empty" / "first")
        await officer.sees("Problems 1", "+first")


async def test_the_keyboard_works_while_the_daemon_hangs_and_it_reconnects_after_a_kill(folder):
    async with watching(folder, WIDE) as officer:
        with Client() as client:
            pid = client.status().pid
        os.kill(pid, signal.SIGSTOP)
        try:
            await officer.press("j", "f")
            await officer.sees_row(officer.order[1], "flagged")
            shutil.rmtree(folder / officer.order[0])
        finally:
            os.kill(pid, signal.SIGKILL)
        await officer.sees("daemon lost", "Reconnecting", "⚑ flagged")
        await officer.sees("the daemon is back", "Problems 3", "daemon ready", "weight")
        shown = {name: row.outcome for name, row in officer.board.rows.items()}
        assert shown == {name: line["verdict"] for name, line in batch(folder).items()}


async def test_every_tab_shows_the_daemons_evidence(folder):
    passage = text(77, 0, 120)
    for name in ("EN001/unknown.txt", "EN001/known01.txt", "EN002/unknown.txt"):
        write(folder / name, f"{(folder / name).read_text()}\n{passage}")
    async with watching(folder, WIDE) as officer:
        await officer.press("s", "g", "enter")
        await officer.sees("Totals by family", "total, log10 LR")
        await officer.press("enter")
        await officer.sees("” in the unknown", "” in the known")
        await officer.press("escape", "l")
        await officer.sees("Unknown: unknown.txt", "known01.txt", "shared passage")
        await officer.press("l")
        await officer.sees("impostor 5", "●", "fusion")
        await officer.press("l")
        await officer.sees("this problem", "A lead, not a verdict")
        await officer.sees_row("EN002", "about", "words")
        await officer.press("l", "J")
        await officer.sees("avtui  EN002", officer.board.rows["EN002"].result.model[:12])
        await officer.press("escape")
        assert officer.selected == "EN002"


@pytest.mark.parametrize("option", [{"model": "/no/such/model"}, {"language": "tlh?"}])
async def test_an_option_that_cannot_work_is_named(folder, option):
    app = Avtui(folder, Options(**option), ReviewStore())
    async with running(app, WIDE) as officer:
        await officer.sees(*option.values())
