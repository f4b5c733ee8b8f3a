"""Somebody who missed three missions reads the players' archives and chronicle."""

import io
import re

import pdfplumber
import pypdf
import pytest
from django.test import Client
from django.utils.html import escape

from tests import paper
from tests.api.support import Program
from tests.office import three_missions
from tests.office.three_missions import CLOSED_THREAD, OPEN_THREAD, SECRETS
from tests.review.vaults import Vault

# Each with the mission in which they were met, and words that tell who they are.
PEOPLE = {
    "Jean-Eudes": ("L’Élu ne doit pas mourir", "Il s’est perdu deux fois dans son lit"),
    "Odile": ("L’Élu ne doit pas mourir", "Cyclope, agente de péage"),
    "Hildegarde": ("L’Élu ne doit pas mourir", "la prophétie passe à sa sœur"),
    "Le comte": ("Le comte est bon", "est un vampire d’expérience"),
    "Dame Clémence": ("Le comte est bon", "Paladine, candidate"),
    "La mère Crottin": ("Le comte est bon", "Elle tient les dix voix"),
    "Bubulle": ("Qui a tué Bubulle ?", "Son poisson rouge"),
    "Gérard": ("Qui a tué Bubulle ?", "Le maître-nageur n’est jamais ressorti"),
}
HANGING = [OPEN_THREAD, "La pincée manquante", "L’Élu marche sur les Royaumes"]


def one_line(text):
    return " ".join(text.split())


@pytest.mark.slow
def test_one_can_tell_who_is_who_and_what_is_left_hanging(game, campaign):
    three_missions.play(campaign)
    newcomer = Client(headers={"Accept-Language": "fr"})
    newcomer.post(campaign.invitation_path, {"name": "Zoé"})
    dead = campaign.characters.filter(status="dead", is_npc=False)
    assert len(dead) == 2

    for is_gm in (True, False):
        answers = Program(campaign, is_gm=is_gm).everything(campaign).values()
        assert {answer.status_code for answer in answers} <= {200, 404}
    check_the_archives(newcomer, game)
    check_the_vault(Vault(newcomer.get(game.url("play:chronicle_zip"))), dead)
    check_the_book(newcomer.get(game.url("play:chronicle_pdf")), dead)


def check_the_archives(client, game):
    archives = client.get(game.url("play:archives")).text
    for name, (mission, words) in PEOPLE.items():
        address = re.search(
            rf'href="([^"]*/archives/[^"]+)"(?:(?!href=).)*?>\s*{escape(name)}\s*<', archives, re.DOTALL
        )
        page = one_line(client.get(address[1]).text)
        assert mission in page, name
        assert words in page, name
    assert [thread for thread in HANGING if thread not in archives] == []
    assert [secret for secret in SECRETS if secret in archives] == []


def check_the_vault(vault, dead):
    assert vault.broken_links() == []
    for name, (mission, words) in PEOPLE.items():
        assert mission in one_line(vault.words(f"Personnes/{name}.md"))
        assert words in one_line(vault.words(f"Personnes/{name}.md"))
    still_open, _heading, closed = one_line(vault.words("En suspens.md")).partition("Intrigues closes")
    assert [thread for thread in [*HANGING, "Odile"] if thread not in still_open] == []
    assert closed.strip() == CLOSED_THREAD
    assert [one for one in dead if one.name not in vault.words("Les morts.md")] == []
    assert [secret for secret in SECRETS if secret in "".join(vault.notes.values())] == []


def check_the_book(response, dead):
    pages = ["", *paper.pages(response)]
    paper.check_margins(response.content, "a4")

    def number_of(part):
        """As the contents give it."""
        number = int(re.search(rf"{re.escape(part)}[ .]*(\d+)", pages[3])[1])
        assert part in pages[number]
        return number

    for name, (mission, words) in PEOPLE.items():
        own, met = map(int, re.search(rf"{name} ?(\d+) ?, (\d+)", pages[number_of("Index des personnes")]).groups())
        assert words in pages[own].partition(name)[2], name
        assert number_of(mission) <= met < number_of(mission) + 5
        assert name in pages[met]
    with pdfplumber.open(io.BytesIO(response.content)) as book:  # It reads from the top down.
        hanging = one_line(book.pages[number_of("En suspens") - 1].extract_text())
    still_open, _heading, closed = hanging.partition("Intrigues closes")
    assert [thread for thread in [*HANGING, "Odile"] if thread not in still_open] == []
    assert CLOSED_THREAD in closed
    assert [one for one in dead if one.deaths.get().epitaph not in pages[number_of("Les morts")]] == []
    whole = " ".join(pages)
    assert [secret for secret in [*SECRETS, "Le pont à péage", "vingt-deux ans d’ancienneté"] if secret in whole] == []
    chapters = pypdf.PdfReader(io.BytesIO(response.content)).pages[: number_of("En suspens")]
    assert sum(image.image.width > 1000 for page in chapters for image in page.images) >= 3, "the maps"
