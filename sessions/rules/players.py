"""Whose character is whose. A player is known by their seat or, on paper, by the name on the sheet."""

from typing import Protocol

from core.text import fold


class Played(Protocol):
    @property
    def seat_id(self) -> int | None: ...
    @property
    def player(self) -> str: ...


def is_played_by(character: Played, seat_id: int | None, player: str) -> bool:
    if character.seat_id and seat_id:
        return character.seat_id == seat_id
    return bool(player) and fold(character.player) == fold(player)


def have_one_player(one: Played, other: Played) -> bool:
    return is_played_by(one, other.seat_id, other.player)
