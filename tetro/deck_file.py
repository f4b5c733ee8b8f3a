"""A deck as a file. The form goes through the same checks."""

import json
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any, Literal, Self

import pydantic
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import PydanticCustomError

from core import files
from tetro.cards import BONUS_COUNT, HOME, HUMAN_COUNT, Bonus, Deck, Effect, Human, Place

FORMAT, VERSION = "tetro-deck", 1
MAX_BYTES, NAME_LENGTH, TEXT_LENGTH, MAX_FAULTS = 100_000, 40, 160, 20


def _one_line(text: Any) -> Any:
    if not isinstance(text, str):
        return text
    line = " ".join(unicodedata.normalize("NFC", text).split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in line):
        raise PydanticCustomError("unprintable", "unprintable")
    return line


def _not_a_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise PydanticCustomError("int_type", "not a number")
    return value


Name = Annotated[str, Field(min_length=1, max_length=NAME_LENGTH), BeforeValidator(_one_line)]
Face = Annotated[int, Field(ge=1, le=6), BeforeValidator(_not_a_boolean)]
Faces = Annotated[tuple[Face, ...], AfterValidator(lambda faces: tuple(sorted(set(faces))))]


class _Part(pydantic.BaseModel, extra="forbid"):
    name: Name


class _Place(_Part):
    humans: Annotated[int, Field(ge=0, le=HUMAN_COUNT), BeforeValidator(_not_a_boolean)]


class _Human(_Part):
    faces: Faces

    @pydantic.model_validator(mode="after")
    def can_be_flattened(self) -> Self:
        if not self.faces:
            raise PydanticCustomError("invincible", "no face")
        return self


class _Bonus(_Part):
    effect: Effect
    faces: Faces = ()
    amount: Annotated[int, Field(ge=0, le=5), BeforeValidator(_not_a_boolean)] = 0
    text: Annotated[str, Field(max_length=TEXT_LENGTH), BeforeValidator(_one_line)] = ""

    @pydantic.model_validator(mode="after")
    def does_something(self) -> Self:
        needs = {Effect.MORE_FACES: self.faces, Effect.ADD: self.amount, Effect.WORDS: self.text}
        if not needs.get(self.effect, True):
            raise PydanticCustomError("idle_bonus", "no effect")
        return self


class _File(_Part):
    format: Literal["tetro-deck"]
    version: Annotated[int, Field(ge=1, le=VERSION)]
    places: list[_Place]
    home: _Place
    humans: list[_Human]
    bonuses: list[_Bonus]

    @pydantic.field_validator("places", "humans", "bonuses")
    @classmethod
    def is_complete(cls, cards: list[Any], info: pydantic.ValidationInfo) -> list[Any]:
        needed = {"places": HOME, "humans": HUMAN_COUNT, "bonuses": BONUS_COUNT}[str(info.field_name)]
        if len(cards) != needed:
            raise PydanticCustomError("card_count", "wrong count", {"needed": needed, "found": len(cards)})
        return cards


def to_data(deck: Deck) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "name": deck.name,
        "places": [asdict(place) for place in deck.places[:HOME]],
        "home": asdict(deck.places[HOME]),
        "humans": [asdict(human) for human in deck.humans],
        "bonuses": [{key: value for key, value in asdict(bonus).items() if value} for bonus in deck.bonuses],
    }


def from_data(data: Any) -> Deck:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValidationError(_("This is not a Têtrô deck: its “format” should be “tetro-deck”."))
    if isinstance(version := data.get("version"), int) and version > VERSION:
        message = _("This deck's “version” is %(found)s, and this app reads version %(known)s. Update the app.")
        raise ValidationError(message % {"found": str(version)[:20], "known": VERSION})
    try:
        file = _File.model_validate(data)
    except pydantic.ValidationError as error:
        faults = error.errors()[:MAX_FAULTS]
        raise ValidationError([f"{_where(fault['loc'])} — {_what(fault)}" for fault in faults]) from error
    return Deck(
        file.name,
        tuple(Place(**dict(place)) for place in [*file.places, file.home]),
        tuple(Human(**dict(human)) for human in file.humans),
        tuple(Bonus(**dict(bonus)) for bonus in file.bonuses),
    )


def write(deck: Deck) -> bytes:
    return (json.dumps(to_data(deck), ensure_ascii=False, indent=2) + "\n").encode()


def read(content: bytes) -> Deck:
    if len(content) > MAX_BYTES:
        raise ValidationError(_("This file is too large to be a deck: the limit is 100 kB."))
    try:
        data = json.loads(files.decode(content))
    except json.JSONDecodeError as error:
        message = _("This file is cut short, or is not JSON: reading stopped at line %(line)s, column %(column)s.")
        raise ValidationError(message % {"line": error.lineno, "column": error.colno}) from error
    except (ValueError, RecursionError):  # A number of thousands of digits, or brackets without end.
        data = None
    return from_data(data)


def _where(location: tuple[int | str, ...]) -> str:
    cards = {"places": _("Place %s"), "humans": _("Human %s"), "bonuses": _("Bonus %s")}
    fields = {"name": _("name"), "humans": _("humans"), "faces": _("faces"), "home": "Home-Sweet-Home"}
    fields |= {"effect": _("effect"), "amount": _("amount"), "text": _("text")}
    card = []
    if len(location) > 1 and isinstance(location[1], int):
        card, location = [cards[str(location[0])] % (location[1] + 1)], location[2:]
    # An unknown key is the file's own text: it may be long, or not even valid Unicode.
    keys = [key[:NAME_LENGTH].encode(errors="replace").decode() for key in location if isinstance(key, str)]
    return ", ".join(card + [fields.get(key, key) for key in keys]) or _("Deck")


def _what(fault: Mapping[str, Any]) -> str:
    number = _("A whole number is needed.")
    messages = {
        "missing": _("This is missing."),
        "string_too_short": _("This is missing."),
        "string_too_long": _("%(max_length)s characters at most."),
        "unprintable": _("This holds a character that cannot be printed."),
        "extra_forbidden": _("A deck has no such field."),
        "greater_than_equal": _("%(ge)s at least."),
        "less_than_equal": _("%(le)s at most."),
        "card_count": _("%(needed)s cards are needed, and there are %(found)s."),
        "invincible": _("With no face, this human could never be flattened."),
        "idle_bonus": _("Its effect needs a value: the extra faces, the amount to add, or the text."),
        "enum": _("Choose among: %s.") % ", ".join(Effect),
    }
    other = number if fault["type"].startswith("int_") else _("This is the wrong kind of value.")
    return str(messages.get(fault["type"], other) % fault.get("ctx", {}))
