import dataclasses
import os
import shutil
import subprocess

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from avd.options import Options
from avd.report import highlights, plots
from avd.report.contents import ErrorRates
from avd.report.page import render
from avd.results import Distribution, Explanation, LeftOut, Span, Term, Text
from tests.report.samples import contents, parse, prose

MARKUP = "\"'><script>document.title='ran'</script><img src=x>[/x]{{ 7*7 }} 学生 طالب"


def test_a_problems_page_states_the_finding_and_all_that_qualifies_it():
    page = prose(render(contents()))
    for part in [
        "There is moderate evidence",
        "24 times more likely if the authors differ",
        "writer-a: a warning.",
        "about 12 of every 1,000 people who wrote their own work",
        "second language",
        "2027-01-02 09:30 writer-a flagged",
        "function words−1.20",
        "en@0123456789ab",
    ]:
        assert part in page


def test_the_families_alone_add_up_to_the_ratio():
    table = parse(render(contents())).find("th", string="Family").find_parent("table")
    weights = [float(cell.get_text().replace("−", "-")) for cell in table.select("td.number")]
    assert weights == [-1.2, 0.2, -0.38, -1.38]


def test_no_error_rate_reads_as_zero():
    page = prose(render(contents(rates={"folder": ErrorRates(900, 0.2, 0, 0.012)})))
    assert "20% <0.1% 1.2%" in page


def test_the_error_rates_are_those_of_the_setting():
    assert "about 19 of every 1,000" in prose(render(contents(setting="alone")))


@pytest.mark.parametrize(
    "changed", [{"rates": {}}, {"setting": "own reference"}, {"options": Options(band="pan")}]
)
def test_rates_from_another_setting_are_never_claimed(changed):
    page = prose(render(contents(**changed)))
    assert "Unmeasured" in page
    assert "as here" not in page
    assert "of every 1,000" not in page


@pytest.mark.parametrize("problems", [1, 5])
def test_users_text_stays_text_and_the_page_loads_nothing(problems):
    def page(name):
        one = contents(name)
        return render(dataclasses.replace(one, items=one.items * problems, unplaced=(name,)))

    def tags(name):
        return [(tag.name, sorted(tag.attrs)) for tag in parse(page(name)).find_all()]

    name = f"{MARKUP}\x1b[31m\u202e\udce9"
    assert tags(name) == tags("x" * len(name))
    soup = parse(page(name))
    assert soup.h1.get_text() == f"{MARKUP}\ufffd[31m\ufffd\ufffd"
    assert not soup.select("script, link, [src], [href]:not([href^='#'])")
    assert "url(" not in soup.style.string
    assert "@import" not in soup.style.string


def test_marks_cover_the_terms_and_what_was_not_compared():
    unknown = parse(render(contents())).select(".text")[0]
    body = contents().items[0].evidence.result.explanation.texts[0].text

    def marked(kind):
        return [mark.get_text() for mark in unknown.select(f"mark.{kind}")]

    assert set(marked("against")) == {"the", "my"}
    assert set(marked("for")) == {"of", "writer-a"}
    assert "\n\n".join(marked("left-out")) == body[200:300]
    assert "\n\n".join(marked("shared")) == body[400:480]


def test_a_term_that_would_paint_over_the_text_is_not_marked():
    def term(*spans):
        spans = tuple(Span(0, *span) for span in spans)
        return Term(term="a", family="", unknown=0, known=0, contribution=1, spans=spans)

    everywhere = term(*((start, start + 5) for start in range(0, 2000, 20)))
    terms = [everywhere, term((100, 150)), term((7, 9))]
    explanation = Explanation(terms=tuple(terms), texts=(Text("", "", "a" * 2000, ()),))
    marks = highlights.marks(explanation, 0, {"for": terms})
    assert [place for place, mark in enumerate(marks) if mark] == [7, 8]


spans = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 10)), max_size=6)


@given(st.text("ab \n", max_size=40), spans, spans)
def test_overlapping_marks_never_lose_or_repeat_text(body, found, omitted):
    spans = tuple(Span(0, start, start + size) for start, size in found)
    term = Term(term="a", family="", unknown=0, known=0, contribution=1, spans=spans)
    left_out = tuple(LeftOut(start, start + size, "") for start, size in omitted)
    explanation = Explanation(terms=(term,), texts=(Text("", "", body, left_out),))
    paragraphs = highlights.paragraphs(explanation, 0, {"for": [term]})
    shown = ["".join(run.text for run in runs) for runs in paragraphs]
    assert shown == [part for part in body.split("\n\n") if part.strip()]


def test_a_long_text_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr(highlights, "SHOWN_CHARACTERS", 1000)
    page = render(contents())
    assert "The first 1,000 of" in prose(page)
    assert 900 < len(parse(page).select(".text")[0].get_text()) < 1100


@pytest.mark.parametrize(("log10_lr", "marker"), [(0, 50), (1, 75), (-9, 0), (9, 100)])
def test_the_marker_stays_on_the_scale(log10_lr, marker):
    distribution = Distribution((-2, 0, 2), (0.2, 0.8), (0.9, 0.1))
    assert plots.among_calibration(distribution, log10_lr).marker == marker


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_chromium_prints_the_finding_first_and_the_texts_whole(tmp_path):
    (tmp_path / "report.html").write_bytes(render(contents(MARKUP)))
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync no-pdf-header-footer"
    flags += " no-sandbox" * (os.geteuid() == 0)
    subprocess.run(
        [
            "chromium",
            *(f"--{flag}" for flag in flags.split()),
            f"--user-data-dir={tmp_path / 'profile'}",
            f"--print-to-pdf={tmp_path / 'report.pdf'}",
            (tmp_path / "report.html").as_uri(),
        ],
        check=True,
        capture_output=True,
        timeout=120,
    )
    with pypdfium2.PdfDocument(tmp_path / "report.pdf") as pdf:
        pages = [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]
        assert "authorship report" in pdf.get_metadata_value("Title")
    assert "There is moderate evidence" in pages[0]
    known = contents().items[0].evidence.result.explanation.texts[1].text
    assert " ".join(known.split()[-4:]) in pages[-1]
