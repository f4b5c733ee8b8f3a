"""Makes the README's pictures from the demo. `python -m tests.browser.screenshots`."""

import tempfile
from pathlib import Path

import pdfplumber
from playwright.sync_api import sync_playwright

from tests.browser.conftest import CHROMIUM
from tests.browser.steps import roll, tap
from tests.hosting.visitor import demo
from tests.servers import ROOT, Installation

IMAGES = ROOT / "docs/images"


def photograph(site, account, browser):
    page = browser.new_page(base_url=site.url, locale="fr-FR", color_scheme="dark", reduced_motion="reduce")
    page.set_viewport_size({"width": 1366, "height": 800})
    page.goto("/accounts/login/?next=/c/demo/table/")
    for field in ("username", "password"):
        page.locator(f"[name={field}]").fill(account[field])
    tap(page, "Se connecter")
    tap(page, "Bols")
    page.locator("#rest-dice").fill(page.locator("#cemetery-squad").inner_text())
    tap(page.locator("#rest"), "Repos")
    # Enough to push the demo's secret entries out of the picture.
    for attempt, faces in [("Crocheter la porte", "64"), ("Ne pas éternuer", "31"), ("Accuser le chat", "55")]:
        page.locator("#description").fill(attempt)
        roll(page, faces, "Esprit", "Facile", "Glaviotte")
    tap(page, "Difficile", "radio")
    page.locator("#description").fill("Sortir par la chatière")
    tap(page, "Lancer")
    page.locator("#show-powers").check()
    page.evaluate("scrollTo(0, 0)")
    page.screenshot(path=IMAGES / "table.png")
    tap(page, "Valider")

    page.set_viewport_size({"width": 390, "height": 700})
    tap(page.locator(".member").first, "Dégâts, mort ou absence")
    tap(page, "Enregistrer le décès")
    tap(page, "Contacter les Royaumes")
    for _draw in range(2):
        tap(page, "En tirer un au sort")
    page.screenshot(path=IMAGES / "requisition.png")
    page.goto("/c/demo/characters/new/")
    tap(page, "Tout tirer au sort")
    page.screenshot(path=IMAGES / "builder.png")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Installation(Path(folder))
        account = demo(site)
        site.run("shell", "-c", "Character.objects.filter(status='reserve').update(void=True)")  # They are marked too.
        site.run("sheets", "demo", "-o", "sheets.pdf")
        with pdfplumber.open(site.folder / "sheets.pdf") as sheets:
            sheets.pages[0].to_image(resolution=70, antialias=True).save(IMAGES / "sheet.png")
        try:
            photograph(site.start(), account, playwright.chromium.launch(executable_path=CHROMIUM))
        finally:
            site.stop()
