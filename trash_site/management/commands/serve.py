import contextlib
import os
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

from campaigns.models import User
from core import commands, network, relay

HOST = "127.0.0.1"


class Command(commands.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Start the server.")
        parser.add_argument("--port", type=int, default=8000, help=_("default: 8000"))
        parser.add_argument("--lan", action="store_true", help=_("let phones on the local network connect"))
        parser.add_argument(
            "--workers", metavar="N", type=int, default=1, help=_("server processes; more than one needs PostgreSQL")
        )

    def handle(self, *args: Any, port: int, lan: bool, workers: int, **options: Any) -> None:
        if workers < 1 or (workers > 1 and not relay.is_in_use()):
            raise ValidationError(_("The server runs 1 worker, or several on PostgreSQL (DATABASE_URL)."))
        call_command("clearsessions")
        if settings.HOSTS and not User.has_first_gm():
            self.say(_("There is no account yet. “trash-jdr invite” prints a link that creates one."))
        connections.close_all()
        if lan:
            os.environ["TRASH_LAN"] = "1"  # for the workers, which read the settings anew
            settings.LAN, settings.ALLOWED_HOSTS = True, ["*"]
        config = uvicorn.Config(
            "trash_site.asgi:application", log_level="warning", ws="none", workers=workers, timeout_graceful_shutdown=5
        )
        # Listening before the address is printed means that the address always works.
        with _listener("" if lan else HOST, port) as listener, contextlib.suppress(KeyboardInterrupt):
            self.say(_("Data folder: %s") % settings.DATA_DIR)
            self.say(_("Open this address in a browser. Ctrl+C stops the server."))
            for host in [HOST, *(network.lan_addresses() if lan else ())]:
                self.stdout.write(f"http://{host}:{listener.getsockname()[1]}/")
            self.stdout.flush()
            if workers > 1:
                Multiprocess(config, [listener]).run()
            else:
                uvicorn.Server(config).run([listener])

    def say(self, text: str) -> None:
        self.stderr.write(text, style_func=str)


def _listener(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise ValidationError(_("A port is a number from 0 to 65535."))
    try:
        return socket.create_server((host, port))
    except OSError as error:
        raise ValidationError(
            _("Port %(port)s cannot be used (%(reason)s). Choose another with --port.")
            % {"port": port, "reason": error.strerror}
        ) from error
