"""`start`, and the one server that holds a data folder."""

import contextlib
import http.client
import socket
import subprocess
import sys
import time

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command

from core import data_folder
from tests.hosting.visitor import Visitor
from tests.postgres import free_port
from trash_site import environment, listening


@pytest.fixture
def folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return tmp_path


@pytest.fixture
def laptop(install, tmp_path):
    """Its browser writes down what it is asked to open. Its last port is a free one, so that 8000 is left alone."""
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$1" >> "$0.log"\n')
    browser.chmod(0o755)
    site = install(BROWSER=str(browser))
    site.port, site.opened = free_port(), lambda: (tmp_path / "browser.log").read_text().split()
    (site.folder / "data").mkdir()
    (site.folder / "data/last.port").write_text(str(site.port))
    return site


@contextlib.contextmanager
def double_click(site):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*site.program, "start"], env=site.environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.slow
def test_two_double_clicks_make_one_server_which_comes_back_on_its_port_after_a_kill(laptop):
    address = f"http://127.0.0.1:{laptop.port}/"
    with double_click(laptop) as one, double_click(laptop) as other:
        assert {one.stdout.readline(), other.stdout.readline()} == {f"{address}\n"}
        assert Visitor(address).ask("health/")[0] == 200
        while one.poll() is None and other.poll() is None:
            time.sleep(0.05)
        visitor, server = (other, one) if one.poll() is None else (one, other)
        assert visitor.returncode == 0
        assert "already running" in visitor.stderr.read()
        assert laptop.opened() == [address, address]
        refused = laptop.run("serve", "--port", "0", check=False)
        assert refused.returncode == 1
        assert address in refused.stderr
        assert refused.stderr.count("\n") == 1
        server.kill()
        assert "To stop, close this window" in server.stderr.read()
    with double_click(laptop) as again:
        assert again.stdout.readline() == f"{address}\n"
        assert Visitor(address).ask("health/")[0] == 200


def test_a_hosted_server_is_not_started_by_a_double_click(settings, capsys):
    settings.HOSTS = ["club.example"]
    with pytest.raises(SystemExit):
        call_command("start")
    assert "TRASH_HOSTS" in capsys.readouterr().err


def test_a_held_folder_is_refused_with_its_servers_address_until_it_is_let_go(folder):
    with data_folder.held():
        data_folder.publish_port(8123)
        with pytest.raises(ValidationError, match=r"127\.0\.0\.1:8123"), data_folder.held():
            pass
    with data_folder.held():
        assert data_folder.InUse().port == 0, "that was the last server's"
        assert data_folder.last_port() == 8123


@pytest.mark.parametrize("content", [b"", b"70000", b"-1", b"\xff\xfe"])
def test_a_damaged_port_file_counts_as_none(folder, content):
    (folder / "last.port").write_bytes(content)
    assert data_folder.last_port() == 0


def test_a_taken_port_gives_way_to_a_usual_one_then_to_any(monkeypatch):
    usual = free_port()
    monkeypatch.setattr(listening, "USUAL_PORTS", [usual])
    with listening.listen("127.0.0.1", 0) as other, listening.claim_any(taken := other.getsockname()[1]) as first:
        assert first.getsockname() == ("127.0.0.1", usual)
        with listening.claim_any(taken) as second:
            assert second.getsockname()[1] not in (taken, usual)


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_a_port_that_is_taken_on_an_overlapping_address_is_refused(monkeypatch, system):
    """Linux would let these two share it, as those systems do with 127.0.0.1 and every address."""
    with listening.listen("127.0.0.2", 0) as other:
        monkeypatch.setattr(sys, "platform", system)
        with pytest.raises(OSError, match="in use"):
            listening.claim("127.0.0.1", other.getsockname()[1]).close()


def test_answers_are_not_held_back_to_fill_a_packet():
    with (
        listening.listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


AS_ON_WINDOWS = """
import asyncio, selectors, sys
from core import limits
from trash_site import cli, listening

class Limited(selectors.SelectSelector):
    def select(self, timeout=None):
        if len(self.get_map()) > 30:
            raise ValueError("too many file descriptors in select()")
        return super().select(timeout)

limits.CONNECTIONS, listening.new_loop = 20, lambda: asyncio.SelectorEventLoop(Limited())
cli.main()
"""


@pytest.mark.slow
def test_more_silent_connections_than_the_loop_can_hold_lock_nobody_out(install):
    site = install(PYTHONPATH=str(environment.PACKAGE_DIR.parent))
    site.program = sys.executable, "-c", AS_ON_WINDOWS
    site.start()
    with contextlib.ExitStack() as stack:
        busy = stack.enter_context(contextlib.closing(http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)))
        busy.request("POST", "/language/", headers={"Content-Length": "1"})
        Visitor(site.url).ask("/health/")  # By now the first request has begun.
        for _each in range(60):
            stack.enter_context(socket.create_connection(("127.0.0.1", site.port)))
        assert Visitor(site.url).ask("/health/")[0] == 200
        busy.send(b"x")
        assert busy.getresponse().status == 403, "a request under way is not the one that is dropped"
    assert "Traceback" not in site.log


@pytest.mark.parametrize(
    ("chosen", "system", "spoken"),
    [("", "fr_FR", ["fr"]), ("", "English_Ireland", ["fr", "en"]), ("", None, ["fr"]), ("en", "fr_FR", ["en"])],
)
def test_start_also_speaks_the_systems_language_unless_one_was_chosen(monkeypatch, chosen, system, spoken):
    monkeypatch.setenv("TRASH_LANGUAGE", chosen)
    monkeypatch.setattr(environment.locale, "getlocale", lambda: (system, None))
    assert environment.spoken_languages() == spoken
