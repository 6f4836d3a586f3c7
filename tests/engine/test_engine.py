import os
import shutil
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from avd.documents.reading import read_document
from avd.engine import files
from avd.engine.engine import Engine
from avd.errors import AvdError
from avd.methods.interface import Parameters
from avd.models.catalogue import load_model
from avd.models.store import save_model
from avd.options import Options
from tests.engine.samples import METHODS, PASSAGES, assert_equal
from tests.writers import corpus, pan_workspace, people_workspace, text, write

SPATIUM = Options(method="spatium")
KNOWN, UNKNOWN = [text(0, 0), text(0, 1)], text(0, 100)


@pytest.fixture
def engine():
    return Engine()


@pytest.mark.parametrize("method", METHODS)
def test_texts_files_and_folders_give_one_result(engine, tmp_path, method):
    pan_workspace(tmp_path, problems=1)
    folder, options = tmp_path / "EN001", Options(method=method)
    expected = engine.verify(KNOWN, UNKNOWN, options)
    paths = [folder / "known02.txt", folder / "known01.txt", folder / "known02.txt"]
    assert_equal(engine.verify(paths, folder / "unknown.txt", options), expected)
    assert_equal(engine.verify_problem(folder, options), expected)
    assert_equal(engine.verify_problem(folder / "unknown.txt", options), expected)
    assert (expected.method, expected.language) == (method, "en")
    assert expected.reference == expected.model.replace("en@", "model@")
    assert expected.score == (0.5 if expected.verdict == "undecided" else expected.probability)


@pytest.mark.parametrize("method", METHODS)
def test_an_explanation_adds_the_texts_and_changes_no_figure(engine, method):
    plain = engine.verify(KNOWN, UNKNOWN, Options(method=method))
    explained = engine.verify(KNOWN, UNKNOWN, Options(method=method), explain=True)
    assert explained.probability == pytest.approx(plain.probability, abs=1e-5)
    assert explained.explanation.terms
    unknown, *known = (each.text for each in explained.explanation.texts)
    assert (unknown, sorted(known)) == (UNKNOWN, sorted(KNOWN))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("short", ["unknown", "known"])
def test_a_very_short_text_is_never_a_verdict(engine, method, short):
    few = " ".join(UNKNOWN.split()[:30])
    known, unknown = ([few], KNOWN[0]) if short == "known" else (KNOWN, few)
    result = engine.verify(known, unknown, Options(method=method), explain=True)
    assert (result.verdict, result.probability, result.score) == ("undecided", 0.5, 0.5)
    assert result.warnings[0].startswith(f"The {short} ")
    assert "30 words" in result.warnings[0]
    assert result.explanation.texts


@pytest.mark.parametrize("method", METHODS)
def test_different_languages_are_undecided_with_the_reason(engine, method):
    result = engine.verify([PASSAGES["de"]], UNKNOWN, Options(method=method))
    assert (result.verdict, result.probability) == ("undecided", 0.5)
    assert "unknown is in English and the known documents are in German" in result.warnings[0]


def test_a_known_document_in_another_language_is_left_out_and_named(engine):
    result = engine.verify([*KNOWN, PASSAGES["el"]], UNKNOWN, SPATIUM)
    expected = engine.verify(KNOWN, UNKNOWN, SPATIUM)
    assert (result.probability, result.words) == (expected.probability, expected.words)
    assert "known 3 is in Greek, not English, and was left out." in result.warnings


def test_a_given_language_overrides_detection(engine):
    result = engine.verify([PASSAGES["de"]], UNKNOWN, Options(method="spatium", language="NL"))
    assert (result.language, result.model[:3]) == ("nl", "nl@")
    assert result.probability != 0.5


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("language", ["ru", "zh"])
def test_a_language_without_a_model_uses_the_independent_one(engine, method, language):
    passage = PASSAGES[language]
    result = engine.verify([passage], passage[::-1][:9] + passage, Options(method=method))
    assert (result.language, result.model[:4]) == (language, "mul@")
    assert not any("too few" in warning and "words" in warning for warning in result.warnings[:1])


@pytest.mark.parametrize("method", METHODS)
def test_a_model_for_another_language_gives_no_verdict(engine, method):
    with pytest.raises(AvdError, match=r"model is for Greek.*--language el"):
        engine.verify(KNOWN, UNKNOWN, Options(method=method, model="el"))


@pytest.mark.parametrize(("language", "doubted"), [("el", True), ("en", False), ("mul", False)])
def test_a_given_language_that_the_text_belies_is_pointed_out(engine, language, doubted):
    result = engine.verify(KNOWN, UNKNOWN, Options(language=language))
    assert any("reads as English" in warning for warning in result.warnings) == doubted


def test_the_prior_adds_a_posterior_and_moves_nothing_else(engine):
    plain = engine.verify(KNOWN, UNKNOWN)
    result = engine.verify(KNOWN, UNKNOWN, Options(prior=0.9))
    assert plain.posterior is None
    assert (result.verdict, result.probability) == (plain.verdict, plain.probability)
    assert result.posterior / (1 - result.posterior) == pytest.approx(9 * 10**result.log10_lr, 1e-4)


def test_an_excluded_question_is_left_out_of_every_text(engine, tmp_path):
    question = write(tmp_path / "question.txt", PASSAGES["en"])
    options = Options(method="spatium", exclude=(str(question),))
    asked = [f"{PASSAGES['en']}\n\n{answer}" for answer in (*KNOWN, UNKNOWN)]
    result = engine.verify(asked[:2], asked[2], options)
    assert result.words.left_out == 3 * len(PASSAGES["en"].split())
    assert result.probability == engine.verify(KNOWN, UNKNOWN, SPATIUM).probability


@pytest.mark.parametrize(
    ("content", "code"), [(None, "missing_file"), (b"", "empty_document"), (b"\0\1", "binary_file")]
)
def test_a_bad_file_is_named(engine, tmp_path, content, code):
    path = tmp_path / "bad.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(AvdError, match=r"bad\.txt") as caught:
        engine.verify([path], UNKNOWN, SPATIUM)
    assert caught.value.code == code


def test_a_path_that_is_not_one_problem_is_refused_with_the_fix(engine, tmp_path):
    people_workspace(tmp_path, people=2)
    write(tmp_path / "lone" / "unknown.txt", UNKNOWN)
    for path, code in [
        (tmp_path, "many_problems"),
        (tmp_path / "lone", "no_known"),
        (tmp_path / "writer-00" / "known" / "1.txt", "no_problems"),
        (tmp_path / "absent", "missing_folder"),
    ]:
        with pytest.raises(AvdError) as caught:
            engine.verify_problem(path, SPATIUM)
        assert caught.value.code == code


@pytest.mark.parametrize("settled", [True, False])
def test_a_rewritten_file_is_read_again(engine, tmp_path, monkeypatch, settled):
    path = write(tmp_path / "unknown.txt", UNKNOWN)
    if settled:
        monkeypatch.setattr(files, "_SETTLED_NANOSECONDS", -1)
    else:
        # A file system whose clock is too coarse to show the second write.
        stamp = files.stamp_of(path)
        monkeypatch.setattr(files, "stamp_of", lambda _: stamp)
    before = engine.verify(KNOWN, path, SPATIUM)
    write(path, text(7))
    assert engine.verify(KNOWN, path, SPATIUM) == Engine().verify(KNOWN, text(7), SPATIUM) != before


def test_the_document_cache_stays_within_its_limit(tmp_path):
    engine = Engine(cache_bytes=30_000)
    for writer in range(12):
        engine.verify(KNOWN, write(tmp_path / f"{writer}.txt", text(writer)), SPATIUM)
    usage = engine.usage()
    assert 0 < usage.documents < 12
    assert usage.cache_bytes <= usage.cache_limit == 30_000


def test_a_prepared_reference_is_freed_with_its_folder(engine, tmp_path):
    prepared = []
    for name in "abc":
        pan_workspace(tmp_path / name, problems=3, words=100)
        with engine.open(tmp_path / name, SPATIUM) as workspace:
            prepared.append(weakref.ref(workspace.case("EN001").setting))
    assert [setting() is None for setting in prepared] == [True, False, False]


def test_threads_get_the_answers_of_one_thread(engine, tmp_path):
    problems = [tmp_path / name for name in pan_workspace(tmp_path, problems=8, words=200)]
    expected = [Engine().verify_problem(problem, workspace=tmp_path) for problem in problems[:2]]
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda p: engine.verify_problem(p, workspace=tmp_path), problems[:2] * 8)
    for result, wanted in zip(results, expected * 8, strict=True):
        assert_equal(result, wanted)


class TestGivenReference:
    def test_replaces_the_workspace_and_follows_its_folder(self, engine, tmp_path):
        pan_workspace(tmp_path / "work")
        given = corpus(tmp_path / "given")
        options, problem = Options(method="spatium", reference=str(given)), tmp_path / "work/EN001"
        alone = engine.verify_problem(problem, options)
        assert alone.reference.startswith("given@")
        assert engine.verify_problem(problem, options, tmp_path / "work") == alone
        shutil.rmtree(given / "author-500")
        assert engine.verify_problem(problem, options).reference != alone.reference

    def test_never_holds_the_known_authors_other_work(self, engine, tmp_path):
        given = corpus(tmp_path / "given")
        known, *others = sorted((given / "author-500").iterdir())
        unknown = min((given / "author-501").iterdir())
        write(tmp_path / "work/one/known.txt", known.read_text())
        write(tmp_path / "work/one/unknown.txt", unknown.read_text())
        with engine.open(tmp_path / "work", Options(reference=str(given))) as workspace:
            case = workspace.case("one")
        own = case.setting.scorer().as_weighed(case.problem).own
        assert others
        assert own == {read_document(path).digest for path in (known, unknown, *others)}

    def test_none_is_the_alone_setting(self, engine, tmp_path):
        pan_workspace(tmp_path)
        options = Options(method="spatium", reference="none")
        result = engine.verify_problem(tmp_path / "EN001", options, tmp_path)
        assert result == engine.verify(KNOWN, UNKNOWN, SPATIUM)

    def test_an_unreadable_file_is_reported(self, engine, tmp_path):
        write(corpus(tmp_path) / "author-500" / "blank.txt", "")
        result = engine.verify(KNOWN, UNKNOWN, Options(method="spatium", reference=str(tmp_path)))
        assert any("blank.txt" in warning for warning in result.warnings)

    def test_one_in_another_language_is_refused(self, engine, tmp_path):
        write(tmp_path / "author" / "1.txt", PASSAGES["de"])
        with pytest.raises(AvdError, match="no readable documents in English"):
            engine.verify(KNOWN, UNKNOWN, Options(reference=str(tmp_path)))


class TestRetraining:
    @pytest.fixture
    def options(self, tmp_path):
        self.train(tmp_path, 1.0)
        return Options(method="spatium", model=str(tmp_path))

    def train(self, folder, slope):
        shipped = load_model("en").parameters("spatium")
        values = {**shipped.values, "slopes": {"model": slope, "reference": slope}}
        return save_model(folder / "en", "en", {"spatium": Parameters(values, shipped.arrays)})

    def test_a_retrained_folder_takes_over_by_itself(self, engine, options, tmp_path):
        before = engine.verify(KNOWN, UNKNOWN, options)
        model = self.train(tmp_path, 2.0)
        after = engine.verify(KNOWN, UNKNOWN, options)
        assert after.model == model.label != before.model
        assert after.probability != before.probability

    def test_a_broken_folder_leaves_the_old_model_serving(self, engine, options, tmp_path):
        before = engine.verify(KNOWN, UNKNOWN, options)
        write(tmp_path / "en" / "meta.json", "{")
        assert engine.verify(KNOWN, UNKNOWN, options) == before
        with pytest.raises(AvdError, match=r"damaged.*still serving"):
            engine.reload_models()
        assert engine.verify(KNOWN, UNKNOWN, options) == before
        with pytest.raises(AvdError, match="damaged"):
            Engine().verify(KNOWN, UNKNOWN, options)
        os.remove(tmp_path / "en" / "meta.json")
        model = self.train(tmp_path, 3.0)
        assert engine.verify(KNOWN, UNKNOWN, options).model == model.label

    def test_an_open_workspace_finds_its_results_stale(
        self, engine, options, tmp_path_factory, tmp_path
    ):
        folder = tmp_path_factory.mktemp("work")
        ids = list(pan_workspace(folder, problems=3))
        with engine.open(folder, options) as workspace:
            assert workspace.changes() == (ids, [], [])
            self.train(tmp_path, 2.0)
            assert workspace.changes() == ([], ids, [])

    def test_a_language_that_it_lacks_is_pointed_out(self, engine, options):
        result = engine.verify([PASSAGES["de"]], PASSAGES["de"] * 2, options)
        assert any("nothing for German" in warning for warning in result.warnings)
