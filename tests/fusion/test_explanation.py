"""The explanation is the score."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.methods.samples import crowd, mixed_texts, problem_of, reference_of, verifier, written
from tests.writers import text


@pytest.fixture(scope="module", params=["alone", "folder"])
def ready(request):
    return verifier("fusion", reference_of(crowd()) if request.param == "folder" else None)


def total(parts):
    return sum(part.contribution for part in parts)


def assert_adds_up(finding):
    told = finding.explanation
    assert total(told.terms) + total(told.remainder) == pytest.approx(finding.log10_lr, abs=1e-9)
    assert total(told.families) == pytest.approx(finding.log10_lr, abs=1e-9)


@pytest.mark.parametrize("unknown_writer", [1, 2])
def test_terms_for_and_against_add_up_to_the_ratio(ready, unknown_writer):
    finding = ready.explain(written(1, unknown_writer))
    assert_adds_up(finding)
    terms = finding.explanation.terms
    assert {term.contribution > 0 for term in terms} == {True, False}
    assert {"function words", "punctuation", "word endings", "phrasing"} <= {
        term.family for term in terms
    }
    assert all(term.reference > 0 for term in terms)


@given(st.lists(mixed_texts, min_size=2, max_size=4))
def test_it_adds_up_in_any_script(ready, texts):
    assert_adds_up(ready.explain(problem_of(texts[1:], texts[0])))


def test_a_habit_is_found_where_it_was_typed_and_listed_once(ready):
    def habitual(seed):
        # Curly quotes and hard wraps make the compared text differ from the original.
        return text(1, seed).replace("'", "’").replace(" the ", "\nthe ").replace(". ", "; whilst ")

    problem = problem_of([habitual(0), habitual(1)], habitual(2))
    documents = (problem.unknown, *problem.known)
    terms = ready.explain(problem).explanation.terms
    semicolons = [
        term
        for term in terms
        if term.spans
        and {documents[s.document].text[s.start : s.end].strip() for s in term.spans} == {";"}
    ]
    assert len(semicolons) == 1
    assert semicolons[0].contribution > 0
    assert min(semicolons[0].known, semicolons[0].unknown) > semicolons[0].reference


def test_the_end_of_a_contraction_is_shown_with_its_apostrophe(ready):
    known, unknown = (text(1, seed).replace(" the ", " the cook's ") for seed in (0, 1))
    terms = {term.term for term in ready.explain(problem_of([known], unknown)).explanation.terms}
    assert "'s" in terms
    assert not any(term.split()[0] == "s" for term in terms)


def test_a_shared_passage_is_located_in_both_texts(ready):
    passage = "Discuss whether every harbour town needs its own ferry and who ought to pay for it"
    problem = problem_of([text(1), f"{text(1, 1)} {passage}."], f"{passage}? {text(2)}")
    documents = (problem.unknown, *problem.known)
    [found] = ready.explain(problem).explanation.shared
    assert (found.unknown.document, found.known.document, found.words) == (0, 2, 16)
    for span in (found.unknown, found.known):
        assert documents[span.document].text[span.start : span.end] == passage


def test_windows_show_where_another_hand_takes_over(ready):
    known = [text(1, seed, 900) for seed in range(3)]
    problem = problem_of(known, text(1, 9, 950) + text(2, 9, 950))
    windows = [window.log10_lr for window in ready.explain(problem).explanation.windows]
    assert len(windows) == 6
    assert min(windows[:2]) > max(windows[4:])
