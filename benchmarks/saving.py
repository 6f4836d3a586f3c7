"""Save a text in each format, with no outside program. The tests use these writers too."""

import io
import re
import textwrap
import zipfile
from collections.abc import Mapping, Sequence
from email.message import EmailMessage
from html import escape

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_OPEN_DOCUMENT = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style")
)
HEADER = "Coursework for the autumn term"

# A piece of text on a PDF's page: left, baseline, type size, text.
Placed = tuple[float, float, float, str]


def paragraphs(text: str) -> list[str]:
    lines = (re.sub("[\x00-\x1f\x7f-\x9f]", " ", line).strip() for line in text.splitlines())
    return [line for line in lines if line]


def wrapped(text: str, width: int) -> str:
    return "\n".join(
        textwrap.fill(line, width, break_long_words=False) for line in text.split("\n")
    )


def archive(members: Mapping[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return data.getvalue()


def docx_of(body: str) -> bytes:
    header = f"<w:hdr {WORD}><w:p><w:r><w:t>{HEADER}</w:t></w:r></w:p></w:hdr>"
    document = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return archive({"word/document.xml": document, "word/header1.xml": header})


def docx(text: str) -> bytes:
    """Word splits a paragraph into runs wherever it was edited, also inside words."""
    runs = (re.findall(".{1,37}", paragraph) for paragraph in paragraphs(text))
    run = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'
    return docx_of("".join(f"<w:p>{''.join(run.format(escape(r)) for r in p)}</w:p>" for p in runs))


def odt_of(body: str) -> bytes:
    content = (
        f"<office:document-content {_OPEN_DOCUMENT}><office:body><office:text>{body}"
        "</office:text></office:body></office:document-content>"
    )
    return archive({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def odt(text: str) -> bytes:
    return odt_of("".join(f"<text:p>{escape(line)}</text:p>" for line in paragraphs(text)))


def rtf(text: str, columns: int = 1) -> bytes:
    def unicode(match: re.Match[str]) -> str:
        units = memoryview(match[0].encode("utf-16")[2:]).cast("h")
        return "".join(f"\\u{unit}?" for unit in units)

    body = "\\par\n".join(re.sub(r"[^ -~]|[\\{}]", unicode, line) for line in paragraphs(text))
    return (
        r"{\rtf1\ansi\deff0{\fonttbl{\f0 Liberation Serif;}}"
        rf"\sectd\cols{columns}{{\header\pard {HEADER}\par}}"
        r"{\footer\pard\qc Page {\field{\*\fldinst PAGE}{\fldrslt 1}}\par}"
        rf"\pard\sa120\fs24 {body}\par}}"
    ).encode()


def html(text: str) -> bytes:
    body = "\n".join(f"<p>{escape(line)}</p>" for line in paragraphs(text))
    return (
        '<!DOCTYPE html><html><head><meta charset="utf-8"><style>p { margin: 1em }</style></head>'
        f"<body>{body}<script>let visits = 1;</script></body></html>"
    ).encode()


def eml(text: str, subtype: str = "plain") -> bytes:
    message = EmailMessage()
    message["From"], message["Subject"] = "writer-a@example.org", HEADER
    message.set_content(text, subtype, cte="quoted-printable")
    return message.as_bytes()


def pdf(text: str, lines_a_page: int = 30) -> bytes:
    """Pages with a header and a number."""
    lines = wrapped("\n".join(paragraphs(text)), 80).split("\n")
    pages = []
    for number, first in enumerate(range(0, len(lines), lines_a_page), 1):
        body = enumerate(lines[first : first + lines_a_page])
        pages.append(
            [
                (72.0, 800.0, 9.0, HEADER),
                *((72.0, 750.0 - 14 * row, 11.0, line) for row, line in body),
                (280.0, 40.0, 9.0, f"Page {number}"),
            ]
        )
    return pdf_of(pages)


def pdf_of(pages: Sequence[Sequence[Placed] | None], trailer: str = "") -> bytes:
    """A4 pages; None stands for a scanned one."""
    characters = sorted({c for page in pages for *_, text in page or () for c in text})
    codes = {character: f"{code:04x}" for code, character in enumerate(characters, 1)}
    mapping = "".join(
        f"1 beginbfchar <{code}> <{character.encode('utf-16-be').hex()}> endbfchar\n"
        for character, code in codes.items()
    )
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 595 842]>>",
        "<</Type/Font/Subtype/Type0/BaseFont/Helvetica/Encoding/Identity-H/ToUnicode 4 0 R"
        "/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/Helvetica/DW 500"
        "/FontDescriptor<</Ascent 800/Descent -200/Flags 32/FontBBox[0 -200 500 800]>>>>]>>",
        _stream(f"begincmap\n{mapping}endcmap"),
    ]
    for page in pages:
        drawing = "".join(
            f"BT /F {size} Tf {x} {y} Td <{''.join(codes[c] for c in text)}> Tj ET\n"
            for x, y, size, text in page or ()
        )
        if page is None:
            drawing = "595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI"
        resources = "/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(_stream(drawing))
    parts, table, size = ["%PDF-1.4\n"], "0000000000 65535 f \n", 9
    for number, content in enumerate(objects, 1):
        table += f"{size:010} 00000 n \n"
        parts.append(f"{number} 0 obj\n{content}\nendobj\n")
        size += len(parts[-1])
    count = len(objects) + 1
    parts.append(f"xref\n0 {count}\n{table}trailer\n<</Size {count}/Root 1 0 R{trailer}>>\n")
    return f"{''.join(parts)}startxref\n{size}\n%%EOF\n".encode()


def _stream(content: str) -> str:
    return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"
