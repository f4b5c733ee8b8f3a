"""The real command, in a process of its own, with a data folder of its own."""

import contextlib
import os
import sqlite3
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def copy_database(source, target):
    """Through SQLite, so that a server may have either file open."""
    with contextlib.closing(sqlite3.connect(source)) as old, contextlib.closing(sqlite3.connect(target)) as new:
        old.backup(new)


class Installation:
    def __init__(self, folder, program=(sys.executable, ROOT / "manage.py"), **environment):
        folder.mkdir(exist_ok=True)
        self.folder, self.program = folder, program
        self.environment = os.environ | {"TRASH_DATA_DIR": str(folder / "data"), "DATABASE_URL": ""} | environment
        self.server = None
        self.port = 0
        self.flags = ()
        self.log_taken = 0
        self.database = folder / "data/trash.sqlite3"

    def run(self, *arguments, check=True):
        command = [*self.program, *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, check=check
        )

    def start(self, *flags):
        """Keeps its port from one start to the next."""
        with (self.folder / "server.log").open("a") as log:
            command = [*self.program, "serve", "--port", str(self.port), *flags]
            self.server = subprocess.Popen(
                command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=log, text=True
            )
        self.flags = flags
        self.url = self.server.stdout.readline().strip().rstrip("/")
        assert self.url, self.log
        self.port = int(self.url.rpartition(":")[2])
        return self

    def is_serving(self, *flags):
        return self.server is not None and self.server.poll() is None and self.flags == flags

    def stop(self, kill=False):
        if self.server:
            with self.server:
                self.server.kill() if kill else self.server.terminate()
            self.server = None

    @property
    def log(self):
        return (self.folder / "server.log").read_text()[self.log_taken :]

    def take_log(self):
        """Returns the log, which then starts afresh."""
        log = self.log
        self.log_taken += len(log)
        return log
