"""Live pages. When its topic changes, each stream is sent the regions of its page that differ from what it last got.

A new stream gets them all, so catching up needs no history. A listener that does not read holds one page at most.
Where a proxy holds streams back, a page polls instead: see `core.polling`.
"""

import asyncio
import contextlib
import contextvars
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable, Collection, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.db import connections, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from core import limits, polling, regions, relay
from core.db import snapshot
from core.errors import TooMany
from core.regions import Rendered

PING_SECONDS = 15
# A message so small comes at once only if nothing on the way holds the stream back.
FIRST_PING_SECONDS = 1
RETRY_SECONDS = 1
HEADERS = {
    "Content-Type": "text/event-stream",
    "Cache-Control": "no-store",
    "X-Accel-Buffering": "no",  # or nginx holds events back
}

# Given who listens, yields each with their page. Whoever is left out has lost their access.
Renderer = Callable[[Collection[Any]], Iterator[tuple[Hashable, Rendered]]]

logger = logging.getLogger(__name__)


_last_version, _versioning = 0, threading.Lock()


def version() -> int:
    """Taken before reading, it orders pages: a later one is at least as recent. In microseconds.

    Never the same twice, though Windows' clock can stand still for 15.6 ms.
    """
    global _last_version
    with _versioning:
        _last_version = max(_last_version + 1, time.time_ns() // 1000)
        return _last_version


def _event(name: str, data: bytes = b"", number: int = 0) -> bytes:
    lines = data.replace(b"\r", b"").replace(b"\n", b"\ndata: ")
    return b"event: %s\nid: %d\ndata: %s\n\n" % (name.encode(), number, lines)


BYE, PING = _event("bye"), _event("ping")


@dataclass(eq=False)
class _Listener:
    ticket: Hashable
    is_behind: bool = True
    has_access: bool = True
    sent: Rendered = field(default_factory=dict)
    # The page that it has yet to be sent, with its version.
    latest: tuple[Rendered, int] | None = None
    version: int = 0
    # Shared with its topic. See `Hub.amend`.
    amendments: Rendered = field(default_factory=dict)
    ready: asyncio.Event = field(default_factory=asyncio.Event)

    def offer(self, page: Rendered | None, number: int) -> None:
        """With no page, it has lost its access."""
        if page and (amended := {name: html for name, html in self.amendments.items() if name in page}):
            page = {**page, **amended}
        self.has_access, self.latest = page is not None, None if page is None else (page, number)
        self.version = number
        self.ready.set()

    async def wait(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.ready.wait()
        self.ready.clear()

    def next_message(self) -> bytes:
        if not self.has_access:
            return BYE
        if self.latest is None:
            return PING
        (page, number), before = self.latest, self.sent
        self.sent, self.latest = page, None
        # Even if it is empty: whoever made a move waits for this version.
        return _event("page", regions.patch(before, page), number)


@dataclass
class _Topic:
    render: Renderer
    listeners: set[_Listener] = field(default_factory=set)
    task: asyncio.Task[None] | None = None
    amendments: dict[str, bytes] = field(default_factory=dict)
    memo: regions.Memo = field(default_factory=regions.Memo)


class Hub:
    def __init__(self) -> None:
        self._topics: dict[str, _Topic] = {}
        self._watchers: dict[asyncio.Event, str] = {}
        # Each is told of every change, in the thread that made it, so it must not wait.
        self.observers: list[Callable[[str | None], None]] = []
        self._loop: asyncio.AbstractEventLoop | None = None
        self.is_closed = False
        # One thread and one database connection, however many listen.
        self._renderer = ThreadPoolExecutor(1, "live")

    @property
    def streams(self) -> int:
        return sum(len(topic.listeners) for topic in list(self._topics.values()))

    @property
    def tickets(self) -> list[tuple[str, Hashable]]:
        """Who listens here, each with their topic. From the event loop."""
        return [(name, listener.ticket) for name, topic in self._topics.items() for listener in topic.listeners]

    def has_room(self, name: str) -> bool:
        topic = self._topics.get(name)
        return self.streams < limits.STREAMS and (topic is None or len(topic.listeners) < limits.STREAMS_A_TOPIC)

    def has_room_to_watch(self, name: str) -> bool:
        watched = list(self._watchers.values())
        return len(watched) < limits.WATCHERS and watched.count(name) < limits.WATCHERS_A_TOPIC

    @contextlib.contextmanager
    def watching(self, name: str) -> Iterator[asyncio.Event]:
        """For a listener that is not a page. The event is set whenever the topic changes, and when the hub closes."""
        self._loop, changed = asyncio.get_running_loop(), asyncio.Event()
        self._watchers[changed] = name
        try:
            yield changed
        finally:
            del self._watchers[changed]

    def wake(self, name: str | None = None) -> None:
        """From any thread. With no name, every topic."""
        for observer in self.observers:
            observer(name)
        if self._loop and (name is None or name in self._topics or self._watchers):
            with contextlib.suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._fall_behind, name)

    def amend(self, name: str, changed: Rendered) -> None:
        """Replaces these regions in the pages that have them, and reads nothing. From the event loop.

        They are kept, since a page that is being made just now may have the older ones.
        """
        if topic := self._topics.get(name):
            topic.amendments.update(changed)
            for listener in topic.listeners:
                page = listener.latest[0] if listener.latest else listener.sent
                if listener.has_access and any(page.get(region, html) != html for region, html in changed.items()):
                    listener.offer(page, listener.version)

    def close(self) -> None:
        """Ends every stream, or the server would wait for them. Browsers reconnect by themselves."""
        self.is_closed = True
        for changed in self._watchers:
            changed.set()
        for topic in self._topics.values():
            for listener in topic.listeners:
                listener.ready.set()

    async def listen(self, name: str, ticket: Hashable, render: Renderer) -> AsyncIterator[bytes]:
        with self._joined(name, ticket, render) as listener:
            patience = FIRST_PING_SECONDS
            while not self.is_closed:
                await listener.wait(patience)
                message = listener.next_message()
                is_last = message is BYE
                patience = PING_SECONDS if message is PING else patience
                yield message
                # The empty message makes the layers above drop this one, which they would keep until the next.
                del message
                yield b""
                if is_last:
                    return

    async def poll(self, name: str, ticket: Hashable, render: Renderer, held: str) -> AsyncIterator[bytes]:
        """One message, once there is something newer than the page whose digest is `held`."""
        with self._joined(name, ticket, render) as listener:
            await listener.wait(PING_SECONDS)
            if listener.latest and polling.digest(listener.latest[0]) == held and not self.is_closed:
                listener.sent, listener.latest = listener.latest[0], None
                await listener.wait(PING_SECONDS)
        if listener.latest:
            page, number = listener.latest
            yield _event("page", polling.patch(ticket, held, page), number)
        else:
            yield listener.next_message()

    @contextlib.contextmanager
    def _joined(self, name: str, ticket: Hashable, render: Renderer) -> Iterator[_Listener]:
        self._loop = asyncio.get_running_loop()
        topic = self._topics.setdefault(name, _Topic(render))
        listener = _Listener(ticket, amendments=topic.amendments)
        topic.listeners.add(listener)
        self._start(topic)
        try:
            yield listener
        finally:
            topic.listeners.discard(listener)
            if not topic.listeners:
                del self._topics[name]

    def _fall_behind(self, name: str | None) -> None:
        for changed, watched in self._watchers.items():
            if name in (None, watched):
                changed.set()
        for topic in self._topics.values() if name is None else filter(None, [self._topics.get(name)]):
            for listener in topic.listeners:
                listener.is_behind = True
            self._start(topic)

    def _start(self, topic: _Topic) -> None:
        if topic.task is None or topic.task.done():
            # In an empty context, not that of the request which happened to start it.
            topic.task = asyncio.create_task(self._catch_up(topic), context=contextvars.Context())

    async def _catch_up(self, topic: _Topic) -> None:
        loop = asyncio.get_running_loop()
        while behind := [listener for listener in topic.listeners if listener.is_behind]:
            for listener in behind:
                listener.is_behind = False
            tickets = {listener.ticket for listener in behind}
            is_for_all = len(behind) == len(topic.listeners)
            if made := await loop.run_in_executor(self._renderer, _render, topic, tickets, is_for_all):
                pages, number = made
                for listener in behind:
                    listener.offer(pages.get(listener.ticket), number)
            else:
                for listener in behind:
                    listener.is_behind = True
                await asyncio.sleep(RETRY_SECONDS)


def _render(
    topic: _Topic, tickets: Collection[Hashable], is_for_all: bool
) -> tuple[dict[Hashable, Rendered], int] | None:
    """All the pages at once, with their version. Handing each over as it was made cost more than it gained."""
    number = version()
    try:
        with snapshot(), topic.memo.in_use(is_for_all=is_for_all):
            pages = dict(topic.render(tickets))
    except Exception:
        logger.exception("A live page could not be made")
        connections.close_all()
        return None
    if relay.is_in_use():
        connections.close_all()  # Back to the pool, which checks it before lending it again.
    return pages, number


hub = Hub()


def publish(name: str) -> None:
    """Once the transaction has committed, so that no page shows what is then rolled back."""
    if relay.is_in_use():
        relay.send(name)
    else:
        transaction.on_commit(lambda: hub.wake(name))


def stream(request: HttpRequest, name: str, ticket: Hashable, render: Renderer) -> HttpResponseBase:
    """Its address must end in /stream/, so that `trash_site.asgi` spares it a thread of its own.

    The parameter `held` makes it a poll.
    """
    if _is_from_another_release(request):
        return farewell()
    if not hub.has_room(name):
        raise TooMany(PING_SECONDS)
    if not transaction.get_connection().in_atomic_block:
        connections.close_all()
    held = request.GET.get("held")
    messages = hub.listen(name, ticket, render) if held is None else hub.poll(name, ticket, render, held)
    return StreamingHttpResponse(messages, headers=HEADERS)


def _is_from_another_release(request: HttpRequest) -> bool:
    """A page that stayed open through an upgrade. Those of 1.0.0 name no release, and nor do programs."""
    unnamed = "1.0.0" if "Referer" in request.headers else settings.RELEASE
    return request.GET.get("release", unnamed) != settings.RELEASE


def farewell() -> HttpResponse:
    """The page reloads. Somebody who has lost their access learns why."""
    return HttpResponse(BYE, headers=HEADERS)
