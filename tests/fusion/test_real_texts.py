"""The hardships that once gave confident wrong verdicts, on texts that the models have seen."""

import random

import pytest

from avd.engine.census import in_folder_setting
from avd.evaluation.metrics import auc
from avd.methods.fusion import wording
from avd.methods.interface import Reference
from recipes import corpora
from recipes.fusion.folders import Shape, draw_folder
from recipes.fusion.hardships import across_genres, in_house_style
from recipes.fusion.sources import Source
from tests.methods.samples import verifier


@pytest.fixture(scope="module")
def drawn(shared):
    def draw(name, true):
        source = Source(corpora.Corpus(name), corpora.read_authors(name))
        return draw_folder(source, Shape(60, true=true), random.Random(0))

    return {"mail": draw("en-enron", 0.5), "novels": draw("en-novels", 0)}


def findings(examples, reference=None):
    own, problems = in_folder_setting([example.problem for example in examples])
    return verifier("fusion", reference or own).verify(problems)


def share(found, verdict):
    return sum(finding.verdict == verdict for finding in found) / len(found)


def test_a_folder_of_mail_is_told_apart(drawn):
    found = findings(drawn["mail"])
    assert auc([each.same for each in drawn["mail"]], [each.probability for each in found]) > 0.9
    assert share(found, "undecided") < 0.6


def test_a_reference_of_another_genre_does_not_make_strangers_alike(drawn):
    mail, _ = in_folder_setting([example.problem for example in drawn["mail"]])
    found = findings(drawn["novels"], Reference(mail.documents, exclusive=True))
    assert share(found, "same") <= 0.1
    assert sum("unlike these texts" in " ".join(each.warnings) for each in found) > 50


@pytest.mark.parametrize("seed", range(4))
def test_a_house_style_does_not_make_strangers_alike(drawn, seed):
    styled = in_house_style(drawn["novels"], random.Random(seed))
    assert share(findings(styled, Reference()), "same") <= 0.15


@pytest.mark.parametrize("reference", [None, Reference()], ids=["folder", "alone"])
def test_a_change_of_genre_is_not_taken_for_a_change_of_author(drawn, reference):
    found = findings(across_genres(drawn["mail"], drawn["novels"], random.Random(0)), reference)
    assert share(found, "different") <= 0.15
    assert sum(wording.GENRES_DIFFER in each.warnings for each in found) > len(found) / 2
