"""Where a request comes from, and the addresses by which other devices can reach this server."""

import contextlib
import itertools
import re
import socket
from collections.abc import Iterable

import ifaddr
import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.safestring import SafeString, mark_safe

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
# What proxies and tunnels add, and no browser does.
_FORWARDING = ("forwarded", "x-forwarded-", "x-original-", "x-real-ip", "via", "cf-", "cdn-loop", "tailscale-")
# Adapters, by their names on Linux, macOS and Windows.
_VPN = re.compile(r"^(u?tun|tap|wg|ppp|ipsec|zt)|vpn|wireguard|wintun|nordlynx|tailscale|zerotier|hamachi", re.I)
_VIRTUAL = re.compile(r"^(docker|br-|virbr|vboxnet|vmnet|lx[cd]br|bridge)|virtualbox|vmware|hyper-v|vethernet", re.I)

# The extra host names that the server accepts for now, by purpose.
_names: dict[str, tuple[str, ...]] = {}


def is_at_the_computer(request: HttpRequest) -> bool:
    """Whether a browser on the computer that holds the data sent this, directly. Never on a hosted server.

    A tunnel's requests come from 127.0.0.1 too, and so do those of a site that points its own name there. Their Host,
    their port or their headers give them away. A proxy that hides all three cannot be told from a browser, so
    whatever opens somebody else's account needs a password or a proof besides.
    """
    if settings.HOSTS or request.is_secure() or request.META.get("REMOTE_ADDR") not in ("127.0.0.1", "::1"):
        return False
    return split_domain_port(request.headers.get("Host", "localhost"))[0] in LOOPBACK_HOSTS and is_direct(request)


def is_direct(request: HttpRequest) -> bool:
    """Whether it bears no sign of a proxy."""
    if any(name.lower().startswith(_FORWARDING) for name in request.headers):
        return False
    if getattr(request, "scope", {}).get("http_version") == "1.0":  # nginx, when left to its defaults
        return False
    _name, port = split_domain_port(request.headers.get("Host", "localhost"))
    return (port or "80") == request.get_port()


def answer_to(purpose: str, names: Iterable[str]) -> None:
    """Replaces that purpose's host names. Never a wildcard, or a site could point its own name at this computer."""
    _names[purpose] = tuple(names)
    if not settings.LAN:
        settings.ALLOWED_HOSTS = [*settings.HOSTS, *LOOPBACK_HOSTS, *itertools.chain(*_names.values())]


def lan_addresses() -> list[str]:
    """Likeliest first: the default route's, unless that is a VPN's, then those of real adapters and home networks."""
    names = {
        ip.ip: f"{adapter.nice_name} {ip.nice_name}"
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254.", "0."))
    }
    routed = _default_route_address() if len(names) > 1 else ""

    def rank(ip: str) -> tuple[bool | str, ...]:
        is_vpn, is_virtual = (bool(kind.search(names[ip])) for kind in (_VPN, _VIRTUAL))
        return is_vpn, ip != routed, is_virtual, not ip.startswith("192.168."), not ip.startswith("10."), ip

    return sorted(names, key=rank)


def _default_route_address() -> str:
    """Connecting a datagram socket sends nothing: the system only looks up the route. The address is nobody's."""
    with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("203.0.113.1", 9))
        return str(probe.getsockname()[0])
    return ""


def qr_code(url: str, title: str) -> SafeString:
    svg = segno.make(url, error="m").svg_inline(
        omitsize=True, light="#fff", border=3, svgclass="qr", lineclass=None, title=title
    )
    return mark_safe(svg.replace("<svg ", '<svg role="img" ', 1))
