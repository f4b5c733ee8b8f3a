"""Playing over the Internet from a laptop: a tunnel or a proxy on this computer publishes it at an HTTPS address.

The app starts no tunnel. It is told the address, puts it in links, and takes what comes that way for a stranger's.
"""

import contextlib
import os
import re
import time
from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port
from django.utils.translation import gettext as _

from core import data_folder, live, network

# It holds the last address given in the page. Its date is the last moment at which that one was in use.
MARK = "tunnel-address"
# The tunnel and the phones outlast a stop or a sleep shorter than this. Later, the laptop may be on another network.
RESUMES_FOR_SECONDS = 3 * 3600
MARKED_EVERY_SECONDS = 60

_SCHEME = "trash.scheme"  # See SECURE_PROXY_SSL_HEADER.
_ADDRESS = re.compile(r"https://((?:[a-z0-9][a-z0-9-]{0,62}\.){0,9}[a-z0-9][a-z0-9-]{0,62})(?::([0-9]{1,5}))?/?")

_View = Callable[[HttpRequest], HttpResponseBase]


def read_origin(text: str) -> str:
    """As a browser writes it. Tunnels print their address in a frame, whose edges get copied with it."""
    text = text.strip().strip("| ").lower()
    found = _ADDRESS.fullmatch(text if "://" in text else f"https://{text}")
    if text.startswith("http://"):
        raise ValidationError(_("The tunnel's address starts with https://. Copy the one that the tunnel shows."))
    if not found or not 0 < int(found[2] or 443) <= 65535 or not ("://" in text or "." in text):
        raise ValidationError(
            _("That is not a tunnel's address. It looks like https://name.example.com, with nothing after the name.")
        )
    return f"https://{found[1]}:{int(found[2] or 443)}".removesuffix(":443")


class Tunnel:
    def __init__(self) -> None:
        # Empty when there is none.
        self.origin = ""
        self.is_reached = False
        # When the mark was last dated. 0 if the address came from --behind, which is not remembered.
        self._marked_at = 0.0

    @property
    def last_origin(self) -> str:
        try:
            return read_origin(data_folder.path(MARK).read_text(errors="replace"))
        except (OSError, ValidationError):
            return ""

    def use(self, origin: str) -> None:
        self.is_reached &= origin == self.origin
        self.origin, self._marked_at = origin, 0
        network.answer_to("tunnel", [urlsplit(origin).hostname or ""] if origin else [])
        live.hub.wake()

    def switch(self, origin: str) -> None:
        """From the page. With no address it stops, and the last one is only offered for next time."""
        self.use(origin)
        mark = data_folder.path(MARK)
        with contextlib.suppress(OSError):  # A full disk must not keep the players out.
            if origin:
                mark.write_text(origin)
                self._marked_at = time.time()
            else:
                os.utime(mark, (0, 0))

    def resume(self) -> None:
        """As the server starts."""
        with contextlib.suppress(OSError):
            if abs(time.time() - data_folder.path(MARK).stat().st_mtime) < RESUMES_FOR_SECONDS:
                self.switch(self.last_origin)

    def lapse(self) -> None:
        """At each tick of the server. After a long sleep the address is dropped, so that new links do not hold it."""
        age = time.time() - self._marked_at
        if self._marked_at and age >= RESUMES_FOR_SECONDS:
            self.switch("")
        elif self._marked_at and age >= MARKED_EVERY_SECONDS:
            self._marked_at = time.time()
            with contextlib.suppress(OSError):
                os.utime(data_folder.path(MARK))

    def admit(self, request: HttpRequest) -> bool:
        """If it came through, it gets the public name and HTTPS, whichever of them the tunnel passed on.

        A name that is neither the public one nor this computer's is left alone, and so refused.
        """
        if not (origin := self.origin):
            return False
        public = urlsplit(origin)
        name, _port = split_domain_port(request.headers.get("Host", "localhost"))
        sources = request.headers.get("Origin", ""), request.headers.get("Referer", "")
        is_from_its_page = any(f"{source}/".startswith(f"{origin}/") for source in sources)
        if name not in (public.hostname, *network.LOOPBACK_HOSTS):
            return False
        if network.is_direct(request) and not is_from_its_page:
            return False
        request.META |= {"HTTP_HOST": public.netloc, _SCHEME: "https"}
        getattr(request, "scope", {})["tunnel"] = origin  # The server cuts these connections when it ends.
        if not self.is_reached:
            self.is_reached = True
            live.hub.wake()
        return True


tunnel = Tunnel()


def _for_the_internet(response: HttpResponseBase) -> HttpResponseBase:
    """The same server sets cookies over plain HTTP for its own computer, so no setting can do this."""
    for cookie in response.cookies.values():
        cookie["secure"] = True
    response.headers.setdefault("Cache-Control", "private")  # A tunnel's cache could give a GM's PDF to anybody.
    return response


def middleware(get_response: _View) -> _View:
    if settings.BEHIND and not tunnel.origin:  # One of several workers.
        tunnel.use(settings.BEHIND)

    def answer(request: HttpRequest) -> HttpResponseBase:
        return _for_the_internet(get_response(request)) if tunnel.admit(request) else get_response(request)

    return answer
