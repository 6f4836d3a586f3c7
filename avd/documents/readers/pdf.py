"""PDF: the lines of each page with their places, or the reason that there are none."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from avd.documents.decoding import without_surrogates
from avd.documents.limits import MAX_PAGES
from avd.documents.readers import Extract
from avd.documents.readers.pages import Line, Page, body_lines
from avd.documents.readers.paragraphs import running_text
from avd.errors import AvdError

_ORIGINAL = "Ask for the document that it was made from"
# PDFium ends a hyphenated line with one of these two, and no line end.
_LINE = re.compile("[^\r\n\ufffe\x02]+[\ufffe\x02]?")
_NOTE_MARK = re.compile(r" ?(?<![\d])\d{1,3}(?!\w)")
_LIST_LABEL = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2})+\.?|(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})[.)]) +(?=\S)"
)
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uefff\ufffd]")
_SCANNED_CHARACTERS = 100


def read(data: bytes) -> Extract:
    # PDFium mends a cut-off file without a word, and shows the pages that are left.
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        raise AvdError("damaged_file", "the PDF is cut off. Copy it again, or ask for a new copy.")
    pages, scanned, recognised = [], [], False
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                message = f"it has more pages than the limit of {MAX_PAGES:,}. Split it."
                raise AvdError("too_large", message)
            for number, page in enumerate(document, 1):
                with closing(page), closing(page.get_textpage()) as characters:
                    _, bottom, _, top = page.get_bbox()
                    pages.append(Page(list(_lines(characters)), bottom, top))
                    bare = characters.count_chars() < _SCANNED_CHARACTERS
                    if (bare or number <= 2) and _is_picture(page):
                        scanned += [number] if bare else []
                        recognised |= not bare
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            message = "the PDF is encrypted. Save a copy without the password."
            raise AvdError("encrypted_file", message) from None
        raise AvdError("damaged_file", "the PDF is damaged. Ask for a new copy.") from None
    text = running_text(body_lines(pages))
    if not text.strip() or 2 * len(scanned) > len(pages):
        message = f"the PDF is scanned or blank, with no text to read. {_ORIGINAL}, or run OCR."
        raise AvdError("scanned_pdf", message)
    if len(_UNMAPPED.findall(text)) > len(text) / 20:
        raise AvdError(
            "damaged_file", f"the PDF's fonts hide which letters they draw. {_ORIGINAL}."
        )
    notes = []
    if scanned:
        listed = ", ".join(map(str, scanned[:10])) + (" and more" if scanned[10:] else "")
        notes.append(f"these pages are scanned pictures, and were not read: {listed}.")
    if recognised:
        notes.append("its text may come from OCR, whose mistakes would count as style.")
    return Extract(text, tuple(notes))


def _lines(characters: Any) -> Iterator[Line]:
    text = characters.get_text_range(errors="replace")
    astral = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]

    def box(position: int) -> tuple[float, float, float, float]:
        # PDFium counts in UTF-16, and has characters that it leaves out of the text.
        units = position + sum(earlier < position for earlier in astral)
        index = raw.FPDFText_GetCharIndexFromTextIndex(characters, units)
        left, bottom, right, top = characters.get_charbox(max(index, 0), loose=True)
        return left, bottom, right, top

    for match in _LINE.finditer(text):
        line = match[0]
        if not line.strip():
            continue
        start, end = match.end() - len(line.lstrip()), match.start() + len(line.rstrip())
        middle = (start + end) // 2
        boxes = [box(start), box(middle - (text[middle] == " ")), box(end - 1)]
        _, bottom, _, top = sorted(boxes, key=lambda box: box[3] - box[1])[1]
        for mark in reversed(list(_NOTE_MARK.finditer(text, start + 1, end))):
            _, raised, _, mark_top = box(mark.end() - 1)
            if mark_top - raised < 0.87 * (top - bottom) and raised > bottom + (top - bottom) / 5:
                line = line[: mark.start() - match.start()] + line[mark.end() - match.start() :]
        # A label that the program drew has a tab after it; one that was typed has a space.
        if label := _LIST_LABEL.match(text, start, end):
            gap = box(label.end())[0] - box(start + len(label[0].rstrip()) - 1)[2]
            line = line[label.end() - match.start() :] if gap > (top - bottom) / 2 else line
        line = line.strip().replace("\ufffe", "-").replace("\x02", "-")
        yield Line(
            without_surrogates(line), match[0][-1] == " ", boxes[0][0], boxes[2][2], bottom, top
        )


def _is_picture(page: Any) -> bool:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > width * height / 2)
