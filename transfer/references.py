"""Renumbering the ids that are kept inside JSON, on their way into or out of a file."""

import re
from collections.abc import Callable
from typing import Any

from sessions.models.log import seat_list, seats_in

CHARACTER = "characters.character"
# Of the models that a token may name.
_APPS = {"character": "characters", "item": "characters", "plan": "play", "dossier": "story", "clock": "story"}
_APPS |= {"campaign": "campaigns", "mission": "play", "session": "play", "notebook": "story"}

# Given a model's label and an id, gives the id to use in its place.
NewId = Callable[[str, int], int]
Rewrite = Callable[[Any, NewId], Any]


def in_cast(cast: list[Any], new_id: NewId) -> list[Any]:
    return [[new_id(CHARACTER, pk), number] for pk, number in cast]


def in_roll(roll: dict[str, Any], new_id: NewId) -> dict[str, Any]:
    def in_side(side: Any) -> Any:
        if isinstance(side, int):  # A threshold.
            return side
        return side | {"hands": [hand | {"character": new_id(CHARACTER, hand["character"])} for hand in side["hands"]]}

    return roll | {"squad": in_side(roll["squad"]), "against": in_side(roll["against"])}


def in_tokens(tokens: list[str], new_id: NewId) -> list[str]:
    return [_in_token(token, new_id) for token in tokens]


def in_links(links: dict[str, str], new_id: NewId) -> dict[str, str]:
    return {name: _in_token(token, new_id) for name, token in links.items()}


def in_source(source: str, new_id: NewId) -> str:
    """An entry goes by its sequence number, which stays."""
    token, field = source.split(".")
    return source if token.startswith("entry-") else f"{_in_token(token, new_id)}.{field}"


def in_meanings(meanings: dict[str, list[str]], new_id: NewId) -> dict[str, list[str]]:
    return {name: in_tokens(tokens, new_id) for name, tokens in meanings.items()}


def _in_token(token: str, new_id: NewId) -> str:
    model, pk = token.split("-")
    return f"{model}-{new_id(f'{_APPS[model]}.{model}', int(pk))}"


def in_aspects(aspects: list[str], new_id: NewId) -> list[str]:
    def renumbered(row: re.Match[str]) -> str:
        return f"{row[1]}:{new_id(row[1], int(row[2]))}:"

    return sorted(re.sub(r"^(\w+\.\w+):(\d+):", renumbered, one) for one in aspects)


def in_identities(identities: dict[str, Any], new_id: NewId) -> dict[str, Any]:
    return {place: [new_id(CHARACTER, pk), is_npc] for place, (pk, is_npc) in identities.items()}


def in_seat_list(ids: str, new_id: NewId) -> str:
    return seat_list(new_id("campaigns.seat", pk) for pk in seats_in(ids))
