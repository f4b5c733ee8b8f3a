"""Makes the ready missions' pictures from their drawings. `python -m tests.browser.drawings`.

`map.svg` gives `fr/map.webp`, and so on for each language of its mission. Its words are chosen by `systemLanguage`.
A portrait has no words, so it gives one picture, beside it.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.conftest import CHROMIUM
from tests.servers import ROOT

FONTS = ROOT / "trash_site/static/css/fonts.css"
WIDTH = 1800
PORTRAIT_WIDTH = 480


def photograph(browser, drawing, target, width, language):
    page = browser.new_page(locale=language, viewport={"width": width, "height": width})
    with tempfile.TemporaryDirectory() as folder:
        html = Path(folder, "drawing.html")
        head = f'<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="{FONTS.as_uri()}">'
        html.write_text(f'{head}<body style="margin: 0">{drawing.read_text(encoding="utf-8")}', encoding="utf-8")
        page.goto(html.as_uri())
        page.evaluate("document.fonts.ready")
        Image.open(io.BytesIO(page.locator("svg").screenshot())).save(target, quality=75, method=6)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        for manifest in sorted(ROOT.glob("transfer/missions/*/mission.*.json")):
            language = manifest.name.split(".")[1]
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[f"--accept-lang={language}"])
            for drawing in manifest.parent.glob("*.svg"):
                photograph(browser, drawing, manifest.parent / language / f"{drawing.stem}.webp", WIDTH, language)
            for drawing in manifest.parent.glob("portraits/*.svg"):
                photograph(browser, drawing, drawing.with_suffix(".webp"), PORTRAIT_WIDTH, language)
            browser.close()
