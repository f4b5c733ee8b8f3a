"""With several workers, a table's streams all go to one of them, so that it is read once for each write.

Whichever worker gets the request passes the connection itself to that one. If it cannot, it serves the stream: every
worker hears of every write.
"""

import asyncio
import contextlib
import functools
import re
import socket
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from trash_site import listening

# The room's screen has an address of its own, and names its table beside it.
_STREAM = re.compile(rb"GET (?:/c/([\w-]+)/stream/|/screen/[\w-]+/stream/\?table=([\w-]+))")
_LONGEST_REQUEST = 16_384


@contextlib.contextmanager
def protocol_for(workers: int) -> Iterator[Callable[..., asyncio.Protocol]]:
    if workers == 1 or sys.platform == "win32":  # Windows passes no socket in this way.
        yield listening.Connection
        return
    with tempfile.TemporaryDirectory(prefix="trash-workers-") as folder:
        yield functools.partial(Connection, Path(folder), workers)


class Connection(listening.Connection):
    def __init__(self, folder: Path, workers: int, **options: Any) -> None:
        super().__init__(**options)
        self.folder, self.workers, self.is_between_requests = folder, workers, True
        if folder not in _inboxes:
            _inboxes[folder] = _Inbox(folder, workers, functools.partial(Connection, folder, workers, **options))

    def on_message_begin(self) -> None:
        self.is_between_requests = False
        super().on_message_begin()

    def on_message_complete(self) -> None:
        self.is_between_requests = True
        super().on_message_complete()

    def data_received(self, data: bytes) -> None:
        is_idle = self.is_between_requests and (self.cycle is None or self.cycle.response_complete)
        is_whole = data.endswith(b"\r\n\r\n")  # Otherwise its end could reach the other worker before its beginning.
        if is_idle and is_whole and not self.transport.get_write_buffer_size() and (found := _STREAM.match(data)):
            worker = zlib.crc32(found[1] or found[2]) % self.workers
            if _inboxes[self.folder].hand_over(worker, self.transport.get_extra_info("socket").fileno(), data):
                self.transport.abort()  # Closes only this process's copy of the socket.
                return
        super().data_received(data)


class _Inbox:
    """A worker's number, and the socket on which it is handed connections. A dead one's replacement gets both."""

    def __init__(self, folder: Path, workers: int, protocol: Callable[[], Connection]) -> None:
        self.folder, self.protocol, self.number = folder, protocol, -1
        self.taking: set[asyncio.Task[None]] = set()
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.setblocking(False)
        for number in range(workers):
            with contextlib.suppress(Timeout, OSError):
                self.lock = FileLock(folder / f"{number}.lock")
                self.lock.acquire(timeout=0)
                (folder / str(number)).unlink(missing_ok=True)
                self.socket.bind(str(folder / str(number)))
                asyncio.get_running_loop().add_reader(self.socket, self._receive)
                self.number = number
                break

    def hand_over(self, worker: int, connection: int, request: bytes) -> bool:
        if worker == self.number or len(request) > _LONGEST_REQUEST:
            return False
        rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, connection.to_bytes(4, sys.byteorder))
        try:
            self.socket.sendmsg([request], [rights], 0, str(self.folder / str(worker)))
        except OSError:
            return False
        return True

    def _receive(self) -> None:
        request, connections, _flags, _sender = socket.recv_fds(self.socket, _LONGEST_REQUEST, 1)
        for connection in connections:
            self.taking.add(task := asyncio.create_task(self._take(socket.socket(fileno=connection), request)))
            task.add_done_callback(self.taking.discard)

    async def _take(self, connection: socket.socket, request: bytes) -> None:
        protocol = self.protocol()
        await asyncio.get_running_loop().connect_accepted_socket(lambda: protocol, connection)
        if not protocol.transport.is_closing():
            protocol.data_received(request)


_inboxes: dict[Path, _Inbox] = {}
