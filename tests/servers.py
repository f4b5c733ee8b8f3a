"""The real command, in a process of its own, with a data folder of its own."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


class Installation:
    def __init__(self, folder, program=(sys.executable, ROOT / "manage.py"), **environment):
        folder.mkdir(exist_ok=True)
        self.folder, self.program = folder, program
        self.environment = os.environ | {"TRASH_DATA_DIR": str(folder / "data"), "DATABASE_URL": ""} | environment
        self.server = None
        self.port = 0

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
        self.url = self.server.stdout.readline().strip().rstrip("/")
        assert self.url, self.log
        self.port = int(self.url.rpartition(":")[2])
        return self

    def stop(self, kill=False):
        if self.server:
            with self.server:
                self.server.kill() if kill else self.server.terminate()
            self.server = None

    @property
    def log(self):
        return (self.folder / "server.log").read_text()
