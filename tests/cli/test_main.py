import os
import pkgutil
import pty
import subprocess
import sys
from importlib import import_module

import pytest
from click.testing import CliRunner

import avd.cli
from avd.cli import progress
from avd.cli.main import main


def test_help_lists_every_command_there_is():
    shown = CliRunner().invoke(main, ["--help"]).stdout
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
    outcome = CliRunner().invoke(main, ["verfy"])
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
    assert done.returncode
    assert "No space left" in done.stderr
    assert "Traceback" not in done.stderr
