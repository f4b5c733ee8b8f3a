"""Death, and the paperwork for a replacement."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.rules import NEWCOMER_SOCIAL_HEALTH
from sessions.engine.move import Move, logged, thing
from sessions.models import Death, Entry, Kind, Reinforcement
from sessions.moves.sheets import claim_name


@logged
def die(move: Move, *, character: Character, cause: str = "", epitaph: str = "") -> Entry:
    character = move.fetch(character)
    character.check_alive()
    if character.status != Status.SQUAD:
        raise ValidationError(_("%s is not at the table.") % character.name)
    move.change(character, status=Status.DEAD, physical_health=0)
    move.add(Death(character=character, mission=move.mission, cause=cause, epitaph=epitaph))
    move.touch("squad")
    claim_name(move, character)
    return move.log(Kind.DEATH, [character], name=character.name, cause=cause, epitaph=epitaph)


@logged
def write_epitaph(
    move: Move, *, death: Death, cause: str = "", epitaph: str = "", seen: Mapping[str, Any] | None = None
) -> Entry:
    """The right words often come after the death."""
    death = move.edit(death, seen, cause=cause, epitaph=epitaph)
    return move.log(
        Kind.EPITAPH, [death.character], name=death.character.name, cause=death.cause, epitaph=death.epitaph
    )


@logged
def request(move: Move, *, death: Death) -> Entry:
    """The mission's first request is granted as it is sent."""
    death = move.fetch(death)
    earlier = death.latest_request
    move.rely_on(*([thing(earlier, "status")] if earlier else []))
    filed = move.add(Reinforcement(death=death))
    move.rely_on(thing(move.squad()[0], "status"))
    move.touch("requests")
    return move.log(
        Kind.REQUEST,
        [death.character],
        replaces=death.character.name,
        number=filed.number,
        guaranteed=filed.is_guaranteed,
    )


@logged
def answer(move: Move, *, request: Reinforcement, granted: bool) -> Entry:
    request = move.fetch(request)
    status = Reinforcement.Status.GRANTED if granted else Reinforcement.Status.REFUSED
    if request.status == status:
        raise ValidationError(_("The Realms have already dealt with this request."))
    move.change(request, status=status)
    dead = request.death.character
    return move.log(Kind.ANSWER, [dead], replaces=dead.name, number=request.number, granted=granted)


@logged
def arrive(move: Move, *, request: Reinforcement, newcomer: Character) -> Entry:
    request, newcomer = move.fetch(request), move.fetch(newcomer)
    if newcomer.is_npc or newcomer.status != Status.RESERVE:
        raise ValidationError(_("%s is not in the reserve.") % newcomer.name)
    dead = request.death.character
    move.rely_on(thing(newcomer, "scores"))
    move.change(
        newcomer,
        status=Status.SQUAD,
        social_health=NEWCOMER_SOCIAL_HEALTH,
        player=newcomer.player or dead.player,
        seat_id=newcomer.seat_id or dead.seat_id,
    )
    move.change(request, status=Reinforcement.Status.ARRIVED, newcomer=newcomer)
    move.touch("squad")
    return move.log(
        Kind.REINFORCEMENT, [newcomer, dead], name=newcomer.name, family=newcomer.family, replaces=dead.name
    )
