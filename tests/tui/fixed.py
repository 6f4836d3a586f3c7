"""Made-up results that no retraining can change, and an avtui that is fed with them."""

import asyncio
import re
import time
from pathlib import Path

from msgspec.structs import replace

from avd import results as r
from avd.client.following import Connected
from avd.options import Options
from avd.reviews.store import ReviewStore
from avd.rpc.messages import Truth
from avd.rpc.notices import Layout, Settled
from avtui.app import Avtui
from avtui.link import Link
from tests.writers import text

FOLDER = Path("/essays")
QUESTION = "Describe a journey that changed your mind about a place, and say what you took home."
SHORT = "The unknown has only 180 words, which weakens the evidence. More text would help."
SCANNED = "/essays/Student 07/unknown/scan.pdf has no text: it is a scan. Run it through OCR."


def result(log10_lr, words=640):
    probability = 1 / (1 + 10**-log10_lr)
    verdict = "undecided" if abs(log10_lr) < 0.7 else "same" if log10_lr > 0 else "different"
    return r.Result(
        verdict=verdict,
        probability=probability,
        score=0.5 if verdict == "undecided" else probability,
        method="fusion",
        model="en@0123456789ab",
        reference="folder@ba9876543210",
        language="en",
        words=r.Words(1250, words, 16),
        warnings=(SHORT,) * (words < 250),
        log10_lr=log10_lr,
        strength="moderate",
    )


def answer(problem, outcome, hours=3, draft=0):
    return r.Answer(
        id=problem,
        person=problem.partition("/")[0],
        known=(f"known of {problem}",),
        unknown=f"draft {draft} of {problem}",
        modified=time.time() - hours * 3600 - 60,
        **{"error" if isinstance(outcome, r.Failure) else "result": outcome},
    )


def answers():
    return [
        answer("Student 01/essay.docx", result(1.9, 1210), 30),
        answer("Student 02/essay.pdf", result(-1.4)),
        answer("Student 03/essay.odt", result(0.2, 180), 5),
        answer("Student 04/essay.docx", result(1.1, 905), 80),
        answer("Student 05/essay.docx", result(-0.9, 770), 1),
        answer("Student 06/essay.txt", result(2.4, 1530), 200),
        answer("Student 07/scan.pdf", r.Failure("scanned", SCANNED)),
    ]


def explanation(log10_lr, unknown=None, name="essay.pdf"):
    bodies = [
        unknown or f"A journey\n\n{text(1, 0, 120)}\n{QUESTION}\n\n{text(1, 1, 400)}",
        f"{QUESTION}\n\n{text(2, 0, 200)}",
        text(2, 1, 200),
    ]
    texts = [
        r.Text(name, name, body, (r.LeftOut(0, 9, "template"),) * body.startswith("A journey"))
        for name, body in zip([name, "autumn.docx", "spring.docx"], bodies, strict=True)
    ]

    def term(word, family, share):
        pattern = rf"\b{word}\b" if word.isalpha() else re.escape(word)
        spans = [
            r.Span(index, *found.span())
            for index, body in enumerate(bodies)
            for found in re.finditer(pattern, body)
        ]
        unknown = sum(span.document == 0 for span in spans)
        return r.Term(
            term=word,
            family=family,
            unknown=unknown / 520,
            known=(len(spans) - unknown) / 400,
            reference=0.004 * len(word),
            contribution=share * log10_lr,
            spans=tuple(spans),
        )

    words, marks = "function words", "punctuation"
    terms = [
        term("the", words, 0.25),
        term(",", marks, 0.2),
        term("but", words, 0.15),
        term("and", words, -0.12),
        term(";", marks, 0.1),
        term("ed ", "word endings", 0.08),
        term("of", words, -0.05),
    ]
    families = {words: 0.5, marks: 0.35, "word endings": 0.25, "phrasing": -0.1}
    start = bodies[0].find(QUESTION)
    passage = r.Passage(r.Span(0, start, start + len(QUESTION)), r.Span(1, 0, len(QUESTION)), 16)
    bell = (0.01, 0.04, 0.1, 0.2, 0.3, 0.2, 0.1, 0.05)
    return r.Explanation(
        terms=tuple(terms),
        texts=tuple(texts),
        families=tuple(r.Share(name, share * log10_lr) for name, share in families.items()),
        remainder=(r.Share("smaller terms", 0.39 * log10_lr),),
        shared=(passage,) * (start >= 0),
        windows=tuple(
            r.Window(r.Span(0, index * 700, index * 700 + 700), score)
            for index, score in enumerate([0.4, -0.1, -1.2, -0.6])
        ),
        distribution=r.Distribution(
            tuple(step / 2 - 3 for step in range(13)), (0,) * 4 + bell, bell[::-1] + (0,) * 4
        ),
    )


def published(base, method):
    """The same problem as `spatium` or `eer` would explain it."""
    terms = tuple(
        replace(term, contribution=abs(term.contribution) / 2, impostors=(0.01, 0.02, 0.03))
        for term in base.explanation.terms
    )
    votes = (
        r.Vote("F1", "punctuation n-grams", 0.41, 0.47, "different", True),
        r.Vote("F2", "character n-grams", 0.52, 0.5, "same", False),
        r.Vote("F3", "frequent tokens", 0.38, 0.45, "different", True),
        r.Vote("F4", "token prefixes", 0.49, 0.46, "same", True),
    )
    parts = {
        "spatium": {"impostors": r.Distances(0.41, (0.35, 0.37, 0.33, 0.38, 0.36), 1.145)},
        "eer": {"votes": votes},
    }
    explained = r.Explanation(terms=terms, texts=base.explanation.texts, **parts[method])
    return replace(
        base, method=method, probability=0.2, log10_lr=None, strength=None, explanation=explained
    )


class FixedLink(Link):
    """Stands in for the daemon's client too."""

    def __init__(self, desk, answers, explain):
        super().__init__(desk, FOLDER)
        self._client, self._answers, self._explain = self, answers, explain

    def feed(self, *events):
        for event in events:
            list(self.steps(event))

    async def follow(self):
        place = {"workspace": str(FOLDER), "revision": 1}
        waiting = ("Student 08",) * bool(self._answers)
        layout = Layout(problems=7, waiting=waiting, unplaced=(), error=None, **place)
        self.feed(Connected(1, "1"), layout, *self._answers, Settled(**place))
        await asyncio.Future()

    async def explain(self, folder, problem, options):
        base = self._desk.board.rows[problem].result
        base = replace(base, explanation=self._explain(base.log10_lr))
        return base if options.method == "fusion" else published(base, options.method)

    def leads(self, row):
        similar = (r.Lead("Student 04", 0.71), r.Lead("Student 01", 0.22))
        return r.Leads(similar, (r.Copy(self._answers[4].id, 85),))

    async def evaluate(self, folder, options):
        labels = {answer.id: answer.person != "Student 02" for answer in self._answers}
        return Truth(labels, 6, 0.9, 0.778)

    def close(self):
        for lookups in self._lookups.values():
            lookups.cancel()


def fixed_app(given=None, explain=explanation, **settings):
    app = Avtui(FOLDER, Options(), ReviewStore(), **settings)
    app.link = FixedLink(app.desk, answers() if given is None else given, explain)
    return app
