from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from core import files, pdf
from core.limits import Limit, address
from core.text import slug
from tetro import deck_checks, deck_file, forms, house_deck, printing, wording
from tetro.cards import Deck
from tetro.views import visitor

DECKS = Limit("tetro-decks", 120, 600)


def _editor(request: HttpRequest, typed: dict[str, Any] | None = None, faults: list[str] | None = None) -> HttpResponse:
    own = visitor.own_deck(request)
    context = {
        "deck": typed or deck_file.to_data(own or replace(house_deck.translated(), name="")),
        "has_own": own is not None,
        "faults": faults,
        "effects": wording.effect_names(),
        "name_length": deck_checks.NAME_LENGTH,
        "text_length": deck_checks.TEXT_LENGTH,
    }
    return render(request, "tetro/deck.html", context, status=422 if faults else 200)


def edit(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _editor(request)
    DECKS.spend(address(request))
    typed = forms.typed_deck(request.POST)
    try:
        deck = deck_file.from_data(typed)
    except ValidationError as error:
        return _editor(request, typed, error.messages)
    visitor.keep_deck(request, deck)
    return _download(deck) if "download" in request.POST else _offer_a_game()


def load(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":  # Changing language on the page of a refused file leads here.
        return redirect("tetro:deck")
    DECKS.spend(address(request))
    try:
        deck = deck_file.read(files.uploaded(request, deck_file.MAX_BYTES))
    except ValidationError as error:
        return _editor(request, faults=error.messages)
    visitor.keep_deck(request, deck)
    return _offer_a_game()


def _offer_a_game() -> HttpResponse:
    return redirect(reverse("tetro:home", fragment="new-game"))


def _download(deck: Deck) -> HttpResponse:
    return files.download(deck_file.write(deck), f"{slug(deck.name) or 'tetro'}.json", "application/json")


@require_safe
def cards(request: HttpRequest) -> HttpResponse:
    own = visitor.own_deck(request) if "own" in request.GET else None
    return pdf.respond(request, "tetro", lambda paper: printing.cards(own, paper), pdf.guest_printer)
