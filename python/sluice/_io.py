"""The SDK's logic is written once, as coroutines over an `Io`. With `Blocking` they never suspend, so need no loop."""

import asyncio
import contextvars
import inspect
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from concurrent.futures import Future, wait
from contextlib import asynccontextmanager
from functools import cached_property
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import httpx

T = TypeVar("T")

# Each held call keeps a connection, and must not make the others queue for one.
_DEFAULTS = {"limits": httpx.Limits(max_connections=None, max_keepalive_connections=20)}


class Overdue(Exception):
    """Unlike `TimeoutError`, it cannot be the tool's own."""


def complete(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine that uses only `Blocking`."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        return cast(T, end.value)
    coroutine.close()
    raise TypeError("A tool that is not async cannot have an async on_hold or on_question.")


async def settled(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value


class Blocking:
    def __init__(self, http: Mapping[str, Any]) -> None:
        self._options: dict[str, Any] = {**_DEFAULTS, **http}
        self._locks: WeakValueDictionary[object, threading.Lock] = WeakValueDictionary()

    @cached_property
    def _client(self) -> httpx.Client:
        return httpx.Client(**self._options)

    async def request(self, method: str, url: str, **options: Any) -> httpx.Response:
        return self._client.request(method, url, **options)

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    @asynccontextmanager
    async def lock(self, name: object) -> AsyncIterator[None]:
        with self._locks.setdefault(name, threading.Lock()):
            yield

    async def call(self, tool: Callable[[], Any], seconds: float | None) -> Any:
        if seconds is None:
            return tool()
        outcome: Future[Any] = Future()

        def work() -> None:
            try:
                outcome.set_result(tool())
            except BaseException as error:
                outcome.set_exception(error)

        # An executor's thread would keep the program from ending while the tool hangs.
        threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
        if not wait([outcome], seconds).done:
            raise Overdue
        return outcome.result()


class Awaiting:
    def __init__(self, http: Mapping[str, Any]) -> None:
        self._options: dict[str, Any] = {**_DEFAULTS, **http}
        self._locks: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()
        self._clients: dict[asyncio.AbstractEventLoop, httpx.AsyncClient] = {}

    async def request(self, method: str, url: str, **options: Any) -> httpx.Response:
        # Connections belong to a loop, and many programs start one for each run.
        loop = asyncio.get_running_loop()
        client = self._clients.get(loop)
        if client is None:
            for ended in filter(lambda other: other.is_closed(), list(self._clients)):
                self._clients.pop(ended, None)
            client = self._clients[loop] = httpx.AsyncClient(**self._options)
        return await client.request(method, url, **options)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    @asynccontextmanager
    async def lock(self, name: object) -> AsyncIterator[None]:
        async with self._locks.setdefault((asyncio.get_running_loop(), name), asyncio.Lock()):
            yield

    async def call(self, tool: Callable[[], Any], seconds: float | None) -> Any:
        if seconds is None:
            return await settled(tool())
        task = asyncio.ensure_future(settled(tool()))
        try:
            await asyncio.wait([task], timeout=seconds)
            if not task.done():
                raise Overdue
            return task.result()
        finally:
            task.cancel()


Io = Blocking | Awaiting
