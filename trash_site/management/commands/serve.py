import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.models import User
from core import commands, data_folder, network, relay
from core.phones import gate
from core.tunnel import tunnel
from trash_site import listening, server


class Command(commands.Command):
    needs_database = False  # Not before it holds the data folder.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Start the server.")
        parser.add_argument("--port", type=int, default=8000, help=_("default: 8000"))
        parser.add_argument("--lan", action="store_true", help=_("let phones on the local network connect"))
        parser.add_argument(
            "--workers", metavar="N", type=int, default=1, help=_("server processes; more than one needs PostgreSQL")
        )
        server.add_behind(parser)

    def handle(self, *args: Any, port: int, lan: bool, workers: int, behind: str | None, **options: Any) -> None:
        behind = server.read_behind(behind)
        if workers < 1 or (workers > 1 and not relay.is_in_use()):
            raise ValidationError(_("The server runs 1 worker, or several on PostgreSQL (DATABASE_URL)."))
        if lan:
            os.environ["TRASH_LAN"] = "1"  # for the workers, which read the settings anew
            settings.LAN, settings.ALLOWED_HOSTS = True, ["*"]
        with data_folder.held():
            server.prepare()
            if workers == 1:
                server.open_up(behind)
            else:
                os.environ["TRASH_BEHIND"] = behind
                tunnel.use(behind)
            if settings.HOSTS and not User.has_first_gm():
                self.say(_("There is no account yet. “trash-jdr invite” prints a link that creates one."))
            # Listening before the address is printed means that the address always works.
            with _listener(listening.EVERYWHERE if lan else listening.LOOPBACK, port) as listener:
                self.announce(listener.getsockname()[1])
                server.run(listener, workers)

    def announce(self, port: int) -> None:
        data_folder.publish_port(port)
        self.say(_("Data folder: %s") % settings.DATA_DIR)
        if gate.is_allowed:
            self.say(_("Phones are still allowed, as they were when the app stopped."))
        if tunnel.origin:
            self.say(_("Players come through your tunnel, at %s") % tunnel.origin)
        self.say(_("Open this address in a browser. Ctrl+C stops the server."))
        for host in [listening.LOOPBACK, *(network.lan_addresses() if settings.LAN else ())]:
            self.stdout.write(f"http://{host}:{port}/")
        self.stdout.flush()


def _listener(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise ValidationError(_("A port is a number from 0 to 65535."))
    try:
        return listening.claim(host, port)
    except OSError as error:
        raise ValidationError(
            _("Port %(port)s cannot be used (%(reason)s). Choose another with --port.")
            % {"port": port, "reason": error.strerror}
        ) from error
