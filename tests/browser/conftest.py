"""Chromium against the real server, started on an empty data folder."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import Installation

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


@pytest.fixture
def site(tmp_path):
    installation = Installation(tmp_path).start()
    yield installation
    installation.stop()
    assert "Traceback" not in installation.log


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
