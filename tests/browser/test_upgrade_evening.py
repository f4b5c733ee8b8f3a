"""A club's real 1.0.0, on PostgreSQL, is stopped in the middle of a round. This version takes over the open pages."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from benchmarks.site import checkout
from tests.browser.conftest import PHONE
from tests.browser.steps import bowls_are, kill, log_of, look, member, post, set_out, tap
from tests.servers import ROOT, Installation

RELEASE_1_0_0 = "3bfde79679dd7e124d685be4bfe067e2af6a0b38"

pytestmark = pytest.mark.slow


@pytest.fixture
def site(cluster, tmp_path):
    if subprocess.run(["git", "cat-file", "-e", RELEASE_1_0_0], cwd=ROOT, check=False).returncode:
        pytest.skip("this clone's history does not go back to 1.0.0")
    with checkout(RELEASE_1_0_0) as old:
        program = (sys.executable, old / "manage.py")
        club = Installation(tmp_path, program, DATABASE_URL=cluster.new_database(), PYTHONPATH=str(old))
        yield club.start("--workers", "2")
        club.stop()
    assert "Traceback" not in club.log


def upgrade(site):
    site.program = (sys.executable, ROOT / "manage.py")
    site.environment["PYTHONPATH"] = str(ROOT)
    site.start("--workers", "2")


def seat_ana_and_bob(gm, new_page):
    gm.goto("/c/jeudi/people/")
    invitation, screen = (one.inner_text() for one in gm.locator(".address").all()[:2])
    phones = [new_page(PHONE), new_page(PHONE)]
    for number, phone in enumerate(phones, 1):
        phone.goto(invitation)
        phone.get_by_label("Votre nom").fill(f"Place {number}")
        tap(phone, "Prendre place")
        post(gm, "moves/seat", character=number, seat=number)
    television = new_page({"width": 1280, "height": 720})
    television.goto(screen)
    gm.goto("/c/jeudi/table/")
    return *phones, television


def test_a_fight_begun_in_1_0_0_goes_on_in_the_pages_that_were_left_open(site, new_page):
    gm = new_page()
    set_out(gm)
    ana, bob, television = seat_ana_and_bob(gm, new_page)
    pages = [gm, ana, bob, television]
    post(gm, "moves/note", text="Le garde a la clé", secret="on")
    post(gm, "moves/improvise", name="Garde", number=1, score=2)
    post(gm, "moves/throw-round", characteristic="strength", npc_characteristic="strength", call="on")
    for phone in (ana, bob):
        tap(phone, "J’y vais")
    tap(gm, "Distribuer les dés")
    ana.get_by_label("Vrais dés").fill("651")
    tap(ana, "Lancer 3 dés")
    expect(bob.locator("#log")).to_contain_text("Ana a lancé")
    assert gm.locator("body").get_attribute("data-release") is None
    before = log_of(site)

    site.stop()
    for page in pages:
        expect(page.locator("#offline")).to_be_visible()
    upgrade(site)

    # Nobody reloads, logs in or takes a seat again.
    for number, page in enumerate(pages):
        expect(page.locator("body[data-release] #hand-of1 .thrown")).to_have_text("6 5 1", timeout=60_000)
        look(page, f"upgrade-{number}")
    expect(gm.locator("#log")).to_contain_text("Le garde a la clé")
    expect(ana.locator("#main")).not_to_contain_text("Le garde a la clé")
    for then, now in zip(before, log_of(site), strict=True):
        assert then.items() <= now.items()

    bob.get_by_label("Vrais dés").fill("442")
    tap(bob, "Lancer 3 dés")
    gm.get_by_label("Vrais dés des PNJ").fill("33")
    tap(gm, "Lancer")
    tap(ana, "Crise de hargne")
    tap(gm, "Valider")
    for page in pages:
        bowls_are(page, 14, 2)

    kill(gm, "Bob", "Une hallebarde")
    expect(bob.locator("#seat")).to_contain_text("Votre personnage est mort")
    tap(gm, "Défaire")
    expect(member(gm, "Bob")).to_be_visible()

    # What is new knows what happened before.
    ana.goto("/c/jeudi/archives/")
    expect(ana.locator("main")).to_contain_text("Garde")
    for page, hits in [(gm, 1), (ana, 0)]:
        page.goto("/c/jeudi/search/?q=clé")
        expect(page.get_by_text("Le garde a la")).to_have_count(hits)
