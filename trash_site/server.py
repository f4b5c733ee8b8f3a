"""What `serve` and `start` share: uvicorn, with listeners that open and close while it runs."""

import asyncio
import contextlib
import functools
import socket
from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connections
from django.utils.translation import gettext as _
from uvicorn.supervisors import Multiprocess

from core import commands, data_folder, network
from core.phones import gate
from core.tunnel import read_origin, tunnel
from transfer.automatic_backups import clerk
from trash_site import handover, listening

# uvicorn ticks ten times a second. A laptop's addresses change when it joins a hotspot.
TICKS_BETWEEN_LOOKS = 30


class Server(uvicorn.Server):
    """Has a listener for each of the computer's addresses while phones are allowed.

    One listener for them all would have to replace the loopback's, which could then be lost to another program.
    """

    def __init__(self, config: uvicorn.Config, port: int) -> None:
        super().__init__(config)
        self.port = port
        self.for_phones: dict[str, asyncio.Server] = {}
        self.behind = tunnel.origin

    async def on_tick(self, counter: int) -> bool:
        gate.lapse()
        tunnel.lapse()
        if self.behind != tunnel.origin:
            self.leave_the_tunnel()
        is_allowed = gate.is_allowed
        is_open = is_allowed or settings.LAN
        if is_allowed != gate.is_applied or (is_open and counter % TICKS_BETWEEN_LOOKS == 0):
            await self.follow(await asyncio.to_thread(_look) if is_open else [])
            gate.applied(is_allowed=is_allowed)
        return await super().on_tick(counter)

    async def follow(self, addresses: list[str]) -> None:
        if not settings.LAN:  # which listens everywhere already
            for address in self.for_phones.keys() - addresses:
                self.close(address)
            for address in set(addresses) - self.for_phones.keys():
                with contextlib.suppress(OSError):  # Gone already, or another program's: tried again at the next look.
                    await self.open(address)
            addresses = [address for address in addresses if address in self.for_phones]
        gate.report(tuple(addresses))

    async def open(self, address: str) -> None:
        protocol: Any = functools.partial(
            listening.Connection, config=self.config, server_state=self.server_state, app_state=self.lifespan.state
        )
        self.for_phones[address] = await asyncio.get_running_loop().create_server(
            protocol, sock=listening.listen(address, self.port), backlog=self.config.backlog
        )

    def close(self, address: str) -> None:
        self.for_phones.pop(address).close()
        for connection in list(self.server_state.connections):
            if getattr(connection, "server", None) == (address, self.port):  # An open page would stay live.
                connection.transport.abort()

    def leave_the_tunnel(self) -> None:
        """Cuts the connections that came by the old address, whose pages would stay live."""
        self.behind = tunnel.origin
        for connection in list(self.server_state.connections):
            if (getattr(connection, "scope", None) or {}).get("tunnel", self.behind) != self.behind:
                connection.transport.abort()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        data_folder.withdraw_port()
        self.servers.extend(self.for_phones.values())
        await super().shutdown(sockets)
        await asyncio.to_thread(clerk.finish)


def _look() -> list[str]:
    try:
        return network.lan_addresses()
    except OSError:  # Windows, while an adapter comes or goes.
        return list(gate.addresses)


def add_behind(parser: ArgumentParser) -> None:
    parser.add_argument("--behind", metavar="URL", help=_("the HTTPS address of a tunnel that leads to this server"))


def read_behind(address: str | None) -> str:
    if address is not None and settings.HOSTS:
        raise ValidationError(_("With TRASH_HOSTS, this is a hosted server: it needs no --behind."))
    return "" if address is None else read_origin(address)


def open_up(behind: str) -> None:
    """For a server with one worker: as the page left it, unless the command names a tunnel."""
    gate.resume()
    if behind:
        tunnel.use(behind)
    elif not (settings.HOSTS or settings.LAN):
        tunnel.resume()


def prepare() -> None:
    """Once the data folder is held, so that no database is migrated under a running server."""
    commands.migrate()
    call_command("clearsessions")
    clerk.begin()


def run(listener: socket.socket, workers: int = 1) -> None:
    connections.close_all()
    with contextlib.suppress(KeyboardInterrupt), handover.protocol_for(workers) as protocol:
        config = uvicorn.Config(
            "trash_site.asgi:application",
            loop="trash_site.listening:new_loop",
            http=protocol,  # type: ignore[arg-type]
            log_level="warning",
            ws="none",
            workers=workers,
            timeout_graceful_shutdown=5,
        )
        if workers > 1:
            Multiprocess(config, [listener]).run()
        else:
            Server(config, listener.getsockname()[1]).run([listener])
