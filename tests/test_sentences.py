import pytest
from hypothesis import given
from hypothesis import strategies as st

from avd.results import Result, Words
from avd.sentences import likelihood_ratio, percent, printable, sentence


def result(verdict, probability, strength=None):
    return Result(
        verdict=verdict,
        probability=probability,
        score=probability,
        method="fusion" if strength else "eer",
        model="en@0",
        reference="model@0",
        language="en",
        words=Words(900, 900, 0),
        warnings=(),
        strength=strength,
    )


def test_a_verdict_is_given_with_its_strength_or_its_method():
    assert sentence(result("same", 0.99, "strong")).startswith("There is strong evidence that one")
    assert sentence(result("same", 0.7)).startswith("By the eer method, one author")


@pytest.mark.parametrize("strength", ["moderate", None])
def test_different_is_said_of_the_style_and_not_of_the_person(strength):
    said = sentence(result("different", 0.02, strength))
    assert "differs in style" in said
    assert "not about conduct" in said


def test_undecided_names_its_lean_only_if_it_has_one():
    assert "leans" not in sentence(result("undecided", 0.55, "weak"))
    assert "leans towards one author" in sentence(result("undecided", 0.8, "weak"))
    assert "leans towards a difference" in sentence(result("undecided", 0.2, "weak"))


def test_a_likelihood_ratio_reads_in_either_direction():
    assert likelihood_ratio(0.301) == "2.0 times more likely if there is one author"
    assert likelihood_ratio(-3.09) == "1,200 times more likely if the authors differ"
    assert likelihood_ratio(0.0) == "equally likely with one author or two"


@given(st.floats(0, 1))
def test_a_probability_is_never_shown_as_certain(probability):
    assert percent(probability) not in ("0%", "0.0%", "100%", "100.0%")


def test_printable_keeps_writing_and_drops_what_a_terminal_obeys():
    assert printable("Zoë 王 نور [/x] क्‍ष") == "Zoë 王 نور [/x] क्‍ष"
    assert printable("a\x1b[2J\x9b\u202e\udce9\nb") == "a\ufffd[2J\ufffd\ufffd\ufffd b"
    assert printable("a\n\rb", keep="\n") == "a\n b"
