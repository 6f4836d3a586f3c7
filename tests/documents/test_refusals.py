import io
import os
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from avd.documents import limits
from avd.documents.reading import document_from_text, read_document
from avd.errors import AvdError
from benchmarks import saving

TEXT = "The boat left the harbour, and it never came back.\n" * 40
OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100)
LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
ODT_LOCK = "<m:manifest xmlns:m='m'><m:encryption-data/></m:manifest>"
CASES = {
    "empty.txt": (b"", "empty_document", "empty"),
    "empty.docx": (b"", "empty_document", "empty"),
    "blank.txt": (" \n\u200b".encode(), "empty_document", "empty"),
    "binary.txt": (bytes(range(256)), "binary_file", "binary"),
    "half.txt": (TEXT.encode() * 9 + bytes(64), "binary_file", "half-written"),
    "unmarked.txt": (TEXT.encode("utf-16-le"), "binary_file", "UTF-16"),
    "old.doc": (OFFICE, "unsupported_format", "old .doc"),
    "photo.txt": (b"\x89PNG\r\n\x1a\n", "unsupported_format", "image"),
    "paper.tex": (rb"\section{One}", "unsupported_format", "Save its text as"),
    "sheet.xlsx": (saving.archive({"xl/workbook.xml": ""}), "unsupported_format", "spreadsheet"),
    "locked.docx": (OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted_file", "password"),
    "locked.odt": (
        saving.archive({"META-INF/manifest.xml": ODT_LOCK}),
        "encrypted_file",
        "password",
    ),
    "locked.pdf": (saving.pdf_of([[(9, 9, 9, "x")]], LOCK), "encrypted_file", "password"),
    "scan.pdf": (saving.pdf_of([None]), "scanned_pdf", "OCR"),
    "stamped.pdf": (saving.pdf_of([[(9, 9, 9, "Copy")], None, None]), "scanned_pdf", "OCR"),
    "cut.pdf": (saving.pdf(TEXT)[:-300], "damaged_file", "cut off"),
    "cut.docx": (saving.docx(TEXT)[:-30], "damaged_file", "cut off"),
    "cut.rtf": (saving.rtf(TEXT)[:-30], "damaged_file", "cut off"),
    "text.pdf": (TEXT.encode(), "damaged_file", "not in the format"),
    "long.pdf": (saving.pdf_of([[]] * (limits.MAX_PAGES + 1)), "too_large", "5,000"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_refusal_names_the_file_and_the_cause(read, name):
    content, code, cause = CASES[name]
    with pytest.raises(AvdError, match=f"{name}: .*{cause}") as refusal:
        read(name, content)
    assert refusal.value.code == code


def test_what_is_not_a_saved_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    causes = {"none": "no such file", "pipe": "a pipe", "loop": "cannot be read", "": "a folder"}
    for name, cause in causes.items():
        with pytest.raises(AvdError, match=cause):
            read_document(tmp_path / name)


def test_size_limits(tmp_path, read):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(AvdError, match="limit of 100 MB"):
        read_document(tmp_path / "huge.txt")
    with pytest.raises(AvdError, match="limit of 20,000,000 characters"):
        document_from_text("a" * (limits.MAX_CHARACTERS + 1))
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(limits.MAX_UNPACKED_BYTES + 1))
    with pytest.raises(AvdError, match=r"unpacked.*limit of 100 MB"):
        read("bomb.docx", bomb.getvalue())


def test_a_document_cannot_pull_in_another_file(tmp_path, read):
    (tmp_path / "other.txt").write_text("private")
    xml = (
        f'<!DOCTYPE d [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
        f"<w:document {saving.WORD}><w:p><w:r><w:t>Mine &x;</w:t></w:r></w:p></w:document>"
    )
    assert read("essay.docx", saving.archive({"word/document.xml": xml})).text == "Mine"


@settings(max_examples=150, deadline=None)
@given(st.sampled_from(["docx", "odt", "rtf", "html", "eml", "pdf"]), st.data())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, form, data):
    content = bytearray(getattr(saving, form)(TEXT[:200]))
    start = data.draw(st.integers(0, len(content)))
    content[start : start + data.draw(st.integers(0, 40))] = data.draw(st.binary(max_size=8))
    path = tmp_path_factory.getbasetemp() / f"damaged.{form}"
    path.write_bytes(content)
    try:
        assert read_document(path).words > 0
    except AvdError as error:
        assert error.message.startswith(f"{path}: ")
        assert error.code != "reader_failed"
