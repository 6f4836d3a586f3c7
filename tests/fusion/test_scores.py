"""The fast linear algebra against plain readings of it."""

import numpy as np
import pytest

from avd.methods.fusion import cohort as cohorts
from avd.methods.fusion.divergence import Divergence
from avd.methods.fusion.evidence import SCORES
from avd.methods.fusion.method import Fusion
from avd.methods.fusion.profiles import authors_of, lengths_of
from avd.methods.fusion.space import expected_roots
from avd.methods.fusion.texts import Texts
from avd.models.catalogue import load_model
from tests.methods.samples import crowd, reference_of, written


@pytest.fixture(scope="module")
def method():
    return Fusion(load_model("en").parameters("fusion"))


def test_leaving_documents_out_equals_whitening_without_them(method):
    lexicon, profiles = method.read(reference_of(crowd(10, documents=3)))
    cohort = cohorts.Cohort(method.background.vocabulary, profiles)
    texts = Texts([written(1, 1)], lexicon, cohort.columns)
    sides = texts.sides @ cohort.space.embed(texts.counts, texts.lengths).vectors
    eligible = np.random.default_rng(0).random(len(profiles)) > 0.3
    [terms] = cohort.compare(sides, eligible[None], detailed=True).terms

    everyone = cohort.space.embed(cohort.columns.tabulate(profiles), lengths_of(profiles)).vectors
    rows, authors = everyone[eligible].astype(float), authors_of(profiles)[eligible]
    slack = cohorts._WITHIN_AUTHOR * np.eye(len(rows)) + cohorts._MEAN
    slack += cohorts._BETWEEN_AUTHORS * (authors[:, None] == authors)
    centred = sides - rows.mean(0)
    cleared = centred - np.linalg.solve(rows @ rows.T + slack, rows @ centred.T).T @ rows
    plain = cleared[0] * centred[1] + cleared[1] * centred[0]
    assert terms / terms.sum() == pytest.approx(plain / plain.sum(), abs=1e-5)


def test_alone_the_terms_of_each_block_add_up_to_its_scores(method):
    evidence = method.alone.examine([written(1, 2)], detailed=True)
    blocks = method.background.space.blocks
    sums = [terms[block].sum() for terms in evidence.details.terms for block in blocks]
    assert sums == pytest.approx([evidence.table[name][0] for name in SCORES], abs=1e-3)


@pytest.mark.parametrize("mean", [0.05, 0.5, 3, 30])
def test_the_expected_root_is_that_of_a_poisson_count(mean):
    roots = np.sqrt(np.random.default_rng(0).poisson(mean, 200_000))
    [[expected]] = expected_roots(np.float32([100]), np.float32([mean / 100]))
    assert expected == pytest.approx(roots.mean(), rel=0.2, abs=0.01)


def test_the_divergence_of_one_source_does_not_move_with_length():
    generator = np.random.default_rng(0)
    rates = generator.dirichlet(np.ones(4000))
    divergence = Divergence(np.zeros(4000, np.float32), [slice(0, 4000)])

    def score(known, unknown, other=rates):
        counts = [generator.multinomial(known, rates), generator.multinomial(unknown, other)]
        sides = np.eye(2, dtype=np.float32)
        return divergence.compare(np.float32(counts), np.float32([known, unknown]), sides).scores

    same = [score(*lengths) for lengths in [(8000, 8000), (40_000, 4000), (40_000, 40_000)]]
    assert np.ptp(same) < 0.5
    other = rates * generator.lognormal(0, 0.7, 4000)
    assert score(8000, 8000, other / other.sum()) < np.min(same) - 1
