"""Which language a document, and so a problem, is in."""

from collections.abc import Iterable
from functools import cache

import pycld2

from avd.documents.document import Document
from avd.engine.cache import Cache
from avd.errors import AvdError

UNDETECTED = "und"

# CLD2's outdated codes, and varieties that it takes for each other in one writer's work.
_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "sco": "en", "nn": "no", "un": UNDETECTED}
# By digest. A document is asked about when it is surveyed, and twice more when it is scored.
_DETECTED: Cache[str] = Cache(20_000)


def language_of(document: Document) -> str:
    """The language of most of the text, or UNDETECTED. More is read only if a glance is unsure."""
    if remembered := _DETECTED.get(document.digest):
        return remembered
    language, share = _detect(_excerpts(document.normalised, 3, 160))
    if share < 0.9:
        language, share = _detect(_excerpts(document.normalised, 20, 500))
    return _DETECTED.put(document.digest, language if share >= 0.6 else UNDETECTED)


def problem_language(known: Iterable[str], unknown: str) -> str:
    """The unknown's language; if that is undetected, the one that the known agree on, if any."""
    if unknown != UNDETECTED:
        return unknown
    detected = set(known) - {UNDETECTED}
    return detected.pop() if len(detected) == 1 else UNDETECTED


def language_code(given: str) -> str:
    """The code for what a user wrote: "en", "EN", "en-GB" or "English"."""
    word = given.strip().lower().replace("_", "-").partition("-")[0]
    if word in _names() or word in ("mul", UNDETECTED):
        return word
    for code, name in _names().items():
        if name.lower() == word:
            return code
    raise AvdError(
        "unknown_language",
        f"There is no language {given!r}. Give an ISO 639-1 code such as en or el, "
        "or mul for a language that has none; or leave it out to have it detected.",
    )


def language_name(code: str) -> str:
    return _names().get(code, "an undetected language" if code == UNDETECTED else code)


def _excerpts(text: str, count: int, length: int) -> str:
    """Spread over the text, since a title, an epigraph or a quotation may be foreign."""
    if len(text) <= count * length:
        return text
    stride = len(text) // count
    first = (stride - length) // 2
    return " ".join([text[at : at + length] for at in range(first, stride * count, stride)])


def _detect(text: str) -> tuple[str, float]:
    """The main language and its share of the text, which is 0 if CLD2 doubts it."""
    if not text.isprintable():
        # CLD2 refuses control characters and noncharacters.
        text = "".join(filter(str.isprintable, text))
    reliable, _, found = pycld2.detect(text, isPlainText=True)
    _, code, percent, _ = found[0]
    return _CODES.get(code, code), percent / 100 if reliable else 0.0


@cache
def _names() -> dict[str, str]:
    detected = set(pycld2.DETECTED_LANGUAGES)
    names = {code: name.title() for name, code in pycld2.LANGUAGES if name in detected}
    names |= {"he": names["iw"], "jv": names["jw"]}
    return {code: name.replace("_", " ") for code, name in names.items() if code not in _CODES}
