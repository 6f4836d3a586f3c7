import pickle
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from avd.documents.document import Document
from avd.documents.reading import distinct, document_from_text
from benchmarks.saving import wrapped

SAMPLE = (
    "It's a well-known café -- or so I'm told... \"Naïve,\" she said; 'déjà vu' , I said!\n\n"
    "Το καλοκαίρι ήρθε νωρίς - y el niño preguntó: ¿por qué?"
)
TRICKY = st.lists(
    st.sampled_from(
        [*"abeé .,-'\"\n\t>", *"—…“’\u200b\xad\xa0ﬁ中о\u0301\x92", "\r\n", "  ", "word ", "> x\n"]
    ),
    max_size=60,
).map("".join)


def normalised(text):
    return Document("text", text).normalised


def test_what_the_writer_decided_is_kept():
    assert normalised(SAMPLE) == (
        "It's a well-known café - or so I'm told... \"Naïve,\" she said; 'déjà vu' , I said! "
        "Το καλοκαίρι ήρθε νωρίς - y el niño preguntó: ¿por qué?"
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff\t" + text.replace(" ", " \xa0") + "\n\f",
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("--", "—").replace(" - ", " – ").replace("...", "…"),
        lambda text: text.replace("'", "’").replace(' "', " «").replace('"', "»"),
        lambda text: text.replace(' "', " ``").replace('"', "''"),
        lambda text: text.replace("'", "\x92"),
        lambda text: f"\x1b[32m{text}\x1b[0m\0",
        lambda text: text.replace("o", "o\u200b").replace("a", "\xada"),
        lambda text: unicodedata.normalize("NFD", text).replace("e", "e\u2060"),
        lambda text: text.replace("w", "ｗ").replace("k", "𝗄"),
    ],
)
def test_what_software_decided_is_gone(change):
    assert Document("changed", change(SAMPLE)).digest == Document("sample", SAMPLE).digest


def test_every_width_of_wrap_gives_the_same_text():
    assert {normalised(wrapped(SAMPLE, width)) for width in range(8, 90)} == {normalised(SAMPLE)}


@pytest.mark.parametrize(
    ("text", "real", "twins"),
    [
        ("A cat sat on the porch, and a copy of Poe lay there.", "aceopxyAP", "асеорхуАР"),
        ("A cat sat on the porch, and never moved.", "ovA", "ονΑ"),
        ("Το παιδί και ο σκύλος έτρεξαν στο Ακρωτήρι.", "οΑΤ", "oAT"),
        ("Он пришёл с работы, а она писала роман.", "аеорсО", "aeopcO"),
    ],
)
def test_look_alike_letters_are_restored_and_reported(text, real, twins):
    document = Document("folder/essay.txt", text.translate(str.maketrans(real, twins)))
    assert document.normalised == document.plain == text
    assert document.text != text
    assert document.warnings[0].startswith("essay.txt: look-alike letters")


@pytest.mark.parametrize(
    "text",
    ["The word λόγος and the name Достоевский stand in this text.", "Στείλε το email στον Peter."],
)
def test_real_words_of_another_script_are_left_alone(text):
    document = Document("text", text)
    assert (document.normalised, document.warnings) == (text, ())


def test_text_garbled_by_another_program_is_reported():
    garbled = "él pidió más café".encode().decode("cp1252")
    assert "garbled" in Document("text", garbled).warnings[0]


def test_chinese_is_counted_in_words_and_ignores_wraps():
    text = "今天的天气很好，我们一起去公园散步。" * 10
    document = Document("text", "\n".join(re.findall(".{1,7}", text)))
    assert (document.normalised, document.words) == (text, 100)


def test_plain_keeps_all_but_unicode_form_and_line_ends():
    assert Document("text", "Cafe\u0301  “ok”…\r\nyes").plain == "Café  “ok”…\nyes"


def test_spans_map_back_to_the_text_as_it_was_read():
    document = Document("text", "  “A  ﬁne\u200b day…”\r\n\r\nwell-\nknown -- end ")
    pieces = ["fine", "day...", "well-known", " - ", "end"]
    spans = [(start := document.normalised.index(piece), start + len(piece)) for piece in pieces]
    found = [document.text[start:end] for start, end in document.locate_normalised(spans)]
    assert found == ["ﬁne", "day…", "well-\nknown", " -- ", "end"]


@settings(max_examples=300)
@given(TRICKY)
def test_any_text_is_one_line_whose_letters_map_back(text):
    document = Document("text", text)
    line = document.normalised
    assert line == " ".join(line.split())
    letters = [match.span() for match in re.finditer("[bwrd中]", line)]
    for (start, end), (first, last) in zip(
        letters, document.locate_normalised(letters), strict=True
    ):
        assert document.text[first:last] == line[start:end]
        assert not any(part.start <= first < part.end for part in document.left_out)


def test_one_text_saved_twice_counts_once():
    forms = [Document(str(width), wrapped(SAMPLE, width)) for width in (30, 50)]
    other = Document("other", "Another text.")
    assert distinct([*forms, other]) == (forms[0], other)
    assert forms[0].plain_digest != forms[1].plain_digest


def test_a_document_survives_pickling():
    document = Document("text", SAMPLE + "\n> quoted\n> lines")
    assert document.left_out
    copy = pickle.loads(pickle.dumps(document))
    assert (copy, copy.left_out, copy.plain) == (document, document.left_out, document.plain)


def test_half_a_surrogate_pair_does_no_harm():
    assert document_from_text("one \ud83d two \ud83d\ude00").normalised == "one \ufffd two 😀"
