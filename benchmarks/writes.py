"""How long a write takes to reach six phones and the GM's page, alone and among others."""

import asyncio
import contextlib
import statistics
import time
from collections.abc import AsyncIterator, Sequence
from random import Random

from benchmarks.client import Connection
from benchmarks.figures import Figures, p50, p95
from benchmarks.pages import timed
from benchmarks.play import Table
from benchmarks.site import Site

CROWD_SECONDS, CROWD_PERIOD = 40, 10
BUSY_TABLES, BUSY_WRITES = 8, 12


@contextlib.asynccontextmanager
async def _connected(tables: Sequence[Table]) -> AsyncIterator[None]:
    for table in tables:
        await table.connect()
    yield
    for table in tables:
        table.disconnect()


async def _in_turns(*tables: Table, number: int = 120) -> list[list[float]]:
    """Each table's delays, after ten writes to warm up."""
    delays: list[list[float]] = [[] for _table in tables]
    for _turn in range(number + 10):
        for table, own in zip(tables, delays, strict=True):
            own.append(await table.write())
            await asyncio.sleep(0.02)
    return [own[10:] for own in delays]


async def rolls(site: Site, other: Site | None) -> Figures:
    tables = [one.tables("rolls")[0] for one in (site, other) if one]
    async with _connected(tables):
        ours, *others = await _in_turns(*tables)
    figures = {"roll_ms": p50(ours), "push_kb": statistics.mean(tables[0].pushed) / 1000}
    if others:
        figures |= {"other_roll_ms": p50(others[0]), "other_push_kb": statistics.mean(tables[1].pushed) / 1000}
    return figures


async def disturbed(site: Site) -> Figures:
    """With 180 phones left on other pages, then with the printer at work. Each is between two quiet spells."""
    (table,), idle = site.tables("disturbed"), site.tables("idle", 30)
    printer = Connection(site.port, table.gm_cookie)

    async def print_on() -> None:
        while True:
            await timed(printer, table.path("sheets.pdf"))

    async with _connected([table]):
        (before,) = await _in_turns(table, number=60)
        for one in idle:
            await one.wander()
        (among_idle,) = await _in_turns(table)
        for one in idle:
            one.disconnect()
        printing = asyncio.create_task(print_on())
        (while_printing,) = await _in_turns(table)
        assert not printing.done(), printing.exception()
        printing.cancel()
        printer.close()
        (after,) = await _in_turns(table, number=60)
    return {
        "quiet_ms": p50(before + after),
        "quiet_p95_ms": p95(before + after),
        "idle_phones_ms": p50(among_idle),
        "printing_p95_ms": p95(while_printing),
    }


async def throughput(site: Site, other: Site | None) -> Figures:
    """Each table writes as soon as its last write has reached everybody."""

    async def play(table: Table) -> None:
        for _write in range(BUSY_WRITES):
            await table.write()

    sites = {name: one for name, one in {"writes_a_second": site, "other_writes_a_second": other}.items() if one}
    tables = {name: one.tables("busy", BUSY_TABLES) for name, one in sites.items()}
    rates: dict[str, list[float]] = {name: [] for name in sites}
    async with _connected([table for own in tables.values() for table in own]):
        for _turn in range(4):
            for name, own in tables.items():
                start = time.perf_counter()
                await asyncio.gather(*map(play, own))
                rates[name].append(BUSY_TABLES * BUSY_WRITES / (time.perf_counter() - start))
    return {name: statistics.median(own[1:]) for name, own in rates.items()}


async def crowd(site: Site) -> Figures:
    tables, offsets = site.tables("crowd", 100), Random(1)

    async def play(table: Table, first: float) -> list[float]:
        delays = []
        for turn in range(CROWD_SECONDS // CROWD_PERIOD):
            await asyncio.sleep(first + turn * CROWD_PERIOD - time.monotonic())
            delays.append(await table.write())
        return delays

    async with _connected(tables):
        start = time.monotonic()
        played = await asyncio.gather(*(play(table, start + offsets.uniform(0, CROWD_PERIOD)) for table in tables))
        return {"crowd_p95_ms": p95([delay for delays in played for delay in delays]), "memory_mb": site.memory_mb}


async def workers(one: Site, two: Site) -> Figures:
    """The server's processor time for a write, with one worker and with two."""
    sites = {"one_worker_cpu_ms": one, "two_workers_cpu_ms": two}
    tables = {name: site.tables("workers", BUSY_TABLES) for name, site in sites.items()}
    spent: dict[str, list[float]] = {name: [] for name in sites}
    async with _connected([table for own in tables.values() for table in own]):
        for _turn in range(4):
            for name, site in sites.items():
                before = site.cpu_seconds
                for table in tables[name] * BUSY_WRITES:
                    await table.write()
                spent[name].append((site.cpu_seconds - before) / (BUSY_TABLES * BUSY_WRITES))
    return {name: p50(own[1:]) for name, own in spent.items()}
