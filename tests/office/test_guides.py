import io
import re

import polib
import pypdf
import pytest

from tests.servers import ROOT
from tests.trash_site.test_project import CATALOGUE


@pytest.mark.parametrize("guide", ["gm.fr", "gm.en", "player.fr", "player.en"])
def test_every_word_in_bold_is_on_a_button(guide):
    labels = {entry.msgstr if guide.endswith("fr") else entry.msgid for entry in polib.pofile(ROOT / f"{CATALOGUE}.po")}
    bold = re.findall(r"\*\*(.+?)\*\*", (ROOT / f"docs/guides/{guide}.md").read_text(encoding="utf-8"))
    assert len(bold) > 5
    assert set(bold) - labels == set()


@pytest.mark.any_database
@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize(("language", "title"), [("fr", "Guide du joueur"), ("en", "Player's guide")])
def test_the_players_guide_is_one_page_and_needs_no_account(client, db, language, title, paper):
    response = client.get("/guide/player.pdf", {"paper": paper}, headers={"Accept-Language": language})
    (page,) = pypdf.PdfReader(io.BytesIO(response.content)).pages
    assert title in page.extract_text()
