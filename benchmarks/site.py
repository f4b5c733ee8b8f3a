"""A commit's real server, on a throwaway data folder."""

import contextlib
import importlib.metadata
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from benchmarks.play import Table

ROOT = Path(__file__).parents[1]
_CALL = """
import dataclasses, django, json, pkgutil, sys
django.setup()
function = pkgutil.resolve_name(sys.argv[1])
print(json.dumps([function(*arguments) for arguments in json.load(sys.stdin)], default=dataclasses.asdict))
"""


@dataclass
class Site:
    source: Path
    folder: Path
    database_url: str
    port: int = 0
    pid: int = 0

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {
            "DATABASE_URL": self.database_url,  # Never the environment's, which is somebody's real data.
            "TRASH_DATA_DIR": str(self.folder),
            "DJANGO_SETTINGS_MODULE": "trash_site.settings",
            "PYTHONPATH": str(self.source),
        }

    def call(self, function: str, *calls: list[Any]) -> list[Any]:
        """Runs a function of that commit's on its data, once for each list of arguments."""
        command = [sys.executable, "-c", _CALL, function]
        given = json.dumps(calls).encode()
        results: list[Any] = json.loads(
            subprocess.check_output(command, input=given, cwd=self.source, env=self.environment)
        )
        return results

    def tables(self, name: str, number: int = 1, *more: Any, seed: str = "tables:seed") -> list[Table]:
        seeded = self.call(f"benchmarks.{seed}", *([f"{name}-{at}", *more] for at in range(number)))
        return [Table(self.port, one["slug"], one["gm_cookie"], one["phone_cookies"]) for one in seeded]

    @property
    def cpu_seconds(self) -> float:
        """With its workers', and without the database's."""
        server = psutil.Process(self.pid)
        return float(sum(sum(one.cpu_times()[:2]) for one in [server, *server.children(recursive=True)]))

    @property
    def memory_mb(self) -> float:
        return float(psutil.Process(self.pid).memory_info().rss / 1024**2)


@contextlib.contextmanager
def serving(*command: str, source: Path = ROOT, database_url: str = "") -> Iterator[Site]:
    """`command` starts a server whose first line is its address. It is the app's, unless it is given."""
    with tempfile.TemporaryDirectory(prefix="trash-bench-") as folder:
        site = Site(source, Path(folder), database_url)
        line = [sys.executable, "-m", *(command or serve())]
        with subprocess.Popen(line, cwd=source, env=site.environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                site.pid, site.port = server.pid, int(server.stdout.readline().strip("/\n").rpartition(":")[2])
                yield site
            finally:
                server.terminate()


def serve(workers: int = 1) -> tuple[str, ...]:
    return "django", "serve", "--port", "0", "--workers", str(workers)


@contextlib.contextmanager
def floor() -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder, serving("benchmarks.floor", f"{folder}/floor.sqlite3") as site:
        yield site


@contextlib.contextmanager
def checkout(commit: str) -> Iterator[Path]:
    """Its files, to be run with today's libraries. Those that were dropped since are installed beside them."""
    with tempfile.TemporaryDirectory(prefix="trash-commit-") as folder:
        archive = subprocess.check_output(["git", "archive", "--end-of-options", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        installed = {one.name.lower() for one in importlib.metadata.distributions()}
        pins = re.findall(r"(?m)^([\w.-]+)(==\S+)$", Path(folder, "constraints.txt").read_text("utf-8"))
        if dropped := [name + version for name, version in pins if name.lower() not in installed]:
            install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, *dropped]
            subprocess.run(install, check=True, stdout=sys.stderr)
        yield Path(folder)
