from tests.daemon.conftest import daemon, folder

__all__ = ["daemon", "folder"]
