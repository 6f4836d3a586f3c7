import subprocess
import sys

import pytest

import avd
from tests.engine.samples import assert_equal
from tests.writers import pan_workspace, text


def test_three_lines_give_a_verdict_with_no_daemon(home):
    result = avd.verify([text(0, 0), text(0, 1)], text(0, 2))
    assert isinstance(result, avd.Result)
    assert result.method == "fusion"
    assert "evidence" in avd.sentence(result)
    assert not list((home / "run").iterdir())


def test_the_three_functions_agree_in_a_workspace(tmp_path):
    ids = list(pan_workspace(tmp_path, known=1))
    found = list(avd.verify_folder(tmp_path, method="spatium", spatium={"m": 2}))
    assert [answer.id for answer in found] == ids
    choices = {"workspace": str(tmp_path), "method": "spatium", "spatium": {"m": 2}}
    problem = tmp_path / "EN001"
    assert_equal(avd.verify_problem(str(problem), **choices), found[0].result)
    files = problem / "known01.txt", problem / "unknown.txt"
    assert_equal(avd.verify(*files, **choices), found[0].result)


def test_a_file_name_given_as_text_is_not_compared_as_text(tmp_path):
    pan_workspace(tmp_path, problems=1)
    with pytest.raises(avd.AvdError, match=r"pathlib\.Path"):
        avd.verify([str(tmp_path / "EN001" / "known01.txt")], text(1))


@pytest.mark.parametrize(
    ("known", "options", "told"),
    [
        ([], {}, "no known document"),
        (b"bytes", {}, "not bytes"),
        (None, {}, "not NoneType"),
        (" ", {}, "known 1"),
        ("text", {"method": "magic"}, "magic.*fusion, spatium, eer"),
        ("text", {"methd": "eer"}, "methd"),
        ("text", {"prior": 0}, "prior"),
        ("text", {"prior": float("nan")}, "prior"),
    ],
)
def test_bad_input_is_an_avd_error(known, options, told):
    with pytest.raises(avd.AvdError, match=told):
        avd.verify(known, text(1), **options)


def test_every_public_name_resolves_and_none_is_loaded_early():
    assert all(getattr(avd, name) for name in avd.__all__)
    code = (
        "import sys, avd, avd.cli.verify; avd.sentence, avd.Result; print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
