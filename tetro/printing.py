"""Print and play."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from core import pdf
from tetro.cards import Deck

CARDS_A_SHEET = 9


def cards(deck: Deck, is_house_deck: bool, paper: pdf.Paper) -> bytes:
    kinds = {"place": deck.places, "human": deck.humans, "bonus": deck.bonuses, "figurine": [None]}
    every = [{"kind": kind, "index": at, "card": card} for kind, some in kinds.items() for at, card in enumerate(some)]
    context = {
        "deck_name": deck.name,
        "is_house_deck": is_house_deck,
        "paper": paper,
        "sheets": [every[at : at + CARDS_A_SHEET] for at in range(0, len(every), CARDS_A_SHEET)],
        "stylesheet": Path(str(finders.find("css/tetro-paper.css"))).as_uri(),
    }
    return pdf.printer.render(render_to_string("tetro/paper.html", context)).content
