"""The shape of a campaign file: one list of rows for each model, and where ids are hidden in them."""

import functools
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import pydantic
from django.db import models

from campaigns.house import HouseRules
from campaigns.models import Campaign, Seat
from characters.models import Character, Item, Portrait
from sessions.models import Action, Death, Encounter, Entry, Mission, Plan, Reinforcement, Session

# In an order in which they can be created, each with the way from it to its campaign.
TABLES: dict[str, tuple[Any, str]] = {
    "seats": (Seat, "campaign"),
    "portraits": (Portrait, "campaign"),
    "characters": (Character, "campaign"),
    "items": (Item, "campaign"),
    "missions": (Mission, "campaign"),
    "plans": (Plan, "mission__campaign"),
    "sessions": (Session, "mission__campaign"),
    "encounters": (Encounter, "mission__campaign"),
    "actions": (Action, "mission__campaign"),
    "deaths": (Death, "character__campaign"),
    "reinforcements": (Reinforcement, "mission__campaign"),
    "entries": (Entry, "campaign"),
}
CAMPAIGN_COLUMNS = ("name", "slug", "house_settings", "gm_notes", "players_see_odds", "in_realms", "is_archived")
# Secrets, and what is worked out again on import.
_LEFT_OUT = {"campaign_id", "key", "return_token", "creation_key", "search_text"}

_THING = re.compile(r"^(\w+\.\w+):(\d+):")

# Given a model's label and an id, gives the id to use in its place.
Renumber = Callable[[str, int], int]


@functools.cache
def columns(model: Any) -> dict[str, Any]:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    return {
        name: field
        for name, field in fields.items()
        if (name in CAMPAIGN_COLUMNS if model is Campaign else name not in _LEFT_OUT)
    }


def _annotation(field: Any) -> tuple[Any, Any]:
    kinds: list[tuple[Any, Any]] = [
        (models.BooleanField, pydantic.StrictBool),
        ((models.IntegerField, models.ForeignKey), Annotated[int, pydantic.Field(strict=True, ge=0, lt=2**31)]),
        (
            models.DateTimeField,
            Annotated[
                pydantic.AwareDatetime,
                pydantic.Field(gt=datetime(1970, 1, 2, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC)),
            ],
        ),
        (models.JSONField, Any),
        (models.BinaryField, pydantic.Base64Bytes),
        (models.Field, str),
    ]
    kind = next(kind for field_class, kind in kinds if isinstance(field, field_class))
    # A column that a later release adds has a default, so that older files still open.
    return kind | None if field.null else kind, field.get_default() if field.has_default() or field.null else ...


def _row_model(model: Any, **more: Any) -> Any:
    fields = {name: _annotation(field) for name, field in columns(model).items()} | more
    return pydantic.create_model(model.__name__, __config__=pydantic.ConfigDict(extra="forbid"), **fields)


_ENTRY_EXTRAS = {
    "characters": (list[int], ...),
    "undone_by": (int | None, ...),
    "facts": (dict[str, Any], ...),
    "changes": (list[tuple[str, int, str, Any, Any]], ...),
    "reads": (list[str], ...),
    "writes": (list[str], ...),
}
_TABLE_FIELDS: dict[str, Any] = {
    name: (list[_row_model(model, **(_ENTRY_EXTRAS if model is Entry else {}))], ...)  # type: ignore[misc]
    for name, (model, _way) in TABLES.items()
}
CampaignFile = pydantic.create_model(
    "CampaignFile",
    format=(str, "trash-jdr campaign"),
    version=(Literal[1], 1),
    campaign=(_row_model(Campaign, house_settings=(HouseRules, ...)), ...),
    **_TABLE_FIELDS,
)
MODELS = {model._meta.label_lower: model for model in [Campaign, *(model for model, _way in TABLES.values())]}


def renumber_value(field: Any, value: Any, new_id: Renumber) -> Any:
    def character(pk: int) -> int:
        return new_id("characters.character", pk)

    def thing(found: re.Match[str]) -> str:
        return f"{found[1]}:{new_id(found[1], int(found[2]))}:"

    def side(data: Any) -> Any:
        return (
            data
            if isinstance(data, int)
            else data | {"hands": [hand | {"character": character(hand["character"])} for hand in data["hands"]]}
        )

    if not value:
        return value
    if field.is_relation or field.primary_key:
        return new_id((field.related_model or field.model)._meta.label_lower, value)
    match field.name:
        case "thrown" | "current":
            return value | {"squad": side(value["squad"]), "against": side(value["against"])}
        case "spent":
            return [
                f"{model}-{new_id(f'characters.{model}', int(pk))}"
                for model, pk in (token.split("-") for token in value)
            ]
        case "cast":
            return [[character(pk), number] for pk, number in value]
        case "reads" | "writes":
            return sorted(_THING.sub(thing, name) for name in value)
        case "changes":
            return [
                [
                    label,
                    new_id(label, pk),
                    column,
                    *(renumber_value(columns(MODELS[label])[column], one, new_id) for one in values),
                ]
                for label, pk, column, *values in value
            ]
    return value
