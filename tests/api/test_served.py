"""The API on a real server."""

import contextlib
import json
import os
import re
import subprocess
import sys
import time

import httpx
import pytest

from api.models.token import REQUESTS_A_MINUTE
from core import limits
from tests.servers import ROOT

pytestmark = pytest.mark.slow
MANUAL = (ROOT / "docs/api.md").read_text(encoding="utf-8")


def served(install, *flags, database="sqlite"):
    site = install(database)
    site.run("demo", "--rolls", "3")
    site.gm, site.reader = (site.run("token", "demo", *flag).stdout.strip() for flag in (["--gm"], []))
    site.start(*flags)
    site.base = f"{site.url}/api/v1/campaigns/demo/"
    return site


def client_of(site, token):
    return httpx.Client(base_url=site.base, headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False)


def events(response):
    """Each block's id and entry. The first has no entry."""
    fields = {}
    for line in response.iter_lines():
        if line:
            fields |= [line.split(": ", 1)]
        elif "id" in fields:
            yield int(fields["id"]), json.loads(fields.get("data", "null"))
            fields = {}


@pytest.mark.parametrize(("database", "flags"), [("sqlite", []), ("postgresql", ["--workers", "2"])])
def test_the_stream_follows_resumes_and_ends_with_its_token(install, database, flags):
    site = served(install, *flags, database=database)
    with client_of(site, site.gm) as gm, client_of(site, site.reader) as reader:
        with reader.stream("GET", "events") as response:
            stream = events(response)
            start, _nothing = next(stream)
            for text, secret in (("Hidden", True), ("One\n\ndata: two", False)):
                made = gm.post("moves/note", json={"text": text, "secret": secret}).json()["entries"]
            assert next(stream) == (start + 2, made[0])
        gm.post("moves/note", json={"text": "Meanwhile"})
        with reader.stream("GET", "events?after=0", headers={"Last-Event-ID": str(start + 2)}) as response:
            stream = events(response)
            assert [next(stream)[1], next(stream)[1]["text"]] == [None, "Meanwhile"]
            revoke = "from api.models import Token; Token.objects.filter(is_gm=False).delete()"
            site.run("shell", "--no-imports", "-c", revoke)
            gm.post("moves/note", json={"text": "Too late"})
            assert list(stream) == []
    assert site.log.count("Traceback") == 0


def test_the_rate_limit_holds_across_workers(install):
    site = served(install, "--workers", "2", database="postgresql")
    # Ten are left of the limit, in a minute that does not end.
    nearly = f"Token.objects.update(minute=int(time.time()) // 60, requests={REQUESTS_A_MINUTE - 10})"
    with client_of(site, site.reader) as reader:
        for _attempt in range(3):
            code = f"import time; from api.models import Token; {nearly}; print(int(time.time()) // 60)"
            minute = int(site.run("shell", "--no-imports", "-c", code).stdout)
            statuses = [reader.get("stash", headers={"Connection": "close"}).status_code for _each in range(30)]
            if minute == int(time.time()) // 60:
                break
    assert statuses == [200] * 10 + [429] * 20


def test_programs_streams_are_bounded_and_do_not_keep_the_server_from_stopping(install):
    site = served(install)
    with client_of(site, site.reader) as reader, contextlib.ExitStack() as stack:
        streams = []
        for _each in range(limits.WATCHERS_A_TOPIC):
            streams.append(events(stack.enter_context(reader.stream("GET", "events"))))
            next(streams[-1])
        assert reader.get("events").headers["Retry-After"] == "15"
        assert reader.post("moves/note", content=iter([b"{}"])).json()["code"] == "length_required"
        site.stop()
        assert list(streams[0]) == []


def test_the_manuals_examples_run(install, tmp_path):
    site = served(install)
    environment = os.environ | {"API": site.base.rstrip("/"), "TOKEN": site.gm, "no_proxy": "127.0.0.1"}
    (shell,), (script,) = (re.findall(rf"```{name}\n(.*?)```", MANUAL, re.DOTALL) for name in ("sh", "python"))
    ran = subprocess.run(["sh", "-ec", shell], env=environment, capture_output=True, text=True, check=True)
    table, made = map(json.loads, ran.stdout.splitlines())
    assert made["entries"][0]["kind"] == "note"
    command = [sys.executable, "-u", "-c", script]
    with subprocess.Popen(command, env=environment | {"TOKEN": site.reader}, stdout=subprocess.PIPE, text=True) as run:
        try:
            assert run.stdout.readline() == f"Pot: {table['pot']}\n"
            with client_of(site, site.gm) as gm:
                assert gm.post("moves/rest", json={"dice": 1}).status_code == 200
            assert run.stdout.readline() == f"Pot: {table['pot'] + 1}\n"
        finally:
            run.kill()
