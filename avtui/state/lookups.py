"""Answers that a screen asks of the daemon as it draws, without ever waiting for them."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from avd.errors import AvdError

Value = TypeVar("Value")

# A held key passes many rows; only the one that it stops on is worth explaining.
_PAUSE_SECONDS = 0.1
_KEPT = 16


class Lookups(Generic[Value]):
    """One request at a time: asking for another key cancels the one in flight."""

    def __init__(self, arrived: Callable[[], None]) -> None:
        self._arrived = arrived
        self._values: dict[Hashable, tuple[Hashable, Value | AvdError]] = {}
        self._asked: Hashable = None
        self._task: asyncio.Task[None] | None = None

    def get(
        self, key: Hashable, version: Hashable, fetch: Callable[[], Awaitable[Value]] | None
    ) -> Value | AvdError | None:
        """What is known now. An older version stands in while `fetch` brings this one."""
        held, value = self._values.get(key, (None, None))
        if fetch and held != version and self._asked != key:
            self.cancel()
            self._asked = key
            self._task = asyncio.create_task(self._fetch(key, version, fetch))
        return value

    def cancel(self) -> None:
        self._asked = None
        if self._task:
            self._task.cancel()

    async def _fetch(
        self, key: Hashable, version: Hashable, fetch: Callable[[], Awaitable[Value]]
    ) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        value: Value | AvdError
        try:
            value = await fetch()
        except AvdError as error:
            value = error
        self._asked = None
        _, before = self._values.pop(key, (None, value))
        # Widgets tell by identity whether there is anything new to lay out.
        self._values[key] = version, before if before == value else value
        if len(self._values) > _KEPT:
            del self._values[next(iter(self._values))]
        self._arrived()
