import pytest

from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.documents.reading import document_from_text
from avd.errors import AvdError
from benchmarks.saving import wrapped

OWN = "The harbour changed when the ferry stopped, and few people noticed at first. " * 8
BORROWED = ("a town that loses its boats will soon lose its reasons to stay " * 4).strip()
ENTRIES = (
    "Author, A. (2004). Harbours of the north. Port City: Coastal Press.\n"
    "Writer, B., & Third, C. (1998). Ferries and their towns. Transport Review, 12(3), 45-67.\n"
)
REPLY = (
    "On 3 May 2021, Writer B <b@example.org> wrote:\n> Did the ferry run today?\n> I doubt it.\n"
)
QUESTION = "Discuss how the loss of a ferry changes a small town, with two examples."


def left_out(document):
    return [(part.reason, document.text[part.start : part.end]) for part in document.left_out]


@pytest.mark.parametrize("marks", ['""', "“”", "«»", "„“", "‘’", ("« ", " »")])
def test_a_long_quotation_is_left_out_in_any_marks_and_at_any_width(marks):
    quotation = f"{marks[0]}{BORROWED}.{marks[1]}"
    text = f"{OWN}One study puts it so: {quotation} {OWN}"
    assert left_out(Document("text", text)) == [("long quotation", quotation)]
    for width in (30, 55, 72):
        document = Document("text", wrapped(text, width))
        assert document.normalised == f"{OWN}One study puts it so: {OWN}".strip()


def test_a_short_quotation_and_an_unclosed_one_stay():
    assert not Document("text", f'{OWN} They called it "the end of the line". {OWN}').left_out
    assert not Document("text", f'{OWN} It says "{BORROWED} and "so" on. {OWN}').left_out
    assert not Document("text", f'{BORROWED}," she wrote. {OWN} "A new start').left_out


def test_dialogue_stays_but_a_cited_quotation_among_it_goes():
    story = f'{OWN} "Are you coming?" he asked. "No." He waited. "Well, {BORROWED}." {OWN}'
    assert not Document("text", story).left_out
    assert not Document("text", f'{OWN} "Well, {BORROWED}," said the mayor. {OWN}').left_out
    cited = Document("text", f'{story} It is said that "{BORROWED}" (Author, 2004, p. 7).')
    assert left_out(cited) == [("long quotation", f'"{BORROWED}"')]


@pytest.mark.parametrize("tag", ["rief", "zei", "dijo", "είπε", "powiedziała"])
def test_a_speech_stays_whatever_language_its_tag_is_in(tag):
    assert not Document("text", f"{OWN} Then: »{BORROWED}«, {tag} A. {OWN}").left_out


@pytest.mark.parametrize(
    "heading", ["References", "7. WORKS CITED", "Bibliografía:", "Βιβλιογραφία", "## Sources"]
)
def test_a_closing_list_of_references_is_left_out(heading):
    text = f"{OWN}\n\n{heading}\n\n{ENTRIES}"
    for form in (text, wrapped(text, 40), " ".join(text.split())):
        assert Document("text", form).normalised == OWN.strip()


def test_a_number_that_ends_the_last_sentence_is_not_the_headings():
    text = f"{OWN}So ended the reign of Charles II."
    assert Document("text", f"{text}\nReferences\n{ENTRIES}").normalised == text


def test_an_appendix_after_the_references_stays():
    document = Document("text", f"{OWN * 30}\nReferences\n{ENTRIES}\nAppendix\n{OWN}")
    assert left_out(document) == [("references", f"References\n{ENTRIES}".strip())]


@pytest.mark.parametrize(
    "ending",
    [
        "References to the storm of 1953 are common, and so are those to 1962.",
        f"Literature\nIn 1950 things were different. {OWN} It ended in 1990.",
        "Sources\nNobody knows where the story of the winter of 1947 came from, or who told it.",
    ],
)
def test_prose_under_such_a_heading_stays(ending):
    assert not Document("text", f"{OWN}\n\n{ending}").left_out


@pytest.mark.parametrize(
    "reply",
    [
        REPLY,
        wrapped(f"El 3 may 2021, a las 10:00, Writer B escribió:\n> {BORROWED}. {BORROWED}", 40),
        f"-----Original Message-----\nFrom: Writer B\n\n{BORROWED}",
        f"From: b@example.org\nSent: Monday\nSubject: Ferry\n\n{BORROWED}",
    ],
)
def test_a_quoted_reply_is_left_out(reply):
    assert Document("text", f"{OWN}\n\n{reply}").normalised == OWN.strip()


def test_a_quoted_reply_is_left_out_of_a_text_that_was_reflowed():
    line = " ".join(f"{OWN} {REPLY}> {BORROWED}.\n> {BORROWED}.".split())
    for width in (*range(40, 80), 10_000):
        assert Document("text", wrapped(line, width)).normalised == OWN.strip(), width


def test_answers_between_quoted_lines_stay():
    document = Document("mail", f"{REPLY}It did.\n\n> And tomorrow?\nWho knows.", is_mail=True)
    assert document.normalised == "It did. Who knows."


def test_a_sign_that_a_wrap_put_first_is_no_reply():
    assert not Document("text", "It holds whenever x\n> 3, and only then.").left_out
    flattened = "A joke: " + "> there was a man who had a boat " * 9
    for width in range(25, 80):
        assert not Document("text", wrapped(flattened, width)).left_out


@pytest.mark.parametrize(
    "signature", ["-- \nWriter A\nHarbour Office", "--   \nWriter A", "Sent from my phone"]
)
def test_a_signature_is_left_out_of_mail_only(signature):
    text = f"{OWN}\n{signature}\n\n{REPLY}"
    assert Document("mail", text, is_mail=True).normalised == OWN.strip()
    assert Document("text", text).normalised != OWN.strip()


def test_the_lines_under_a_closing_are_a_signature():
    document = Document("mail", f"{OWN}\nKind regards,\nWriter A\nHarbour Office\n", is_mail=True)
    assert document.normalised == f"{OWN}Kind regards,"


def test_a_template_is_removed_however_it_was_retyped():
    exclusion = Exclusion([f"Student number:\r\n\r\n{QUESTION}"])
    text = f"Student number: 41\n\n“{wrapped(QUESTION.upper(), 30)}”\n{OWN}A small town."
    document = Document("text", text, exclusion)
    assert document.normalised == f"41 {OWN}A small town."
    assert {part.reason for part in document.left_out} == {"excluded text"}
    assert exclusion.digest != Exclusion([QUESTION]).digest


def test_the_document_says_what_was_left_out_and_maps_around_it():
    text = f"{QUESTION}\n{OWN}Last.\nReferences\n{ENTRIES}"
    document = Document("essay.txt", text, Exclusion([QUESTION]))
    assert (document.words, document.left_out_words) == (105, 40)
    assert document.warnings == (
        "essay.txt: left out: references (26 words), excluded text (14 words).",
    )
    assert document.plain.split() == document.normalised.split()
    start = document.plain.index("Last")
    assert document.locate_plain([(start, start + 4)]) == [
        (text.index("Last"), text.index("Last") + 4)
    ]


def test_a_text_with_nothing_left_is_refused():
    with pytest.raises(AvdError, match=r"essay: all of its text is left out \(excluded text\)"):
        document_from_text(QUESTION, "essay", Exclusion([QUESTION]))
