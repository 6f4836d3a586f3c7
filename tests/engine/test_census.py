from collections import Counter
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from avd.documents.reading import document_from_text
from avd.engine import census
from avd.engine.census import Census, Summary, file_under, in_folder_setting
from avd.methods.interface import Problem


def member(number, variant=0):
    digest = sha256(str(number).encode()).hexdigest()[:32]
    return Summary(digest, "en" if number % 4 else "el", variant), (number, variant)


def census_of(filings):
    made = Census()
    for filing in filings:
        made.add(filing)
    return made


def samples(made):
    return {language: made.sample(language) for language in made.languages}


members = st.builds(member, st.integers(0, 60), st.integers(0, 1))
filings = st.lists(
    st.builds(file_under, st.lists(members, max_size=14), st.none() | members), max_size=20
)


@pytest.fixture
def small_sample(monkeypatch):
    monkeypatch.setattr(census, "SAMPLE_SIZE", 12)


@given(filings, filings, st.randoms())
def test_order_and_history_do_not_change_the_sample(small_sample, kept, passing, random):
    shuffled = random.sample(kept + passing, len(kept + passing))
    made = census_of(shuffled)
    for filing in passing:
        made.remove(filing)
    assert samples(made) == samples(census_of(kept))
    assert made.all_unknowns() == census_of(kept).all_unknowns()


@given(filings)
def test_a_stream_that_is_cut_off_and_trimmed_ends_with_the_same_sample(small_sample, stream):
    made, cutoffs = Census(), {}
    for filing in stream:
        within = [c for c in filing.candidates if c.lot <= cutoffs.get(c.summary.language, c.lot)]
        made.add(filing._replace(candidates=within))
        cutoffs = made.trim()
        made.forget_unknowns(())
    whole = census_of(stream)
    assert samples(made) == samples(whole)


def test_the_sample_is_bounded_and_takes_known_sets_whole():
    people = [[member(4 * (3 * person + n) + 1) for n in range(3)] for person in range(500)]
    sample = census_of(file_under(known) for known in people).sample("en")
    assert census.SAMPLE_SIZE <= len(sample) < census.SAMPLE_SIZE + 3
    assert set(Counter(candidate.author for candidate in sample).values()) == {3}
    digests = [candidate.summary.digest for candidate in sample]
    assert digests == sorted(set(digests))


def test_a_prolific_author_gives_more_only_in_rounds():
    people = [[member(4 * (1000 * person + n) + 1) for n in range(500)] for person in range(2)]
    assert len(census_of(file_under(known) for known in people).sample("en")) == 16
    sample = census_of(file_under(known, in_rounds=True) for known in people).sample("en")
    assert list(Counter(candidate.author for candidate in sample).values()) == [200, 200]


def test_forgetting_keeps_whose_the_sampled_and_given_unknowns_are(small_sample):
    stream = [file_under([member(1)], member(4 * number + 5)) for number in range(40)]
    made = census_of(stream)
    made.trim()
    sampled = {candidate.summary.digest for candidate in made.sample("en") if not candidate.author}
    given = max(filing.unknown for filing in stream)
    made.forget_unknowns({given})
    assert made.unknowns(stream[0].author) == sampled | {given}


def test_own_follows_the_very_same_known_set_and_no_other_link():
    a, b, x, y, z = (document_from_text(f"text {word}") for word in "abxyz")
    reference, owned = in_folder_setting([Problem((a, b), x), Problem((b, a), y), Problem((a,), z)])
    assert [problem.own for problem in owned] == [{x.digest, y.digest}] * 2 + [{z.digest}]
    authors = {each.document: each.author for each in reference.documents}
    assert [bool(authors[document]) for document in (a, b, x, y, z)] == [1, 1, 0, 0, 0]
