"""Talk to the daemon, which is started on demand. Nothing here imports numpy or a method."""

from importlib import import_module
from typing import TYPE_CHECKING

from avd.client.blocking import Client

if TYPE_CHECKING:
    from avd.client.asynchronous import AsyncClient
    from avd.client.following import follow

__all__ = ["AsyncClient", "Client", "follow"]

# These need asyncio, which takes longer to import than `avd verify` takes to run.
_LAZY = {"AsyncClient": "asynchronous", "follow": "following"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
