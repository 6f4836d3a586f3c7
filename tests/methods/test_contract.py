"""What every method in the registry promises."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import pytest

from avd.documents.document import Document
from avd.evaluation.metrics import auc
from avd.methods.interface import Problem, Reference, ReferenceDocument
from avd.methods.registry import METHODS
from avd.models.catalogue import model_folders
from tests.methods.samples import crowd, examples, problem_of, reference_of, verifier, written
from tests.writers import text

AWKWARD = {
    "one word": (["Hello"], "Goodbye"),
    "no punctuation": (["one two three two one " * 20], "three four five four " * 20),
    "identical": ([text(1)], text(1)),
    "one long token": (["x" * 5000], "y" * 5000),
    "digits": (["1 2 3 4 " * 30], "5 6 7 " * 30),
    "Chinese": (["我们今天去图书馆看书，然后回家。" * 20], "他们明天在学校里学习，不回家。" * 20),
    "Devanagari": (["मैं आज किताब पढ़ रहा हूँ। " * 20], "वह कल स्कूल में नहीं था। " * 20),
    "long against short": ([text(2, words=15_000)], text(2, 1, words=30)),
}


@pytest.fixture(scope="module", params=METHODS)
def name(request):
    return request.param


@pytest.fixture(scope="module", params=["alone", "folder"])
def reference(request):
    return reference_of(crowd()) if request.param == "folder" else Reference()


@pytest.fixture(scope="module")
def ready(name, reference):
    return verifier(name, reference)


@pytest.fixture(scope="module")
def labelled():
    return examples(40, words=600)


@pytest.fixture(scope="module")
def problems(labelled):
    return [example.problem for example in labelled]


def assert_equal(findings, expected):
    assert [(f.verdict, f.warnings) for f in findings] == [
        (f.verdict, f.warnings) for f in expected
    ]
    assert [f.probability for f in findings] == pytest.approx(
        [f.probability for f in expected], abs=1e-5
    )


def assert_sound(finding):
    assert type(finding.probability) is float
    assert 0 < finding.probability < 1
    side = "same" if finding.probability > 0.5 else "different"
    assert finding.verdict in ("undecided", side)
    assert finding.probability != 0.5 or finding.verdict == "undecided"


def test_true_authors_outscore_others(ready, labelled, problems):
    findings = ready.verify(problems)
    assert auc([e.same for e in labelled], [f.probability for f in findings]) > 0.75
    for finding in findings:
        assert_sound(finding)


def test_no_problems_get_no_findings(ready):
    assert ready.verify([]) == []


def test_a_finding_does_not_depend_on_the_rest_of_the_chunk(ready, problems):
    together = ready.verify(problems)
    assert_equal([ready.verify([problem])[0] for problem in problems], together)
    assert_equal(ready.verify(problems[::-1])[::-1], together)


def test_a_new_verifier_gives_the_same_findings(name, reference, ready, problems):
    assert_equal(verifier(name, reference).verify(problems[:6]), ready.verify(problems[:6]))


def test_threads_share_a_verifier(name, reference, ready, problems):
    with ThreadPoolExecutor(4) as pool:
        chunks = pool.map(verifier(name, reference).verify, [[one] for one in problems])
    assert_equal([finding for [finding] in chunks], ready.verify(problems))


def test_the_order_and_names_of_known_documents_do_not_matter(ready):
    problem = written(3, 3, known=4)
    shuffled = random.Random(1).sample(problem.known, 4)
    renamed = tuple(Document(f"{number}.txt", one.text) for number, one in enumerate(shuffled))
    assert_equal(ready.verify([replace(problem, known=renamed)]), ready.verify([problem]))


def test_line_ends_do_not_matter(ready):
    known, unknown = text(4), text(4, 1)
    windows = problem_of([known.replace("\n", "\r\n")], unknown.replace("\n", "\r\n"))
    assert_equal(ready.verify([windows]), ready.verify([problem_of([known], unknown)]))


def test_a_persons_own_documents_are_not_evidence_against_them(name):
    problem = written(6, 6)
    others = [Document("other", text(6, seed)) for seed in range(20, 26)]
    entries = [ReferenceDocument(one, f"alias {n}") for n, one in enumerate(others)]
    entries += [ReferenceDocument(one, "candidate") for one in problem.known]
    entries += [ReferenceDocument(problem.unknown, None)]
    clean = reference_of(crowd())
    mixed = sorted([*clean.documents, *entries], key=lambda entry: entry.document.digest)
    problem = Problem(problem.known, problem.unknown, frozenset(one.digest for one in others))
    [without] = verifier(name, clean).verify([problem])
    [within] = verifier(name, Reference(tuple(mixed))).verify([problem])
    assert within.verdict == without.verdict
    assert within.probability == pytest.approx(without.probability, abs=0.05)


def test_near_copies_of_its_texts_in_the_reference_are_not_evidence(name):
    problem = written(6, 6)
    copies = [[f"Draft two. {one.text} The end."] for one in (*problem.known, problem.unknown)]
    [without] = verifier(name, reference_of(crowd(4))).verify([problem])
    [within] = verifier(name, reference_of(crowd(4) + copies)).verify([problem])
    assert within.verdict == without.verdict
    assert within.probability == pytest.approx(without.probability, abs=0.05)


def test_an_explanation_comes_with_the_same_finding(ready, problems):
    explained = [ready.explain(problem) for problem in problems[:4]]
    assert_equal(explained, ready.verify(problems[:4]))
    for finding in explained:
        assert finding.explanation.terms
        assert any(term.spans for term in finding.explanation.terms)


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_texts_get_a_sound_finding_and_explanation(ready, case):
    problem = problem_of(*AWKWARD[case])
    finding = ready.explain(problem)
    assert_sound(finding)
    assert_equal([finding], ready.verify([problem]))
    documents = (problem.unknown, *problem.known)
    for term in finding.explanation.terms:
        assert math.isfinite(term.contribution + term.known + term.unknown)
        for span in term.spans:
            assert 0 <= span.start < span.end <= len(documents[span.document].text)
    assert msgspec.msgpack.encode(finding.explanation)


def test_a_few_words_are_never_decided_without_a_warning(ready):
    [finding] = ready.verify([problem_of([text(1)], "It was the best of days, the very best.")])
    assert finding.verdict == "undecided" or finding.warnings


@pytest.mark.parametrize("language", model_folders())
def test_every_shipped_model_serves_every_method(name, language):
    assert_sound(verifier(name, language=language).explain(written(1, 1, words=200)))
