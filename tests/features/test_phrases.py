from avd.features.phrases import Sketches, sketch, word_runs
from tests.writers import text


def sketched(content):
    return sketch(word_runs(content))


def test_runs_ignore_case_and_punctuation_but_not_order():
    [run] = word_runs("one two three four five six seven eight")
    assert word_runs("One, two; THREE four - five six seven... eight!").tolist() == [run]
    assert word_runs("one three two four five six seven eight").tolist() != [run]
    assert not len(word_runs("one two three four five six seven"))


def test_edited_copies_and_parts_are_found_and_a_writers_other_texts_are_not():
    original = text(1)
    texts = [text(1, 1), original.replace(" the ", " a ", 5), text(2), text(3) + original]
    assert Sketches(list(map(sketched, texts))).near_copies(sketched(original)).tolist() == [1, 3]


def test_one_phrase_repeated_does_not_make_a_copy():
    for number in range(50):
        refrain = f"la{number} " * 40
        others = Sketches([sketched(text(1, words=100) + refrain)])
        assert not len(others.near_copies(sketched(text(2, words=100) + refrain)))
