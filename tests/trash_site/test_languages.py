"""A new language is one line and a catalogue."""

import io
import re
import shutil
import sys

import polib
import pypdf
import pytest
from django.utils.translation import to_locale

from trash_site import cli, environment

pytestmark = pytest.mark.any_database

TEXTS = {
    "My campaigns": "Minhas campanhas",
    "The data folder cannot be used (%s). Set TRASH_DATA_DIR to another one.": "A pasta não serve (%s).",
}
PORTUGUESE = {"Accept-Language": "pt-BR"}


@pytest.fixture(autouse=True)
def portuguese(settings, monkeypatch, tmp_path):
    """Its code has a region, so its catalogue's folder is spelt differently: pt_BR."""
    catalogue = polib.POFile()
    catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    catalogue.extend(polib.POEntry(msgid=english, msgstr=text) for english, text in TEXTS.items())
    folder = tmp_path / "locale" / to_locale("pt-br") / "LC_MESSAGES"
    folder.mkdir(parents=True)
    catalogue.save_as_mofile(folder / "django.mo")
    for guide in settings.GUIDES_DIR.glob("*.en.md"):
        shutil.copy(guide, tmp_path)
    settings.GUIDES_DIR = tmp_path
    settings.LOCALE_PATHS = [tmp_path / "locale", *settings.LOCALE_PATHS]
    settings.LANGUAGES = [("fr", "Français"), ("en", "English"), ("pt-br", "Português")]
    monkeypatch.setattr(environment, "LANGUAGES", settings.LANGUAGES)


def offered(response):
    return re.findall(r'name="language" value="([\w-]+)" lang="\1">(\w+)<', response.text)


def test_a_browser_that_asks_for_it_gets_it(gm):
    page = gm.get("/", headers=PORTUGUESE).text
    assert '<html lang="pt-br">' in page
    assert "Minhas campanhas" in page


def test_the_switch_offers_every_other_language_under_its_own_name(gm):
    assert offered(gm.get("/", headers={"Accept-Language": "fr"})) == [("en", "English"), ("pt-br", "Português")]
    gm.post("/language/", {"language": "pt-br"})
    assert "Minhas campanhas" in gm.get("/").text
    assert offered(gm.get("/")) == [("fr", "Français"), ("en", "English")]


def test_an_error_page_has_the_switch_too(gm):
    assert offered(gm.get("/nowhere/")) == [("fr", "Français"), ("pt-br", "Português")]


@pytest.mark.parametrize(
    ("variable", "language"),
    [("pt-br", "pt-br"), ("pt_BR.UTF-8", "pt-br"), ("EN", "en"), ("en_GB", "en"), ("xx", "fr"), ("", "fr")],
)
def test_the_environment_chooses_the_default(monkeypatch, variable, language):
    monkeypatch.setenv("TRASH_LANGUAGE", variable)
    assert environment.language() == language


def test_the_command_speaks_it_before_django_has_started(monkeypatch, tmp_path):
    (tmp_path / "data").write_text("a file")
    monkeypatch.setenv("TRASH_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("TRASH_LANGUAGE", "pt-br")
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "")  # The command sets it, and this puts it back afterwards.
    monkeypatch.setattr(environment, "PACKAGE_DIR", tmp_path)
    monkeypatch.setattr(sys, "argv", ["trash-jdr", "demo"])
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    with pytest.raises(SystemExit, match="A pasta não serve"):
        cli.main()


@pytest.mark.parametrize("reader", ["gm", "player"])
def test_a_missing_guide_is_shown_in_english_and_marked_so(client, db, reader):
    page = client.get(f"/guide/{reader}/", headers=PORTUGUESE).text
    assert '<html lang="pt-br">' in page
    assert re.search(r'<article [^>]*lang="en">\s*<div class="markdown"><h1>\w+.s guide', page)


def test_a_missing_guide_prints_in_english(client, db):
    content = client.get("/guide/player.pdf", headers=PORTUGUESE).content
    assert "Player's guide" in pypdf.PdfReader(io.BytesIO(content)).pages[0].extract_text()


def test_a_translated_guide_is_shown_once_it_exists(client, db, tmp_path):
    (tmp_path / "gm.pt-br.md").write_text("# Guia do mestre", encoding="utf-8")
    page = client.get("/guide/gm/", headers=PORTUGUESE).text
    assert re.search(r'<article [^>]*lang="pt-br">\s*<div class="markdown"><h1>Guia do mestre', page)
