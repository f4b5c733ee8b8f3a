"""`--behind`, with nginx in a tunnel's place."""

import http.client

import pytest

from tests.hosting.nginx import needs_nginx, nginx
from tests.hosting.visitor import Visitor, demo, read_until
from tests.postgres import free_port

pytestmark = pytest.mark.slow
NEW_GM = {"username": "gm", "password1": "a long password", "password2": "a long password"}


@needs_nginx
@pytest.mark.parametrize(("database", "workers"), [("sqlite", "1"), ("postgresql", "2")])
def test_a_game_is_played_through_nginx_and_the_computer_stays_shut(install, tmp_path, database, workers):
    site, port = install(database), free_port()
    account = demo(site)
    site.start("--behind", f"https://localhost:{port}", "--workers", workers)
    with nginx(tmp_path, site.port, port=port) as origin:
        gm, player = Visitor(site.url).log_in(account), Visitor(origin, tmp_path / "fullchain.pem")
        assert origin + account["invitation"] in gm.ask("/c/demo/people/")[1]
        player.ask(account["invitation"])
        player.ask(account["invitation"], {"name": "Far"})
        assert {cookie.name for cookie in player.cookies if cookie.secure} == {"csrftoken", "trash_session"}
        assert player.ask("/accounts/signup/", NEW_GM)[0] == 403
        assert player.ask("/accounts/password/", {})[0] == 403
        with player.open("/c/demo/stream/") as stream, gm.open("/c/demo/stream/") as gms_stream:
            read_until(stream, "<h2>Far</h2>")
            gm.move("note", text="From afar")
            read_until(stream, "From afar")
            read_until(gms_stream, 'class="lamp on"')
    assert "Traceback" not in site.log


@needs_nginx
def test_the_pages_address_outlives_a_crash_and_stopping_it_cuts_open_pages_off(install, tmp_path):
    site = install()
    account = demo(site)
    with nginx(tmp_path, site.start().port) as origin:
        gm = Visitor(site.url).log_in(account)
        gm.ask("/computer/tunnel/", {"address": origin})
        site.stop(kill=True)
        site.start()
        far = Visitor(origin, tmp_path / "fullchain.pem").log_in(account)
        assert origin + account["invitation"] in gm.ask("/c/demo/people/")[1]
        with far.open("/c/demo/stream/") as stream, gm.open("/c/demo/stream/") as own_stream:
            read_until(stream, "event: ping")
            gm.ask("/computer/tunnel/", {"stop": 1})
            with pytest.raises((AssertionError, http.client.IncompleteRead), match=r"the stream ended|IncompleteRead"):
                read_until(stream, "never")
            gm.move("note", text="Still here")
            read_until(own_stream, "Still here")


@pytest.mark.parametrize("command", ["serve", "start"])
def test_a_wrong_address_is_refused_before_anything_starts(install, command):
    site = install()
    result = site.run(command, "--behind", "http://tunnel.example.org", check=False)
    assert result.returncode == 1
    assert result.stderr == "The tunnel's address starts with https://. Copy the one that the tunnel shows.\n"
    assert not site.database.exists()
