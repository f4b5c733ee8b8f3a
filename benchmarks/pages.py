"""How long pages take. Those that are compared are asked for in turns, so that they meet the same noise."""

import time
from collections.abc import Mapping

from benchmarks.client import Connection
from benchmarks.figures import Figures, p50
from benchmarks.site import Site

# In five entries and five dossiers, the first of each among them.
RARE = "xylophone"
# The first is in most dossiers, and the last is nowhere.
SEARCHES = {"common": "porte", "rare": RARE, "missing": "zeppelin"}
LONG_PAGES = ("numbers", "memorial", "characters")
YEARS = "campaign:played_for_years"


async def timed(connection: Connection, path: str) -> float:
    start = time.perf_counter()
    status, _body = await connection.request(path)
    assert status == 200, (path, status)
    return time.perf_counter() - start


async def _in_turns(targets: Mapping[str, tuple[Connection, str]], number: int) -> Figures:
    """The first tenth warms up."""
    turns = [{name: await timed(*target) for name, target in targets.items()} for _turn in range(number * 11 // 10)]
    for connection, _path in targets.values():
        connection.close()
    return {f"{name}_ms": p50([turn[name] for turn in turns[-number:]]) for name in targets}


async def table_and_log(site: Site, floor: Site, other: Site | None) -> Figures:
    (table,), (long,) = site.tables("short"), site.tables("long", 1, 100_000)
    targets = {
        "floor": (Connection(floor.port), "/"),
        "page": (table.gm, table.path("table/")),
        "short_log": (table.gm, table.path("log/")),
        "long_log": (long.gm, long.path("log/")),
    }
    if other:
        (theirs,) = other.tables("page")
        targets["other_page"] = (theirs.gm, theirs.path("table/"))
    return await _in_turns(targets, 100)


async def searches(site: Site) -> Figures:
    """For the GM and for a player, against the log's first page. The worst ratio counts."""
    (table,) = site.tables("searched", 1, 30_000, seed=YEARS)
    paths = {"log": "log/"} | {name: f"search/?q={word}" for name, word in SEARCHES.items()}
    readers, figures = {"gm": table.gm, "player": Connection(site.port, table.phone_cookies[0])}, {}
    for who, reader in readers.items():
        figures[f"{who}_first_search_ms"] = 1000 * await timed(reader, table.path(paths["common"]))
        figures |= await _in_turns({f"{who}_{name}": (reader, table.path(path)) for name, path in paths.items()}, 30)
    ratios = [figures[f"{who}_{name}_ms"] / figures[f"{who}_log_ms"] for who in readers for name in SEARCHES]
    return figures | {"search": max(ratios)}


async def long_pages(site: Site) -> Figures:
    """A note is written before each, so that nothing is gained by remembering the last answer."""
    tables = {size: site.tables(f"years-{size}", 1, size, seed=YEARS)[0] for size in (3_000, 30_000)}
    times: dict[str, list[float]] = {}
    for _turn in range(11):
        for page in LONG_PAGES:
            for size, table in tables.items():
                await table.gm.request(table.path("moves/note/"), {"text": "Meanwhile"})
                times.setdefault(f"{page}_{size}_ms", []).append(await timed(table.gm, table.path(f"{page}/")))
    figures = {name: p50(seconds[1:]) for name, seconds in times.items()}
    return figures | {"long_pages": max(figures[f"{one}_30000_ms"] / figures[f"{one}_3000_ms"] for one in LONG_PAGES)}
