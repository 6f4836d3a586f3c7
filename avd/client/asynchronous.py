"""The client for asyncio programs."""

import asyncio
from functools import cached_property
from typing import Self, TypeVar

from avd.client.calls import Calls
from avd.client.channel import Channel
from avd.client.exchange import REPEATABLE, Call
from avd.errors import AvdError

R = TypeVar("R")


class AsyncClient(Calls):
    """`Client`'s methods as coroutines. Concurrent calls share one connection, and cancelling
    a call's task cancels its work in the daemon.
    """

    _channel: Channel | None = None

    @cached_property
    def _connecting(self) -> asyncio.Lock:
        return asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    async def perform(self, call: Call[R]) -> R:
        channel = await self._connected()
        try:
            return await channel.perform(call, self.timeout)
        except AvdError as error:
            if error.code not in REPEATABLE:
                raise
        # A daemon that is shutting down still answers the other calls, and then hangs up.
        if self._channel is channel:
            self._channel = None
        return await (await self._connected()).perform(call, self.timeout)

    def close(self) -> None:
        """Hang up, which also ends this client's work in the daemon."""
        if self._channel:
            self._channel.close()

    async def _connected(self) -> Channel:
        async with self._connecting:
            if self._channel is None or self._channel.failure:
                self._channel = await Channel.open(self.socket, self._start, self.timeout)
            return self._channel
