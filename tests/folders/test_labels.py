import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from avd.errors import AvdError
from avd.folders.labels import read_answers, read_truth, require_labels, workspace_truth
from avd.folders.layout import Fault
from avd.folders.pairs import Pair, read_pairs
from avd.folders.scan import scan_folder
from avd.folders.spreadsheet import csv_header, csv_row, unguard


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="truth.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "EN1 Y\nÉlève 01 N",
        "\r\n EN1\ty \r\n\r\nÉlève 01\tn\r\n",
        '# labels\rEN1,yes\r"Élève 01", no\r,\r',
        "Problem;Truth\nEN1;TRUE\nÉlève 01;FALSE",
        "id label\nEN1 Y\nÉlève 01 N",
        '{"id": "EN1", "same": true}\n{"id": "Élève 01", "same": false}',
    ],
)
def test_truth_reads_the_same_in_every_form(saved, text, encoding):
    assert read_truth(saved(text, encoding)) == {"EN1": True, "Élève 01": False}


@pytest.mark.parametrize(
    "text",
    [
        "=a 0.25\nb, c 1",
        "=a\t0,25\nb, c\t1",
        "=a;2.5e-1\nb, c;1",
        '{"id": "=a", "value": 0.25}\n{"id": "b, c", "value": 1}',
        csv_header(["id", "verdict", "score"])
        + csv_row(["=a", "x", 0.25])
        + csv_row(["b, c", "", 1]),
    ],
)
def test_answers_read_the_same_in_every_form(saved, text):
    assert read_answers(saved(text)) == {"=a": 0.25, "b, c": 1}


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (read_truth, "a Y\n\na N", "line 3: a is repeated"),
        (read_truth, "a Y\nb maybe", "line 2: 'b maybe' should give an id, then Y or N"),
        (read_truth, "Y", "line 1"),
        (read_truth, "\n", "it is empty"),
        (read_answers, "a 75", "line 1: 'a 75' should give an id, then a score from 0 to 1"),
        (lambda path: list(read_pairs(path)), "\n", "it is empty"),
        (read_answers, "a nan", "line 1"),
    ],
)
def test_a_bad_line_is_named(saved, reader, text, message):
    with pytest.raises(AvdError, match=f"truth.txt.*{message}"):
        reader(saved(text))


def test_truth_files_name_the_problems_beside_them(saved, tmp_path):
    for person in ("2025/EN1", "2026/EN1", "Cafe\u0301"):
        saved("", name=f"{person}/known.txt")
        saved("", name=f"{person}/unknown.txt")
    saved("en1 y", name="2025/truth.txt")
    saved("EN1 N", name="2026/EN1/TRUTH.TXT")
    saved("café Y")
    truth = workspace_truth(scan_folder(tmp_path))
    assert truth == {"2025/EN1": True, "2026/EN1": False, "Cafe\u0301": True}
    with pytest.raises(AvdError, match="no label for EN2, EN3"):
        require_labels(truth, ["2025/EN1", "EN2", "EN3"], "truth.txt")


@pytest.mark.parametrize("end", ["\n", "\r\n\r\n", "\r"])
def test_pairs_are_read_a_line_at_a_time(saved, end):
    lines = [
        json.dumps({"id": key, "pair": ["é\u2028", "b"]}, ensure_ascii=False) for key in (1, "x")
    ]
    path = saved(end.join(lines), "utf-8-sig", "pairs.jsonl")
    assert list(read_pairs(path)) == [Pair("1", "é\u2028", "b"), Pair("x", "é\u2028", "b")]


def test_a_bad_pair_costs_only_its_own_line(saved):
    good = '{"id": "a", "pair": ["x", "y"]}'
    lines = ['{"id": "b", "pair": ["x"]}', '{"id": "c", "pa', good, good, "[" * 100_000]
    found = list(read_pairs(saved("\n".join(lines), name="pairs.jsonl")))
    assert [type(item) for item in found] == [Fault, Fault, Pair, Fault, Fault]
    assert [item.id for item in found] == ["b", "line-2", "a", "line-4", "line-5"]
    assert "pairs.jsonl, line 4: the id a is repeated" in found[3].message


@given(st.text(" '=+-@\t\r\n\",;aé", max_size=6))
def test_no_text_becomes_a_formula_and_all_can_be_read_back(name):
    data = (csv_header(["id", "n"]) + csv_row([name, -1.5])).encode()
    assert data.startswith(b"\xef\xbb\xbf")
    _, (cell, number) = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert (unguard(cell), number) == (name, "-1.5")
