"""What `fusion` promises beyond the contract of every method."""

import statistics
from dataclasses import replace

import pytest

from avd.documents.document import Document
from avd.evaluation.metrics import auc
from avd.methods.fusion import wording
from avd.methods.fusion.method import Fusion
from avd.methods.interface import Problem, Reference
from avd.models.catalogue import load_model
from avd.options import Options
from tests.methods.samples import crowd, examples, problem_of, reference_of, verifier, written
from tests.writers import text

CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")


@pytest.fixture(scope="module")
def in_folder():
    return verifier("fusion", reference_of(crowd(40)))


@pytest.fixture(scope="module", params=["alone", "folder"])
def ready(request, in_folder):
    return in_folder if request.param == "folder" else verifier("fusion")


def ratios(ready, problems):
    return [finding.log10_lr for finding in ready.verify(problems)]


def test_the_probability_is_the_ratio_at_even_odds(ready):
    for finding in ready.verify([example.problem for example in examples(10)]):
        odds = finding.probability / (1 - finding.probability)
        assert odds == pytest.approx(10**finding.log10_lr)
        assert finding.strength == wording.strength(finding.log10_lr)


def test_no_amount_of_text_takes_the_ratio_past_what_calibration_supports(in_folder):
    limits = Fusion(load_model("en").parameters("fusion")).calibrations["folder"].limits
    found = ratios(in_folder, [written(1, other, known=4, words=6000) for other in (1, 2)])
    assert limits.lowest <= found[1] < 0 < found[0] <= limits.highest <= 3


@pytest.mark.parametrize("language", ["de", "el", "en", "es", "fr", "it", "nl", "pl", "pt", "mul"])
def test_each_model_can_reach_both_verdicts_in_a_folder(language):
    limits = Fusion(load_model(language).parameters("fusion")).calibrations["folder"].limits
    assert limits.lowest <= limits.different < -0.47 < 0.47 < limits.same <= limits.highest


def test_less_text_is_weaker_evidence_and_the_result_says_so(in_folder):
    def strength(words):
        problems = [problem_of([text(w)], text(w, 1, words)) for w in range(20)]
        return statistics.mean(ratios(in_folder, problems))

    assert 0 < strength(30) < strength(50) < 1 < strength(600)
    [short] = in_folder.verify([problem_of([text(1)], text(1, 1, 60))])
    assert any("The unknown is short" in warning for warning in short.warnings)


def test_the_pan_band_decides_more_with_the_same_probabilities():
    problems = [example.problem for example in examples(60, words=100)]
    careful, pan = (
        verifier("fusion", reference_of(crowd()), band=band).verify(problems)
        for band in ("careful", "pan")
    )
    assert [each.probability for each in careful] == [each.probability for each in pan]
    changed = [(c.verdict, p.verdict) for c, p in zip(careful, pan, strict=True) if c != p]
    assert changed
    assert {verdict for verdict, _ in changed} == {"undecided"}


def test_a_passage_that_both_sides_share_is_reported_and_is_no_evidence(ready):
    question = text(900, words=400)
    plain = [problem_of([text(w)], text(w + 100)) for w in range(10)]
    pasted = [problem_of([question + text(w)], question + text(w + 100)) for w in range(10)]
    findings = ready.verify(pasted)
    assert [each.log10_lr for each in findings] == pytest.approx(ratios(ready, plain), abs=0.1)
    for finding in findings:
        assert finding.shared_words >= 400
        assert "word for word" in finding.warnings[0]


def test_a_resubmission_is_undecided(ready):
    [finding] = ready.verify([problem_of([text(1), text(1, 1)], "Second try. " + text(1))])
    assert (finding.verdict, finding.log10_lr) == ("undecided", 0)


def test_a_known_document_by_someone_else_is_pointed_out(in_folder):
    def named(writer, last):
        known = [Document(f"folder/{seed}.txt", text(writer, seed)) for seed in range(3)]
        known.append(Document("folder/odd.txt", text(last, 3)))
        [finding] = in_folder.verify([Problem(tuple(known), Document("new", text(writer, 9)))])
        return [warning for warning in finding.warnings if "unlike the other known" in warning]

    planted = [named(writer, writer + 100) for writer in range(20)]
    assert sum(found == [wording.misfit("odd.txt")] for found in planted) >= 10
    assert all(found in ([], [wording.misfit("odd.txt")]) for found in planted)
    assert not any(named(writer, writer) for writer in range(20))


def test_a_given_reference_of_too_few_writers_is_not_replaced_in_silence():
    ready = verifier("fusion", reference_of(crowd(2), exclusive=True))
    [finding] = ready.verify([written(1, 1)])
    assert (finding.verdict, finding.log10_lr) == ("undecided", 0)
    assert wording.NO_REFERENCE in finding.warnings


def test_a_folder_of_too_few_other_writers_is_the_same_as_none():
    problems = [written(1, 1), written(2, 3)]
    few = verifier("fusion", reference_of(crowd(2)))
    assert ratios(few, problems) == ratios(verifier("fusion"), problems)


def test_a_changed_reference_is_answered_as_by_a_new_method():
    method = Fusion(load_model("en").parameters("fusion"))
    problems = [written(1, 1), written(2, 3)]
    method.prepare(reference_of(crowd(12)), Options())
    # The same texts under other authors, less two writers and plus two.
    changed = reference_of(crowd(12, first=502))
    fresh = verifier("fusion", changed)
    assert ratios(method.prepare(changed, Options()), problems) == ratios(fresh, problems)


def test_a_language_without_a_model_is_learned_from_the_reference():
    def foreign(document):
        return Document(document.name, document.text.lower().translate(CYRILLIC))

    labelled = examples(40, words=600)
    problems = [
        Problem(tuple(map(foreign, each.problem.known)), foreign(each.problem.unknown))
        for each in labelled
    ]
    entries = reference_of(crowd()).documents
    reference = Reference(tuple(replace(each, document=foreign(each.document)) for each in entries))
    learned = ratios(verifier("fusion", reference, "mul"), problems)
    assert auc([each.same for each in labelled], learned) > 0.95
    for finding in verifier("fusion", language="mul").verify(problems):
        assert finding.verdict == "undecided"
        assert any("No model covers this language" in warning for warning in finding.warnings)
