"""Each measure, in milliseconds unless its name says otherwise. The method is in docs/speed.md."""

import asyncio
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from playwright.sync_api import Browser, Playwright, Request

from benchmarks.campaign import SEARCHES
from benchmarks.client import Connection
from benchmarks.tables import Table
from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from characters import printing
from review.debrief import report

Figures = dict[str, float]
CROWD_SECONDS, CROWD_PERIOD = 40, 10


def p50(seconds: Sequence[float]) -> float:
    return 1000 * statistics.median(seconds)


def p95(seconds: Sequence[float]) -> float:
    return 1000 * statistics.quantiles(seconds, n=20)[-1]


async def _timed(connection: Connection, path: str) -> float:
    start = time.perf_counter()
    status, _body = await connection.request(path)
    assert status == 200, (path, status)
    return time.perf_counter() - start


async def pages(port: int, table: Table, long_table: Table) -> Figures:
    """In turns, so that all of them meet the same noise."""
    gm, long_gm = Connection(port, table.gm_cookie), Connection(port, long_table.gm_cookie)
    targets = {
        "floor_ms": (gm, "/floor/"),
        "page_ms": (gm, table.path("table/")),
        "short_log_ms": (gm, table.path("log/")),
        "long_log_ms": (long_gm, long_table.path("log/")),
    }
    turns = [{name: await _timed(*target) for name, target in targets.items()} for _turn in range(110)][10:]
    gm.close()
    long_gm.close()
    return {name: p50([turn[name] for turn in turns]) for name in targets}


async def searches(port: int, table: Table) -> Figures:
    """Each search in turns with the log's first page, for the GM and for a player. The worst ratio counts."""
    figures = {}
    for who, cookie in [("gm", table.gm_cookie), ("player", table.phone_cookies[0])]:
        reader = Connection(port, cookie)
        paths = {"log": "log/"} | {name: f"search/?q={word}" for name, word in SEARCHES.items()}
        turns = [{name: await _timed(reader, table.path(path)) for name, path in paths.items()} for _turn in range(33)]
        reader.close()
        figures |= {f"{who}_{name}_ms": p50([turn[name] for turn in turns[3:]]) for name in paths}
        figures[f"{who}_first_ms"] = 1000 * turns[0]["common"]
    ratios = [figures[f"{who}_{name}_ms"] / figures[f"{who}_log_ms"] for who in ("gm", "player") for name in SEARCHES]
    return figures | {"search": max(ratios)}


async def _rolls(table: Table) -> list[float]:
    delays = []
    for _write in range(130):
        delays.append(await table.write())
        await asyncio.sleep(0.02)
    return delays[10:]


async def rolls(port: int, table: Table) -> Figures:
    await table.connect(port, with_gm_page=True)
    gm = await _rolls(table)
    table.disconnect()
    await table.connect(port)
    phones = await _rolls(table)

    async def print_on() -> None:
        while True:
            await _timed(printer, table.path("sheets.pdf"))

    printer = Connection(port, table.gm_cookie)
    task = asyncio.create_task(print_on())
    busy = await _rolls(table)
    assert not task.done(), task.exception()
    task.cancel()
    printer.close()
    table.disconnect()
    return {"roll_ms": p50(phones), "roll_p95_ms": p95(phones), "roll_to_gm_ms": p50(gm), "printing_p95_ms": p95(busy)}


async def crowd(port: int, tables: Sequence[Table], pid: int) -> Figures:
    for table in tables:
        await table.connect(port)
    start, offsets = time.monotonic(), Random(1)

    async def play(table: Table, offset: float) -> list[float]:
        delays = []
        for turn in range(CROWD_SECONDS // CROWD_PERIOD):
            await asyncio.sleep(start + offset + turn * CROWD_PERIOD - time.monotonic())
            delays.append(await table.write())
        return delays

    played = await asyncio.gather(*(play(table, offsets.uniform(0, CROWD_PERIOD)) for table in tables))
    memory = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
    for table in tables:
        table.disconnect()
    return {"crowd_p95_ms": p95([delay for delays in played for delay in delays]), "memory_mb": memory}


def launch(playwright: Playwright) -> Browser:
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    return playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


def sheets(table: Table, folder: Path) -> tuple[Figures, list[Path]]:
    """Prints one sheet, changed each time, and leaves each one's HTML for Chromium."""
    campaign = Campaign.objects.get(slug=table.slug)
    character, times, files = campaign.characters.all()[0], [], []
    link = f'<link rel="stylesheet" href="{Path(str(finders.find("css/paper.css"))).as_uri()}"></head>'
    for griffes in range(23):
        character.griffes = griffes
        start = time.perf_counter()
        printing.sheets(campaign, [character], "a4").pdf()
        times.append(time.perf_counter() - start)
        files.append(folder / f"sheet-{griffes}.html")
        html = render_to_string("characters/paper.html", printing.context(campaign, [character], "a4"))
        files[-1].write_text(html.replace("</head>", link), encoding="utf-8")
    return {"sheet_ms": p50(times[3:])}, files


def in_chromium(browser: Browser, files: Sequence[Path], port: int, table: Table) -> Figures:
    page, times = browser.new_page(), []
    for file in files:
        start = time.perf_counter()
        page.goto(file.as_uri())
        page.evaluate("document.fonts.ready.then(() => null)")
        page.pdf(prefer_css_page_size=True)
        times.append(time.perf_counter() - start)
    phone, requests = browser.new_context(viewport={"width": 360, "height": 740}), list[Request]()
    name, value = table.phone_cookies[0].split("=")
    phone.add_cookies([{"name": name, "value": value, "url": f"http://127.0.0.1:{port}"}])
    phone.on("requestfinished", lambda request: requests.append(request))
    page = phone.new_page()
    page.add_init_script("""window.EventSource = class extends EventSource {
        constructor(url) {
            super(url).addEventListener('page', (event) => (window.pushed = new Blob([event.data]).size));
        }
    }""")
    page.goto(f"http://127.0.0.1:{port}{table.path('play/')}")
    page.wait_for_timeout(1500)
    size = sum(request.sizes()["responseBodySize"] + request.sizes()["responseHeadersSize"] for request in requests)
    return {"chromium_sheet_ms": p50(times[3:]), "page_kb": (size + page.evaluate("window.pushed")) / 1000}


def debrief(slug: str) -> Figures:
    campaign = Campaign.objects.get(slug=slug)
    start = time.perf_counter()
    report(Viewer(campaign, Role.OWNER), list(campaign.missions.all()), "a4").pdf()
    return {"debrief_ms": 1000 * (time.perf_counter() - start)}


def odds() -> Figures:
    """In a new process each time, for it to be cold."""
    script = """if True:
        import time
        from sessions.rules import odds
        for _twice in range(2):
            start = time.perf_counter()
            odds.success(48, npc_dice=48, ties_succeed=False), odds.expected_loss(48, 8), odds.distribution(48)
            print(time.perf_counter() - start)"""
    runs = [subprocess.check_output([sys.executable, "-c", script]).split() for _run in range(5)]
    return {name: p50([float(run[at]) for run in runs]) for at, name in enumerate(["odds_cold_ms", "odds_cached_ms"])}


def rehearsal() -> Figures:
    """Thirty rolls on a Pot of 32, in a new process each time. Each asks for the whole Pot, which is the most work."""
    script = """if True:
        import time
        from sessions.rules.rehearsal import rehearse
        start = time.perf_counter()
        rehearse(32, [(32, 10 + 3 * roll) for roll in range(30)])
        print(time.perf_counter() - start)"""
    return {"rehearsal_ms": p50([float(subprocess.check_output([sys.executable, "-c", script])) for _run in range(5)])}
