import asyncio
import gc
import io
import multiprocessing
import os
import re
import signal
import sys
import threading
from typing import Any

import django
from django.core.handlers.asgi import ASGIRequest
from django.urls import get_resolver
from django.utils import translation
from django_htmx.middleware import HtmxDetails

from core import error_views, files, jobs, live, memory, pdf, phones, presence, relay
from trash_site.handler import Handler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "trash_site.settings")

# The largest file that a page takes, except those that import a campaign, a mission or a backup.
MAX_FILE = 100 * files.MEGABYTE
_TAKES_PICTURES = re.compile(r"/(?:c/[^/]+/missions/|computer/backups/)?import/")

memory.share_one_heap()
django.setup(set_prefix=False)
_django = Handler()


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "lifespan":
        await _lifespan(receive, send)
        return
    if scope.get("client") and scope.get("server"):
        phones.gate.notice(scope["client"][0], scope["server"][0])
    if _is_too_large(scope):  # Django would write it all to disk before looking.
        await _refuse(ASGIRequest(scope, io.BytesIO()), send)
    else:
        await _django(scope, receive, send)


def _largest_file(path: str) -> int:
    return files.MAX_WITH_PICTURES if _TAKES_PICTURES.fullmatch(path) else MAX_FILE


def _is_too_large(scope: Any) -> bool:
    headers, with_its_form = dict(scope["headers"]), _largest_file(scope["path"]) + files.MEGABYTE
    return int(headers.get(b"content-length", 0)) > with_its_form or b"transfer-encoding" in headers


async def _refuse(request: ASGIRequest, send: Any) -> None:
    request.htmx = HtmxDetails(request)  # type: ignore[attr-defined]
    with translation.override(translation.get_language_from_request(request)):
        if "Content-Length" in request.headers:
            response = error_views.too_large(request, _largest_file(request.path))
        else:
            response = error_views.length_unknown(request)
    await _django.send_response(response, send)


async def _lifespan(receive: Any, send: Any) -> None:
    from api.discord.sender import sender  # It needs the models, which are loaded by now.

    await receive()
    _end_streams_on_exit()
    _stop_with_the_parent()
    relay.start(live.hub.wake, presence.register.note)
    refreshing = asyncio.create_task(presence.register.keep_fresh())
    sender.start()
    pdf.printer.warm_up()
    jobs.sweep()
    get_resolver().check()  # Imports every view now, rather than during the first request.
    # What is loaded by now stays for good: the collector need not walk through it in the middle of a roll.
    gc.freeze()
    gc.set_threshold(20_000)
    # A writer gives up the GIL at each query. At Python's 5 ms, getting it back from a busy renderer took so long that
    # the database stayed locked and writes piled up.
    # Windows counts whole milliseconds: with less than one, waiting threads would spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0003)
    await send({"type": "lifespan.startup.complete"})
    await receive()
    refreshing.cancel()
    await asyncio.to_thread(sender.stop)
    _django.end_idle_threads()
    await send({"type": "lifespan.shutdown.complete"})


def _stop_with_the_parent() -> None:
    """A worker whose parent is killed would keep the port from the next server."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        signal.raise_signal(signal.SIGTERM)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent], name="parent", daemon=True).start()


def _end_streams_on_exit() -> None:
    """uvicorn waits for open requests before it tells the application that it is stopping."""
    loop = asyncio.get_running_loop()
    handlers: dict[int, Any] = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(number: int, frame: Any) -> None:
        loop.call_soon_threadsafe(live.hub.close)
        handlers[number](number, frame)

    for number, handler in handlers.items():
        if callable(handler):
            signal.signal(number, stop)
