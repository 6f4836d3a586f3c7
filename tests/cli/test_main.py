import os
import pkgutil
import pty
import subprocess
import sys
from importlib import import_module

import pytest

import avd.cli
from avd.cli import progress
from tests.commands import run_avd


def test_help_lists_every_command_there_is():
    shown = run_avd("--help").stdout
    listed = {line.split()[0] for line in shown.splitlines() if line.startswith("  ")}
    modules = [module.name for module in pkgutil.iter_modules(avd.cli.__path__)]
    commands = {name for name in modules if hasattr(import_module(f"avd.cli.{name}"), "command")}
    assert "verify" in commands
    assert commands <= listed


def test_help_loads_no_numpy():
    code = "import sys; from avd.cli.main import main; main(['-h'], standalone_mode=False); "
    code += "sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_a_mistyped_command_gets_a_suggestion():
    outcome = run_avd("verfy")
    assert outcome.exit_code == 2
    assert "verify" in outcome.stderr


@pytest.mark.parametrize(
    ("typed", "offered"), [("avd ver", "verify"), ("avd batch --method s", "spatium")]
)
def test_bash_completes_commands_and_choices(typed, offered):
    script = f"""
        eval "$(avd completion bash)"
        COMP_WORDS=({typed}); COMP_CWORD={len(typed.split()) - 1}
        _avd_completion avd; echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.check_output(["bash", "-c", script], text=True) == f"{offered}\n"


def test_the_bar_is_drawn_on_a_terminal_and_nowhere_else(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_REDRAW_SECONDS", 0)
    with progress.progress_bar("Working") as advance:
        advance(1, 2)
    assert capsys.readouterr() == ("", "")
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb", 0) as shown, os.fdopen(terminal, "w") as stderr:
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", stderr)
            with progress.progress_bar("Working") as advance:
                advance(1, 2)
        assert b"Working [############------------]  50%" in shown.read(1000)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_a_message(repository):
    with open("/dev/full", "w") as full:
        command = ["avd", "batch", repository / "examples" / "demo", "--workers", "1"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert "No space left" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "fails"),
    [
        ("watch demo", True),
        ("text demo/writer-a/unknown/bicycle.txt", True),
        ("batch demo --workers 1", True),
        ("batch demo --workers 1 -o answers.txt", False),
    ],
)
def test_a_closed_stdout_fails_only_what_prints_there(repository, tmp_path, arguments, fails):
    (tmp_path / "demo").symlink_to(repository / "examples" / "demo")
    command = ["sh", "-c", f"exec avd {arguments} >&-"]
    done = subprocess.run(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, timeout=60)
    assert done.returncode == int(fails)
    assert ("Bad file descriptor" in done.stderr) == fails
    assert "Traceback" not in done.stderr
