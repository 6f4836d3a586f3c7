import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from avd.errors import AvdError
from avd.methods.interface import Parameters
from avd.methods.registry import METHODS
from avd.models.catalogue import list_models, load_model, locate_model
from avd.models.store import Model, save_model
from avd.options import SHIPPED

TABLE = np.arange(12, dtype=np.float16).reshape(3, 4).T


def numbered(number):
    card = {"sources": ["a corpus"], "figures": [{"corpus": "a", "AUC": 0.75}]}
    card["error rates"] = {"alone": {"cllr": 0.5}}
    return Parameters({"n": np.float32(number), "card": card}, {"table": TABLE + number})


@pytest.fixture
def folder(tmp_path):
    return save_model(tmp_path / "mine" / "en", "en", {"a": numbered(1), "b": numbered(2)}).folder


def array_file(folder, method):
    [path] = folder.glob(f"{method}.*.npy")
    return path


def test_what_is_saved_comes_back_read_only(folder):
    model = Model(folder)
    assert (model.name, model.language, model.methods) == ("mine/en", "en", ("a", "b"))
    parameters = model.parameters("b")
    assert parameters.values["n"] == 2
    np.testing.assert_array_equal(parameters.arrays["table"], TABLE + 2, strict=True)
    assert not parameters.arrays["table"].flags.writeable
    assert "| a      | 0.750 |" in (folder / "card.md").read_text()
    assert "| alone | 0.500 |" in (folder / "card.md").read_text()


@pytest.mark.parametrize("array", [np.zeros((0, 3)), np.array(4), np.array(["λ", "ab"])])
def test_odd_arrays_come_back(tmp_path, array):
    model = save_model(tmp_path, "en", {"a": Parameters(arrays={"odd": array})})
    np.testing.assert_array_equal(model.parameters("a").arrays["odd"], array, strict=True)


def test_the_digest_follows_the_content_and_not_the_place(folder, tmp_path):
    digest = Model(folder).digest
    assert save_model(tmp_path / "x", "en", {"b": numbered(2), "a": numbered(1)}).digest == digest
    assert save_model(tmp_path / "x", "en", {"a": numbered(3)}).digest != digest


def test_writing_one_method_keeps_the_rest_and_the_users_own_files(folder):
    (folder / "notes.npy").touch()
    model = save_model(folder, "en", {"a": numbered(3)})
    assert [model.parameters(method).values["n"] for method in "ab"] == [3, 2]
    assert len(list(folder.iterdir())) == 5


def test_a_loaded_model_outlives_its_replacement(folder):
    old = Model(folder)
    save_model(folder, "en", {"a": numbered(3)})
    assert old.parameters("a").arrays["table"][0, 0] == 1


def test_a_write_that_stops_halfway_leaves_the_old_model(folder):
    digest = Model(folder).digest
    unsavable = Parameters(arrays={"objects": np.array([{}])})
    with pytest.raises(ValueError, match="allow_pickle"):
        save_model(folder, "en", {"a": numbered(3), "b": unsavable})
    model = Model(folder)
    model.check()
    assert model.digest == digest


def test_writers_at_once_lose_nothing_and_readers_see_whole_models(folder):
    def work(number):
        if number % 4:
            for _ in range(20):
                Model(folder).check()
        else:
            save_model(folder, "en", {"a": numbered(number), f"m{number}": numbered(number)})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(24)))
    assert len(Model(folder).methods) == 2 + 6


def edit_meta(folder, old, new):
    path = folder / "meta.json"
    path.write_text(path.read_text().replace(old, new))


def cut(path, length):
    path.write_bytes(path.read_bytes()[:length])


DAMAGE = {
    "meta missing": lambda folder: (folder / "meta.json").unlink(),
    "meta cut": lambda folder: cut(folder / "meta.json", 50),
    "meta of another kind": lambda folder: (folder / "meta.json").write_text("[]"),
    "meta not text": lambda folder: (folder / "meta.json").write_bytes(b'{"format": "\xff"}'),
    "value edited": lambda folder: edit_meta(folder, '"n": 1.0', '"n": 7.0'),
    "array missing": lambda folder: array_file(folder, "a").unlink(),
    "array empty": lambda folder: cut(array_file(folder, "a"), 0),
    "array cut": lambda folder: cut(array_file(folder, "a"), -2),
    "array swapped": lambda folder: shutil.copy(array_file(folder, "b"), array_file(folder, "a")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_model_is_refused_by_name(folder, damage):
    DAMAGE[damage](folder)
    with pytest.raises(AvdError, match=r"mine/en is damaged .* train again") as refusal:
        load_model("en", str(folder.parent)).check()
    assert refusal.value.code == "damaged_model"


def test_a_newer_model_is_refused_and_never_overwritten(folder):
    newer = json.dumps({"format": 99, "shape": "unheard of"})
    (folder / "meta.json").write_text(newer)
    for act in (lambda: Model(folder), lambda: save_model(folder, "en", {"a": numbered(3)})):
        with pytest.raises(AvdError, match=r"mine/en is in format 99.*Upgrade avd"):
            act()
    assert (folder / "meta.json").read_text() == newer


def test_windows_line_ends_are_not_damage(folder):
    edit_meta(folder, "\n", "\r\n")
    assert Model(folder).methods == ("a", "b")


def test_a_missing_method_is_named_with_the_fix(folder):
    with pytest.raises(AvdError, match="avd train --method eer"):
        Model(folder).parameters("eer")


def test_a_file_in_the_way_is_named(folder):
    with pytest.raises(AvdError, match=r"Cannot write the model to .*meta\.json/en"):
        save_model(folder / "meta.json" / "en", "en", {})


def test_a_name_or_folder_finds_the_model_for_a_language(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    assert locate_model("el") == SHIPPED / "el"
    assert locate_model("sw") == SHIPPED / "mul"
    assert locate_model("el", "mul") == SHIPPED / "mul"
    assert locate_model("en", "en") == SHIPPED / "en"
    assert locate_model("el", "./en") == Path("en")
    assert locate_model("en", str(folder.parent)) == folder
    assert locate_model("el", str(folder.parent)) == SHIPPED / "el"


@pytest.mark.parametrize("name", ["klingon", "", "a\0b", "x" * 5000, "~nobody-here/model"])
def test_an_unknown_model_is_named_with_the_choices(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AvdError, match=r"There is no model .*de, el, en"):
        locate_model("en", name)


def test_the_shipped_models_are_whole_and_credit_their_sources():
    models = list_models()
    assert " ".join(model.name for model in models) == "de el en es fr it mul nl pl pt"
    for model in models:
        model.check()
        assert set(model.methods) == set(METHODS)
        assert "no passage can be rebuilt" in (model.folder / "card.md").read_text()
        assert sum(path.stat().st_size for path in model.folder.glob("spatium.*")) < 290_000
