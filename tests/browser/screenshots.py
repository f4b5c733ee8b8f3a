"""Makes the pictures of the guides and the README from a ready mission. `python -m tests.browser.screenshots`."""

import gettext
import io
import tempfile
from pathlib import Path

import pdfplumber
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser import steps
from tests.browser.conftest import CHROMIUM
from tests.servers import ROOT, Installation
from trash_site.environment import LANGUAGES

LAPTOP, TELEVISION, PHONE = (1280, 760), (1280, 720), (360, 700)


class Shoot:
    """In one language. Buttons are named by their English texts."""

    def __init__(self, site, browser, language):
        self.site, self.browser, self.language = site, browser, language
        self.label = gettext.translation("django", ROOT / "trash_site/locale", [language], fallback=True).gettext
        self.folder = ROOT / "trash_site/static/guide" / language
        self.folder.mkdir(parents=True, exist_ok=True)
        self.gm, self.screen, self.phone = map(self.new_page, (LAPTOP, TELEVISION, PHONE))

    def new_page(self, size):
        options = {"locale": self.language, "color_scheme": "dark", "reduced_motion": "reduce"}
        return self.browser.new_page(base_url=self.site.url, viewport={"width": size[0], "height": size[1]}, **options)

    def tap(self, scope, text, role="button"):
        steps.tap(scope, self.label(text), role)

    def look(self, page):
        page.wait_for_timeout(700)  # for the push and its pictures
        page.mouse.move(0, 0)
        return Image.open(io.BytesIO(page.screenshot()))

    def save(self, name, *pictures):
        """Side by side."""
        gap = 24
        strip = Image.new("RGBA", (sum(one.width + gap for one in pictures) - gap, pictures[0].height))
        for at, one in enumerate(pictures):
            strip.paste(one, (at * (one.width + gap), 0))
        strip.save(self.folder / f"{name}.webp", quality=80, method=6)

    def set_out(self):
        gm = self.gm
        gm.goto("/")
        for name, text in {"username": "gm", "password1": "a long secret", "password2": "a long secret"}.items():
            gm.locator(f"[name={name}]").fill(text)
        self.tap(gm, "Create the account")
        self.save("home", self.look(gm))
        self.tap(gm.locator("#ready-goldfish"), "Play it now")
        self.campaign = gm.url.removesuffix("table/")
        gm.goto(f"{self.campaign}people/")
        self.screen.goto(gm.locator("#screen-link").inner_text())
        self.phone.goto(gm.locator(".address").first.inner_text())
        self.phone.get_by_label(self.label("Your name")).fill("Alex")
        self.invitation = self.look(self.phone)
        self.phone.locator(".candidate button").first.click()
        steps.settled(self.phone)
        gm.goto(self.campaign)
        self.save("office", self.look(gm))
        self.tap(gm, "Scenario", "link")
        self.save("editor", self.look(gm))

    def play(self):
        gm, phone = self.gm, self.phone
        gm.goto(f"{self.campaign}table/")
        self.tap(gm, "On the screens")
        for form, at in [("dossier", 0), ("clock", 0), ("dossier", 2)]:
            gm.wait_for_timeout(700)
            gm.locator(f".scene-text [form=cue-{form}]").nth(at).click()
        self.save("screen", self.look(self.screen))
        shown = self.look(phone)
        gm.locator(".cue-roll").first.click()
        gm.locator(".scene-page").evaluate("(one) => one.scrollTo(0, 0)")
        self.save("scene", self.look(gm))
        self.tap(gm, "Call the phones")
        self.save("phones", self.invitation, shown, self.look(phone))
        self.tap(gm, "Cancel the action")
        self.tap(gm.locator("#stage"), "Roll")
        gm.locator("#show-powers").check()
        self.save("table", self.look(gm))
        self.tap(gm, "Settle")

    def die(self):
        gm = self.gm
        self.tap(gm.locator(".member").first, "Damage, death or leave")
        self.tap(gm, "Record the death")
        self.tap(gm, "Signal the Realms")
        for _draw in range(2):
            self.tap(gm, "Roll one")
        self.save("requisition", self.look(gm))

    def remember(self):
        """From the lesson, since a mission's archives give its ending away."""
        gm = self.gm
        gm.goto("/")
        self.tap(gm.locator("#ready-lesson"), "Play it now")
        gm.goto(gm.url.replace("/table/", "/archives/"))
        self.save("archives", self.look(gm))

    def print_sheets(self):
        content = self.gm.request.get(f"{self.campaign}sheets.pdf").body()
        with pdfplumber.open(io.BytesIO(content)) as sheets:
            self.save("sheets", *(page.to_image(resolution=60, antialias=True).original for page in sheets.pages[:3]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        for language, _name in LANGUAGES:
            site = Installation(Path(folder, language))
            try:
                shoot = Shoot(site.start(), playwright.chromium.launch(executable_path=CHROMIUM), language)
                shoot.set_out()
                shoot.print_sheets()
                shoot.play()
                shoot.die()
                shoot.remember()
            finally:
                site.stop()
