"""Training starts from the shipped model."""

import numpy as np
import pytest

from avd.engine.census import in_folder_setting
from avd.evaluation.metrics import cllr
from avd.methods.fusion.method import Fusion
from avd.methods.fusion.profiles import authors_holding, unpack_profiles
from avd.methods.fusion.texts import Texts
from avd.methods.interface import Reference
from avd.models.catalogue import load_model
from avd.options import Options
from avd.training.examples import Example, labels_of
from avd.training.folds import split_folds
from avd.training.fusion import adapt
from avd.training.fusion.people import people_of
from avd.training.lesson import Lesson
from tests.methods.samples import document, examples, problem_of
from tests.writers import text


@pytest.fixture(scope="module")
def base():
    return load_model("en").parameters("fusion")


@pytest.fixture(scope="module")
def labelled():
    return examples(80, words=200)


def train(base, lesson):
    reference, problems = in_folder_setting([example.problem for example in lesson])
    return adapt.train(base, Lesson(problems, labels_of(lesson), split_folds(lesson), reference))


def loss(parameters, tested, alone=False):
    reference, problems = in_folder_setting([example.problem for example in tested])
    ready = Fusion(parameters).prepare(Reference() if alone else reference, Options())
    return cllr(labels_of(tested), [finding.probability for finding in ready.verify(problems)])


def test_twenty_problems_help_a_lone_problem_of_their_kind(base, labelled):
    trained = train(base, labelled[:20]).parameters
    assert loss(trained, labelled[20:], alone=True) < loss(base, labelled[20:], alone=True) - 0.1


def test_twenty_problems_with_labels_by_chance_do_not_make_it_worse_than_silence(base, labelled):
    labels = np.random.default_rng(0).permutation([True, False] * 10).tolist()
    muddled = [Example(each.problem, same) for each, same in zip(labelled, labels, strict=False)]
    assert loss(train(base, muddled).parameters, labelled[20:]) < 0.8


def test_a_model_keeps_no_feature_that_few_people_use(base, labelled):
    held = authors_holding(unpack_profiles(train(base, labelled[:20]).parameters.arrays))
    assert held[held > 0].min() >= 3


@pytest.mark.parametrize("in_workspace", [False, True])
def test_a_persons_stored_documents_are_not_their_reference(base, labelled, in_workspace):
    theirs = [text(999, seed, 200) for seed in range(6)]
    trained = train(base, [*labelled[:20], Example(problem_of(theirs[:5], theirs[5]), True)])
    problem = problem_of(theirs[:1], text(999, 50, 200))
    reference = in_folder_setting([problem])[0] if in_workspace else Reference()
    method = Fusion(trained.parameters)
    lexicon, profiles = method.read(reference)
    cohort = method.prepare(reference, Options()).cohort
    [eligible] = cohort.eligible([problem], Texts([problem], lexicon, cohort.columns))
    dropped = {each.digest for each, free in zip(profiles, eligible, strict=True) if not free}
    assert dropped - {problem.unknown.digest} == {document(each).digest for each in theirs}


def test_people_are_pieced_together_from_shared_documents_and_true_labels():
    problems = [problem_of(["a", "b"], "c"), problem_of(["c", "d"], "e"), problem_of(["f"], "a")]
    people = people_of(problems, [True, False, False]).values()
    assert sorted("".join(sorted(each.text for each in theirs)) for theirs in people) == [
        "abcd",
        "e",
        "f",
    ]
