"""Find what a mail quotes from other mail, and its signature.

Patterns are compiled on first use: most texts never need them.
"""

import re

from avd.documents.editing import Spans

_DATED = r"\b(?:On|El|Op|Am|Le|Il|Em|Στις|W\sdniu)\s(?=.{0,60}\d)"
_ATTRIBUTION = rf"""(?sx)
    (?: {_DATED}(?:(?!\n\n|[.!?]\s+{_DATED}).){{5,200}}? | (?m:^)(?:(?!{_DATED})[^\n]){{0,100}}? )
    \b(?:wrote|writes|escribió|schreef|schrieb|a\sécrit|ha\sscritto|escreveu|έγραψε|napisał|pisze)
    (?:(?!\n\n).){{0,100}}?:\s*\Z"""
# These three begin with a fixed character, which makes a search much faster.
_RULED_MESSAGE = r"""(?x)
    --(?<!---)-*+\s*
    (?i:original\s+message|forwarded\s+(?:message|by)|mensaje\s+original|message\s+d.origine
      |oorspronkelijk\s+bericht|ursprüngliche\s+nachricht|messaggio\s+originale
      |mensagem\s+original|αρχικό\s+μήνυμα|wiadomość\s+oryginalna)"""
_HEADED_MESSAGE = r"""(?x)
    \n(?:Begin\ forwarded\ message:
      |(?:_{10,200}\s+)?(?:From|De|Van|Von|Da|Od|Από)\ ?:\ .+\n+(?:.+\n+){0,2}?
      (?:Sent|Date|Enviado(?:\ el)?|Envoyé|Verzonden|Gesendet|Inviato|Wysłano|Στάλθηκε)\ ?:\ )"""
_MARK = r">(?:(?<![^\n]>)|(?<=\n >)|(?<=: >))"
_SIGNATURE = r"""(?mx)
    ^--[ \t\xa0]*$
    | ^(?:Sent\ from\ my|Get\ Outlook\ for|Enviado\ desde\ mi|Verzonden\ vanaf\ mijn)\ """
_CLOSING = r"""(?mix)
    ^(?:(?:best|kind|warm|warmest)\ (?:regards|wishes)|regards|best|cheers|thanks|many\ thanks
      |(?:yours\ )?(?:sincerely|faithfully)|(?:met\ )?vriendelijke\ groet(?:en)?|un\ saludo|saludos
      |atentamente|cordialement|mit\ freundlichen\ grüßen|cordiali\ saluti|pozdrawiam
      |με\ εκτίμηση)[,.!]?\ *\n"""
_SIGNATURE_WORDS = 150
_SIGNATURE_LINES = 8
_ATTRIBUTION_CHARACTERS = 320
_SHORTEST_WRAP = 30


def find_replies(text: str, is_mail: bool) -> Spans:
    """Lines under ">" with the line that introduces them, and an earlier message below.

    Outside mail, one such line is not enough: a wrap can put a ">" first.
    """
    end = len(text)
    for pattern, likely in ((_RULED_MESSAGE, "-"), (_HEADED_MESSAGE, "@")):
        earlier = (is_mail or likely in text) and re.compile(pattern).search(text, 0, end)
        if earlier and (is_mail or text[: earlier.start()].strip()):
            end = earlier.start()
    spans: Spans = []
    position = 0
    while ">" in text and (first := re.compile(_MARK).search(text, position, end)):
        start = first.start()
        reflowed = text.endswith(": ", 0, start)
        before = text[max(position, start - _ATTRIBUTION_CHARACTERS) : start]
        attribution = before.rstrip().endswith(":") and re.search(_ATTRIBUTION, before)
        # In a text on one line, an answer below the quoted part cannot be told from it.
        if reflowed and not (attribution and start > _ATTRIBUTION_CHARACTERS):
            position = start + 1
            continue
        position, marked = _quoted_lines(text, start, end, reflowed)
        if attribution:
            spans.append((start - len(before) + attribution.start(), position))
        elif is_mail or (marked > 1 and not _has_marks_within_lines(text, start, position)):
            spans.append((start, position))
    return [*spans, (end, len(text))] if end < len(text) else spans


def _has_marks_within_lines(text: str, start: int, stop: int) -> bool:
    """Then the text was reflowed, and it is the wrap that decides which marks come first."""
    return re.search(r"[^>\s] +>", text[max(0, start - 200) : stop + 200]) is not None


def _quoted_lines(text: str, position: int, end: int, wrapped: bool) -> tuple[int, int]:
    """Where the block ends, with lines that were wrapped after marking; and how many are marked."""
    marked, previous = 0, ""
    while position < end:
        stop = text.find("\n", position, end) + 1 or end
        line = text[position:stop].strip()
        if line.startswith(">"):
            marked += 1
            wrapped |= " > " in line.lstrip("> ")
        elif line and (wrapped or (len(previous) >= _SHORTEST_WRAP and previous[-1] not in ".?!:")):
            wrapped = True
        else:
            break
        position, previous = stop, line
    return position, marked


def find_signature(text: str) -> Spans:
    """What follows the "-- " line, or the few short lines after a closing such as "Regards,"."""
    for mark in re.finditer(_SIGNATURE, text[-3000:]):
        start = max(0, len(text) - 3000) + mark.start()
        if len(text[start:].split()) <= _SIGNATURE_WORDS:
            return [(start, len(text))]
    for closing in re.compile(_CLOSING).finditer(text, max(0, len(text) - 600)):
        lines = [line.split() for line in text[closing.end() :].splitlines() if line.strip()]
        if 0 < len(lines) <= _SIGNATURE_LINES and all(len(words) <= 8 for words in lines):
            return [(closing.end(), len(text))]
    return []
