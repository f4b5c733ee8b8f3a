"""A bare HTTP client for loopback. A full one would take a core from the server that it measures."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from urllib.parse import urlencode

CSRF = "b" * 32
TIMEOUT_SECONDS = 60


class Connection:
    def __init__(self, port: int, cookie: str = "") -> None:
        self.port, self.cookie = port, cookie
        self.pipe: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self.last_used = 0.0

    async def request(self, path: str, form: dict[str, object] | None = None) -> tuple[int, bytes]:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            status, body = await self.start(path, form)
            return status, b"".join([chunk async for chunk in body])

    async def start(self, path: str, form: dict[str, object] | None = None) -> tuple[int, AsyncIterator[bytes]]:
        if self.pipe is None or time.monotonic() - self.last_used > 3:  # The server drops idle connections.
            self.close()
            self.pipe = await asyncio.open_connection("127.0.0.1", self.port)
        self.last_used = time.monotonic()
        reader, writer = self.pipe
        body = urlencode(form or {}, doseq=True)
        lines = [
            f"{'GET' if form is None else 'POST'} {path} HTTP/1.1",
            f"Host: 127.0.0.1:{self.port}",
            f"Cookie: csrftoken={CSRF}; {self.cookie}",
            f"X-CSRFToken: {CSRF}",
            "X-Live: true",
            "Accept-Encoding: gzip",
            "Content-Type: application/x-www-form-urlencoded",
            f"Content-Length: {len(body)}",
        ]
        writer.write("\r\n".join([*lines, "", body]).encode())
        first, *rest = (await reader.readuntil(b"\r\n\r\n")).decode().strip().lower().split("\r\n")
        return int(first.split()[1]), self._body(reader, dict(line.split(": ", 1) for line in rest))

    @staticmethod
    async def _body(reader: asyncio.StreamReader, headers: dict[str, str]) -> AsyncIterator[bytes]:
        if "transfer-encoding" not in headers:
            yield await reader.readexactly(int(headers.get("content-length", 0)))
            return
        while size := int(await reader.readline(), 16):
            yield (await reader.readexactly(size + 2))[:-2]
        await reader.readline()

    def close(self) -> None:
        if self.pipe:
            self.pipe[1].close()
            self.pipe = None


class Listener:
    """An open stream, which notes when each page has wholly arrived."""

    def __init__(self, port: int, cookie: str, path: str) -> None:
        self.connection, self.path = Connection(port, cookie), path
        self.arrivals: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def open(self) -> None:
        _status, chunks = await self.connection.start(self.path)
        self.task = asyncio.create_task(self._read(chunks))
        await self.page()

    async def page(self, holding: re.Pattern[bytes] | None = None) -> tuple[float, bytes]:
        while True:
            arrival, page = await asyncio.wait_for(self.arrivals.get(), TIMEOUT_SECONDS)
            if holding is None or holding.search(page):
                return arrival, page

    async def _read(self, chunks: AsyncIterator[bytes]) -> None:
        pending = b""
        async for chunk in chunks:
            *events, pending = (pending + chunk).split(b"\n\n")
            for event in events:
                if event.startswith(b"event: page"):
                    self.arrivals.put_nowait((time.perf_counter(), event))

    def close(self) -> None:
        self.task.cancel()
        self.connection.close()
