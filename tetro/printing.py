"""Print and play."""

from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.translation import get_language

from core import pdf
from tetro import house_deck
from tetro.cards import Deck

_CARDS_A_SHEET = 9


def cards(own_deck: Deck | None, paper: pdf.Paper) -> bytes:
    """With no deck, the house's."""
    return _printed(own_deck, paper, get_language())


# Anybody may ask, with no account, and every campaign's sheets wait for the same printer.
@lru_cache(maxsize=16)
def _printed(own_deck: Deck | None, paper: pdf.Paper, _language: str) -> bytes:
    deck = own_deck or house_deck.translated()
    kinds = {"place": deck.places, "human": deck.humans, "bonus": deck.bonuses, "figurine": [None]}
    every = [{"kind": kind, "index": at, "card": card} for kind, some in kinds.items() for at, card in enumerate(some)]
    context = {
        "deck_name": deck.name,
        "is_house_deck": own_deck is None,
        "paper": paper,
        "sheets": [every[at : at + _CARDS_A_SHEET] for at in range(0, len(every), _CARDS_A_SHEET)],
        "stylesheet": pdf.stylesheet("css/tetro-paper.css"),
    }
    return pdf.printer.render(render_to_string("tetro/paper.html", context)).content
