import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from avd.errors import AvdError
from avd.folders.corpus import scan_corpus
from avd.folders.names import is_ignored
from avd.folders.scan import rescan, scan_folder


def lay_out(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return scan_folder(root)


def names(paths):
    return [os.path.basename(path) for path in paths]


def summary(layout):
    return {p.id: (p.person, names(p.known), *names([p.unknown])) for p in layout.problems}


def test_both_layouts_are_found_at_any_depth_and_in_any_case(tmp_path):
    layout = lay_out(
        tmp_path,
        *("EN001/known 1.docx", "EN001/Known_2.txt", "EN001/UNKNOWN.TXT", "truth.txt"),
        *("truth.json", "contents.json"),
        *("2026/Élève [01]/Known/old/a.pdf", "2026/Élève [01]/unknown/b.md"),
        "2026/Élève [01]/unknown/c (1).md",
    )
    assert summary(layout) == {
        "2026/Élève [01]/b.md": ("2026/Élève [01]", ["a.pdf"], "b.md"),
        "2026/Élève [01]/c (1).md": ("2026/Élève [01]", ["a.pdf"], "c (1).md"),
        "EN001": ("EN001", ["Known_2.txt", "known 1.docx"], "UNKNOWN.TXT"),
    }
    assert (layout.unplaced, names(layout.truth)) == ((), ["truth.txt"])


def test_a_single_problem_is_named_after_its_folder(tmp_path):
    assert list(summary(lay_out(tmp_path / "case", "known.txt", "unknown.txt"))) == ["case"]


def test_every_unknown_has_an_id_of_its_own(tmp_path):
    unknowns = ("unknown.txt", "unknown.pdf", "unknown2.txt", "unknown/unknown2.txt")
    layout = lay_out(tmp_path, "a/known.txt", *(f"a/{name}" for name in unknowns))
    assert list(summary(layout)) == [
        "a",
        "a/unknown.txt",
        "a/unknown2.txt",
        "a/unknown/unknown2.txt",
    ]


def test_nothing_is_dropped_in_silence(tmp_path):
    layout = lay_out(
        tmp_path, "a/known/x.txt", "b/unknown.txt", "b/knowledge.txt", "notes.txt", "Exclude/q.docx"
    )
    assert [(person.name, names(person.known)) for person in layout.waiting] == [("a", ["x.txt"])]
    assert [(fault.id, fault.code) for fault in layout.faults] == [("b", "no_known")]
    assert names(layout.unplaced) == ["notes.txt", "knowledge.txt"]
    assert names(layout.exclude) == ["q.docx"]
    for part in ("known01.txt", "No unknown yet: a", "notes.txt, b/knowledge.txt"):
        assert part in layout.no_problems().message


@pytest.mark.parametrize(
    "name",
    ["~$x.docx", ".~lock.x.odt#", ".git/x", "x.txt~", "x.BAK", "__MACOSX/x", "Thumbs.db", "4913"],
)
def test_hidden_files_locks_and_backups_are_ignored(tmp_path, name):
    layout = lay_out(tmp_path, name, f"a/known/{name}", "a/known/x.txt", "a/unknown.txt")
    assert (summary(layout), layout.unplaced) == ({"a": ("a", ["x.txt"], "unknown.txt")}, ())
    assert is_ignored(f"a/{name}")


@pytest.mark.parametrize("person", ["4913", "a.bak", "j.lock"])
def test_a_person_whose_name_is_like_a_backups_is_not_ignored(tmp_path, person):
    layout = lay_out(tmp_path, f"{person}/known/x.txt", f"{person}/unknown.txt")
    assert summary(layout) == {person: (person, ["x.txt"], "unknown.txt")}
    assert person in scan_corpus(tmp_path)
    assert not is_ignored(person, is_folder=True)
    assert not is_ignored(f"{person}/unknown.txt")


def test_links_are_followed_once_and_never_in_circles(tmp_path):
    root = tmp_path / "root"
    lay_out(tmp_path, "root/a/known/x.txt", "root/b/unknown.txt", "far/c/known.txt")
    for link, target in {
        "root/a/up": "root",
        "root/a/known/up": "root/a",
        "root/b/known": "root/a/known",
        "root/far": "far",
        "far/c/back": "root",
        "root/self": "root/self",
    }.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    layout = scan_folder(root)
    assert summary(layout) == {"b": ("b", ["x.txt"], "unknown.txt")}
    assert [person.name for person in layout.waiting] == ["a", "far/c"]
    assert names(layout.unplaced) == ["self"]


def test_a_name_that_is_not_utf8_gives_an_id_that_can_be_sent(tmp_path):
    name = os.fsdecode(b"caf\xe9")
    try:
        layout = lay_out(tmp_path, f"{name}/known.txt", f"{name}/unknown.txt")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert layout.problems[0].id == "caf\\xe9"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(AvdError, match="none: there is no such folder"):
        scan_folder(tmp_path / "none")


def test_a_rescan_lists_only_what_changed(tmp_path):
    before = lay_out(tmp_path, "a/known.txt", "b/known.txt")
    lay_out(tmp_path, "a/unknown.txt", "b/unknown.txt")
    after = rescan(before, [str(tmp_path / "a/unknown.txt")])
    assert (list(summary(after)), list(summary(before))) == (["a"], [])


PATHS = st.lists(
    st.sampled_from(["a", "b", "known", "unknown", "known1.txt", "unknown.txt", "exclude", ".x"]),
    min_size=1,
    max_size=3,
).map("/".join)
STEPS = st.tuples(st.sampled_from(["write", "write", "delete", "move"]), PATHS, PATHS)


@settings(max_examples=100, deadline=None)
@given(st.lists(st.lists(STEPS, max_size=4), max_size=6))
def test_rescans_agree_with_a_fresh_scan(tmp_path_factory, batches):
    root = tmp_path_factory.mktemp("workspace")
    layout = lay_out(root, "a/known1.txt", "a/unknown/a", "b/a/known/a", "b/a/unknown.txt")
    for batch in batches:
        changed = []
        for action, *pair in batch:
            path, target = (root / name for name in pair)
            try:
                if action == "write":
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.touch()
                elif action == "move":
                    path.rename(target)
                    changed.append(str(target))
                elif path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()
            except OSError:
                continue
            changed.append(str(path))
        layout = rescan(layout, changed)
        assert layout == scan_folder(root)


def test_a_corpus_is_grouped_by_author(tmp_path):
    lay_out(
        tmp_path,
        *("a/1.txt", "a/2.pdf", "a/.hidden", "year/b/known/1.txt", "year/b/unknown/2.txt"),
        *("loose.txt", "truth.txt", "exclude/q.txt", "a/3.html", "a/3_files/logo.png"),
    )
    assert {author: names(paths) for author, paths in scan_corpus(tmp_path).items()} == {
        "a": ["1.txt", "2.pdf", "3.html"],
        "loose.txt": ["loose.txt"],
        "year/b": ["1.txt"],
        "year/b/unknown/2.txt": ["2.txt"],
    }
