"""What the GM gets ready between sessions: drafts, planned encounters, the bestiary and awards."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.bestiary import starter_bestiary
from characters.models import Character, Status
from characters.rules import STARTING_CAPACITY
from core.errors import Stale, Unchanged
from sessions.engine.move import Move, logged, thing
from sessions.models import Entry, Kind, Mission, Plan
from sessions.moves import combat, roster
from sessions.moves.sheets import add_griffes


@logged
def draft(move: Move, *, title: str, objective: str = "", briefing: str = "") -> Entry:
    mission = Mission(campaign=move.campaign, status=Mission.Status.DRAFT, number=0, squad_size=1, pot=0)
    mission.title, mission.objective, mission.briefing = title, objective, briefing
    move.add(mission)
    return move.log(Kind.DRAFTED, secret=True, title=title, dropped=False)


@logged
def drop_draft(move: Move, *, mission: Mission) -> Entry:
    mission = move.fetch(mission)
    if not mission.is_draft:
        raise Stale
    for one in mission.plans.all():
        move.change(one, void=True)
    move.change(mission, void=True)
    return move.log(Kind.DRAFTED, secret=True, title=mission.title, dropped=True)


@logged
def plan(
    move: Move, *, mission: Mission, name: str, cast: Sequence[tuple[Character, int]], dice: int | None = None
) -> Entry:
    """`cast` says how many of each NPC."""
    if not cast or not all(npc.is_npc for npc, _number in cast):
        raise ValidationError(_("Pick at least one NPC."))
    move.add(
        Plan(
            mission=move.fetch(mission),
            name=name,
            cast=[[move.fetch(npc).pk, number] for npc, number in cast],
            dice=dice,
        )
    )
    return move.log(Kind.PLANNED, secret=True, encounter=name, dropped=False)


@logged
def drop_plan(move: Move, *, plan: Plan) -> Entry:
    plan = move.change(move.fetch(plan), void=True)
    return move.log(Kind.PLANNED, secret=True, encounter=plan.name, dropped=True)


@logged
def start_plan(move: Move, *, plan: Plan) -> Entry:
    plan = move.fetch(plan)
    on_file = move.campaign.characters.filter(is_npc=True).in_bulk([pk for pk, _number in plan.cast])
    if any(pk not in on_file for pk, _number in plan.cast):
        raise ValidationError(_("An NPC of this encounter has been shredded since. Plan it again."))
    return send_in(move, cast=[(on_file[pk], number) for pk, number in plan.cast], name=plan.name, dice=plan.dice)


@logged
def send_in(move: Move, *, cast: Sequence[tuple[Character, int]], name: str = "", dice: int | None = None) -> Entry:
    """An NPC who is free goes in person. The bestiary, the fallen and any number above one give copies."""
    npcs = []
    for npc, number in cast:
        npc = move.fetch(npc)
        in_person = [npc] if npc.status == Status.RESERVE and not npc.in_bestiary else []
        npcs += in_person + (roster.copies_of(move, npc, number - len(in_person)) if number > len(in_person) else [])
    return combat.engage(move, npcs=npcs, name=name, dice=dice)


@logged
def stock_bestiary(move: Move) -> Entry:
    known = set(move.campaign.characters.filter(in_bestiary=True).values_list("name", flat=True))
    sheets = [sheet for sheet in starter_bestiary() if sheet["name"] not in known]
    if not sheets:
        raise Unchanged
    return roster.log_prepared(
        move, [roster.open_file(move, (), is_npc=True, in_bestiary=True, **sheet) for sheet in sheets]
    )


@logged
def award(
    move: Move, *, characters: Sequence[Character], points: int = 0, capacity: int = 0, griffes: int = 0, rank: str = ""
) -> Entry:
    """House rule. Each of the characters gets all of it. Negative points or capacity mend a mistake."""
    if not move.campaign.in_realms:
        raise ValidationError(_("Points and capacity are awarded between missions (house rule)."))
    characters = list(dict.fromkeys(map(move.fetch, characters)))
    if not characters or griffes < 0 or not (points or capacity or griffes or rank):
        raise ValidationError(_("Pick somebody, and something to give them."))
    for one in characters:
        one.check_alive()
        if -points > one.points_to_spend:
            raise ValidationError(
                _("Only unspent points can be taken back, and %(name)s has %(points)s.")
                % {"name": one.name, "points": one.points_to_spend}
            )
        if one.carry_capacity + capacity < STARTING_CAPACITY:
            raise ValidationError(_("Carrying capacity starts at %s.") % STARTING_CAPACITY)
        move.touch(thing(one, "scores"), thing(one, "load"))
        move.change(
            one,
            awarded_points=one.awarded_points + points,
            carry_capacity=one.carry_capacity + capacity,
            rank=rank or one.rank,
        )
        if griffes:
            add_griffes(move, one, griffes)
    return move.log(
        Kind.AWARD,
        characters,
        names=[one.name for one in characters],
        points=points,
        capacity=capacity,
        griffes=griffes,
        rank=rank,
    )
