import tarfile
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from avd.documents.document import Document
from avd.documents.reading import document_from_text
from avd.engine.languages import language_code, language_of, problem_language
from avd.errors import AvdError
from tests.engine.samples import PASSAGES
from tests.writers import text


def detect(content):
    return language_of(document_from_text(content))


@pytest.mark.parametrize("language", PASSAGES)
def test_detects_a_short_passage(language):
    assert detect(PASSAGES[language]) == language


def test_a_foreign_opening_or_middle_does_not_decide():
    assert detect(f"{PASSAGES['de']} {text(1)}") == "en"
    assert detect(f"{text(1, words=300)} {PASSAGES['el']} {text(2, words=300)}") == "en"


def test_an_even_mixture_and_a_table_are_undetected():
    assert detect(f"{PASSAGES['de']} {PASSAGES['en']}") == "und"
    assert detect("12 4.5 xq7 " * 40) == "und"


@given(st.text())
def test_any_text_gets_a_code_that_the_option_accepts(content):
    code = language_of(Document("text", content))
    assert language_code(code) == code


def test_the_known_speak_for_an_undetected_unknown_only_if_they_agree():
    assert problem_language(["de"], "en") == "en"
    assert problem_language(["de", "und", "de"], "und") == "de"
    assert problem_language(["de", "en"], "und") == "und"


@pytest.mark.parametrize("written", ["en", "EN", "en-GB", "en_US", "English"])
def test_a_language_may_be_written_in_the_usual_ways(written):
    assert language_code(written) == "en"


def test_an_unknown_language_is_refused_by_name():
    with pytest.raises(AvdError, match="no language 'elvish'"):
        language_code("elvish")


@pytest.mark.parametrize("corpus", ["en-blogs", "en-enron"])
def test_informal_english_of_fifty_words_is_hardly_ever_taken_for_another_language(shared, corpus):
    with tarfile.open(shared / "data" / "authors" / f"{corpus}.tar.xz") as archive:
        files = islice(filter(None, map(archive.extractfile, archive)), 600)
        found = [
            language_of(Document("text", " ".join(file.read().decode().split()[:50])))
            for file in files
        ]
    assert found.count("en") >= 0.95 * len(found)
    assert len(found) - found.count("en") - found.count("und") <= 0.005 * len(found)
