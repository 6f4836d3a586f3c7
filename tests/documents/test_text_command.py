import json
import subprocess
import sys

import pytest

from tests.commands import run_avd

QUESTION = "Discuss how the loss of a ferry changes a town."


@pytest.fixture
def essay(tmp_path):
    (tmp_path / "exclude").mkdir()
    (tmp_path / "exclude" / "question.txt").write_text(QUESTION)
    (tmp_path / "essay.txt").write_text(f"It’s “gone”.\nFor good.\n{QUESTION}", "utf-8")
    return tmp_path / "essay.txt"


def text(*arguments):
    return run_avd("text", *arguments)


def test_it_prints_what_each_method_compares(essay):
    result = text(essay, "--exclude", essay.parent / "exclude" / "question.txt")
    assert result.stdout == 'It\'s "gone". For good.\n'
    assert (
        result.stderr == "4 words are compared.\nessay.txt: left out: excluded text (10 words).\n"
    )
    assert text(essay, "--method", "eer").stdout == essay.read_text("utf-8") + "\n"


def test_it_shows_what_a_workspace_leaves_out(essay):
    arguments = (essay, "--workspace", essay.parent)
    assert text(*arguments, "--left-out").stdout == f"[excluded text]\n{QUESTION}\n"
    record = json.loads(text(*arguments, "--json").stdout)
    assert (record["words"], record["left_out"][0]["text"]) == (4, QUESTION)


def test_a_missing_file_is_named(tmp_path):
    result = text(tmp_path / "none.txt")
    assert result.exit_code == 1
    assert "none.txt: there is no such file" in result.stderr


def test_an_empty_file_gets_one_message(tmp_path):
    (tmp_path / "empty.txt").write_bytes(b"\xef\xbb\xbf")
    run = subprocess.run(["avd", "text", "empty.txt"], cwd=tmp_path, capture_output=True, text=True)
    assert run.stderr == "Error: empty.txt: it is empty. Put the text in it, or remove it.\n"


def test_plain_text_loads_no_reader(essay):
    script = (
        "import sys, avd.folders.scan, avd.documents.reading as r; r.read_document(sys.argv[1]); "
        "print(sorted({'numpy', 'pypdfium2', 'markdown_it', 'striprtf'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, essay]) == b"[]\n"
