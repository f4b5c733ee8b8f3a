"""The real server and another device."""

import re

import pytest

from core import network
from tests.devices import COMPUTER, computer_and_phone
from tests.hosting.visitor import Visitor, read_until

pytestmark = pytest.mark.slow

ACCOUNT = {"username": "gm", "password": "a long password"}
NEW_GM = {"username": "gm", "password1": "a long password", "password2": "a long password"}
PEOPLE, PEOPLE_STREAM = "/c/club/people/", "/c/club/stream/?page=people"


@pytest.fixture
def devices():
    with computer_and_phone() as (computer, phone), computer:
        yield computer, phone


def open_campaign(site):
    gm = Visitor(site.url)
    gm.ask("/")
    gm.ask("/accounts/signup/", NEW_GM)
    gm.ask("/", {"name": "Club"})
    return gm


def is_refused(device, visitor):
    with device:
        try:
            visitor.ask("/health/")
        except OSError as error:
            return "refused" in str(error)
    return False


def test_an_evening_with_the_button(devices, install):
    (computer, phone), site = devices, install()
    gm, player = open_campaign(site.start()), Visitor(f"http://{COMPUTER}:{site.port}")
    assert is_refused(phone, player), "until the button is pressed"

    with gm.open(PEOPLE_STREAM) as watching:
        read_until(watching, "Allow phones")
        gm.ask("/computer/phones/", {"allow": 1})
        read_until(watching, "Waiting for the first one")
        invitation = re.search(rf"{player.origin}(/join/[\w-]+/)", gm.ask(PEOPLE)[1])[1]
        assert Visitor(player.origin).ask("/health/")[0] == 200
        assert "Waiting for the first one" in gm.ask(PEOPLE)[1], "the computer's own browser is not a phone"
        with phone:
            player.ask(invitation)
            read_until(watching, "A phone has got through")
            assert "<h2>Zoe</h2>" in player.ask(invitation, {"name": "Zoe"})[1]
            assert player.ask("/accounts/signup/", NEW_GM | {"username": "zoe"})[0] == 403
            assert player.ask("/accounts/password/", {})[0] == 403
            assert Visitor(player.origin).log_in(ACCOUNT).ask("/computer/phones/", {})[0] == 403

    site.stop(kill=True)
    site.start()
    gm.ask("/")
    assert "Phones are still allowed" in site.log
    with phone:
        assert "<h2>Zoe</h2>" in player.ask("/c/club/play/")[1], "a restart strands nobody"

    computer.ip(f"address delete {COMPUTER}/24 dev wlan0")
    with gm.open(PEOPLE_STREAM) as watching:
        read_until(watching, "has found no network")
        computer.ip("address add 10.77.0.9/24 dev wlan0")
        read_until(watching, f"http://10.77.0.9:{site.port}/join/")
    player = Visitor(f"http://10.77.0.9:{site.port}")
    with phone:
        player.ask(invitation)
        player.ask(invitation, {"name": "Yann"})
        stream = player.open("/c/club/stream/")
    with stream:
        read_until(stream, "Yann")
        gm.ask("/computer/phones/", {})
        with pytest.raises((AssertionError, OSError), match=r"the stream ended|reset"):
            read_until(stream, "never")
    assert is_refused(phone, player)
    assert not (site.folder / "data/phones-allowed").exists(), "or the next start would let them in again"
    assert "Traceback" not in site.log


def test_lan_lets_any_device_in_and_create_an_account(devices, install):
    (_computer, phone), site = devices, install()
    gm = open_campaign(site.start("--lan"))
    with phone:
        guest = Visitor(f"http://{COMPUTER}:{site.port}")
        guest.ask("/")
        assert "New campaign" in guest.ask("/accounts/signup/", NEW_GM | {"username": "guest"})[1]
    page = gm.ask(PEOPLE)[1]
    assert "A phone has got through" in page
    assert "Stop allowing phones" not in page
    assert gm.ask("/computer/phones/", {})[0] == 422


def test_the_default_routes_address_comes_first(devices):
    computer, _phone = devices
    computer.ip("link add eth1 type veth peer name eth2", "address add 192.168.56.1/24 dev eth1", "link set eth1 up")
    assert network.lan_addresses() == ["192.168.56.1", COMPUTER], "with no route, a home network's is the likeliest"
    computer.ip("route add default dev wlan0")
    assert network.lan_addresses() == [COMPUTER, "192.168.56.1"]
