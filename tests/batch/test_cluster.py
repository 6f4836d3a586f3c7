import os
import signal

import pytest
from distributed import Client, LocalCluster

from avd.batch import cluster
from avd.batch.run import Batch, answers
from avd.errors import AvdError
from avd.options import Options
from tests.batch.driving import batch, records, wait_for, write_pairs
from tests.engine.samples import assert_equal
from tests.writers import pan_workspace


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def test_a_folder_gets_the_local_answers(client, tmp_path):
    pan_workspace(tmp_path / "work", problems=20, words=100)
    (tmp_path / "work" / "EN007" / "unknown.txt").write_text("")
    address = client.scheduler.address
    assert (
        batch(tmp_path / "work", "-o", tmp_path / "far.jsonl", "--scheduler", address).exit_code
        == 3
    )
    batch(tmp_path / "work", "-o", tmp_path / "near.jsonl", "--workers", 1)
    far, near = records(tmp_path / "far.jsonl"), records(tmp_path / "near.jsonl")
    assert sum("verdict" in record for record in far) == 19
    for record, expected in zip(far, near, strict=True):
        assert_equal(record, expected)
    plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert not [name for names in plugins.values() for name in names if name.startswith("avd")]


def test_a_worker_killed_mid_run_loses_no_answer(client, tmp_path):
    pairs, options = write_pairs(tmp_path / "pairs.jsonl", 1500), Options(method="spatium")
    before = set(client.run(os.getpid).values())
    found = []
    with Batch(pairs, options, scheduler=client.scheduler.address) as running:
        chunks = running.chunks()
        found += next(chunks)
        os.kill(min(before), signal.SIGKILL)
        found += next(chunks)
        # Its replacement has to be given the model and the reference too.
        wait_for(lambda: _pids(client) - before)
        for chunk in chunks:
            found += chunk
    assert found == list(answers(pairs, options, workers=1))


def _pids(client):
    found = client.run(os.getpid, on_error="return").values()
    return {pid for pid in found if isinstance(pid, int)}


def test_a_folder_that_a_worker_cannot_see_is_refused(client, tmp_path):
    with pytest.raises(AvdError, match="cannot see"):
        cluster.Cluster(client.scheduler.address, str(tmp_path / "not mounted"))


def test_an_address_that_is_no_schedulers_is_named(tmp_path):
    pairs = write_pairs(tmp_path / "pairs.jsonl", 2)
    outcome = batch(pairs, "--scheduler", "nonsense://")
    assert outcome.exit_code == 1
    assert "No dask scheduler answers at nonsense://" in outcome.stderr
