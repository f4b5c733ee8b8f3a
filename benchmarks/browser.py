"""What Chromium takes to print the same sheets, and to load a phone's page."""

import os
import shutil
import time

from playwright.sync_api import Browser, Request, sync_playwright

from benchmarks.figures import Figures, p50
from benchmarks.play import Table
from benchmarks.site import Site


def measure(site: Site) -> Figures:
    (table,), (long,) = site.tables("printed"), site.tables("debrief", 1, 525)
    figures: Figures = site.call("benchmarks.printing:sheets", [table.slug])[0]
    figures |= site.call("benchmarks.printing:debrief", [long.slug])[0]
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        return figures | {"chromium_sheet_ms": _print(browser, site), "page_kb": _weigh(browser, table)}


def _print(browser: Browser, site: Site) -> float:
    page, times = browser.new_page(), []
    for file in site.folder.glob("sheet-*.html"):
        start = time.perf_counter()
        page.goto(file.as_uri())
        page.evaluate("document.fonts.ready.then(() => null)")
        page.pdf(prefer_css_page_size=True)
        times.append(time.perf_counter() - start)
    return p50(times[3:])


def _weigh(browser: Browser, table: Table) -> float:
    phone, requests = browser.new_context(viewport={"width": 360, "height": 740}), list[Request]()
    name, value = table.phone_cookies[0].split("=")
    phone.add_cookies([{"name": name, "value": value, "url": f"http://127.0.0.1:{table.port}"}])
    phone.on("requestfinished", lambda request: requests.append(request))
    page = phone.new_page()
    page.add_init_script("""window.EventSource = class extends EventSource {
        constructor(url) {
            super(url).addEventListener('page', (event) => (window.pushed = new Blob([event.data]).size));
        }
    }""")
    page.goto(f"http://127.0.0.1:{table.port}{table.path('play/')}")
    page.wait_for_timeout(1500)
    size = sum(request.sizes()["responseBodySize"] + request.sizes()["responseHeadersSize"] for request in requests)
    return float(size + page.evaluate("window.pushed")) / 1000
