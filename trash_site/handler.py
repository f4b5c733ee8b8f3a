"""Django's ASGI handler, with fewer changes of thread. Every view and middleware here is synchronous."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import connections
from django.http import HttpRequest, HttpResponseBase

# Each keeps its connection to SQLite. A request that finds none idle gets a new one, and so never waits for another.
IDLE_THREADS = 4


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._idle: list[ThreadPoolExecutor] = []
        # A request has its thread until it ends, and a stream lasts all evening: streams share one.
        self._streams = ThreadPoolExecutor(1, "streams")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["path"].endswith(("/stream/", "/events")):
            async with ThreadSensitiveContext(executor=self._streams):
                await self.handle(scope, receive, send)
            return
        thread = self._idle.pop() if self._idle else ThreadPoolExecutor(1, "request")
        try:
            async with ThreadSensitiveContext(executor=thread):
                await self.handle(scope, receive, send)
        finally:
            self._idle.append(thread)
            self.end_idle_threads(keeping=IDLE_THREADS)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        """Django would go to the thread and back twice for each middleware."""
        return await sync_to_async(self.get_response)(request)

    def end_idle_threads(self, keeping: int = 0) -> None:
        """Each closes its connections first."""
        while len(self._idle) > keeping:
            thread = self._idle.pop(0)
            thread.submit(connections.close_all)
            thread.shutdown(wait=False)
