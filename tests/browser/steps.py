"""What a GM does with their fingers."""

import contextlib
import io
import json
import os
import re

import pypdf
from playwright.sync_api import expect

from campaigns.words import SECONDARIES


def settled(page):
    page.wait_for_load_state()
    expect(page.locator(".htmx-request, .waiting")).to_have_count(0)


def tap(scope, name, role="button"):
    target = scope.get_by_role(role, name=name).filter(visible=True).first
    target.page.mouse.move(0, 0)  # A control that appears under a resting mouse ignores it for a moment.
    target.click()
    settled(target.page)


def create_account(page):
    page.locator("[name=username]").fill("mj")
    for field in ("password1", "password2"):
        page.locator(f"[name={field}]").fill("un long secret")
    tap(page, "Créer le compte")


def sign_up(page):
    page.goto("/")
    create_account(page)
    page.get_by_label("Nom de la campagne").fill("Jeudi")
    tap(page, "Ouvrir la campagne")


def post(page, path, **fields):
    """Sets a scene quickly, through the same routes as the buttons."""
    token = next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "csrftoken")
    response = page.request.post(f"/c/jeudi/{path}/", form={"csrfmiddlewaretoken": token, **fields}, max_redirects=0)
    assert response.status in (302, 303), response.text()


def set_out(page):
    """A campaign on a mission: four characters with Force 3, and two in reserve."""
    sign_up(page)
    scores = dict(zip(SECONDARIES, "322222322", strict=True))
    for name, family in {"Ana": "goblin", "Bob": "fairy", "Cid": "imp", "Dot": "sprite"}.items():
        post(page, "characters/new", name=name, family=family, gear="Louche du Courroux", **scores)
    post(page, "moves/roll-reserve", number=2)
    post(page, "moves/start-mission", title="Fromage")
    page.goto("/c/jeudi/table/")


def member(page, name):
    return page.locator(".member").filter(has=page.locator(".who", has_text=name))


def open_sheet(page, name):
    tap(member(page, name), name)
    tap(member(page, name), "Ouvrir la fiche", "link")


def log_of(site):
    return [json.loads(line) for line in site.run("export_log", "jeudi").stdout.splitlines()]


@contextlib.contextmanager
def taps_at_most(page, budget):
    """Counts the presses that really reach the page, across navigations."""
    count = "Number(sessionStorage.taps ?? 0)"
    listen = f"window.counting ??= !addEventListener('pointerdown', () => sessionStorage.taps = {count} + 1, true)"
    page.add_init_script(listen)
    page.evaluate(listen)
    before = page.evaluate(count)
    yield
    assert 0 < page.evaluate(count) - before <= budget


def roll(page, faces, *choices):
    """A whole action with real dice. `choices` are a characteristic, a difficulty, then who goes."""
    for at, name in enumerate(choices):
        tap(page, name, "radio" if at < 2 else "checkbox")
    page.locator("#faces").fill(faces)
    tap(page, "Lancer")
    tap(page, "Valider")


def kill(page, name, cause=""):
    tap(member(page, name), "Dégâts, mort ou absence")
    member(page, name).get_by_label("Cause").fill(cause)
    tap(page, "Enregistrer le décès")


def bowls_are(page, pot, cemetery):
    expect(page.locator("#pot-squad, #cemetery-squad")).to_have_text([str(pot), str(cemetery)])


def printed(link):
    """The text of each page of the PDF that a link opens, without going through its job's page."""
    content = link.page.request.get(re.sub(r"\bprogress\b", "", link.get_attribute("href"))).body()
    return [sheet.extract_text() for sheet in pypdf.PdfReader(io.BytesIO(content)).pages]


def look(page, name):
    """Saves a picture if PICTURES names a folder."""
    if folder := os.environ.get("PICTURES"):
        page.screenshot(path=f"{folder}/{name}.png")
