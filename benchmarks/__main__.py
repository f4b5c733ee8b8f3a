import argparse
import asyncio
import importlib
import json

from playwright.sync_api import sync_playwright

from benchmarks import search, server

# key: (what is divided, by what, at most)
TARGETS = {
    "page": ("page_ms", "floor_ms", 3),
    "roll": ("roll_ms", "floor_ms", 5),
    "crowd": ("crowd_p95_ms", "roll_p95_ms", 3),
    "long_log": ("long_log_ms", "short_log_ms", 1.2),
    "search": ("search", None, 2),
    "search_postgresql": ("search_postgresql", None, 2),
    "roll_while_printing": ("printing_p95_ms", "roll_p95_ms", 2),
    "pdf": ("sheet_ms", "chromium_sheet_ms", 2),
    "memory_mb": ("memory_mb", None, 200),
    "page_kb": ("page_kb", None, 200),
    "rehearsal_ms": ("rehearsal_ms", None, 200),
}


def measure() -> dict[str, float]:
    with server.data_folder() as folder, server.running() as (process, port):
        # These import models, so they wait for Django.
        measures, tables = (importlib.import_module(f"benchmarks.{name}") for name in ("measures", "tables"))
        table, long_table = tables.seed("short"), tables.seed("long", entries=100_000)
        crowd = [tables.seed(f"crowd-{number}") for number in range(100)]
        figures: dict[str, float] = measures.odds() | measures.rehearsal()
        figures |= asyncio.run(measures.pages(port, table, long_table))
        figures |= asyncio.run(measures.rolls(port, table))
        figures |= asyncio.run(measures.crowd(port, crowd, process.pid))
        printed, files = measures.sheets(table, folder)
        figures |= measures.debrief(tables.seed("debrief", entries=525).slug)
        with sync_playwright() as playwright:
            figures |= printed | measures.in_chromium(measures.launch(playwright), files, port, table)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Measure the real server over loopback.")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--search", action="store_true", help="measure only the search")
    options = parser.parse_args()
    figures = search.measure() | ({} if options.search else measure())
    results = {
        key: round(figures[top] / figures.get(bottom or "", 1), 2)
        for key, (top, bottom, _most) in TARGETS.items()
        if top in figures
    }
    if options.json:
        print(json.dumps(results))
        return
    for key, result in results.items():
        print(f"{key:32}{result:8.2f}   at most {TARGETS[key][2]:<5}{'' if result <= TARGETS[key][2] else 'MISSED'}")
    for name, figure in figures.items():
        if name not in results:
            print(f"  {name:30}{figure:8.2f}")


main()
