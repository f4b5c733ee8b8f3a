"""The real server on a throwaway data folder, with Django set up on the same data for seeding it."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import django


@contextlib.contextmanager
def data_folder(database_url: str = "") -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="trash-bench-") as folder:
        os.environ["DATABASE_URL"] = database_url  # Never the environment's, which is somebody's real data.
        os.environ |= {"TRASH_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "benchmarks.settings"}
        django.setup()
        yield Path(folder)


@contextlib.contextmanager
def running() -> Iterator[tuple[subprocess.Popen[str], int]]:
    command = [sys.executable, "-m", "django", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server, int(server.stdout.readline().strip("/\n").rpartition(":")[2])
        finally:
            server.terminate()
