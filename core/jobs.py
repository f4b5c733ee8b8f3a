"""Long jobs. One runs in a thread, and whoever asked follows it on a page, which then gives the file.

A job is a folder of the data folder, so any server process can tell of it. Its thread holds a lock there, which the
system releases if the process dies: a job that is neither locked nor over was interrupted.
"""

import contextlib
import json
import logging
import secrets
import shutil
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import OperationalError, connections
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from filelock import BaseFileLock, FileLock, Timeout

from core import files, limits, queues
from core.http import go_to, previous_page, refusal
from core.keys import request_key

# In an address that gives a file or takes one, it asks for a job instead.
PARAMETER = "progress"
# At work at once, then kept once they are over.
RUNNING_EACH, RUNNING = 2, 6
KEPT_EACH, KEPT = 5, 40
KEPT_SECONDS = 3600

logger = logging.getLogger(__name__)


class File(NamedTuple):
    """What a job has written."""

    name: str
    content_type: str


# Is given what is being done and, if that is known, how much of the whole is done, from 0 to 1.
Tell = Callable[[str, float | None], object]
# Writes a file, or gives the address of a page to go to instead. It may refuse with a `ValidationError`.
Work = Callable[[IO[bytes], Tell], File | str]


class Cancelled(Exception):
    pass


def silently(step: str, done: float | None) -> None:
    """A `Tell` for when nobody is watching."""


def part(tell: Tell, start: float, end: float) -> Tell:
    """For a stage that takes the work from `start` to `end`."""
    return lambda step, done: tell(step, None if done is None else start + (end - start) * done)


class Progress:
    """Through a known number of things."""

    def __init__(self, tell: Tell, total: int) -> None:
        self._tell, self._total, self._done = tell, max(total, 1), 0

    def advance(self, step: str, number: int) -> None:
        self._done += number
        self._tell(step, min(self._done / self._total, 1))


@dataclass(frozen=True)
class Job:
    folder: Path
    is_running: bool
    owner: str
    title: str
    # The address that started it, and the page that led there.
    asked_at: str
    back: str
    # When it last made progress, or ended.
    time: float
    # For a job started by a POST: tells its form from another that is sent to the same address.
    key: str = ""
    step: str = ""
    done: float | None = None
    # It ends with one of these three, unless it is interrupted.
    file: tuple[str, str] | None = None
    address: str = ""
    faults: tuple[str, ...] = ()

    @property
    def url(self) -> str:
        return reverse("job", args=[self.folder.name])

    @property
    def path(self) -> Path:
        return self.folder / "file"

    @property
    def is_cancelled(self) -> bool:
        return (self.folder / "cancelled").exists()

    def cancel(self) -> None:
        """It stops the next time that it tells its progress."""
        (self.folder / "cancelled").touch()


def is_wanted(request: HttpRequest) -> bool:
    return PARAMETER in request.GET


def start(request: HttpRequest, title: str, work: Work) -> HttpResponse:
    """Leads to the job's page. Asking again for what is under way leads to the same one."""
    owner, asked_at, key = _owner(request), request.get_full_path(), _key(request)
    with _all_jobs() as everybodys:
        running = [job for job in everybodys if job.is_running]
        own = [job for job in running if job.owner == owner and not job.is_cancelled]
        job = next((job for job in own if (job.asked_at, job.key) == (asked_at, key)), None)
        if job is None:
            if len(own) >= RUNNING_EACH:
                return _busy(request, _("You already have %s files in the making. Wait for one of them.") % len(own))
            if len(running) >= RUNNING:
                return _busy(request, _("The server is making too many files at once. Try again in a minute."))
            job = _launch(work, owner=owner, title=title, asked_at=asked_at, key=key, back=previous_page(request, "/"))
    return go_to(request, job.url)


def give(request: HttpRequest, title: str, file: File, write: Callable[[IO[bytes], Tell], object]) -> HttpResponseBase:
    """A file: through a job if the address asks for one, or else as the answer."""

    def work(output: IO[bytes], tell: Tell) -> File:
        write(output, tell)
        return file

    if is_wanted(request):
        return start(request, title, work)
    with own_turn(request):
        return files.LargeDownload(lambda output: write(output, silently), *file)


def start_reading(
    request: HttpRequest, title: str, upload: IO[bytes], read: Callable[[IO[bytes], Tell], str]
) -> HttpResponse:
    """A job that reads an upload, and gives the address of what it made of it."""
    with files.writing(_root()):  # Django closes its own copy when the request ends.
        copy = files.written(lambda file: file.writelines(files.chunks(upload)))

    def work(_output: IO[bytes], tell: Tell) -> str:
        with copy:
            copy.seek(0)
            return read(copy, tell)

    weakref.finalize(work, copy.close)  # For a job that is not started.
    return start(request, title, work)


def own_turn(request: HttpRequest) -> contextlib.AbstractContextManager[None]:
    """For long work that a request waits for: one at a time each, so that nobody takes every database connection."""
    return queues.turn("long work", limits.person(request))


def find(request: HttpRequest, token: str) -> Job | None:
    """Only for whoever asked."""
    with _all_jobs() as everybodys:
        mine = (job for job in everybodys if job.owner == _owner(request))
        return next((job for job in mine if job.folder.name == token and not job.is_cancelled), None)


def sweep() -> None:
    with _all_jobs():
        pass


def _owner(request: HttpRequest) -> str:
    """Not the key of a browser's session itself, which is as good as a password."""
    return salted_hmac("jobs", str(limits.person(request)), algorithm="sha256").hexdigest()


def _key(request: HttpRequest) -> str:
    sent = [request_key(request), *((file.name, file.size) for file in request.FILES.getlist("file"))]
    return json.dumps(sent) if request.method == "POST" else ""


def _busy(request: HttpRequest, message: str) -> HttpResponse:
    refused = refusal(request, [message], 429)
    refused["Retry-After"] = 60
    return refused


def _root() -> Path:
    return Path(settings.DATA_DIR) / "jobs"


@contextlib.contextmanager
def _all_jobs() -> Iterator[list[Job]]:
    """The latest first. Those that are too old or too many are deleted, and no other process adds one meanwhile."""
    _root().mkdir(mode=0o700, exist_ok=True)
    with FileLock(_root() / "lock"):
        folders = [path for path in _root().iterdir() if path.is_dir()]
        kept: list[Job] = []
        for job in sorted(filter(None, map(_read, folders)), key=lambda job: -job.time):
            over = [one.owner for one in kept if not one.is_running]
            has_room = len(over) < KEPT and over.count(job.owner) < KEPT_EACH
            if job.is_running or (has_room and time.time() < job.time + KEPT_SECONDS and not job.is_cancelled):
                kept.append(job)
        for folder in set(folders) - {job.folder for job in kept}:
            shutil.rmtree(folder, ignore_errors=True)
        yield kept


def _lock_of(folder: Path) -> BaseFileLock:
    return FileLock(folder / "lock", blocking=False, thread_local=False)


def _read(folder: Path) -> Job | None:
    try:
        # The lock first: a job writes its end before it lets go.
        with _lock_of(folder):
            is_locked = False
    except Timeout:
        is_locked = True
    try:
        *lines, _unfinished = (folder / "news").read_text().split("\n")
        news = {name: value for line in lines for name, value in json.loads(line).items()}
        return Job(folder, is_running=is_locked and not news.keys() & {"file", "address", "faults"}, **news)
    except (OSError, ValueError, TypeError):
        return None


def _write(folder: Path, **news: Any) -> None:
    """A line is added rather than the file replaced, which Windows refuses while somebody reads it."""
    with (folder / "news").open("a") as file:
        file.write(json.dumps(news | {"time": time.time()}) + "\n")


def _launch(work: Work, **about: str) -> Job:
    folder = _root() / secrets.token_hex(16)
    folder.mkdir()
    job, lock = Job(folder, is_running=True, time=time.time(), **about), _lock_of(folder)  # type: ignore[arg-type]
    language, zone = translation.get_language(), timezone.get_current_timezone()

    def run() -> None:
        try:
            with translation.override(language), timezone.override(zone):
                _write(folder, **_outcome(job, work))
        finally:
            connections.close_all()
            lock.release()

    _write(folder, **about)
    lock.acquire()
    threading.Thread(target=run, name="job", daemon=True).start()
    return job


def _outcome(job: Job, work: Work) -> dict[str, Any]:
    def tell(step: str, done: float | None) -> None:
        if job.is_cancelled:
            raise Cancelled
        _write(job.folder, step=step, done=done)

    try:
        with job.path.open("wb") as output:
            made = work(output, tell)
    except Cancelled:
        return {}
    except ValidationError as error:
        faults = error.messages
    except OSError as error:
        faults = [_("The file could not be written on the server's disk: %s.") % error.strerror]
    except OperationalError as error:  # A full disk, or a database that is busy or gone.
        faults = [_("The database cannot be used: %s") % str(error).partition("\n")[0]]
    except Exception:
        logger.exception("Job: %s", job.title)
        faults = [_("This could not be finished. Nothing is lost: try again.")]
    else:
        return {"file": made} if isinstance(made, File) else {"address": made}
    job.path.unlink(missing_ok=True)
    return {"faults": faults}
