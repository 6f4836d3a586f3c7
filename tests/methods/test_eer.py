import math
from collections import Counter
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from avd.methods.eer.ensemble import Rule
from avd.methods.eer.evidence import largest_differences
from avd.methods.eer.features import GRID, Cell
from avd.methods.eer.similarity import similarities
from tests.methods import readings
from tests.methods.samples import examples, mixed_texts, problem_of, verifier, written


def rule(category, n, k):
    return Rule(category, n, k, threshold=0.5, accuracy=0.5, spread=1)


def test_the_grid_is_the_papers():
    sizes = Counter(cell.category for cell in GRID)
    assert list(sizes.values()) == [10, 10, 10, 4, 4, 12, 12, 16, 16]


@given(st.lists(mixed_texts, min_size=1, max_size=2), mixed_texts)
def test_every_cell_agrees_with_the_plain_reading_in_every_script(known, unknown):
    problem = problem_of(known, unknown)
    joined = " ".join(one.plain for one in sorted(problem.known, key=lambda one: one.digest))
    expected = [readings.eer_similarity(joined, problem.unknown.plain, *cell) for cell in GRID]
    found = [None if math.isnan(value) else value for value in similarities(problem, GRID)]
    assert found == pytest.approx(expected, abs=1e-12)


def test_cells_may_be_asked_for_in_any_order():
    problem = written(1, 2, words=100)
    assert similarities(problem, GRID[::-1])[::-1] == similarities(problem, GRID)


def test_case_is_kept_and_tokens_are_split_on_white_space():
    cell = [Cell("F4", 0, 4)]
    assert similarities(problem_of(["cat dog"], "cat\n\t dog"), cell) == [1]
    assert similarities(problem_of(["cat dog"], "Cat dog,"), cell) == [1 / 3]


@pytest.mark.parametrize("language", ["en", "el", "es", "nl"])
def test_the_verdict_is_the_majority_of_the_ensemble(language):
    ready = verifier("eer", language=language)
    for example in examples(6):
        finding = ready.explain(example.problem)
        votes = finding.explanation.votes
        assert [vote.category for vote in votes] == [f"F{number}" for number in range(1, 10)]
        for vote in votes:
            assert (vote.verdict == "same") == (vote.similarity > vote.threshold)
        counted = [vote.verdict == "same" for vote in votes if vote.in_ensemble]
        assert len(counted) % 2 == 1
        assert (finding.verdict == "same") == median(counted)


def test_a_text_without_punctuation_does_not_vote_on_punctuation():
    finding = verifier("eer").explain(problem_of(["one two three"], "four five six"))
    assert finding.explanation.votes[0].verdict == "undecided"


def test_thresholds_from_other_languages_come_with_a_warning():
    [finding] = verifier("eer", language="mul").verify([written(1, 1)])
    assert "other languages" in finding.warnings[0]


@pytest.mark.parametrize(
    ("cell", "term", "spelled"),
    [
        (("F1", 2, 0), ",!", ", red  fox!"),
        (("F2", 9, 0), "␣red␣fox!", " red  fox!"),
        (("F3", 50, 0), "Quick,", "Quick,"),
        (("F4", 0, 2), "Qu", "Qu"),
        (("F5", 0, 2), "x!", "x!"),
        (("F6", 2, 1), "r f", "red  f"),
        (("F7", 2, 2), "ed x!", "ed  fox!"),
        (("F8", 1, 2), "f…x!", "fox!"),
        (("F9", 2, 1), "ed f", "ed  f"),
    ],
)
def test_each_categorys_features_are_spelled_and_located(cell, term, spelled):
    problem = problem_of(["aaaa; aaa;"], "Quick, red  fox!")
    terms = {found.term: found for found in largest_differences(problem, [rule(*cell)])}
    [span] = terms[term].spans
    assert (span.document, problem.unknown.text[span.start : span.end]) == (0, spelled)


def test_contributions_are_shares_of_the_distance_largest_first():
    problem = problem_of(["b b", "a b c"], "a a a b")
    terms = largest_differences(problem, [rule("F4", 0, 1)])
    assert [term.term for term in terms] == ["a", "b", "c"]
    assert [term.contribution for term in terms] == pytest.approx([0.5, 0.35 / 1.1, 0.2 / 1.1])
    assert [(s.document, s.start) for s in terms[1].spans] == [(0, 6), (1, 0), (1, 2), (2, 2)]
