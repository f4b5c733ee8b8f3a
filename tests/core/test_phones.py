"""What pages say about phones. `tests/hosting/test_phones.py` has the real listeners."""

import os
import time
from types import SimpleNamespace

import pytest

from core import network, phones
from tetro import play as tetro

HERE, ADDRESS = {"HTTP_HOST": "localhost"}, "192.168.1.7"
NEW_GM = {"username": "gm", "password1": "a long password", "password2": "a long password"}
PHONE = {"HTTP_HOST": ADDRESS, "REMOTE_ADDR": "192.168.1.20"}


@pytest.fixture
def gate(monkeypatch, settings, tmp_path):
    settings.DATA_DIR, settings.ALLOWED_HOSTS = tmp_path, settings.ALLOWED_HOSTS  # Both are put back afterwards.
    monkeypatch.setattr(phones.gate, "__dict__", vars(phones.Gate()))
    monkeypatch.setattr(phones, "WAIT_SECONDS", 0)
    phones.gate.resume()
    return phones.gate


def allow(gate):
    gate.is_allowed = True
    gate.report((ADDRESS,))


def test_the_button_is_wherever_the_need_is_met(gm, afield, gate):
    afield.campaign.seats.create(name="Zoe")
    gm.post(afield.url("issue_screen_code"))
    gm.post(afield.url("show_invitation"), {"show": 1})
    troll = tetro.start(device="x", recovery="none", gentle=False)
    buttons = {afield.url("people"): 3, afield.url("play:table"): 1, "/computer/": 1, troll.get_absolute_url(): 1}
    for path, count in buttons.items():
        page = gm.get(path, **HERE).text
        assert page.count(">Allow phones<") == count, path
        assert "--lan" not in page
    allow(gate)
    for path in buttons:
        assert ">Allow phones<" not in gm.get(path, **HERE).text


def test_only_a_gm_at_the_computer_switches(gm, game, gate):
    through_a_tunnel = HERE | {"HTTP_X_FORWARDED_FOR": "192.0.2.1"}
    assert "A GM can allow them" in gm.get(game.url("people"), **through_a_tunnel).text
    assert gm.post("/computer/phones/", {"allow": 1}, **through_a_tunnel).status_code == 403
    assert not gate.is_allowed
    gm.post("/computer/phones/", {"allow": 1}, **HERE)
    assert gate.is_allowed


def test_several_workers_refuse_the_button(gm, gate):
    gate.is_attended = False
    assert "decides who can reach it" in gm.post("/computer/phones/", {"allow": 1}, **HERE).text
    assert not gate.is_allowed


def test_the_page_gives_advice_until_a_phone_gets_through_on_this_network(gm, game, gate):
    allow(gate)
    page = gm.get(game.url("people"), **HERE).text
    assert f"http://{ADDRESS}:80/join/" in page
    assert "If the page does not open on the phone" in page
    gate.notice("192.168.1.20", ADDRESS)
    assert "A phone has got through" in gm.get(game.url("people"), **HERE).text
    gate.report(("172.20.10.2",))
    assert "Waiting for the first one" in gm.get(game.url("people"), **HERE).text


def test_the_server_answers_to_its_addresses_and_to_no_other_name(client, db, gate):
    allow(gate)
    assert client.get("/health/", **PHONE).status_code == 200
    assert client.get("/health/", HTTP_HOST="rebound.example").status_code == 400


def test_another_device_gets_an_account_only_by_invitation(gm, gate):
    allow(gate)
    phone = type(gm)(**PHONE)
    assert "/accounts/signup/" not in phone.get("/accounts/login/").text
    assert "Players need no account" in phone.post("/accounts/signup/", NEW_GM).text
    link = gm.post("/accounts/me/invite/", **HERE).context["link"]
    assert link.startswith(f"http://{ADDRESS}:80/")
    assert phone.post(link, NEW_GM).status_code == 302


def test_another_device_does_not_get_the_first_account(client, db, gate):
    allow(gate)
    assert client.get("/accounts/login/", **PHONE).status_code == 200
    assert client.post("/accounts/signup/", NEW_GM, **PHONE).status_code == 403


@pytest.mark.parametrize(
    ("hours", "hosts", "resumes"), [(2.9, [], True), (3.1, [], False), (-9, [], False), (0, ["club.example"], False)]
)
def test_phones_stay_allowed_across_a_restart_on_the_same_evening(gate, settings, tmp_path, hours, hosts, resumes):
    gate.is_allowed = True
    gate.applied(is_allowed=True)
    os.utime(tmp_path / phones.MARK, (time.time() - hours * 3600,) * 2)
    settings.HOSTS, restarted = hosts, phones.Gate()
    restarted.resume()
    assert restarted.is_allowed == resumes


@pytest.mark.parametrize(("hours", "stays"), [(2.9, True), (3.1, False)])
def test_phones_stay_allowed_under_a_closed_lid_on_the_same_evening(gate, monkeypatch, hours, stays):
    gate.is_allowed, later = True, time.time() + hours * 3600
    monkeypatch.setattr(phones, "time", SimpleNamespace(time=lambda: later))
    gate.lapse()
    assert gate.is_allowed == stays


@pytest.mark.parametrize(
    ("other", "address", "routed"),
    [
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1", "172.20.10.2"),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1", ""),
        ("Ethernet", "192.168.0.4", "172.20.10.2"),
        ("docker0", "172.17.0.1", ""),
        ("utun3", "10.8.0.2", "10.8.0.2"),
        ("WireGuard Tunnel", "10.2.0.2", "10.2.0.2"),
    ],
)
def test_the_wifis_address_comes_before_another_adapters(monkeypatch, other, address, routed):
    found = {"lo": "127.0.0.1", other: address, "Bluetooth": "169.254.3.4", "Wi-Fi": "172.20.10.2"}
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, nice_name=name)]) for name, ip in found.items()
    ]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(network, "_default_route_address", lambda: routed)
    assert network.lan_addresses() == ["172.20.10.2", address]
