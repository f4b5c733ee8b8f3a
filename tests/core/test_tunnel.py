"""What a laptop does with the requests of a tunnel. `tests/hosting/test_tunnel.py` has a real proxy."""

import os
import re
import time

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from campaigns.models import User
from core import network, phones
from core import tunnel as tunnels
from core.tunnel import Tunnel, read_origin

NAME = "goblins.example.org"
ORIGIN = f"https://{NAME}"
HERE = {"HTTP_HOST": "localhost"}
NEW_GM = {"username": "newcomer", "password1": "a long password", "password2": "a long password"}
# Each comes from 127.0.0.1.
PROXIES = {
    "that keeps the name": {"HTTP_HOST": NAME, "HTTP_X_FORWARDED_PROTO": "https"},
    "that changes the name": HERE | {"HTTP_X_FORWARDED_FOR": "127.0.0.1"},
    "that hides itself": HERE | {"HTTP_REFERER": f"{ORIGIN}/accounts/login/"},
}
THROUGH = PROXIES["that keeps the name"]
any_proxy = pytest.mark.parametrize("through", PROXIES.values(), ids=list(PROXIES))


@pytest.fixture
def tunnel(monkeypatch, settings, tmp_path):
    settings.DATA_DIR, settings.ALLOWED_HOSTS = tmp_path, settings.ALLOWED_HOSTS  # Both are put back afterwards.
    monkeypatch.setattr(network, "_names", {})
    monkeypatch.setattr(phones.gate, "__dict__", vars(phones.Gate()) | {"is_attended": True})
    monkeypatch.setattr(tunnels.tunnel, "__dict__", vars(Tunnel()))
    tunnels.tunnel.use(ORIGIN)
    return tunnels.tunnel


@pytest.mark.parametrize("typed", [ORIGIN, f"{ORIGIN}/", f"|  {ORIGIN}   |", NAME, f"{ORIGIN.upper()}:443"])
def test_an_address_is_taken_as_it_gets_pasted(typed):
    assert read_origin(typed) == ORIGIN


@pytest.mark.parametrize(
    "typed",
    ["", "tunnel", "http://a.example", "https://", f"{ORIGIN}/join/", f"{ORIGIN}:99999", "https://*", "https://.org"],
)
def test_anything_else_is_refused_with_what_is_expected(typed):
    with pytest.raises(ValidationError, match="https://"):
        read_origin(typed)


def test_the_page_sets_the_address_of_every_link_and_takes_it_back(gm, game, tunnel):
    tunnel.use("")
    assert "must first paste it" in gm.get("/", **THROUGH).text
    assert gm.post("/computer/tunnel/", {"address": "http://localhost"}, **HERE).status_code == 422
    gm.post("/computer/tunnel/", {"address": ORIGIN}, **HERE)
    assert "Nothing has come through" in gm.get("/computer/", **HERE).text
    page = gm.get(game.url("people"), **HERE).text
    assert ORIGIN + game.campaign.invitation_path in page
    assert ORIGIN + game.campaign.screen_path in page
    assert "Phones cannot join" not in page
    assert f"{ORIGIN}/accounts/signup/" in gm.post("/accounts/me/invite/", **HERE).text
    assert gm.get("/", **THROUGH).status_code == 200
    assert "The tunnel works" in gm.get("/computer/", **HERE).text
    gm.post("/computer/tunnel/", {"stop": 1}, **HERE)
    assert gm.get("/", **THROUGH).status_code == 400
    assert NAME not in gm.get(game.url("people"), **HERE).text


def test_allowing_phones_keeps_the_tunnels_name_and_no_other_is_answered(client, db, tunnel):
    phones.gate.report(("192.168.1.7",))
    assert client.get("/tv/", **THROUGH).status_code == 200
    assert client.get("/tv/", **THROUGH | {"HTTP_HOST": "another.example.org"}).status_code == 400


@any_proxy
def test_a_player_joins_with_cookies_that_are_for_https_only(campaign, tunnel, through):
    player, path = Client(enforce_csrf_checks=True), campaign.invitation_path
    page = player.get(path, **through)
    assert "private" in page["Cache-Control"]
    form = {"name": "Zoe", "csrfmiddlewaretoken": page.cookies["csrftoken"].value}
    assert player.post(path, form, HTTP_ORIGIN="https://another.example.org", **through).status_code == 403
    assert player.post(path, form, HTTP_ORIGIN=ORIGIN, **through).status_code == 302
    assert player.cookies["csrftoken"]["secure"]
    assert player.cookies["trash_session"]["secure"]


def test_the_computer_keeps_its_plain_cookies_and_the_first_account(client, db, tunnel):
    assert not client.post("/accounts/signup/", NEW_GM, **HERE).cookies["trash_session"]["secure"]
    assert client.post("/accounts/signup/", NEW_GM | {"username": "second"}, **HERE).status_code == 403
    assert not tunnel.is_reached


@any_proxy
@pytest.mark.parametrize("is_open_to_the_network", [False, True])
def test_not_even_the_first_account_is_made_through_it(client, db, settings, tunnel, through, is_open_to_the_network):
    settings.LAN = is_open_to_the_network
    assert client.get("/accounts/login/", **through).status_code == 200
    assert client.post("/accounts/signup/", NEW_GM, **through).status_code == 403
    assert not User.objects.exists()


def test_an_invitation_still_makes_an_account(gm, tunnel):
    link = re.search(rf"{ORIGIN}(/accounts/signup/[^<]+)", gm.post("/accounts/me/invite/", **HERE).text)[1]
    assert Client().post(link, NEW_GM, **THROUGH).status_code == 302
    assert User.named("newcomer").exists()


@any_proxy
def test_the_first_gm_has_none_of_the_computers_privileges_through_it(gm, tunnel, through):
    for path in ("/computer/", "/computer/backups/"):
        assert gm.get(path, **HERE).status_code == 200
        assert gm.get(path, **through).status_code == 403
    for path in ("/computer/backups/now.zip", "/computer/phones/stream/", "/accounts/password/token/"):
        assert gm.get(path, **through).status_code == 403
    for path in ("/computer/phones/", "/computer/tunnel/", "/computer/backups/import/", "/accounts/password/"):
        assert gm.post(path, {"allow": 1, "stop": 1}, **through).status_code == 403
    assert "/computer/" not in gm.get("/", **through).text


def after_a_restart():
    restarted = Tunnel()
    restarted.resume()
    return restarted


def test_only_the_pages_address_outlives_a_restart_and_only_that_evening(tunnel, tmp_path):
    assert not after_a_restart().origin
    tunnel.switch(ORIGIN)
    assert after_a_restart().origin == ORIGIN
    os.utime(tmp_path / tunnels.MARK, (0, time.time() - tunnels.RESUMES_FOR_SECONDS - 1))
    assert not after_a_restart().origin
    tunnel.switch(ORIGIN)
    tunnel.switch("")
    assert not after_a_restart().origin
    assert after_a_restart().last_origin == ORIGIN


def test_it_lasts_through_a_long_game_but_not_through_a_night_asleep(tunnel, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    tunnel.switch(ORIGIN)
    for _hour in range(8):
        now += 3600
        tunnel.lapse()
    assert tunnel.origin == ORIGIN
    now += tunnels.RESUMES_FOR_SECONDS
    tunnel.lapse()
    assert not tunnel.origin
