"""Mail. Quoted replies and the signature stay in the text here, to be marked as left out."""

import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message

from avd.documents.decoding import decode
from avd.documents.readers import Extract
from avd.documents.readers.html import html_text
from avd.errors import AvdError

_ATTACHED = "its attachments were not read. Save them as files of their own to compare them."


def read(data: bytes) -> Extract:
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        # A text editor saved it again, whole, and its own label no longer holds.
        return _read(message_from_bytes(decode(data).encode()), "utf-8")
    return _read(message_from_bytes(data.lstrip()), None)


def _read(message: Message, saved_as: str | None) -> Extract:
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise AvdError("encrypted_file", "it is encrypted. Open it, and save its text as .txt.")
    parts = list(message.walk())
    if any(isinstance(flaw, CloseBoundaryNotFoundDefect) for p in parts for flaw in p.defects):
        raise AvdError("damaged_file", "it is cut off. Save the message again.")
    attached = any(part.get_content_disposition() == "attachment" for part in parts)
    text = "\n\n".join(_bodies(message, saved_as))
    if attached and not text.strip():
        raise AvdError("empty_document", f"the message holds no text, and {_ATTACHED}")
    return Extract(text, (_ATTACHED,) if attached else ())


def _bodies(part: Message, saved_as: str | None) -> Iterator[str]:
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment":
        return
    if kind.startswith("multipart/") and part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        if kind == "multipart/alternative":
            versions = ("\n\n".join(_bodies(child, saved_as)) for child in children)
            yield next(filter(str.strip, versions), "")
        else:
            for child in children:
                yield from _bodies(child, saved_as)
    elif kind in ("text/plain", "text/html"):
        payload = part.get_payload(decode=True)
        encoded = part.get("Content-Transfer-Encoding", "").lower() in (
            "base64",
            "quoted-printable",
        )
        charset = saved_as if saved_as and not encoded else part.get_content_charset()
        text = decode(payload if isinstance(payload, bytes) else b"", charset).replace("\r\n", "\n")
        if kind == "text/html":
            yield html_text(text, is_mail=True)
        elif str(part.get_param("delsp")).lower() == "yes":
            yield re.sub(r"(?<!\n--) \n(?:>+ ?)?", "", text)
        else:
            yield text
