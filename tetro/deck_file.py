"""A deck as a file. The form and the database hold the same shape."""

import json
from dataclasses import asdict
from typing import Annotated, Any, Literal

import pydantic
from django.utils.translation import gettext as _
from pydantic import AfterValidator, BeforeValidator, Field

from core import files
from core.forms import Line
from tetro import deck_checks
from tetro.cards import HOME, Bonus, Deck, Effect, Human, Place

VERSION = 1
MAX_BYTES = 100 * 1024


def _not_a_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError
    return value


_Text = Annotated[str, AfterValidator(lambda text: Line().to_python(text))]
_Number = Annotated[int, BeforeValidator(_not_a_boolean)]
_Faces = Annotated[tuple[_Number, ...], AfterValidator(lambda faces: tuple(sorted(set(faces))))]


class _Named(pydantic.BaseModel, extra="forbid"):
    name: _Text


class _Place(_Named):
    humans: _Number


class _Human(_Named):
    faces: _Faces


class _Bonus(_Named):
    effect: Effect
    faces: _Faces = ()
    amount: _Number = 0
    text: _Text = ""


class _File(_Named):
    format: Literal["tetro-deck"] = "tetro-deck"
    version: Annotated[_Number, Field(ge=1, le=VERSION)] = VERSION
    places: list[_Place]
    home: _Place
    humans: list[_Human]
    bonuses: list[_Bonus]

    def checked_deck(self) -> Deck:
        deck = Deck(
            self.name,
            tuple(Place(**dict(place)) for place in [*self.places, self.home]),
            tuple(Human(**dict(human)) for human in self.humans),
            tuple(Bonus(**dict(bonus)) for bonus in self.bonuses),
        )
        deck_checks.check(deck)
        return deck


def to_data(deck: Deck) -> dict[str, Any]:
    return {
        "format": _File.model_fields["format"].default,
        "version": VERSION,
        "name": deck.name,
        "places": [asdict(place) for place in deck.places[:HOME]],
        "home": asdict(deck.places[HOME]),
        "humans": [asdict(human) for human in deck.humans],
        "bonuses": [{key: value for key, value in asdict(bonus).items() if value} for bonus in deck.bonuses],
    }


def from_data(data: Any) -> Deck:
    return files.validated(_File, data).checked_deck()


def write(deck: Deck) -> bytes:
    return (json.dumps(to_data(deck), ensure_ascii=False, indent=2) + "\n").encode()


def read(content: bytes) -> Deck:
    return files.parse_document(content, _File, _("a Têtrô deck")).checked_deck()
