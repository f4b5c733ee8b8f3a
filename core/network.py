"""Addresses that other devices can use to reach this server."""

import ipaddress

import ifaddr
import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")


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
