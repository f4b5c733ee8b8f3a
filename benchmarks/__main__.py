import argparse
import asyncio
import contextlib
import json
from collections.abc import Callable

from benchmarks import browser, odds, pages, site, writes
from benchmarks.figures import Figures
from benchmarks.site import Site
from tests import postgres

# key: (what is divided, by what, its target). A target is a most, unless it is in AT_LEAST.
KEYS = {
    "page": ("page_ms", "floor_ms", None),
    "roll": ("roll_ms", "floor_ms", None),
    "roll_against": ("roll_ms", "other_roll_ms", 0.4),
    "page_against": ("page_ms", "other_page_ms", 0.5),
    "writes_against": ("writes_a_second", "other_writes_a_second", 3),
    "crowd": ("crowd_p95_ms", "quiet_p95_ms", 2),
    "idle_phones": ("idle_phones_ms", "quiet_ms", 1.2),
    "two_workers": ("two_workers_cpu_ms", "one_worker_cpu_ms", 1.2),
    "long_pages": ("long_pages", None, 3),
    "long_log": ("long_log_ms", "short_log_ms", 1.2),
    "search": ("search", None, 2),
    "search_postgresql": ("search_postgresql", None, 2),
    "roll_while_printing": ("printing_p95_ms", "quiet_p95_ms", 2),
    "pdf": ("sheet_ms", "chromium_sheet_ms", 2),
    "memory_mb": ("memory_mb", None, 200),
    "page_kb": ("page_kb", None, 200),
    "push_kb": ("push_kb", None, None),
    "rehearsal_ms": ("rehearsal_ms", None, 200),
}
AT_LEAST = {"writes_against"}


def table(other: Site | None) -> Figures:
    with site.serving() as ours, site.floor() as floor:
        figures = asyncio.run(pages.table_and_log(ours, floor, other))
        return figures | asyncio.run(writes.rolls(ours, other)) | asyncio.run(writes.throughput(ours, other))


def crowd(_other: Site | None) -> Figures:
    with site.serving() as ours:
        return asyncio.run(writes.disturbed(ours)) | asyncio.run(writes.crowd(ours))


def years(_other: Site | None) -> Figures:
    with site.serving() as ours:
        return asyncio.run(pages.searches(ours)) | asyncio.run(pages.long_pages(ours))


def postgresql(_other: Site | None) -> Figures:
    if not postgres.PROGRAMS:
        return {}
    with (
        postgres.running() as cluster,
        site.serving(database_url=cluster.new_database()) as one,
        site.serving(*site.serve(workers=2), database_url=cluster.new_database()) as two,
    ):
        searches = {f"{name}_postgresql": figure for name, figure in asyncio.run(pages.searches(one)).items()}
        return searches | asyncio.run(writes.workers(one, two))


def paper(_other: Site | None) -> Figures:
    with site.serving() as ours:
        return browser.measure(ours) | odds.odds() | odds.rehearsal()


# Each has servers of its own, so that none finds another's caches or memory.
PARTS: dict[str, Callable[[Site | None], Figures]] = {
    part.__name__: part for part in (table, crowd, years, postgresql, paper)
}


def measure(parts: list[str], commit: str | None) -> Figures:
    figures: Figures = {}
    with contextlib.ExitStack() as stack:
        other = stack.enter_context(site.serving(source=stack.enter_context(site.checkout(commit)))) if commit else None
        for part in parts:
            figures |= PARTS[part](other)
    return figures


def _verdict(key: str, result: float) -> str:
    if (target := KEYS[key][2]) is None:
        return ""
    bound, is_met = ("least", result >= target) if key in AT_LEAST else ("most", result <= target)
    return f"   at {bound} {target:<5}{'' if is_met else 'MISSED'}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Measure the real server over loopback.")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--against", metavar="COMMIT", help="measure that commit too, in turns with this checkout")
    parser.add_argument("--only", action="append", choices=PARTS, help="measure only that part")
    options = parser.parse_args()
    figures = measure(options.only or list(PARTS), options.against)
    results = {
        key: round(figures[top] / (figures[bottom] if bottom else 1), 2)
        for key, (top, bottom, _target) in KEYS.items()
        if top in figures and (bottom is None or bottom in figures)
    }
    if options.json:
        print(json.dumps(results))
        return
    for key, result in results.items():
        print(f"{key:36}{result:8.2f}{_verdict(key, result)}")
    for name, figure in figures.items():
        if name not in results:
            print(f"  {name:34}{figure:8.2f}")


main()
