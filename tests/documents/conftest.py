import pytest

from avd.documents.reading import read_document


@pytest.fixture
def read(tmp_path):
    """Save bytes or a text under a name, and read that file."""

    def save_and_read(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_document(path)

    return save_and_read
