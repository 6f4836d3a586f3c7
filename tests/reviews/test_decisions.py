import pytest
from msgspec.structs import replace

from avd.reviews.decisions import Subject
from avd.reviews.mentions import mentions, withhold
from avd.reviews.store import ReviewStore
from tests.reviews.samples import RESULT

SUBJECT = Subject("Student 01/essay.txt", "Student 01", "u", ("k1", "k2"))
EDITED = replace(SUBJECT, unknown="edited")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class").mkdir()
    ReviewStore().record(tmp_path / "class", SUBJECT, RESULT, "flagged")
    return tmp_path / "class"


def standing(folder, subject):
    review = ReviewStore().load(folder).of(subject)
    return review.state, review.outdated


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        (SUBJECT, ("flagged", False)),
        (replace(SUBJECT, known=("k2", "k1", "k1")), ("flagged", False)),
        (replace(SUBJECT, problem="Renamed/new.txt", person="Renamed"), ("flagged", False)),
        (EDITED, ("flagged", True)),
        (replace(SUBJECT, known=("k1",)), ("flagged", True)),
        (replace(SUBJECT, problem="Student 01/new.txt", known=("k3",)), ("flagged", True)),
        (replace(EDITED, problem="Student 01/second.txt"), (None, False)),
        (Subject("Student 02/essay.txt", "Student 02", "u", ("k9",)), (None, False)),
    ],
)
@pytest.mark.parametrize("moved", [False, True])
def test_a_decision_follows_its_problem_and_no_other(folder, subject, expected, moved):
    if moved:
        folder = folder.rename(folder.with_name("archive"))
    assert standing(folder, subject) == expected


def test_a_namesake_in_another_class_with_the_same_handout_is_someone_else(folder):
    namesake = replace(EDITED, known=("k1", "k9"))
    assert standing(folder.with_name("other class"), namesake) == (None, False)


def test_a_persons_folder_opened_by_itself_shows_their_decisions(folder):
    assert standing(folder / "Student 01", EDITED) == ("flagged", True)


def test_a_note_does_not_renew_an_outdated_decision(folder):
    ReviewStore().record(folder, EDITED, RESULT, note="resubmitted")
    assert standing(folder, EDITED) == ("flagged", True)
    assert ReviewStore().load(folder).of(EDITED).notes == ("resubmitted",)


def test_a_restored_text_has_its_own_decision_again(folder):
    ReviewStore().record(folder, EDITED, RESULT, "dismissed")
    assert standing(folder, EDITED) == ("dismissed", False)
    assert standing(folder, SUBJECT) == ("flagged", False)


@pytest.mark.parametrize(
    ("note", "others", "own", "expected"),
    [
        ("Like WRITER_B's, not writer-bc", ["2026/writer-b"], "a", "Like *'s, not writer-bc"),
        ("Student 1 and Student 1 b", ["Student 1"], "Student 1 b", "* and Student 1 b"),
        ("Student 10 asked", ["Student 1"], "Student 10", "Student 10 asked"),
        ("Student 1 asked", ["2025/Student 1"], "2026/Student 1", "Student 1 asked"),
        ("see e\u0301le\u0300ve [2]", ["Élève [2]", "()"], "a", "see *]"),
        ("和学生乙很像", ["学生乙"], "学生甲", "和*很像"),
    ],
)
def test_other_peoples_names_are_withheld_from_a_note(note, others, own, expected):
    assert withhold(note, others, own) == expected.replace("*", "[another person]")


def test_a_mention_is_a_whole_name():
    assert mentions("copied by student 1?", "Student 1")
    assert not mentions("copied by student 12?", "Student 1")
