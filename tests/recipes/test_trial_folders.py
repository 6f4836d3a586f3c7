"""The folders that fusion is calibrated and measured on."""

import random

import pytest

from avd.documents.document import Document
from recipes.corpora import Corpus
from recipes.fusion.folders import Shape, draw_folder
from recipes.fusion.sources import Source
from tests.writers import text


@pytest.fixture(scope="module")
def source():
    authors = {
        str(writer): [Document(f"{writer}/{n}", text(writer, n, 700)) for n in range(6)]
        for writer in range(12)
    }
    return Source(Corpus("en-synthetic"), authors)


def author(document):
    return document.name.partition("/")[0]


@pytest.mark.parametrize(
    "shape",
    [
        Shape(30, words=300),
        Shape(10, words=300, authors=3, impostors="one another"),
        Shape(10, words=300, impostors="same topic"),
        Shape(10, words=300, authors=1, one_known_set=True),
    ],
)
def test_labels_are_true_and_no_passage_serves_twice(source, shape):
    drawn = draw_folder(source, shape, random.Random(0))
    assert {example.same for example in drawn} == {True, False}
    for example in drawn:
        known, unknown = example.problem.known, example.problem.unknown
        assert ({author(each) for each in known} == {author(unknown)}) == example.same
        assert len({each.name for each in (*known, unknown)}) == len(known) + 1
    sets = {example.problem.known for example in drawn}
    used = [each.digest for known in sets for each in known]
    used += [example.problem.unknown.digest for example in drawn]
    assert len(used) == len(set(used))
    assert (len(sets) == 1) == shape.one_known_set


@pytest.mark.parametrize("true", [0, 1])
def test_a_folder_can_be_of_one_label_with_short_unknowns(source, true):
    drawn = draw_folder(source, Shape(8, true=true, unknown_words=50), random.Random(0))
    assert [example.same for example in drawn] == [true] * 8
    assert all(len(example.problem.unknown.text.split()) == 50 for example in drawn)
