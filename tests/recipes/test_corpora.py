import pytest

from avd.documents.document import Document
from recipes import corpora
from tests.writers import text

pytestmark = pytest.mark.usefixtures("shared")


def test_every_corpus_has_a_credit_and_the_held_out_are_not_offered():
    offered = corpora.pan_sets() + corpora.author_corpora()
    assert {corpus.language for corpus in offered} == set(corpora.LANGUAGES)
    assert all(corpus.credit for corpus in offered)
    assert not [c for c in offered if c.name in corpora.HELD_OUT or "/test/" in c.name]


def test_near_copies_and_parts_of_test_documents_overlap():
    words = corpora.read_examples("pan14/test/dutch-essays")[0].problem.unknown.plain.split()
    edited = " ".join("ANDERS" if n % 20 == 0 else word.upper() for n, word in enumerate(words))
    within_a_book = text(1, words=5000) + " ".join(words[:100])
    assert corpora.overlaps_test(Document("edited", edited), "nl")
    assert corpora.overlaps_test(Document("book", within_a_book), "nl")
    assert not corpora.overlaps_test(Document("other", text(1)), "nl")


def test_training_examples_hold_no_test_document():
    def digests(examples):
        return {one.digest for e in examples for one in (*e.problem.known, e.problem.unknown)}

    corpus = corpora.Corpus("pan15/train/dutch")
    test = digests(corpora.read_examples("pan14/test/dutch-essays"))
    kept = digests(corpora.training_examples(corpus))
    assert test & digests(corpora.read_examples(corpus.name))
    assert kept
    assert not test & kept
