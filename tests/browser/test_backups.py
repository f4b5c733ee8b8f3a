"""Backups with no terminal, on a server that keeps running."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import access
from tests.browser.conftest import PHONE
from tests.browser.steps import post, set_out, tap
from tests.release.contents import FIRST
from tests.release.test_stored_files import check_contents
from tests.servers import Installation

pytestmark = pytest.mark.slow


@pytest.fixture
def site(tmp_path):
    """Of its own, since a restore changes the secret key."""
    installation = Installation(tmp_path).start()
    yield installation
    installation.stop()
    assert "Traceback" not in installation.log


def restore_file(gm, path):
    gm.goto("/computer/backups/")
    gm.locator("#file").set_input_files(path)
    tap(gm, "Ouvrir ce fichier")
    gm.get_by_label("Oui, tout remplacer").check()
    assert access.faults(gm) == []
    tap(gm, "Tout restaurer")
    expect(gm.get_by_role("heading", name="Sauvegarde restaurée")).to_be_visible(timeout=60_000)


def test_backups_from_the_first_download_to_another_installations_file(site, new_page, tmp_path):
    gm, ana = new_page(), new_page(PHONE)
    set_out(gm)
    gm.goto("/c/jeudi/people/")
    ana.goto(urlsplit(gm.locator(".address").first.inner_text()).path)
    ana.get_by_label("Votre nom").fill("Camille")
    tap(ana, "Prendre place")
    gm.goto("/computer/")
    tap(gm, "Voir les sauvegardes", "link")
    with gm.expect_download() as download:
        tap(gm, "Télécharger une sauvegarde", "link")
    saved = shutil.copy(download.value.path(), tmp_path / "clé USB.zip")
    post(gm, "moves/note", text="Après la sauvegarde")
    expect(ana.locator("#recent")).to_contain_text("Après la sauvegarde")

    restore_file(gm, saved)
    expect(ana.locator("#recent")).not_to_contain_text("Après la sauvegarde")
    post(gm, "moves/note", text="On reprend")
    expect(ana.locator("#recent")).to_contain_text("On reprend")
    assert "déjà" in site.run("restore", saved, "--force", check=False).stderr

    post(gm, "moves/close-session")
    site.stop()
    assert len(list(tmp_path.glob("data/backups/*_session.zip"))) == 1
    site.start()
    gm.set_viewport_size({"width": 320, "height": 700})
    gm.goto("/computer/backups/")
    assert access.faults(gm) == []

    restore_file(gm, FIRST / "backup.zip")
    expect(gm.get_by_text("Connectez-vous avec l’un des comptes")).to_be_visible()
    expect(ana.locator("#recent")).to_have_count(0)
    check_contents(site, FIRST)
