"""avd works when installed away from the checkout, from a wheel and from a git URL."""

import fcntl
import json
import os
import pty
import re
import select
import shutil
import struct
import subprocess
import sys
import sysconfig
import termios
import time
import venv
import zipfile

import pytest

from tests.conftest import REPOSITORY


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that both are checked."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, REPOSITORY)
    [path] = folder.glob("*.whl")
    return path


@pytest.fixture
def git_url():
    if not (shutil.which("git") and (REPOSITORY / ".git").exists()):
        pytest.skip("needs git and a clone")
    return f"git+{REPOSITORY.as_uri()}"


def install(source, folder):
    """A new environment that borrows this one's libraries, but not its link to the checkout."""
    venv.create(folder, symlinks=True)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    flags = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(folder / "bin/python", "-m", "pip", "install", *flags, source, cwd=folder)
    return packages


def test_the_wheel_holds_the_models_and_stays_under_40_mb(wheel):
    assert wheel.stat().st_size < 40_000_000
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    models = REPOSITORY / "models"
    wanted = {f"avd/models/shipped/{p.relative_to(models)}" for p in models.glob("*/[!.]*")}
    assert "avd/models/shipped/en/meta.json" in wanted
    assert wanted <= names
    assert {name.partition("/")[0] for name in names if "dist-info" not in name} == {"avd", "avtui"}


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_an_installed_avd_verifies_reports_and_opens_the_desk(source, request, tmp_path):
    packages = install(request.getfixturevalue(source), tmp_path / "env")
    programs = tmp_path / "env/bin"
    where = "from avd.options import SHIPPED; print(SHIPPED)"
    shipped = run(programs / "python", "-c", where, cwd=tmp_path).strip()
    assert shipped == str(packages.resolve() / "avd/models/shipped")

    demo = packages / "avd/demo"
    result = json.loads(run(programs / "avd", "verify", demo / "writer-a", "--json", cwd=tmp_path))
    assert result["method"] == "fusion"
    assert result["model"].startswith("en@")
    run(programs / "avd", "report", demo, "--details=1", "-o", "report.html", cwd=tmp_path)
    assert "writer-a/bicycle.txt" in (tmp_path / "report.html").read_text()
    watch_until(rb"writer-\w/[^\n]*(same|undecided)", [programs / "avtui", "--demo"], tmp_path)


def watch_until(pattern, command, folder):
    """Run a program on a terminal until it draws `pattern`, then quit it with q."""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 30, 100, 0, 0))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen(command, cwd=folder, start_new_session=True, **streams)
    drawn, seen, deadline = b"", False, time.monotonic() + 120
    try:
        while process.poll() is None and time.monotonic() < deadline:
            if select.select([screen], [], [], 0.1)[0]:
                # A move of the cursor starts another line.
                drawn += re.sub(rb"\x1b\[\d+;\d+H", b"\n", os.read(screen, 65536))
            if not seen and (seen := bool(re.search(pattern, drawn))):
                os.write(screen, b"q")
        assert seen and process.poll() == 0, drawn[-3000:].decode(errors="replace")
    finally:
        process.kill()
        process.wait()
        os.close(screen)
        os.close(terminal)
