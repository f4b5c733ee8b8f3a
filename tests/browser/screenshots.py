"""Makes the README's pictures from a ready mission. `python -m tests.browser.screenshots`."""

import tempfile
from pathlib import Path

import pdfplumber
from playwright.sync_api import sync_playwright

from tests.browser.conftest import CHROMIUM
from tests.browser.steps import create_account, tap
from tests.servers import ROOT, Installation

IMAGES = ROOT / "docs/images"


def photograph(site, browser):
    def new_page(width, height):
        options = {"locale": "fr-FR", "color_scheme": "dark", "reduced_motion": "reduce"}
        return browser.new_page(base_url=site.url, viewport={"width": width, "height": height}, **options)

    page, screen = new_page(1366, 800), new_page(1280, 720)
    page.goto("/")
    create_account(page)
    tap(page.locator("#ready-goldfish"), "La jouer maintenant")
    campaign = page.url.removesuffix("table/")
    page.goto(f"{campaign}people/")
    screen.goto(page.locator("#screen-link").inner_text())
    page.goto(f"{campaign}table/")
    tap(page, "Sur les écrans")
    tap(page, "Montrer à tous (Plan des thermes)")
    tap(page, "Le Seigneur approche +1")
    screen.locator(".exhibit img").wait_for()
    screen.wait_for_function("document.querySelector('.exhibit img').complete")
    screen.screenshot(path=IMAGES / "screen.png")
    tap(page, "Reconstituer le bocal")
    tap(page, "Lancer")
    page.locator("#show-powers").check()
    page.locator(".scene-page").evaluate("(one) => one.scrollTo(0, 0)")
    page.screenshot(path=IMAGES / "table.png")
    tap(page, "Valider")

    (site.folder / "sheets.pdf").write_bytes(page.request.get(f"{campaign}sheets.pdf").body())
    with pdfplumber.open(site.folder / "sheets.pdf") as sheets:
        sheets.pages[0].to_image(resolution=70, antialias=True).save(IMAGES / "sheet.png")

    page.set_viewport_size({"width": 390, "height": 700})
    tap(page.locator(".member").first, "Dégâts, mort ou absence")
    tap(page, "Enregistrer le décès")
    tap(page, "Contacter les Royaumes")
    for _draw in range(2):
        tap(page, "En tirer un au sort")
    page.screenshot(path=IMAGES / "requisition.png")
    page.goto(f"{campaign}characters/new/")
    tap(page, "Tout tirer au sort")
    page.screenshot(path=IMAGES / "builder.png")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Installation(Path(folder))
        try:
            photograph(site.start(), playwright.chromium.launch(executable_path=CHROMIUM))
        finally:
            site.stop()
