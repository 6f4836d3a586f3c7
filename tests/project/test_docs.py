"""The manual's commands and snippets run, and its links lead somewhere.

A page's `sh` and `python` blocks run in order, in a folder that holds a copy of examples/. Its
Python blocks share a namespace. `<!-- not run: REASON -->` before a block exempts it.
"""

import re
import shutil
import subprocess
import sys
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from tests.conftest import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
_RUNNER = """
import ast, subprocess, sys
namespace = {"__name__": "__main__"}
for place, language, code in ast.literal_eval(sys.argv[1]):
    print("--", place, flush=True)
    if language == "python":
        exec(compile(code, place, "exec"), namespace)
    elif subprocess.run(["bash", "-e", "-c", code]).returncode:
        sys.exit(f"{place} failed")
"""


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def runnable_blocks(page):
    blocks, exempt = [], False
    for token in tokens(page):
        if token.type == "fence" and token.info in ("sh", "bash", "python") and not exempt:
            blocks.append((f"{page.name}:{token.map[0] + 1}", token.info, token.content))
        exempt = bool(re.match(r"\s*<!-- not run: \S", token.content))
    return blocks


def run_blocks(page, folder):
    return subprocess.run(
        [sys.executable, "-c", _RUNNER, repr(runnable_blocks(page))],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )


@pytest.mark.parametrize("page", list(filter(runnable_blocks, PAGES)), ids=lambda page: page.name)
def test_what_a_page_shows_runs(page, tmp_path):
    shutil.copytree(REPOSITORY / "examples", tmp_path / "examples")
    run = run_blocks(page, tmp_path)
    assert run.returncode == 0, run.stdout[-4000:]


@pytest.mark.parametrize("block", ["```sh\nfalse\ntrue\n```", "```python\n1 / 0\n```"])
def test_a_broken_block_fails_unless_it_is_exempt(block, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"<!-- not run: endless -->\n{block}\n")
    assert run_blocks(page, tmp_path).returncode == 0
    page.write_text(f"<!-- not run: endless -->\n{block}\n\n{block}\n")
    assert run_blocks(page, tmp_path).returncode == 1


def anchors(page):
    found = tokens(page)
    titles = [found[at + 1].content for at, t in enumerate(found) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_to_files_and_headings(page):
    broken = []
    for child in (child for token in tokens(page) for child in token.children or ()):
        link = child.attrs.get("href") or child.attrs.get("src")
        if link and "://" not in link:
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(link)
    assert not broken
