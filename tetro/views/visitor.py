"""What the browser's session remembers of somebody who needs no account."""

from django.http import HttpRequest

from tetro import deck_file
from tetro.cards import Deck
from tetro.models import new_token


def device(request: HttpRequest) -> str:
    return str(request.session.setdefault("tetro_device", new_token()))


def known_device(request: HttpRequest) -> str:
    """Empty for a stranger: unlike `device`, it opens no session."""
    return str(request.session.get("tetro_device", ""))


def own_deck(request: HttpRequest) -> Deck | None:
    data = request.session.get("tetro_deck")
    return deck_file.from_data(data) if data else None


def keep_deck(request: HttpRequest, deck: Deck) -> None:
    request.session["tetro_deck"] = deck_file.to_data(deck)
