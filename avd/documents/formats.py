"""Choose a file's reader: by its first bytes where they tell, else by its name."""

import re

from avd.errors import AvdError

_SAVE_AS = "Save its text as .docx, .odt or .txt."
_SIGNATURES = re.compile(
    rb"""(?P<package>PK\x03\x04) | (?:\xef\xbb\xbf)?\s{0,20}
      (?: (?P<pdf>%PDF-) | (?P<rtf>\{\\rtf) | (?P<html>(?i:<!doctype\ html|<html)) )
    | (?P<office>\xd0\xcf\x11\xe0)
    | (?P<image>\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|\0...ftyp(?:hei|mif|avi))
    """,
    re.VERBOSE | re.DOTALL,
)
_READERS = {
    **dict.fromkeys(("md", "markdown"), "markdown"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    "eml": "eml",
    "rtf": "rtf",
    **dict.fromkeys(("docx", "odt", "pdf"), "misnamed"),
    "doc": "office",
    **dict.fromkeys(("png", "jpg", "jpeg", "gif", "tif", "tiff", "bmp", "heic", "svg"), "image"),
    # These would pass for plain text, and their markup for style.
    **dict.fromkeys(("tex", "xml", "fodt", "json", "jsonl", "csv", "tsv", "ipynb"), "other"),
    **dict.fromkeys(("ps", "mht", "mhtml", "mbox", "gdoc", "url", "webloc"), "other"),
}
_REFUSALS = {
    "office": (
        "unsupported_format",
        f"it is an old .doc or another binary Office file. {_SAVE_AS}",
    ),
    "image": (
        "unsupported_format",
        "it is an image, with no text to read. Ask for the document that it shows, or run OCR.",
    ),
    "misnamed": (
        "damaged_file",
        "it is damaged, or not in the format that its name says. Ask for a new copy, "
        "or give it the right ending.",
    ),
    "other": ("unsupported_format", f"its format is not read. {_SAVE_AS}"),
}
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")


def choose_reader(path: str, data: bytes) -> str | None:
    """The name of a module in `readers`, or None for plain text. Raises AvdError for the rest."""
    if signature := _SIGNATURES.match(data):
        reader = signature.lastgroup
    else:
        reader = _READERS.get(path.rpartition(".")[2].lower()) if data else None
    if reader == "misnamed" and b"%PDF-" in data[:1024]:
        return "pdf"
    if reader == "office" and _ENCRYPTED_PACKAGE in data:
        raise AvdError("encrypted_file", "it is encrypted. Save a copy without the password.")
    if reader in _REFUSALS:
        raise AvdError(*_REFUSALS[reader])
    return reader
