import contextlib
import http.client
import shutil
import socket
import sqlite3
import sys
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from tests.hosting import crashes
from tests.hosting.nginx import has_ipv6, needs_nginx, nginx
from tests.hosting.visitor import Visitor, checked_log, demo, read_until
from tests.servers import ROOT, Installation
from trash_site import listening

# The command, which dies with no clean-up just before it commits a restore, or gives a file the name in DIE_AT.
DYING = f"""
import os, sys
sys.path.insert(0, {str(ROOT)!r})
from core.db import restored
from trash_site.cli import main
def reach(point):
    if point.startswith(os.environ["DIE_AT"]):
        os._exit(9)
restored.connect(lambda **_: reach("commit"), weak=False)
sys.addaudithook(lambda event, paths: event == "os.rename" and reach(os.path.basename(paths[1])))
main()
"""


@pytest.fixture(scope="module")
def played_demo(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("demo"), TRASH_LANGUAGE="en")
    return installation.folder / "data", demo(installation)


@pytest.fixture
def install_demo(install, played_demo):
    """Makes an installation that holds the demo, and returns it with the demo's account. On SQLite it is a copy."""

    def make(database="sqlite"):
        site = install(database)
        if database != "sqlite":
            return site, demo(site)
        data, account = played_demo
        shutil.copytree(data, site.folder / "data")
        return site, account

    return make


@pytest.mark.slow
def test_killing_the_server_loses_no_acknowledged_write(install_demo):
    assert crashes.survive(*install_demo(), kills=3).startswith("3 kills")


@pytest.mark.slow
@pytest.mark.parametrize(("database", "workers"), [("sqlite", "1"), ("postgresql", "2")])
def test_twenty_clients_on_one_pot(install_demo, database, workers):
    site, account = install_demo(database)
    visitor = Visitor(site.start("--workers", workers).url).log_in(account)
    before = len(checked_log(site))

    def play(number):
        source = Random(number)
        return {status for _turn in range(5) for status in visitor.play_on(source)}

    with ThreadPoolExecutor(20) as pool:
        assert set().union(*pool.map(play, range(20))) <= {200, 204, 409, 422}
    assert len(checked_log(site)) > before + 4


@pytest.mark.slow
def test_updates_cross_processes_and_resume_after_the_database_restarts(cluster, install):
    writer = install("postgresql")
    account = demo(writer)
    reader = install(DATABASE_URL=writer.environment["DATABASE_URL"])
    shutil.copytree(writer.folder / "data", reader.folder / "data")  # for its secret key
    with contextlib.ExitStack() as stack:
        gm = Visitor(writer.start().url).log_in(account)
        stream = stack.enter_context(Visitor(reader.start().url).log_in(account).open("/c/demo/stream/"))
        gm.move("note", text="Before")
        read_until(stream, "Before")
        cluster.stop()
        try:
            status, page = gm.ask("/c/demo/moves/note/", {"text": "During", "key": "a"})
        finally:
            cluster.start()
        assert status == 503
        assert "database does not answer" in page
        assert 204 in (gm.move("note", text="During", key="a") for _try in range(4))
        read_until(stream, "During")
        status, page = gm.ask("/health/")
        assert status == 200
        assert page == "ok\n"


@pytest.mark.slow
def test_a_backup_taken_during_play_moves_to_postgresql_and_back(install, install_demo, cluster):
    laptop, account = install_demo()
    club, again, is_done = install("postgresql"), install(), threading.Event()
    gm = Visitor(laptop.start().url).log_in(account)

    def play():
        source = Random(0)
        while not is_done.is_set():
            gm.play_on(source)

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play)
        try:
            laptop.run("backup", "../first.zip")
        finally:
            is_done.set()
        playing.result()
    club.run("restore", "../first.zip")
    gm.origin = club.start().url  # Still logged in, and new rows get new ids.
    assert gm.move("note", text="At the club") == 204
    club.run("backup", "../second.zip")
    again.run("restore", "../second.zip")
    assert checked_log(again) == checked_log(club)
    assert (again.folder / "state.json").read_bytes() == (club.folder / "state.json").read_bytes()


@pytest.mark.slow
def test_restore_checks_the_file_and_replaces_nothing_without_force(install_demo):
    site, _account = install_demo()
    site.run("backup", "good.zip")
    good = (site.folder / "good.zip").read_bytes()
    (site.folder / "short.zip").write_bytes(good[:-200])
    (site.folder / "flipped.zip").write_bytes(good[:5000] + bytes([good[5000] ^ 1]) + good[5001:])
    for arguments, fault in [
        ("short.zip --force", "damaged"),
        ("flipped.zip --force", "damaged"),
        ("good.zip", "--force"),
    ]:
        result = site.run("restore", *arguments.split(), check=False)
        assert result.returncode == 1
        assert fault in result.stderr
        assert result.stderr.count("\n") == 1
    site.run("restore", "good.zip", "--force")
    assert len(list(site.folder.glob("data/before-restore-*"))) == 1
    assert checked_log(site)


@pytest.mark.slow
def test_a_killed_backup_or_restore_leaves_no_copy_and_the_key_that_goes_with_the_rows(install_demo):
    site, _account = install_demo()
    key = site.folder / "data/secret-key"

    def kill(point, *arguments):
        dying = Installation(site.folder, (sys.executable, "-c", DYING), DIE_AT=point)
        assert dying.run(*arguments, check=False).returncode == 9

    kill("killed.zip", "backup", "killed.zip")
    site.run("backup", "good.zip")
    backups_key = key.read_text()
    key.write_text("another key")
    for point in ("before-restore", "commit", "secret-key"):
        kill(point, "restore", "good.zip", "--force")
        assert key.read_text() == "another key"
    site.run("invite")
    assert key.read_text() == backups_key
    left = sorted(path.name[:14] for path in site.folder.rglob("*") if path.suffix not in (".lock", ".port"))
    assert left == ["before-restore", "before-restore", "data", "good.zip", "secret-key", "trash.sqlite3"]


@pytest.mark.slow
def test_workers_let_go_of_the_port_when_their_parent_is_killed(cluster, install):
    site = install("postgresql").start("--workers", "2")
    assert Visitor(site.url).ask("/health/")[0] == 200
    site.stop(kill=True)
    for _try in range(600):
        with contextlib.suppress(OSError), listening.claim(listening.LOOPBACK, site.port):
            return
        time.sleep(0.1)
    pytest.fail("the port is still held")


@pytest.mark.slow
def test_the_database_is_copied_before_a_migration_and_refused_when_newer(install):
    site = install()
    site.run("migrate", "sessions")
    site.run("invite")
    site.run("invite")
    assert len(list(site.folder.glob("data/before-migration-*"))) == 1
    with contextlib.closing(sqlite3.connect(site.folder / "data/trash.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('play', '0099_later', '2030-01-01')"
        )
    result = site.run("serve", "--port", "0", check=False)
    assert result.returncode == 1
    assert result.stderr == "This data comes from a newer version of the app (play.0099_later). Update the app.\n"


@pytest.mark.slow
@needs_nginx
def test_hosted_behind_nginx_with_invitations_and_streams(cluster, install, tmp_path):
    site = install("postgresql", TRASH_HOSTS="localhost", TRASH_SIGN_UP="open")
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout
    account, invitation = demo(site), site.run("invite").stdout.strip().removeprefix("https://localhost")
    new_gm = {"username": "gm", "password1": "a long password", "password2": "a long password"}
    with nginx(tmp_path, site.start("--workers", "2").port) as origin:
        if has_ipv6():
            socket.create_connection(("::1", int(origin.rpartition(":")[2]))).close()
        first, gm, player = (Visitor(origin, tmp_path / "fullchain.pem") for _each in range(3))
        assert [first.ask(path)[0] for path in ("/accounts/signup/", invitation)] == [403, 200]
        assert "New campaign" in first.ask(invitation, new_gm)[1]
        player.ask(account["invitation"])
        player.ask(account["invitation"], {"name": "Late"})
        with player.open("/c/demo/stream/") as stream:
            read_until(stream, "<h2>Late</h2>")
            gm.log_in(account).move("note", text="Through nginx")
            read_until(stream, "Through nginx")
            site.stop()
    assert "Traceback" not in site.log
    assert "Cancel" not in site.log


@pytest.mark.slow
@needs_nginx
def test_a_table_split_between_two_servers_plays_on_when_either_is_killed(cluster, install, tmp_path):
    one = install("postgresql", TRASH_HOSTS="localhost")
    two, account = install(TRASH_HOSTS="localhost", DATABASE_URL=one.environment["DATABASE_URL"]), demo(one)
    (two.folder / "data").mkdir()
    shutil.copy(one.folder / "data/secret-key", two.folder / "data")
    with nginx(tmp_path, one.start().port, two.start("--lan").port) as origin:
        gm = Visitor(origin, tmp_path / "fullchain.pem").log_in(account)
        headers = {"Cookie": "; ".join(f"{c.name}={c.value}" for c in gm.cookies), "X-Forwarded-Proto": "https"}

        def open_at(address, **more):
            return gm.opener.open(urllib.request.Request(address, headers=headers | more), timeout=60)

        for site in (one, two):  # nginx finds a job on whichever holds it.
            with open_at(f"{site.url}/c/demo/campaign.json?progress") as job:
                address = job.url.replace(site.url, origin)
            with open_at(address, **{"HX-Request": "true"}) as poll:
                assert b"Export the whole campaign" in poll.read()
        for killed, left in ((one, two), (two, one)):
            with open_at(f"{killed.url}/c/demo/stream/") as cut, open_at(f"{left.url}/c/demo/stream/") as kept:
                note(gm, f"Both {killed.port}", seen_on=(cut, kept))
                killed.stop(kill=True)
                note(gm, f"Alone {left.port}", seen_on=[kept])
            with gm.open("/c/demo/stream/") as reconnected:
                read_until(reconnected, f"Alone {left.port}")
            if killed is one:
                one.start()


def note(gm, text, seen_on):
    """nginx leaves a server aside for ten seconds after it failed, and so may have none for that long."""
    for _try in range(100):
        if (status := gm.move("note", text=text, key=text)) == 204:
            break
        time.sleep(0.2)
    assert status == 204
    for stream in seen_on:
        read_until(stream, text)


def test_an_upload_over_the_limit_is_refused_unread_in_the_readers_language(install):
    port = install().start().port
    for path, limit in {"/import/": "1,0\xa0Gio", "/c/a/missions/import/": "1,0\xa0Gio", "/": "100,0\xa0Mio"}.items():
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("POST", path, headers={"Content-Length": str(2**31), "Accept-Language": "fr"})
            response = connection.getresponse()
            assert response.status == 413
            assert f"la limite est de {limit}" in response.read().decode()
