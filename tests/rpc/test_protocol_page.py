import re

from scripts.protocol import PAGE, refreshed


def test_the_tables_match_the_message_types():
    page = PAGE.read_text(encoding="utf-8")
    assert "| `workspace/didChange` |" in page
    assert page == refreshed(page), "run: python -m scripts.protocol"


def test_every_error_of_the_daemon_and_the_client_is_listed(repository):
    sources = [
        path for name in ("rpc", "daemon", "client") for path in repository.glob(f"avd/{name}/*.py")
    ]
    raised = {
        code for path in sources for code in re.findall(r'AvdError\(\s*"(\w+)"', path.read_text())
    }
    pages = PAGE.read_text() + (repository / "docs/scripting.md").read_text()
    assert raised and not {code for code in raised if f"`{code}`" not in pages}
