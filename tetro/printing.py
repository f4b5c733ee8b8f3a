"""Print and play."""

from core import pdf
from tetro import house_deck
from tetro.cards import Deck

_CARDS_A_SHEET = 9


def cards(own_deck: Deck | None, paper: str) -> pdf.Document:
    """With no deck, the house's."""
    deck = own_deck or house_deck.translated()
    kinds = {"place": deck.places, "human": deck.humans, "bonus": deck.bonuses, "figurine": [None]}
    every = [{"kind": kind, "index": at, "card": card} for kind, some in kinds.items() for at, card in enumerate(some)]
    context = {
        "deck_name": deck.name,
        "is_house_deck": own_deck is None,
        "paper": paper,
        "sheets": [every[at : at + _CARDS_A_SHEET] for at in range(0, len(every), _CARDS_A_SHEET)],
    }
    return pdf.Document("tetro/paper.html", context, "css/tetro-paper.css", is_kept=True)
