import json
import shutil
import zipfile
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from avd.engine.engine import Engine
from avd.methods.registry import METHODS
from avd.options import SHIPPED, Options
from avd.report import reproducing
from tests.commands import run_avd
from tests.writers import corpus, people_workspace, text, write

PROBLEM = "writer-01/essay.txt"
SPANISH = "El río baja despacio por el valle y los vecinos salen a mirarlo todas las tardes. " * 8


@pytest.fixture
def folder(tmp_path):
    people_workspace(tmp_path / "class", words=300)
    return tmp_path / "class"


def freeze(folder, *arguments):
    bundle = folder.parent / "appeal.zip"
    bundle.unlink(missing_ok=True)
    run = run_avd("report", folder, "--bundle", "-o", bundle, *arguments)
    assert run.exit_code == 0, run.stderr
    assert sha256(bundle.read_bytes()).hexdigest() in run.stderr
    return bundle


def recomputed(bundle):
    run = run_avd("reproduce", bundle, "--json")
    assert run.exit_code == 0, run.output
    return {line["id"]: line["recomputed"] for line in map(json.loads, run.stdout.splitlines())}


def members(bundle):
    with zipfile.ZipFile(bundle) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(bundle, change):
    files = members(bundle)
    manifest = json.loads(files["manifest.json"])
    change(files, manifest)
    with zipfile.ZipFile(bundle, "w") as archive:
        for name, content in (files | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return bundle


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("setting", ["folder", "none", "given"])
def test_a_result_is_reproduced_after_all_its_sources_are_gone(folder, tmp_path, method, setting):
    model = shutil.copytree(SHIPPED / "en", tmp_path / "mine/en")
    given = corpus(tmp_path / "reference", authors=5, words=300)
    reference = {"folder": None, "none": "none", "given": str(given)}[setting]
    options = Options(method=method, model=str(model), reference=reference, prior=0.9)
    expected = Engine().verify_problem(folder / PROBLEM, options, workspace=folder)
    flags = ["--method", method, "--model", model, "--prior", 0.9, "--problem", PROBLEM]
    bundle = freeze(folder, *flags, *(["--reference", reference] if reference else []))
    for source in (folder, model, given):
        shutil.rmtree(source)

    result = recomputed(bundle)[PROBLEM]
    assert result["verdict"] == expected.verdict
    assert result["probability"] == pytest.approx(expected.probability, abs=1e-5)
    assert result["posterior"] == pytest.approx(expected.posterior, abs=1e-5)
    content = b"".join(members(bundle).values())
    assert text(1, 0)[:40].encode() in content
    others = [f"writer-0{n}" for n in (0, 2, 3, 4, 5)] + [text(n, 0)[:40] for n in (0, 2, 500)]
    for secret in (*others, "author-50", str(tmp_path)):
        assert secret.encode() not in content


@pytest.mark.parametrize("method", METHODS)
def test_a_folder_of_awkward_problems_is_reproduced(folder, method):
    question = "Discuss, with examples from your own reading, why a town needs a library."
    write(
        folder / "exclude/question.txt", f"Student number:\n\n{question}\n\nUnused words by others"
    )
    write(
        folder / "writer-00/unknown/essay.txt", f"Student number: 7\r\n{question}\r\n{text(0, 9)}"
    )
    write(folder / "writer-01/known/spanish.txt", SPANISH)
    write(folder / "writer-02/unknown/short.txt", "Too short to say anything.")
    write(folder / "writer-03/unknown/mail.eml", f"Subject: a\n\n{text(3, 9)}\n-- \nA signature\n")
    write(folder / "writer-04/unknown/empty.txt", "")
    reply = "\nOn Monday, the tutor wrote:\n> A private question.\n> And another.\n\n"
    write(folder / "writer-05/known/1.txt", text(5, 0, 200) + reply + text(5, 4, 100))
    bundle = freeze(folder, "--method", method, "--details", 1)
    results = recomputed(bundle)
    assert len(results) == 8
    assert results["writer-00/essay.txt"]["words"]["left_out"] >= 15
    assert results["writer-03/mail.eml"]["words"]["left_out"] > 0
    texts = b"".join(content for name, content in members(bundle).items() if name != "report.html")
    assert b"Unused words" not in texts
    assert b"private question" not in texts


@settings(max_examples=10)
@given(st.lists(st.tuples(st.integers(0, 250), st.integers(1, 25)), min_size=1, max_size=5))
def test_whatever_is_excluded_is_excluded_again(folder, stretches):
    words = (folder / "writer-01/unknown/essay.txt").read_text().split(" ")
    passages = [" ".join(words[start : start + size]) for start, size in stretches]
    template = write(folder.parent / "template.txt", "\n\n".join([*passages, "The end"]))
    bundle = freeze(folder, "--problem", PROBLEM, "--method", "eer", "--exclude", template)
    assert PROBLEM in recomputed(bundle)


def test_an_html_name_gets_the_report_with_its_bundle_beside_it(folder, tmp_path):
    run_avd("report", folder, "--problem", PROBLEM, "--bundle", "-o", tmp_path / "case.html")
    assert members(tmp_path / "case.zip")["report.html"] == (tmp_path / "case.html").read_bytes()


def replace_the_unknown(files, manifest):
    files["problems/1/unknown.txt"] = text(1, 3).encode()


def replace_the_unknown_and_its_hash(files, manifest):
    replace_the_unknown(files, manifest)
    manifest["files"]["problems/1/unknown.txt"] = sha256(text(1, 3).encode()).hexdigest()


def change_the_figure(files, manifest):
    manifest["problems"][0]["result"]["probability"] += 0.001


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (replace_the_unknown, "unknown.txt has changed since it was frozen"),
        (replace_the_unknown_and_its_hash, "NOT reproduced: essay.txt is now read as another"),
        (change_the_figure, "NOT reproduced: probability was"),
        (lambda files, _: files.pop("report.html"), "not a whole bundle"),
        (lambda _, manifest: manifest.update(format=2), "is in format 2"),
        (lambda _, manifest: manifest.update(problems=[]), "lists no problem"),
        (lambda _, manifest: manifest.update(options=3), "not a whole bundle"),
        (lambda _, manifest: manifest["problems"][0].update(model="../x"), "it lacks ../x"),
        (lambda _, manifest: manifest["problems"][0].update(known=[]), "not a whole bundle"),
    ],
)
def test_an_altered_bundle_fails_with_the_reason(folder, change, message):
    bundle = freeze(folder, "--problem", PROBLEM, "--method", "eer")
    run = run_avd("reproduce", rewrite(bundle, change))
    assert run.exit_code == 1
    assert message in run.output


def test_other_versions_are_named_and_the_result_is_still_checked(folder):
    bundle = freeze(folder, "--problem", PROBLEM, "--method", "eer")
    run = run_avd("reproduce", rewrite(bundle, lambda _, m: m["versions"].update(numpy="1.0")))
    assert run.exit_code == 0
    assert "made with numpy 1.0" in run.stderr


def test_a_file_that_is_missing_cut_off_or_too_large_is_refused(folder, tmp_path, monkeypatch):
    assert "Cannot read the bundle" in run_avd("reproduce", tmp_path / "absent.zip").stderr
    bundle = freeze(folder, "--problem", PROBLEM, "--method", "eer")
    (tmp_path / "cut.zip").write_bytes(bundle.read_bytes()[:2000])
    assert "not a whole bundle" in run_avd("reproduce", tmp_path / "cut.zip").stderr
    monkeypatch.setattr(reproducing, "MOST_UNPACKED_BYTES", 1000)
    assert "unpacks to more than" in run_avd("reproduce", bundle).stderr
