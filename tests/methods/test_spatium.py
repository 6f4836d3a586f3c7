from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from avd.methods.interface import Parameters, Reference, ReferenceDocument
from avd.methods.spatium.freezing import freeze, thaw
from avd.methods.spatium.impostors import gather_impostors
from avd.methods.spatium.terms import select_terms
from avd.models.catalogue import load_model
from avd.options import Options, SpatiumSettings
from tests.methods import readings
from tests.methods.samples import (
    crowd,
    document,
    mixed_texts,
    problem_of,
    reference_of,
    verifier,
    written,
)
from tests.writers import text


def hundred_words(name, the, of, to, and_):
    """The poster's four terms at these counts, among words that occur once."""
    words = ["the"] * the + ["of"] * of + ["to"] * to + ["and"] * and_
    return " ".join(words + [f"{name}{number}" for number in range(100 - len(words))])


UNKNOWN, KNOWN = hundred_words("u", 9, 6, 3, 2), hundred_words("k", 9, 6, 4, 3)
CANDIDATES = [
    hundred_words("a", 9, 6, 0, 4),
    hundred_words("b", 10, 6, 1, 2),
    hundred_words("c", 6, 4, 5, 0),
]


def explain(problem, sets, **settings):
    ready = verifier("spatium", reference_of(sets, True), spatium=SpatiumSettings(**settings))
    return ready.explain(problem)


def test_the_posters_table():
    problem = problem_of([KNOWN], UNKNOWN)
    singly = [explain(problem, [[one]], m=1, r=1).explanation.impostors for one in CANDIDATES]
    assert [singly[0].known, *(one.impostors[0] for one in singly)] == pytest.approx(
        [0.02, 0.05, 0.03, 0.09], abs=1e-12
    )
    finding = explain(problem, [[one] for one in CANDIDATES], r=1)
    assert finding.verdict == "same"
    assert finding.explanation.impostors.ratio == pytest.approx(0.02 / 0.03)
    table = {t.term: (t.unknown, t.known, *t.impostors) for t in finding.explanation.terms}
    assert table == {
        "the": (0.09, 0.09, 0.10),
        "of": (0.06, 0.06, 0.06),
        "to": (0.03, 0.04, 0.01),
        "and": (0.02, 0.03, 0.02),
    }
    shares = {term.term: term.contribution for term in finding.explanation.terms}
    assert shares == pytest.approx({"the": 0, "of": 0, "to": 0.5, "and": 0.5})


@pytest.mark.parametrize(
    ("known", "impostor", "band", "verdict"),
    [
        (KNOWN, CANDIDATES[1], 0.3, "same"),
        (KNOWN, CANDIDATES[1], 0.4, "undecided"),
        (CANDIDATES[1], KNOWN, 0.4, "different"),
        (CANDIDATES[1], KNOWN, 0.6, "undecided"),
    ],
)
def test_the_band_decides_the_verdict_but_not_the_probability(known, impostor, band, verdict):
    problem = problem_of([known], UNKNOWN)
    finding = explain(problem, [[impostor]], m=1, band=band)
    assert finding.verdict == verdict
    assert finding.probability == explain(problem, [[impostor]], m=1).probability != 0.5


@given(st.lists(mixed_texts, min_size=6, max_size=6), st.integers(1, 12))
def test_it_agrees_with_the_plain_reading_in_every_script(texts, most):
    assume(len({document(content).digest for content in texts}) == 6)
    runs = [set(readings.grams(readings.tokens(" ".join(s)), 8)) for s in (texts[:3], texts[3:])]
    assume(runs[0].isdisjoint(runs[1]))
    unknown, *plain = (document(content).plain for content in texts)
    explanation = explain(
        problem_of(texts[1:3], texts[0]), [texts[3:5], texts[5:]], m=2, terms=most
    ).explanation
    assert len(explanation.terms) == len(readings.spatium_terms(unknown, most))
    known, *impostors = (
        readings.spatium_distance(unknown, some, most)
        for some in (plain[:2], plain[2:4], plain[4:])
    )
    assert explanation.impostors.known == pytest.approx(known)
    assert explanation.impostors.impostors == pytest.approx([min(impostors)] * 5)


def test_a_chunk_agrees_with_the_plain_reading_given_its_draw():
    sets = crowd(8, documents=1)
    reference, settings = reference_of(sets, True), SpatiumSettings(terms=40)
    problems = [written(writer, writer % 3, words=150) for writer in range(35)]
    impostors = gather_impostors(reference, Parameters())
    numbered = {impostors.holders[document(one).digest][0]: [one] for [one] in sets}
    groups = verifier("spatium", reference, spatium=settings).compare(problems)
    draws = np.concatenate([group.draw.impostors for group in groups])
    ratios = np.concatenate([group.ratios for group in groups])
    for row in (0, 1, 31, 32, 34):
        known = [one.plain for one in problems[row].known]
        rounds = [[numbered[number] for number in drawn] for drawn in draws[row]]
        expected = readings.spatium_ratio(problems[row].unknown.plain, known, rounds, 40)
        assert ratios[row] == pytest.approx(expected)


def test_long_texts_agree_with_the_plain_reading():
    known, unknown = text(1, words=12_000), text(2, words=7_000)
    distances = explain(problem_of([known], unknown), crowd(3), terms=50).explanation.impostors
    assert distances.known == pytest.approx(readings.spatium_distance(unknown, [known], 50))


def test_the_draw_is_even_and_without_replacement():
    reference = reference_of(crowd(10, documents=1))
    ready = verifier("spatium", reference, spatium=SpatiumSettings(r=1000))
    [drawn] = ready.compare([written(1, 1)])[0].draw.impostors
    assert all(len(set(round_)) == 3 for round_ in drawn.tolist())
    assert np.bincount(drawn.ravel()) == pytest.approx([300] * 10, abs=50)


def test_impostors_with_as_many_documents_are_preferred():
    reference = reference_of(crowd(15, documents=1) + crowd(15, documents=2, first=600))
    impostors = gather_impostors(reference, load_model("en").parameters("spatium"))
    problems = [written(1, 1, known) for known in (1, 2, 3)]
    eligible = impostors.eligible(problems, select_terms(problems, 200), SpatiumSettings())
    assert [set(impostors.documents[row]) for row in eligible] == [{1}, {2}, {1, 2}]


def test_other_unknowns_stand_in_where_known_sets_are_few():
    entries = tuple(ReferenceDocument(document(text(writer)), None) for writer in range(7, 10))
    [finding] = verifier("spatium", Reference(entries)).verify([written(1, 1)])
    assert finding.warnings == ()


def test_a_lone_problem_is_warned_that_its_impostors_are_the_models():
    [finding] = verifier("spatium").verify([written(1, 1)])
    assert "Impostors came from the model" in finding.warnings[0]


@pytest.mark.parametrize("own_reference", [False, True])
def test_without_impostors_it_is_undecided_and_says_what_to_do(own_reference):
    problem = written(1, 1)
    reference = reference_of([[one.text for one in problem.known]] if own_reference else [])
    finding = verifier("spatium", reference, language="mul").explain(problem)
    assert (finding.verdict, finding.probability) == ("undecided", 0.5)
    assert "--reference" in finding.warnings[0]


def test_an_unknown_with_no_repeated_token_is_undecided():
    finding = explain(problem_of([KNOWN], "each word comes once"), [[one] for one in CANDIDATES])
    assert (finding.verdict, finding.probability) == ("undecided", 0.5)
    assert "twice" in finding.warnings[0]


def test_spans_point_at_the_term_in_the_original_text():
    quoted = "The cat, the dog.\n\nReferences\n\nSmith, J. (2001). The cat. London: Press.\n"
    problem = problem_of(["Ο λόγος, the word", text(1, words=150) + quoted], text(2, words=150))
    documents = (problem.unknown, *problem.known)
    terms = explain(problem, crowd(3)).explanation.terms
    assert {span.document for term in terms for span in term.spans} == {0, 1, 2}
    for term in terms:
        assert {documents[s.document].text[s.start : s.end].lower() for s in term.spans} == {
            term.term
        }


@pytest.mark.parametrize("people", [0, 2, 20])
def test_a_frozen_reference_gives_the_same_explanation(people):
    problem, options = written(1, 1), Options(method="spatium")
    reference = reference_of([*crowd(people), [one.text for one in problem.known]])
    parameters = load_model("en").parameters("spatium")
    frozen = freeze(parameters, reference, problem, options)
    again = thaw(parameters, frozen, options).explain(replace(problem, own=frozenset()))
    assert again == verifier("spatium", reference).explain(problem)
    assert len(frozen.arrays["terms"]) == len(again.explanation.terms) + 1
