"""The chronicle's buttons, and the page of the job that makes it."""

import zipfile

import pypdf
import pytest
from playwright.sync_api import expect

from tests.browser import access
from tests.browser.conftest import LAPTOP, PHONE
from tests.browser.steps import look, post, tap


@pytest.mark.slow
def test_the_book_shows_its_progress_survives_a_lost_connection_and_opens_once(gm_afield):
    gm, downloads = gm_afield(PHONE), []
    gm.on("download", lambda download: downloads.append(download))
    post(gm, "moves/die", character=4, cause="Une oie", epitaph="Coin")
    gm.goto("/c/jeudi/chronicle/")
    look(gm, "chronicle-order")

    gm.route("**/jobs/*/", lambda route: route.abort() if "hx-request" in route.request.headers else route.continue_())
    gm.get_by_role("button", name="(A4)").click()
    expect(gm.get_by_role("progressbar")).to_be_visible()
    expect(gm.locator("#job-offline")).to_be_visible()
    look(gm, "chronicle-offline")
    assert access.faults(gm) == []

    # With no viewer, this browser saves a PDF.
    with gm.expect_download(timeout=90_000) as book:
        gm.unroute_all()
    assert "Une oie" in "".join(page.extract_text() for page in pypdf.PdfReader(book.value.path()).pages)
    expect(gm.get_by_role("progressbar")).to_have_count(0)
    gm.reload()
    look(gm, "chronicle-ready")
    assert access.faults(gm) == []
    assert len(downloads) == 1

    tap(gm, "Retour", "link")
    with gm.expect_download() as vault:
        gm.get_by_role("button", name="Obsidian").click()
    assert "Jeudi/Les morts.md" in zipfile.ZipFile(vault.value.path()).namelist()

    # A phone shows the paper shrunk, links included, so their size is checked where it is whole.
    gm.goto("/c/jeudi/chronicle.pdf?html")
    assert [fault for fault in access.faults(gm) if 'target-size: <a href="#' not in fault] == []
    gm.set_viewport_size(LAPTOP)
    expect(gm.locator(".pile")).to_have_css("--scale", "1")
    assert access.faults(gm) == []
