import contextlib
import socket
from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connections
from django.utils.translation import gettext as _

from core import commands, live, network, pdf

HOST = "127.0.0.1"


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        live.hub.close()
        await super().shutdown(sockets)


class Command(commands.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Start the server.")
        parser.add_argument("--port", type=int, default=8000, help=_("default: 8000"))
        parser.add_argument("--lan", action="store_true", help=_("let phones on the local network connect"))

    def handle(self, *args: Any, port: int, lan: bool, **options: Any) -> None:
        connections.close_all()
        if not 0 <= port <= 65535:
            raise ValidationError(_("A port is a number from 0 to 65535."))
        config = uvicorn.Config(
            "trash_site.asgi:application", lifespan="off", log_level="warning", timeout_graceful_shutdown=5
        )
        config.load()
        # Listening before the address is printed means that the address always works.
        try:
            listener = socket.create_server(("" if lan else HOST, port))
        except OSError as error:
            raise ValidationError(
                _("Port %(port)s cannot be used (%(reason)s). Choose another with --port.")
                % {"port": port, "reason": error.strerror}
            ) from error
        self.stderr.write(_("Data folder: %s") % settings.DATA_DIR, style_func=str)
        self.stderr.write(_("Open this address in a browser. Ctrl+C stops the server."), style_func=str)
        if lan:
            # Any name: a laptop's address changes with the network that it joins.
            settings.LAN, settings.ALLOWED_HOSTS = True, ["*"]
        for host in [HOST, *(network.lan_addresses() if lan else ())]:
            self.stdout.write(f"http://{host}:{listener.getsockname()[1]}/")
        self.stdout.flush()
        pdf.printer.warm_up()
        with listener, contextlib.suppress(KeyboardInterrupt):
            Server(config).run([listener])
