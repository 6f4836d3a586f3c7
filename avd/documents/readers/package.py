"""The zip archives of office programs: which format one holds, and its parts as XML."""

import io
import zipfile
import zlib

from lxml import etree

from avd.documents.limits import MAX_UNPACKED_BYTES, megabytes
from avd.documents.readers import Extract
from avd.documents.readers.docx import docx_text
from avd.documents.readers.markup import Element
from avd.documents.readers.odt import odt_text
from avd.errors import AvdError


def read(data: bytes) -> Extract:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, etree.XMLSyntaxError):
        raise AvdError(
            "damaged_file", "it is damaged or cut off. Copy it again, or ask for a new copy."
        ) from None


def _read(archive: zipfile.ZipFile) -> Extract:
    names = set(archive.namelist())
    if any(member.flag_bits & 1 for member in archive.infolist()) or (
        "META-INF/manifest.xml" in names
        and _part(archive, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None
    ):
        raise AvdError("encrypted_file", "it is encrypted. Save a copy without the password.")
    if "content.xml" in names:
        body = (content := _part(archive, "content.xml")).find("{*}body/{*}text")
        if body is not None:
            return odt_text(content, body)
    for name in ("word/document.xml", "word/document2.xml"):
        if name in names:
            styles = _part(archive, "word/styles.xml") if "word/styles.xml" in names else None
            return docx_text(_part(archive, name), styles)
    raise AvdError(
        "unsupported_format",
        "it is an archive, a spreadsheet, slides or another format that is not read. "
        "Unpack it, or save its text as .docx, .odt or .txt.",
    )


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    size = archive.getinfo(name).file_size
    if size > MAX_UNPACKED_BYTES:
        raise AvdError(
            "too_large",
            f"unpacked, its text is larger than the limit of {megabytes(MAX_UNPACKED_BYTES)}. "
            "Split it, or save it as plain text.",
        )
    with archive.open(name) as member:
        # No more than the stated size is unpacked, whatever the archive really holds.
        xml = member.read(size)
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
