"""Where a request comes from, and the addresses by which other devices can reach this server."""

import ipaddress

import ifaddr
import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.safestring import SafeString, mark_safe

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
# What proxies and tunnels add, and no browser does.
_FORWARDING = ("forwarded", "x-forwarded-", "x-original-", "x-real-ip", "via", "cf-", "cdn-loop", "tailscale-")


def is_at_the_computer(request: HttpRequest) -> bool:
    """Whether a browser on the computer that holds the data sent this, directly. Never on a hosted server.

    A tunnel's requests come from 127.0.0.1 too, and so do those of a site that points its own name there. Their Host,
    their port or their headers give them away. A proxy that hides all three cannot be told from a browser, so
    whatever opens somebody else's account needs a password or a proof besides.
    """
    if settings.HOSTS or request.META.get("REMOTE_ADDR") not in ("127.0.0.1", "::1"):
        return False
    if any(name.lower().startswith(_FORWARDING) for name in request.headers):
        return False
    if getattr(request, "scope", {}).get("http_version") == "1.0":  # nginx, when left to its defaults
        return False
    name, port = split_domain_port(request.headers.get("Host", "localhost"))
    return name in LOOPBACK_HOSTS and (port or "80") == request.get_port()


def lan_addresses() -> list[str]:
    """Likeliest first: home networks are 192.168 or 10, while 172 is usually a virtual one."""
    found = [
        ipaddress.ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    usable = [str(ip) for ip in found if not ip.is_loopback and not ip.is_link_local]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10."), ip))


def shareable_origins(request: HttpRequest) -> list[str]:
    """Empty when only this machine can reach the server."""
    host = request.get_host()
    if not host.startswith(LOOPBACK_HOSTS):
        return [f"{request.scheme}://{host}"]
    return [f"http://{ip}:{request.get_port()}" for ip in lan_addresses()] if settings.LAN else []


def qr_code(url: str, title: str) -> SafeString:
    svg = segno.make(url, error="m").svg_inline(
        omitsize=True, light="#fff", border=3, svgclass="qr", lineclass=None, title=title
    )
    return mark_safe(svg.replace("<svg ", '<svg role="img" ', 1))
