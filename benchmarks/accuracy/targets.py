"""Each target beside what was measured."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mean

from avd.evaluation import metrics
from avd.methods.fusion.calibration import SETTINGS
from benchmarks.accuracy.batches import PAN
from benchmarks.accuracy.left_out import FIVE, WRONG_GENRE
from benchmarks.accuracy.rows import Row, pool

_FEWEST_SURE, _MOST_WRONG = 30, 0.1


@dataclass(frozen=True)
class Target:
    """`bound` is a floor, or with `at_most` a ceiling. `published` are spatium's and eer's."""

    name: str
    measured: float
    bound: float | None
    at_most: bool = False
    published: tuple[float, ...] = ()
    form: str = ".3f"

    @property
    def met(self) -> bool:
        if self.bound is None:
            return True
        return self.measured <= self.bound if self.at_most else self.measured >= self.bound


def select(rows: Sequence[Row], group: str, setting: str, words: int | None = None) -> list[Row]:
    return [row for row in rows if (row.group, row.setting, row.words) == (group, setting, words)]


def targets(rows: Sequence[Row]) -> Iterator[Target]:
    for setting, bound in (("trained", 0.8), ("trained, no overlap", None), ("folder", 0.72)):
        if found := select(rows, PAN, setting):
            yield _mean(f"PAN 2014 test, {setting}: final", found, _final, bound, run="pan")

    folder, alone = (
        [row for row in select(rows, "corpus", setting) if row.name in FIVE]
        for setting in ("folder", "alone")
    )
    yield _mean("Five English corpora, folder: AUC", folder, _auc, 0.95)
    yield _mean("Five English corpora, folder: c@1", folder, _c_at_1, 0.89, run="pan")
    yield _mean("Five English corpora, folder: Cllr", folder, _cllr, 0.42, at_most=True)
    yield _share("Five English corpora, folder: decided", folder, metrics.decided, None)
    yield _mean("Five English corpora, alone: AUC", alone, _auc, 0.87)
    yield _mean("Five English corpora, alone: Cllr", alone, _cllr, 0.7, at_most=True)
    yield _share(
        "Five English corpora, alone: right when decided", alone, metrics.right_when_decided, 0.9
    )
    yield _share("Five English corpora, alone: decided", alone, metrics.decided, 0.4)

    for setting in SETTINGS:
        found, name = select(rows, "corpus", setting), f"All left-out corpora, {setting}"
        yield _share(
            f'{name}: true authors called "different"', found, metrics.false_different, 0.02, True
        )
        yield _share(f'{name}: others called "same"', found, metrics.false_same, 0.05, True)
        yield _share(f"{name}: decided", found, metrics.decided, None)

    yield _mean(
        "Left-out languages, folder: Cllr", select(rows, "language", "folder"), _cllr, 0.7, True
    )
    short = select(rows, "corpus", "folder", 250)
    yield _mean(
        "Unknowns of 250 words, all left-out corpora, folder: Cllr", short, _cllr, 0.8, True
    )
    yield Target("Rows whose Cllr is surely above 1", len(harmful(rows)), 0, True, form="d")
    yield Target(
        "Rows with over 10% of their sure answers wrong", len(rash(rows)), 0, True, form="d"
    )
    wrong = [row for row in select(rows, "odd folder", "folder") if row.name == WRONG_GENRE]
    yield _share(
        'Reference of a wrong genre: others called "same"', wrong, metrics.false_same, 0.1, True
    )


def harmful(rows: Sequence[Row]) -> list[Row]:
    """The left-out rows whose whole 95% interval is worse than always answering 0.5."""
    worse = [row for row in rows if row.group != PAN and _cllr(row, "careful") > 1]
    return [row for row in worse if row.cllr_interval[0] > 1]


def rash(rows: Sequence[Row]) -> list[Row]:
    return [
        row
        for row in rows
        if row.group != PAN
        and row.sure[1] >= _FEWEST_SURE
        and row.sure[0] > _MOST_WRONG * row.sure[1]
    ]


def _mean(
    name: str,
    rows: Sequence[Row],
    measure: Callable[[Row, str], float],
    bound: float | None,
    at_most: bool = False,
    run: str = "careful",
) -> Target:
    runs = [each for each in (run, "spatium", "eer") if all(each in row.answers for row in rows)]
    ours, *theirs = (mean(measure(row, each) for row in rows) for each in runs)
    return Target(name, ours, bound, at_most, tuple(theirs))


def _share(
    name: str,
    rows: Sequence[Row],
    metric: Callable[..., float],
    bound: float | None,
    at_most: bool = False,
) -> Target:
    whole = pool(rows, name)
    runs = [each for each in ("careful", "spatium", "eer") if each in whole.answers]
    ours, *theirs = (whole.of_scores(metric, each) for each in runs)
    return Target(name, ours, bound, at_most, tuple(theirs), ".1%")


def _auc(row: Row, run: str) -> float:
    return row.of_probabilities(metrics.auc, run)


def _cllr(row: Row, run: str) -> float:
    return row.of_probabilities(metrics.cllr, run)


def _c_at_1(row: Row, run: str) -> float:
    return row.of_scores(metrics.c_at_1, run)


def _final(row: Row, run: str) -> float:
    return row.of_scores(metrics.final, run)
