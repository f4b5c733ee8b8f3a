"""A job's work here is a few lines, which the test lets through one step at a time."""

import errno
import subprocess
import sys
import threading
import time
from queue import SimpleQueue

import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import translation

from core import jobs
from tests.support import content_of

pytestmark = pytest.mark.any_database


def wait_for_jobs():
    for thread in threading.enumerate():
        if thread.name == "job":
            thread.join()


class Slow:
    """Stops half way, until it is let go."""

    def __init__(self):
        self.is_half_way, self.may_end, self.has_ended = threading.Event(), threading.Event(), False

    def __call__(self, output, tell):
        tell("Stirring", 0.5)
        self.is_half_way.set()
        self.may_end.wait()
        tell("Serving", 0.9)
        output.write(b"soup")
        self.has_ended = True
        return jobs.File("soup.zip", "application/zip")


def quick(output, tell):
    output.write(b"%PDF")
    return jobs.File("menu.pdf", "application/pdf")


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


@pytest.fixture
def start(rf, owner):
    """Starts a job as the GM, or as the browser that has that session, and gives the response."""
    slow = []

    def ask(work, address="/soup.zip?progress", session=None):
        request = rf.get(address, headers={"Referer": "http://testserver/kitchen/"})
        request.user, request.session = AnonymousUser() if session else owner, session or Client().session
        response = jobs.start(request, "Soup", work)
        if not isinstance(work, Slow):
            if not slow:
                wait_for_jobs()
        elif response.status_code == 303:
            slow.append(work)
            work.is_half_way.wait()
        return response

    yield ask
    for work in slow:
        work.may_end.set()
    wait_for_jobs()


def finish(work):
    work.may_end.set()
    wait_for_jobs()


def test_the_page_shows_how_far_the_work_is_then_gives_the_file(gm, start):
    url = start(work := Slow()).url
    page = gm.get(url).text
    assert "Stirring" in page
    assert 'value="50"' in page
    assert gm.get(f"{url}file").url == url
    finish(work)
    page = gm.get(url).text
    assert f'href="{url}file"' in page
    assert "hx-trigger" not in page
    file = gm.get(f"{url}file")
    assert content_of(file) == b"soup"
    assert file["Content-Disposition"] == 'attachment; filename="soup.zip"'


def test_a_pdf_opens_in_the_browser_and_is_not_cached(gm, start):
    file = gm.get(f"{start(quick).url}file")
    assert file["Content-Disposition"] == 'inline; filename="menu.pdf"'
    assert "no-store" in file["Cache-Control"]


def test_nobody_else_gets_the_page_or_the_file_or_can_cancel(gm, phones, start):
    url = start(quick, session=phones[0].session).url
    for other in (gm, phones[1], Client()):
        assert other.get(url).status_code == 404
        assert other.get(f"{url}file").status_code == 404
        assert other.post(url).status_code == 404
    assert content_of(phones[0].get(f"{url}file")) == b"%PDF"


def test_a_second_tap_leads_to_the_same_job(start):
    first, second = start(Slow()), start(lambda output, tell: pytest.fail("started twice"))
    assert second.url == first.url


def test_asking_again_once_it_is_over_makes_a_fresh_file(start):
    assert start(quick).url != start(quick).url


def test_one_person_has_only_a_few_at_work(start, phones):
    for number in range(jobs.RUNNING_EACH):
        start(Slow(), f"/soup.zip?{number}")
    refused = start(Slow())
    assert refused.status_code == 429
    assert "You already have 2 files in the making." in refused.text
    assert start(Slow(), session=phones[0].session).status_code == 303


def test_the_server_has_only_a_few_at_work(start, phones, monkeypatch):
    monkeypatch.setattr(jobs, "RUNNING", 1)
    start(Slow())
    assert "too many files at once" in start(Slow(), session=phones[0].session).text


def test_only_the_latest_files_are_kept(gm, start, phones, tmp_path):
    others = start(quick, session=phones[0].session).url
    oldest, *kept = [start(quick).url for _each in range(jobs.KEPT_EACH + 1)]
    assert gm.get(oldest).status_code == 404
    assert gm.get(kept[0]).status_code == 200
    assert phones[0].get(others).status_code == 200
    assert len(list(tmp_path.glob("jobs/*/file"))) == jobs.KEPT_EACH + 1


def test_the_server_keeps_only_so_many_in_all(gm, start, phones, monkeypatch):
    monkeypatch.setattr(jobs, "KEPT", 1)
    first = start(quick).url
    start(quick, session=phones[0].session)
    assert gm.get(first).status_code == 404


def test_a_file_is_deleted_after_an_hour_but_not_work_under_way(gm, start, monkeypatch, tmp_path):
    over, under_way = start(quick, "/menu.pdf").url, start(Slow()).url
    later = time.time() + jobs.KEPT_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert "kept for an hour" in gm.get(f"{over}file").text
    assert gm.get(under_way).status_code == 200
    assert len(list(tmp_path.glob("jobs/*/file"))) == 1


def test_cancelling_stops_the_work_and_leads_back(gm, start, tmp_path):
    url = start(work := Slow()).url
    assert gm.post(url).url == "http://testserver/kitchen/"
    finish(work)
    assert not work.has_ended
    assert gm.get(url).status_code == 404
    assert list(tmp_path.glob("jobs/*/file")) == []


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (ValidationError("No leeks."), "No leeks."),
        (OSError(errno.ENOSPC, "No space left"), "disk: No space left."),
        (KeyError("secret"), "This could not be finished."),
    ],
)
def test_a_failure_says_why_and_offers_to_start_again(gm, start, error, message):
    def work(output, tell):
        output.write(b"half")
        raise error

    url = start(work).url
    page = gm.get(url).text
    assert message in page
    assert 'href="/soup.zip?progress"' in page
    assert gm.get(f"{url}file").status_code == 302


def test_work_may_lead_to_a_page_instead(gm, start):
    assert 'href="/menu.pdf?html"' in gm.get(start(lambda output, tell: "/menu.pdf?html").url).text


def test_the_work_speaks_the_language_of_whoever_asked(start):
    spoken = SimpleQueue()
    with translation.override("fr"):
        start(lambda output, tell: spoken.put(translation.get_language()) or "/")
    assert spoken.get_nowait() == "fr"


def test_a_job_of_another_process_is_at_work_until_that_process_dies(gm, start, tmp_path):
    url = start(quick).url
    (news,) = tmp_path.glob("jobs/*/news")
    news.write_text(news.read_text().splitlines()[0] + '\n{"step": "Stirring"}\n{"step": "Half a li')
    holding = "import filelock, sys; lock = filelock.FileLock(sys.argv[1]); lock.acquire(); print(flush=True); input()"
    command = [sys.executable, "-c", holding, news.with_name("lock")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert "Stirring" in gm.get(url).text
        other.kill()
    assert "The server stopped or restarted" in gm.get(url).text
