"""Listening sockets and the event loop, made to behave alike on every system."""

import asyncio
import contextlib
import errno
import socket
import sys
from typing import Any

from uvicorn.loops.auto import auto_loop_factory
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from core import limits

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
USUAL_PORTS = range(8000, 8020)


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port))
    # Connections inherit it. Only uvloop would set it by itself, and without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def claim(host: str, port: int) -> socket.socket:
    """Raises OSError if another program has that port, on this address or on one that overlaps it."""
    if port and sys.platform != "linux":
        # Windows and macOS let one program have a port on 127.0.0.1 while another has it on every address.
        with socket.socket() as probe:
            if sys.platform != "win32":  # There it means "even if it is taken"; elsewhere, "even if just let go".
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((EVERYWHERE if host == LOOPBACK else LOOPBACK, port))  # It never listens, so no firewall asks.
    return listen(host, port)


def claim_any(last_port: int) -> socket.socket:
    """Last time's if it is free, since bookmarks and phones' links hold it."""
    for port in filter(None, [last_port, *USUAL_PORTS]):
        with contextlib.suppress(OSError):
            return claim(LOOPBACK, port)
    return claim(LOOPBACK, 0)


def new_loop() -> asyncio.AbstractEventLoop:
    """Windows' default loop stops listening when a connection drops while being accepted (cpython issue 93821)."""
    if sys.platform == "win32":
        loop = asyncio.SelectorEventLoop()
        loop.set_exception_handler(_unless_dropped)
        return loop
    return auto_loop_factory()()


def _unless_dropped(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """The selector loop carries on after such a drop, but would print a traceback in the GM's window."""
    if getattr(context.get("exception"), "errno", None) not in (errno.ECONNRESET, errno.ENOTCONN):
        loop.default_exception_handler(context)


class Connection(HttpToolsProtocol):
    """Keeps within the system's limit. uvicorn's own counts requests, by when the loop already has the socket."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.opened = self.loop.time()
        if limits.CONNECTIONS is None or len(self.connections) <= limits.CONNECTIONS:
            return
        held = [one for one in self.connections if isinstance(one, Connection) and not one.transport.is_closing()]
        if len(held) > limits.CONNECTIONS:
            # The oldest that is doing nothing, so that silent ones lock nobody out. At worst, that is this one.
            idle = (one for one in held if one.cycle is None or one.cycle.response_complete)
            min(idle, key=lambda one: (one.opened, one is self)).transport.abort()
