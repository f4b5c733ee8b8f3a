"""The table from one player's seat."""

from dataclasses import dataclass

from campaigns.access import Role, Viewer
from campaigns.models import Seat
from characters.models import Character, Status
from sessions.models import Death
from sessions.rules.action import UNROLLED
from table.state import Playable, Table


@dataclass(frozen=True)
class Own:
    """One of the player's characters, and what it can do now."""

    character: Character
    may_declare: bool
    # Its place in the order, or 0.
    rank: int
    to_roll: int
    playables: list[Playable]

    @property
    def has_a_turn(self) -> bool:
        return bool(self.may_declare or self.to_roll or self.playables)


@dataclass(frozen=True)
class SeatView:
    name: str
    mine: list[Own]
    waiting: list[Death]
    # For a player with nobody in play: the character that they have ready in the reserve.
    ready: Character | None

    @property
    def has_a_turn(self) -> bool:
        return any(one.has_a_turn for one in self.mine)


def seen_from(table: Table, seat: Seat) -> SeatView:
    mine = [_own(table, one) for one in table.squad + table.absent if one.seat_id == seat.pk]
    reserve = Character.visible_to(Viewer(table.campaign, Role.PLAYER, seat)).filter(status=Status.RESERVE)
    waiting = [death for death in table.waiting if death.character.seat_id == seat.pk]
    return SeatView(seat.name, mine, waiting, None if mine else reserve.first())


def _own(table: Table, character: Character) -> Own:
    dealt = table.roll.squad.dealt if table.roll else []
    hands = {hand.character: (rank, dice) for rank, (hand, dice) in enumerate(dealt, 1)}
    rank, dice = hands.get(character.pk, (0, []))
    may_declare = bool(table.action and table.action.is_declaring) and character.status == Status.SQUAD
    to_roll = sum(face == UNROLLED for _position, face in dice)
    return Own(character, may_declare, rank, to_roll, table.playable(character.pk))
