"""Chromium against the real server, whose database each test finds empty."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.steps import set_out
from tests.servers import Installation, copy_database

PHONE, LAPTOP = {"width": 360, "height": 740}, {"width": 1366, "height": 800}

LAN_NAME = "table.test"
# The headless shell is the quicker. With none of them, Playwright uses its own.
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or shutil.which("chromium")

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Django refuses to query while Playwright's event loop is running."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM,
            args=["--disable-background-networking", f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1"],
        )


@pytest.fixture(scope="session")
def shared_site(tmp_path_factory):
    """One server for each test process, since starting one takes longer than many tests."""
    installation = Installation(tmp_path_factory.mktemp("site"))
    installation.run("migrate")
    copy_database(installation.database, installation.folder / "empty.sqlite3")
    yield installation
    installation.stop()
    assert "Traceback" not in installation.log


@pytest.fixture
def site(shared_site, request):
    """With an empty database and an empty log. A test may stop it and start it."""
    flags = ["--lan"] if request.node.get_closest_marker("lan") else []
    copy_database(shared_site.folder / "empty.sqlite3", shared_site.database)
    if not shared_site.is_serving(*flags):
        shared_site.stop()
        shared_site.start(*flags)
    yield shared_site
    assert "Traceback" not in shared_site.take_log()


@pytest.fixture
def new_page(browser, site):
    """Each page is a device of its own. Script errors and blocked content fail the test."""
    contexts, errors = [], []

    def open_page(viewport=LAPTOP, **options):
        options = {"locale": "fr-FR", "reduced_motion": "reduce", "base_url": site.url, **options}
        contexts.append(browser.new_context(viewport=viewport, **options))
        contexts[-1].set_default_timeout(15_000)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def gm_afield(new_page, site):
    """Opens the table of the campaign that `set_out` makes. The first test plays that, and the others get a copy."""
    database, cookies = site.folder / "afield.sqlite3", site.folder / "afield.json"

    def open_table(viewport=LAPTOP):
        if cookies.exists():
            copy_database(database, site.database)
            page = new_page(viewport, storage_state=cookies)
            page.goto("/c/jeudi/table/")
        else:
            page = new_page(viewport)
            set_out(page)
            copy_database(site.database, database)
            page.context.storage_state(path=cookies)
        return page

    return open_table
