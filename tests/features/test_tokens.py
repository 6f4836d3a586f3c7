import numpy as np
import pytest
from hypothesis import given

from avd.features.runs import count_runs, rank_by_frequency
from avd.features.tokens import tokenise
from tests.methods import readings
from tests.methods.samples import mixed_texts


def spelled(text):
    tokens = tokenise(text)
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It's 42, x-ray...", "It ' s 42 , x - ray . . ."),
        ("Ο λόγος· ναι;", "Ο λόγος · ναι ;"),
        ("Это — мир!", "Это — мир !"),
        ("मैं हिन्दी पढ़ता हूँ।", "मैं हिन्दी पढ़ता हूँ ।"),
        ("我们读书。OK了", "我 们 读 书 。 OK 了"),
        ("これは本です", "こ れ は 本 で す"),
        ("한국어 문장", "한국어 문장"),
        ("كَتَبَ الولد، ثم", "كَتَبَ الولد ، ثم"),
        ("می\u200cخواهم بروم", "می\u200cخواهم بروم"),
        ("กินข้าว", "กิ น ข้ า ว"),
        ("cafe\u0301 noir", "cafe\u0301 noir"),
        ("good❤\ufe0fday 😀", "good ❤\ufe0f day 😀"),
        ("a\xa0b\u2003c\n\td", "a b c d"),
        (" \n", ""),
        ("", ""),
    ],
)
def test_tokens_are_right_in_every_script(text, tokens):
    assert spelled(text) == tokens.split()


@given(mixed_texts)
def test_tokens_and_their_hashes_agree_with_the_plain_reading(text):
    expected, hashes = readings.tokens(text), tokenise(text).hashes.tolist()
    assert [token.lower() for token in spelled(text)] == expected
    assert len(set(zip(expected, hashes, strict=True))) == len(set(expected)) == len(set(hashes))


@pytest.mark.parametrize("text", ["word Word WORD", "мир Мир МИР", "οδος Οδος ΟΔΟΣ"])
def test_hashes_ignore_case(text):
    assert len(set(tokenise(text).hashes.tolist())) == 1


def test_a_hash_does_not_depend_on_the_tokens_place():
    hashes = tokenise("word " * 60_000).hashes
    assert (hashes == tokenise("word").hashes).all()


def test_a_lone_surrogate_is_a_token_like_any_other():
    assert spelled("a\ud800b") == ["a", "\ud800", "b"]


def test_runs_are_counted_and_ranked_by_frequency_then_by_first_use():
    hashes = np.array([9, 5, 7, 7, 5, 3, 7], np.uint64)
    assert [part.tolist() for part in count_runs(np.sort(hashes))] == [[3, 5, 7, 9], [1, 2, 3, 1]]
    assert rank_by_frequency(hashes).tolist() == [2, 1, 0, 0, 1, 3, 0]
    assert rank_by_frequency(hashes[:0]).tolist() == []
