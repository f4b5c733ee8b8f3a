import contextlib
import time
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from core import commands, data_folder, desktop
from core.phones import gate
from core.tunnel import tunnel
from trash_site import environment, listening, server

# For a server that is still starting, which may have a large database to migrate.
WAIT_SECONDS = 120


class Command(commands.Command):
    needs_database = False  # Not before it holds the data folder.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = str(_("Start the app and open it in the browser."))
        server.add_behind(parser)

    def handle(self, *args: Any, behind: str | None, **options: Any) -> None:
        if settings.HOSTS:
            raise ValidationError(_("With TRASH_HOSTS, this is a hosted server: start it with “serve”."))
        behind = server.read_behind(behind)
        self.tell(_("T.R.A.S.H is starting…"))
        with contextlib.suppress(KeyboardInterrupt):
            self.serve_or_open(behind)

    def serve_or_open(self, behind: str) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                with data_folder.held():
                    return self.serve(behind)
            except data_folder.InUse as other:
                if other.port:
                    self.tell(_("T.R.A.S.H is already running, in another window. To stop it, close that one."))
                    if behind:
                        self.tell(_("It has not taken the tunnel's address: paste that on the page “This computer”."))
                    return self.open(other.port)
                if time.monotonic() > deadline:
                    raise
            time.sleep(0.2)

    def serve(self, behind: str) -> None:
        server.prepare()
        server.open_up(behind)
        last_port = data_folder.last_port()
        with listening.claim_any(last_port) as listener:
            port = listener.getsockname()[1]
            data_folder.publish_port(port)
            self.say(_("Data folder: %s") % settings.DATA_DIR)
            if last_port not in (0, port):
                self.tell(_("Another program has taken the usual address. Players will need the new invitation."))
            if gate.is_allowed:
                self.tell(_("Phones are still allowed, as they were when the app stopped."))
            if tunnel.origin:
                self.say(_("Players come through your tunnel, at %s") % tunnel.origin)
            self.tell(
                _("Leave this window open while you play."),
                _("To stop, close this window, or press Ctrl+C. Every move is already saved."),
            )
            self.open(port)
            server.run(listener)

    def open(self, port: int) -> None:
        address = f"http://{listening.LOOPBACK}:{port}/"
        self.tell(_("Your browser is opening. If it does not, type this address in it:"))
        self.stdout.write(address)
        self.stdout.flush()
        desktop.open_in_browser(address)

    def tell(self, *lines: str | Promise) -> None:
        self.say("")
        for language in environment.spoken_languages():
            with translation.override(language):
                self.say("\n".join(map(str, lines)))
