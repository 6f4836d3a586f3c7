import pytest
from hypothesis import given
from hypothesis import strategies as st

from avd.documents.document import Document
from avd.training.examples import Example, cut_passages, draw_examples, labels_of
from avd.training.folds import split_folds
from tests.methods.samples import problem_of
from tests.writers import text


def corpus(sizes, words=60):
    return {
        f"a{writer}": [Document(f"a{writer}/{n}", text(writer, n, words)) for n in range(size)]
        for writer, size in enumerate(sizes)
    }


def source(document):
    return document.name.split("#")[0]


def author(document):
    return document.name.split("/")[0]


def links(examples, rows):
    return {
        key
        for row in rows
        for key in (
            *examples[row].authors,
            *(one.digest for one in (*examples[row].problem.known, examples[row].problem.unknown)),
        )
    }


@given(st.lists(st.integers(1, 4), max_size=8), st.integers(0, 30), st.integers(0, 5))
def test_drawn_problems_are_balanced_and_rightly_labelled(sizes, most, seed):
    examples = draw_examples(corpus(sizes), most, words=25, seed=seed)
    assert len(examples) <= most
    assert 2 * labels_of(examples).sum() == len(examples)
    assert bool(examples) == (most >= 2 and len(sizes) >= 2 and max(sizes) >= 2)
    for example in examples:
        known, unknown = example.problem.known, example.problem.unknown
        [candidate] = set(map(author, known))
        assert example.same == (author(unknown) == candidate)
        assert example.same == (unknown.digest in example.problem.own)
        assert example.authors == {candidate, author(unknown)}
        assert len({*map(source, known), source(unknown)}) == len(known) + 1


def test_the_draw_depends_on_the_seed_and_not_on_the_order_of_authors():
    authors = corpus([3] * 6)
    backwards = dict(reversed(authors.items()))
    assert draw_examples(authors, 20) == draw_examples(backwards, 20)
    assert draw_examples(authors, 20) != draw_examples(authors, 20, seed=1)


def test_every_author_is_used_before_any_is_used_again():
    examples = draw_examples(corpus([9, 2, 2, 2]), 8)
    assert len({author(example.problem.known[0]) for example in examples}) == 4


def test_passages_keep_every_word_and_are_about_the_length_asked_for():
    book = Document("book", text(1, words=1000))
    passages = cut_passages(book, 300)
    assert [word for one in passages for word in one.text.split()] == book.text.split()
    assert [one.words for one in passages] == pytest.approx([335] * 3, abs=30)


def test_a_drawn_corpus_splits_by_author_with_nothing_lost():
    examples = draw_examples(corpus([3] * 20), 120)
    folds = split_folds(examples)
    assert sorted(row for fold in folds for row in fold.test) == list(range(120))
    for fold in folds:
        assert (len(fold.test), len(fold.train)) == (24, 96)
        assert not links(examples, fold.train) & links(examples, fold.test)


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40), st.booleans()), min_size=1))
def test_no_text_is_on_both_sides_of_a_fold(rows):
    examples = [Example(problem_of([f"text {a}"], f"text {b}"), same) for a, b, same in rows]
    folds = split_folds(examples)
    tested = [row for fold in folds for row in fold.test]
    assert len(tested) == len(set(tested))
    for fold in folds:
        assert not links(examples, fold.train) & links(examples, fold.test)
        assert set(labels_of(examples)[fold.train]) == {True, False}


def test_near_copies_stay_on_one_side_but_a_shared_question_links_nobody():
    question = text(99, words=60)
    examples = [
        Example(
            problem_of([f"Draft {n}. {text(n // 2, words=300)}"], question + text(n, 1)), n % 2 == 0
        )
        for n in range(20)
    ]
    folds = split_folds(examples)
    assert [(len(fold.test), len(fold.train)) for fold in folds] == [(4, 16)] * 5
    assert all(row ^ 1 in fold.test for fold in folds for row in fold.test)


def test_one_long_chain_of_shared_texts_is_still_cross_validated():
    examples = [Example(problem_of([f"text {n}"], f"text {n + 1}"), n % 2 == 0) for n in range(50)]
    folds = split_folds(examples)
    assert [len(fold.test) for fold in folds] == [10] * 5
    assert min(len(fold.train) for fold in folds) >= 36
