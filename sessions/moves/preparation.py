"""What the GM gets ready ahead: drafted missions and planned encounters."""

from collections.abc import Sequence
from typing import Annotated

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character
from core.errors import Stale
from core.text import fold
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, never
from sessions.engine.fields import AsShown
from sessions.engine.move import Move, aspect
from sessions.models import Entry, Mission, Plan
from sessions.moves.missions import Briefing, Objective, Title
from sessions.moves.npcs import CombatDice, CombatName, NpcName, Numbers, Score, cast_of, file_plain_npc, send_cast
from sessions.moves.recruits import MAX_AT_ONCE

# House rule: an NPC made in a tap has this in everything, like an ordinary guard.
USUAL_SCORE = 2

NewNumber = Annotated[int, IntegerField(label=gettext_lazy("How many"), min_value=1, max_value=MAX_AT_ONCE)]


class Drafted(Facts, kind="drafted", public=never):
    title: str
    dropped: bool

    @property
    def sentence(self) -> str:
        if self.dropped:
            return _("The draft “%(title)s” is thrown away.") % vars(self)
        return _("The mission “%(title)s” is drafted.") % vars(self)


@declare("draft")
def draft(move: Move, *, title: Title, objective: Objective = "", briefing: Briefing = "") -> Entry:
    mission = Mission(campaign=move.campaign, status=Mission.Status.DRAFT, number=0, squad_size=1, pot=0)
    mission.title, mission.objective, mission.briefing = title, objective, briefing
    move.add(mission)
    return move.log(Drafted(title=title, dropped=False))


@declare("drop-draft")
def drop_draft(move: Move, *, mission: Mission) -> Entry:
    mission = move.fetch(mission)
    if not mission.is_draft:
        raise Stale
    for one in mission.plans.all():
        _rely_on_cast(move, move.change(one, void=True))
    move.change(mission, void=True)
    return move.log(Drafted(title=mission.title, dropped=True))


class Planned(Facts, kind="planned", public=never):
    encounter: str
    dropped: bool

    @property
    def sentence(self) -> str:
        if self.dropped:
            return _("The encounter “%(encounter)s” is called off.") % vars(self)
        return _("The encounter “%(encounter)s” is planned.") % vars(self)


@declare("plan")
def plan(
    move: Move,
    *,
    mission: Mission,
    name: CombatName,
    npcs: Sequence[Character] = (),
    numbers: Numbers = (),
    dice: CombatDice = None,
    new_name: NpcName = "",
    new_number: NewNumber = 1,
    new_score: Score = USUAL_SCORE,
) -> Entry:
    cast = _cast(move, npcs, numbers, new_name, new_number, new_score)
    move.add(Plan(mission=move.fetch(mission), name=name, cast=cast, dice=dice))
    return move.log(Planned(encounter=name, dropped=False))


class PlanEdited(Facts, kind="plan_edited", public=never):
    encounter: str

    @property
    def sentence(self) -> str:
        return _("The encounter “%(encounter)s” is amended.") % vars(self)


@declare("edit-plan")
def edit_plan(
    move: Move,
    *,
    plan: Plan,
    name: CombatName,
    npcs: Sequence[Character] = (),
    numbers: Numbers = (),
    dice: CombatDice = None,
    new_name: NpcName = "",
    new_number: NewNumber = 1,
    new_score: Score = USUAL_SCORE,
    seen: AsShown = None,
) -> Entry:
    cast = _cast(move, npcs, numbers, new_name, new_number, new_score)
    _rely_on_cast(move, move.fetch(plan))
    plan = move.edit(plan, seen, name=name, cast=cast, dice=dice)
    return move.log(PlanEdited(encounter=plan.name))


def _cast(
    move: Move, npcs: Sequence[Character], numbers: Sequence[int], new_name: str, new_number: int, new_score: int
) -> list[list[int]]:
    """With a `new_name`, it includes an NPC made for the occasion, who has the same score in everything."""
    if new_name:
        if any(fold(npc.name) == fold(new_name) for npc in npcs):
            raise ValidationError(_("“%s” already exists.") % new_name)
        newcomer, _entry = file_plain_npc(move, new_name, new_score)
        npcs, numbers = [newcomer, *npcs], [new_number, *numbers]
    return [[move.fetch(npc).pk, number] for npc, number in cast_of(npcs, numbers)]


def _rely_on_cast(move: Move, plan: Plan) -> None:
    """Without this, undo could bring back a plan whose NPC has been shredded since."""
    move.rely_on(*(aspect(Character(pk=pk), "void") for pk, _number in plan.cast))


@declare("drop-plan")
def drop_plan(move: Move, *, plan: Plan) -> Entry:
    plan = move.change(move.fetch(plan), void=True)
    _rely_on_cast(move, plan)
    return move.log(Planned(encounter=plan.name, dropped=True))


@declare("start-plan")
def start_plan(move: Move, *, plan: Plan) -> Entry:
    plan = move.fetch(plan)
    if not plan.cast:
        raise ValidationError(_("“%s” has no NPC yet. Choose them on the mission's page.") % plan.name)
    on_file = move.campaign.characters.filter(is_npc=True).in_bulk([pk for pk, _number in plan.cast])
    if any(pk not in on_file for pk, _number in plan.cast):
        raise ValidationError(_("An NPC of this encounter has been shredded since. Plan it again."))
    return send_cast(move, [(on_file[pk], number) for pk, number in plan.cast], plan.name, plan.dice)
