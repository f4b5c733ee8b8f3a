"""The search against the log's first page: on SQLite, and on PostgreSQL if it is installed."""

import asyncio
import contextlib
import importlib
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from benchmarks import server
from tests import postgres


def _on_one_database(*, on_postgresql: bool) -> dict[str, float]:
    """A server of its own, so that its caches are cold, and weigh nothing in `memory_mb`."""
    with contextlib.ExitStack() as stack:
        url = stack.enter_context(postgres.running()).new_database() if on_postgresql else ""
        stack.enter_context(server.data_folder(url))
        _process, port = stack.enter_context(server.running())
        measures, campaign = (importlib.import_module(f"benchmarks.{name}") for name in ("measures", "campaign"))
        figures = asyncio.run(measures.searches(port, campaign.played_for_years()))
    return {f"{name}_postgresql" if on_postgresql else name: figure for name, figure in figures.items()}


def measure() -> dict[str, float]:
    """Each in a new process, since Django is set up once, with one database."""
    figures: dict[str, float] = {}
    for on_postgresql in (False, True) if postgres.PROGRAMS else (False,):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            figures |= process.submit(_on_one_database, on_postgresql=on_postgresql).result()
    return figures
