from avd.engine.engine import Engine
from avd.folders.labels import workspace_truth


def test_the_demo_shows_every_verdict_and_no_wrong_one(repository):
    with Engine().open(repository / "examples/demo") as workspace:
        workspace.changes()
        verdicts = {answer.id: answer.result.verdict for answer in workspace.score(workspace.ids)}
        truth = workspace_truth(workspace.layout)
        assert not workspace.unplaced
    assert verdicts.keys() == truth.keys()
    assert set(verdicts.values()) == {"same", "different", "undecided"}
    for problem, verdict in verdicts.items():
        assert verdict != ("different" if truth[problem] else "same"), problem
