"""What `serve` and `start` share."""

import contextlib
import socket

import uvicorn
from django.core.management import call_command
from django.db import connections
from uvicorn.supervisors import Multiprocess

from core import commands


def prepare() -> None:
    """Once the data folder is held, so that no database is migrated under a running server."""
    commands.migrate()
    call_command("clearsessions")


def run(listener: socket.socket, workers: int = 1) -> None:
    connections.close_all()
    config = uvicorn.Config(
        "trash_site.asgi:application",
        loop="trash_site.listening:new_loop",
        log_level="warning",
        ws="none",
        workers=workers,
        timeout_graceful_shutdown=5,
    )
    with contextlib.suppress(KeyboardInterrupt):
        if workers > 1:
            Multiprocess(config, [listener]).run()
        else:
            uvicorn.Server(config).run([listener])
