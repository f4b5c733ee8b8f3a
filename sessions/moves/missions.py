"""Missions and their sessions."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Status
from characters.models.character import LIVING
from sessions.engine.move import Move, logged, thing
from sessions.models import Entry, Kind, Mission, Reinforcement, Session
from sessions.moves import combat
from sessions.moves.pools import set_pool
from sessions.rules.pool import Pool


@logged
def start(move: Move, *, title: str = "", objective: str = "", draft: Mission | None = None) -> Entry:
    if move.mission:
        raise ValidationError(_("A mission is already under way."))
    squad = move.squad()
    if not squad:
        raise ValidationError(_("The squad is empty: recruit somebody first."))
    number, pool = move.campaign.missions.exclude(status=Mission.Status.DRAFT).count() + 1, Pool.of(len(squad))
    running = {"status": Mission.Status.RUNNING.value, "number": number, "squad_size": len(squad), "pot": pool.pot}
    move.change(move.campaign, in_realms=False)
    if draft:
        move.mission = move.change(move.fetch(draft), **running)
    else:
        move.mission = move.add(
            Mission(campaign=move.campaign, title=title or _("Mission %s") % number, objective=objective, **running)
        )
    title, objective = move.mission.title, move.mission.objective
    move.session = move.add(Session(mission=move.mission, number=1, opened_at=move.now))
    return move.log(
        Kind.MISSION_STARTED,
        squad,
        title=title,
        objective=objective,
        squad=[character.name for character in squad],
        pot_after=pool.pot,
        cemetery_after=0,
    )


@logged
def edit(move: Move, /, *, mission: Mission, seen: Mapping[str, Any] | None = None, **orders: str) -> Entry:
    """`orders` are any of the title, the objective and the briefing."""
    mission = move.edit(mission, seen, **orders)
    return move.log(Kind.MISSION_EDITED, secret=mission.is_draft, title=mission.title, objective=mission.objective)


@logged
def close_session(move: Move) -> Entry:
    move.check_no_open_action()
    session = move.change(move.open_session(), is_open=False)
    return move.log(Kind.SESSION_CLOSED, number=session.number)


@logged
def open_session(move: Move, *, refill: bool) -> Entry:
    mission = move.running_mission()
    if move.session:
        raise ValidationError(_("A session is already open."))
    previous = mission.sessions.latest("number")
    move.rely_on(thing(previous, "is_open"))
    move.session = move.add(Session(mission=mission, number=previous.number + 1, opened_at=move.now))
    pool = set_pool(move, mission, Pool(mission.pool.size) if refill else mission.pool)
    return move.log(Kind.SESSION_OPENED, number=move.session.number, refill=refill, **pool)


@logged
def end(move: Move, *, outcome: str) -> Entry:
    mission = move.running_mission()
    move.check_no_open_action()
    survivors = move.squad()
    _check_outcome(outcome, wiped_out=not survivors and mission.deaths.exists())
    if encounter := move.encounter():
        combat.disengage(move, encounter)
    for request in mission.reinforcements.filter(status__in=Reinforcement.OPEN):
        move.change(request, status=Reinforcement.Status.LAPSED)
    if move.session:
        move.change(move.session, is_open=False)
    move.change(move.campaign, in_realms=True)
    move.change(mission, status=outcome)
    _recover_in_the_realms(move)
    return move.log(
        Kind.MISSION_ENDED,
        survivors,
        title=mission.title,
        outcome=outcome,
        survivors=[character.name for character in survivors],
        deaths=mission.deaths.count(),
    )


def _check_outcome(outcome: str, *, wiped_out: bool) -> None:
    if outcome not in Mission.Status.values or outcome in (Mission.Status.DRAFT, Mission.Status.RUNNING):
        raise ValidationError(_("Say how the mission ends."))
    if wiped_out and outcome != Mission.Status.WIPE_OUT:
        raise ValidationError(_("The whole squad is dead: the mission can only end in a wipe-out."))
    if not wiped_out and outcome == Mission.Status.WIPE_OUT:
        raise ValidationError(_("It is not a wipe-out until the whole squad is dead."))


def _recover_in_the_realms(move: Move) -> None:
    for item in move.campaign.items.filter(uses_spent__gt=0):
        move.change(item, uses_spent=0)
    for character in move.campaign.characters.filter(status__in=(*LIVING, Status.RETIRED)):
        rested = {"uses_spent": 0}
        if not character.is_npc:
            rested |= {
                "physical_health": character.max_physical_health,
                "social_health": character.max_social_health,
            }
        if any(getattr(character, column) != value for column, value in rested.items()):
            move.change(character, **rested)
