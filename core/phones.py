"""Whether other devices may reach this server, and by which addresses.

Pages say what the GM wants. The server, in `trash_site/server.py`, listens accordingly and reports where.
"""

import contextlib
import threading
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

from core import data_folder, live, network
from core.tunnel import RESUMES_FOR_SECONDS, tunnel

# This file's date is the last moment at which phones were allowed.
MARK = "phones-allowed"
WAIT_SECONDS = 3


class Gate:
    def __init__(self) -> None:
        # False with several workers, none of which owns the listeners.
        self.is_attended = False
        self.is_allowed = False
        # Where the server listens besides the loopback, likeliest first.
        self.addresses: tuple[str, ...] = ()
        # What the server has done, which follows `is_allowed` within a tick.
        self.is_applied = False
        self._changed = threading.Condition()
        self._reached: set[str] = set()
        self._awake_at = time.time()

    @property
    def is_reached(self) -> bool:
        return not self._reached.isdisjoint(self.addresses)

    def resume(self) -> None:
        """As the server starts."""
        self.is_attended = True
        with contextlib.suppress(OSError):
            age = abs(time.time() - data_folder.path(MARK).stat().st_mtime)
            self.is_allowed = age < RESUMES_FOR_SECONDS and not settings.HOSTS and not settings.LAN
        self._remember()

    def lapse(self) -> None:
        """At each tick of the server. A long gap between two means that the laptop slept, so phones are shut out."""
        before, self._awake_at = self._awake_at, time.time()
        if self.is_allowed and self._awake_at - before >= RESUMES_FOR_SECONDS:
            self.is_allowed = False
            live.hub.wake()

    def switch(self, *, is_allowed: bool) -> None:
        """From a request. It waits for the server, so that its next page shows the result."""
        with self._changed:
            self.is_allowed = is_allowed
            self._changed.wait_for(lambda: self.is_applied == self.is_allowed, WAIT_SECONDS)
        live.hub.wake()

    def applied(self, *, is_allowed: bool) -> None:
        self._remember()
        with self._changed:
            self.is_applied = is_allowed
            self._changed.notify_all()

    def _remember(self) -> None:
        mark = data_folder.path(MARK)
        with contextlib.suppress(OSError):  # A full disk must not cut the phones off.
            mark.touch() if self.is_allowed else mark.unlink()

    def report(self, addresses: tuple[str, ...]) -> None:
        if addresses == self.addresses:
            return
        network.answer_to("phones", addresses)
        self.addresses = addresses
        self._reached.intersection_update(addresses)
        live.hub.wake()

    def notice(self, peer: str, address: str) -> None:
        """Notes that a device got through the firewall. A request from the computer itself does not count."""
        if address in self.addresses and peer not in self.addresses and address not in self._reached:
            self._reached.add(address)
            live.hub.wake()


gate = Gate()


class State(StrEnum):
    CLOSED = "closed"
    NO_NETWORK = "no-network"
    WAITING = "waiting"
    REACHED = "reached"
    # Nothing to say: the page itself came over the network, or several workers each see a part of it.
    OPEN = "open"


@dataclass(frozen=True)
class Reach:
    """What a page says about phones."""

    state: State
    # Empty when only this machine can reach the server.
    shareable: tuple[str, ...]
    own: str
    may_switch: bool = False
    is_by_tunnel: bool = False

    @property
    def best(self) -> str:
        return self.shareable[0] if self.shareable else self.own

    @property
    def may_allow(self) -> bool:
        return self.may_switch and self.state == State.CLOSED


@dataclass(frozen=True)
class Vantage:
    """Where a page was asked from. A stream keeps it, and works out its `reach` at each push."""

    origin: str = ""
    # The server's, if the page came by an address that is of no use to another device.
    loopback_port: str = ""
    is_at_the_computer: bool = False

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        host = request.get_host()
        is_public = settings.HOSTS or request.is_secure()
        is_loopback = split_domain_port(host)[0] in network.LOOPBACK_HOSTS and not is_public
        port = request.get_port() if is_loopback else ""
        return cls(f"{request.scheme}://{host}", port, network.is_at_the_computer(request))

    @property
    def may_allow(self) -> bool:
        """As `reach` says, but for the table: it never asks the system for its addresses."""
        return self.is_at_the_computer and not (settings.LAN or gate.is_allowed or tunnel.origin)

    @property
    def reach(self) -> Reach:
        """A tunnel's address comes first, since it works from anywhere."""
        near = self.local_reach
        if not (origin := tunnel.origin):
            return near
        others = (one for one in near.shareable if one != origin)
        return Reach(State.OPEN, (origin, *others), self.origin, near.may_switch, is_by_tunnel=True)

    @property
    def local_reach(self) -> Reach:
        if not self.loopback_port:
            return Reach(State.OPEN, (self.origin,), self.origin)
        may_switch = self.is_at_the_computer and not settings.LAN
        if not (settings.LAN or gate.is_allowed):
            return Reach(State.CLOSED, (), self.origin, may_switch)
        addresses = gate.addresses if gate.is_attended else network.lan_addresses()
        if not addresses:
            state = State.NO_NETWORK
        elif not gate.is_attended:
            state = State.OPEN
        else:
            state = State.REACHED if gate.is_reached else State.WAITING
        return Reach(state, tuple(f"http://{ip}:{self.loopback_port}" for ip in addresses), self.origin, may_switch)
