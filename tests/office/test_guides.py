import io
import re

import polib
import pypdf
import pytest
from django.conf import settings
from django.contrib.staticfiles import finders

from tests.servers import ROOT
from tests.trash_site.test_project import TRANSLATIONS, catalogue_of


@pytest.mark.parametrize("guide", ["demarrer", *sorted(f"guides/{one.stem}" for one in ROOT.glob("docs/guides/*.md"))])
def test_every_word_in_bold_is_on_a_button(guide):
    language = guide.partition(".")[2] or "fr"
    if language == "en":  # Any catalogue lists the English texts.
        labels = {entry.msgid for entry in polib.pofile(ROOT / f"{catalogue_of(TRANSLATIONS[0])}.po")}
    else:
        labels = {entry.msgstr for entry in polib.pofile(ROOT / f"{catalogue_of(language)}.po")}
    bold = re.findall(r"\*\*(.+?)\*\*", (ROOT / f"docs/{guide}.md").read_text(encoding="utf-8"))
    assert len(bold) > 5
    assert set(bold) - labels == set()


@pytest.mark.any_database
@pytest.mark.parametrize("reader", ["gm", "player"])
@pytest.mark.parametrize("language", ["fr", "en"])
def test_a_guide_has_its_pictures_in_its_own_language(client, db, reader, language):
    page = client.get(f"/guide/{reader}/", headers={"Accept-Language": language}).text
    pictures = re.findall(r'<img src="([^"]+\.webp)" alt="\w', page)
    assert len(pictures) >= 2
    for address in pictures:
        assert f"/{language}/" in address
        assert finders.find(address.removeprefix(settings.STATIC_URL))


@pytest.mark.any_database
@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize(("language", "title"), [("fr", "Guide du joueur"), ("en", "Player's guide")])
def test_the_players_guide_is_one_page_and_needs_no_account(client, db, language, title, paper):
    response = client.get("/guide/player.pdf", {"paper": paper}, headers={"Accept-Language": language})
    (page,) = pypdf.PdfReader(io.BytesIO(response.content)).pages
    assert title in page.extract_text()
