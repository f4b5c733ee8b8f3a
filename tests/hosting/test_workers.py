import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.hosting.visitor import Visitor, demo, read_until

pytestmark = pytest.mark.slow


def workers_of(site):
    """Those that have had a connection, and so can be handed others."""
    processes = psutil.Process(site.server.pid).children()
    return [one for one in processes if any("trash-workers-" in desk.laddr for desk in one.net_connections("unix"))]


def held_by(worker, site):
    return sum(one.laddr.port == site.port and one.status == "ESTABLISHED" for one in worker.net_connections())


def test_a_tables_streams_go_to_one_worker_and_to_another_while_it_is_dead(install):
    site = install("postgresql")
    account = demo(site)
    gm = Visitor(site.start("--workers", "2").url).log_in(account)
    give_up = time.monotonic() + 120
    while len(workers_of(site)) < 2:
        assert time.monotonic() < give_up
        with ThreadPoolExecutor(8) as crowd:
            list(crowd.map(gm.ask, ["/health/"] * 8))
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(12) as crowd:

        def listen(path="/c/demo/stream/"):
            read_until(stream := stack.enter_context(gm.open(path)), "event: page")
            return stream

        streams = list(crowd.map(listen, ["/c/demo/stream/"] * 24))
        gm.move("note", text="For all")
        for stream in streams:
            read_until(stream, "For all")
        owner = max(workers_of(site), key=lambda worker: held_by(worker, site))
        assert held_by(owner, site) >= 24

        owner.kill()
        while owner.is_running():
            time.sleep(0.05)
        stream = listen()
        gm.move("note", text="Still there")
        read_until(stream, "Still there")
