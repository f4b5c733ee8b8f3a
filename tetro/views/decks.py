from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from core import files, pdf
from core.limits import Limit, address
from tetro import deck_file, forms, house_deck, printing, wording
from tetro.cards import Deck
from tetro.views import visitor

DECKS, PRINTS = Limit("tetro-decks", 120, 600), Limit("tetro-prints", 10, 60)


def _editor(request: HttpRequest, typed: dict[str, Any] | None = None, faults: list[str] | None = None) -> HttpResponse:
    own = visitor.own_deck(request)
    context = {
        "deck": typed or deck_file.to_data(own or house_deck.translated()),
        "has_own": own is not None,
        "faults": faults,
        "effects": wording.effect_names(),
        "name_length": deck_file.NAME_LENGTH,
        "text_length": deck_file.TEXT_LENGTH,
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
    return _download(deck) if "download" in request.POST else redirect("tetro:home")


@require_POST
def load(request: HttpRequest) -> HttpResponse:
    DECKS.spend(address(request))
    if "file" not in request.FILES:
        return _editor(request, faults=[_("Choose a deck file first.")])
    try:
        deck = deck_file.read(request.FILES.getlist("file")[0].read(deck_file.MAX_BYTES + 1))
    except ValidationError as error:
        return _editor(request, faults=error.messages)
    visitor.keep_deck(request, deck)
    return redirect("tetro:home")


def _download(deck: Deck) -> HttpResponse:
    return files.download(deck_file.write(deck), f"{slugify(deck.name) or 'tetro'}.json", "application/json")


@require_safe
def cards(request: HttpRequest) -> HttpResponse:
    PRINTS.spend(address(request))
    own = visitor.own_deck(request) if "own" in request.GET else None
    return pdf.respond(
        request, "tetro", lambda paper: printing.cards(own or house_deck.translated(), own is None, pdf.Paper(paper))
    )
