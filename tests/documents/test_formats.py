import shutil
import subprocess
from email.message import EmailMessage

import pytest

from avd.documents.document import Document
from avd.documents.reading import read_document
from benchmarks import saving
from tests import writers

TEXT = writers.text(1, 1) + "\nIt’s <b> & {x}: el niño pidió más.\nΤο καλοκαίρι ήρθε νωρίς 😀."
BORROWED = ("a town that loses its boats will soon lose its reasons to stay " * 4).strip()
SAMPLES = {
    "cp1252": "El niño pidió más café, pero su madre no quería. “Mañana”, dijo él, según él. ",
    "cp1250": "Wczoraj poszliśmy nad rzekę, gdzie świeciło słońce i śpiewały ptaki. Było pięknie. ",
    "cp1253": "Το καλοκαίρι ήρθε νωρίς και τα παιδιά έτρεξαν στη θάλασσα. Άλλοι έμειναν σπίτι. ",
    "cp1251": "Вчера мы ходили к реке, где светило солнце и пели птицы. Было очень хорошо. ",
}


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize("form", ["docx", "odt", "rtf", "html", "eml", "pdf"])
def test_every_format_gives_the_same_text(read, form):
    document = read(f"ESSAY.{form.upper()}", getattr(saving, form)(TEXT))
    assert (document.normalised, document.warnings) == (Document("text", TEXT).normalised, ())


@pytest.mark.parametrize("form", ["docx", "rtf", "html", "pdf"])
def test_content_decides_over_a_wrong_ending(read, form):
    assert read("essay.doc", getattr(saving, form)(TEXT)).digest == Document("text", TEXT).digest


@pytest.mark.parametrize("page", SAMPLES)
def test_encodings_are_recognised(read, page):
    text = SAMPLES[page] * 3
    for encoding in (page, "utf-8", "utf-8-sig", "utf-16", "utf-32"):
        assert read("essay.txt", text.encode(encoding)).text == text


@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
@pytest.mark.parametrize("form", ["docx", "odt", "rtf", "html", "md"])
def test_what_pandoc_writes_reads_as_its_running_text(tmp_path, form):
    source = (
        "# Title\n\nSome *light* [words](http://example.org).[^1]\n\n- One\n- Two\n\n[^1]: Note."
    )
    path = tmp_path / f"essay.{form}"
    subprocess.run(["pandoc", "-o", path], input=source.encode(), check=True)
    assert read_document(path).normalised == "Title Some light words. One Two"


def test_docx_keeps_insertions_and_drops_deletions_fields_and_hidden_text(read):
    body = (
        f"<w:p><w:pPr><w:pStyle w:val='TOC1'/></w:pPr>{run('Contents 1')}</w:p>"
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('The ')}<w:ins>{run('new ')}</w:ins>"
        f"<w:del><w:r><w:delText>old </w:delText></w:r></w:del>{run('fer')}</w:p>"
        f"<w:p>{run('ry')}<w:moveFrom>{run('moved')}</w:moveFrom>"
        "<w:r><w:instrText>REF x</w:instrText></w:r>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
        "<w:r><w:tab/><w:t>re</w:t><w:noBreakHyphen/><w:t>opened</w:t></w:r></w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{run('Cell')}</w:p></w:tc></w:tr></w:tbl>"
    )
    assert read("essay.docx", saving.docx_of(body)).text == "The new ferry\tre-opened\n\nCell"


def test_odt_drops_deletions_comments_and_notes(read):
    body = (
        "<text:tracked-changes><text:deletion><text:p>old</text:p></text:deletion>"
        "</text:tracked-changes><text:p>The<text:s/><text:change-start/>new<text:change-end/>"
        "<office:annotation><text:p>Why?</text:p></office:annotation> ferry"
        "<text:note><text:p>Note</text:p></text:note>.</text:p>"
    )
    assert read("essay.odt", saving.odt_of(body)).text == "The new ferry."


def test_rtf_drops_deletions_and_addresses(read):
    source = (
        r"{\rtf1\ansi\ansicpg1253 The {\deleted old {\b big }}{\revised new }\v x\v0 "
        r'{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt ferry}} \'e1\cell end}'
    )
    assert read("essay.rtf", source).text == "The new ferry α\nend"


def test_html_gives_the_running_text_only(read):
    source = (
        "<meta charset='iso-8859-7'><title>Tab</title><nav>Home</nav><!-- note -->"
        "<p>The <del>old </del><ins>new</ins>\n fer<!-- x --><b>ry</b>&nbsp;ήρθε<br>today"
        "<p hidden>No<p style='display: none'>No<footer>Foot</footer></body></html><p><q>Late</q>"
    )
    text = read("essay.html", source.encode("iso-8859-7")).text
    assert text == "The new ferry\xa0ήρθε\ntoday\n\n“Late”"


def test_markdown_loses_its_markup_but_not_its_indented_paragraphs(read):
    source = "---\ntitle: x\n---\n# Head\n\n\tAn **indented** one.\n\n```\ncode\n```\n![a](b.png)"
    assert read("essay.md", source).text == "Head\n\nAn indented one."


def test_a_block_quotation_is_left_out_in_every_format(read):
    own = writers.text(1, 1).replace("\n", " ") + " It reads:"
    style = "<w:pPr><w:pStyle w:val='Quote'/></w:pPr>"
    lines = [(72, line) for line in saving.wrapped(own, 90).split("\n")]
    lines += [(108, line) for line in saving.wrapped(BORROWED, 70).split("\n")]
    forms = {
        "md": f"{own}\n\n> {BORROWED}",
        "html": f"<p>{own}<blockquote><p>{BORROWED}</blockquote>",
        "docx": saving.docx_of(f"<w:p>{run(own)}</w:p><w:p>{style}{run(BORROWED)}</w:p>"),
        "odt": saving.odt_of(
            f"<text:p>{own}</text:p><text:p text:style-name='Quotations'>{BORROWED}</text:p>"
        ),
        "pdf": saving.pdf_of(
            [[(x, 760 - 11 * row, 9, text) for row, (x, text) in enumerate(lines)]]
        ),
    }
    for form, content in forms.items():
        assert read(f"essay.{form}", content).normalised == Document("own", own).normalised, form


def test_mail_loses_its_replies_and_signature_and_names_its_attachments(read):
    message = EmailMessage()
    message.set_content("Sí, it ran.\n\n> Did it run?\n\n-- \nWriter A\n", charset="iso-8859-1")
    message.add_alternative("<p>Sí, it ran.</p>", subtype="html")
    message.add_attachment("Another text.", filename="essay.txt")
    document = read("mail.eml", message.as_bytes())
    assert document.normalised == "Sí, it ran."
    assert [part.reason for part in document.left_out] == ["quoted reply", "signature"]
    assert "attachments were not read" in document.warnings[0]


def test_html_mail_loses_its_quoted_reply(read):
    body = "<div>It ran.</div><div>On 3 May, Writer B wrote:<blockquote>Did it?</blockquote></div>"
    assert read("mail.eml", saving.eml(body, "html")).normalised == "It ran."


@pytest.mark.parametrize(
    ("lead", "first_line", "quoted"),
    [("It reads:", 0, True), ("So it was.", 0, False), ("A list:", -18, False)],
)
def test_a_paragraph_indented_by_hand_is_a_quotation_after_a_colon(read, lead, first_line, quoted):
    own = f"{' '.join(writers.text(1, 1).split())} {lead}"
    hanging = "w:hanging='360'" if first_line else ""
    layout = f"margin-left='1.27cm' text-indent='{first_line}pt'"
    content = (
        f"<content><automatic-styles><style name='P1'><paragraph-properties {layout}/></style>"
        f"</automatic-styles><body><text><p>{own}</p><p style-name='P1'>{BORROWED}</p></text>"
        "</body></content>"
    )
    forms = {
        "docx": saving.docx_of(
            f"<w:p>{run(own)}</w:p><w:p/>"
            f"<w:p><w:pPr><w:ind w:left='720' {hanging}/></w:pPr>{run(BORROWED)}</w:p>"
        ),
        "odt": saving.archive({"content.xml": content}),
        "html": f"<p>{own}<p style='margin-left: .5in; text-indent: {first_line}pt'>{BORROWED}",
        "rtf": rf"{{\rtf1 {own}\par\par\pard\li720\fi{20 * first_line} {BORROWED}\par}}",
    }
    expected = own if quoted else f"{own} {BORROWED}"
    for form, saved in forms.items():
        assert read(f"essay.{form}", saved).normalised == expected, form


def test_an_indent_that_the_whole_text_has_is_its_margin(read):
    paragraphs = ("It reads:", BORROWED, writers.text(1, 1))
    page = "".join(f"<p style='margin-left: 1cm'>{text}" for text in paragraphs)
    assert not read("essay.html", page).left_out
