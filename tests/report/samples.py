"""A report's contents with every part of an explanation filled in, and ways to read a page."""

import re
from datetime import UTC, datetime

from bs4 import BeautifulSoup
from msgspec.structs import replace

from avd.options import Options
from avd.report.contents import Contents, ErrorRates, Evidence, Item, Record
from avd.results import (
    Answer,
    Distribution,
    Explanation,
    LeftOut,
    Passage,
    Share,
    Span,
    Term,
    Text,
    Window,
)
from avd.reviews.decisions import Decision, Review, Subject
from avd.reviews.history import Entry
from tests.reviews.samples import RESULT
from tests.writers import text

TIME = datetime(2027, 1, 2, 9, 30, tzinfo=UTC)
RATES = {"alone": ErrorRates(4000, 0.42, 0.019, 0.04), "folder": ErrorRates(5000, 0.7, 0.012, 0.03)}


def parse(page):
    return BeautifulSoup(page, "lxml")


def prose(page):
    return " ".join(parse(page).body.get_text().split())


def contents(name="writer-a", options=None, setting="folder", rates=RATES):
    """`name` stands wherever a user's text can: in names, texts, terms, warnings and notes."""
    bodies = [f"{text(1)}\n{name}", text(2)]

    def term(word, contribution):
        spans = tuple(
            Span(number, *match.span())
            for number, body in enumerate(bodies)
            for match in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", body)
        )
        rates = {"unknown": 0.02, "known": 0.004, "reference": 0.01}
        return Term(term=word, family="words", contribution=contribution, spans=spans, **rates)

    baseline = Share("baseline", -0.38)
    explanation = Explanation(
        terms=(term("the", -0.4), term("my", -0.2), term("of", 0.1), term(name, 0.05)),
        texts=(
            Text(name, "u", bodies[0], (LeftOut(200, 300, "long quotation"),)),
            Text("earlier.txt", "k", bodies[1], ()),
        ),
        families=(Share("function words", -1.2), Share("punctuation", 0.2), baseline),
        remainder=(Share("smaller terms", -0.55), baseline),
        shared=(Passage(Span(0, 400, 480), Span(1, 10, 90), 14),),
        windows=(Window(Span(0, 0, 1500), -0.5), Window(Span(0, 1500, 3000), 0.2)),
        distribution=Distribution((-2, -1, 0, 1, 2), (0, 0.1, 0.4, 0.5), (0.5, 0.3, 0.15, 0.05)),
    )
    result = replace(RESULT, warnings=(f"{name}: a warning.",))
    subject = Subject(name, name, "u", ("k",))
    decision = Decision(
        id=1,
        time=TIME,
        reviewer=name,
        workspace="/class",
        subject=subject,
        state="flagged",
        note=name,
        result=result,
    )
    item = Item(
        Answer(id=name, person=name, result=result),
        subject,
        Review("flagged", False, (decision,)),
        [Entry(name, name, "current", decision)],
        Evidence(replace(result, explanation=explanation), setting),
    )
    records = [Record(result.model, (setting,), rates)]
    return Contents(name, True, TIME, options or Options(), [item], records)
