"""Missions and their sessions."""

from collections.abc import Callable
from typing import Annotated

from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import ChoiceField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from characters.models import Status
from characters.models.character import LIVING
from core.forms import Line, Paragraphs
from sessions.engine.declaration import declare
from sessions.engine.facts import Bowls, Facts, Prose, Who, always
from sessions.engine.fields import AsShown
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import listed
from sessions.models import Entry, Mission, Reinforcement, Session
from sessions.models.mission import BRIEFING_LENGTH, MAX_SQUAD_SIZE, OBJECTIVE_LENGTH, TITLE_LENGTH
from sessions.moves import combat, extras
from sessions.moves.pools import set_pool
from sessions.rules.pool import Pool

Title = Annotated[str, Line(label=gettext_lazy("Title"), max_length=TITLE_LENGTH)]
Objective = Annotated[str, Paragraphs(label=gettext_lazy("Objective"), max_length=OBJECTIVE_LENGTH)]
Briefing = Annotated[str, Paragraphs(label=gettext_lazy("Briefing"), max_length=BRIEFING_LENGTH)]


class MissionStarted(Bowls, Facts, kind="mission_started", public=always):
    title: str
    objective: Prose
    squad: tuple[Who, ...]

    @property
    def sentence(self) -> str:
        return ngettext(
            "%(squad)s sets out on the mission “%(title)s”.",
            "%(squad)s set out on the mission “%(title)s”.",
            len(self.squad),
        ) % {"squad": listed(self.squad), "title": self.title}


@declare("start-mission")
def start(move: Move, *, title: Title = "", objective: Objective = "", draft: Mission | None = None) -> Entry:
    if move.mission:
        raise ValidationError(_("A mission is already under way."))
    squad = move.squad()
    if not squad:
        raise ValidationError(_("The squad is empty: recruit somebody first."))
    if len(squad) > MAX_SQUAD_SIZE:  # 1.0.0 let it grow.
        sizes = {"size": len(squad), "most": MAX_SQUAD_SIZE}
        raise ValidationError(
            _("The squad has %(size)s members, and a mission takes %(most)s. Send some on leave.") % sizes
        )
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
        MissionStarted(title=title, objective=objective, squad=Who.all(squad), pot_after=pool.pot, cemetery_after=0)
    )


class MissionEdited(Facts, kind="mission_edited", public=always):
    title: str
    objective: Prose

    @property
    def sentence(self) -> str:
        return _("The orders for “%(title)s” are amended.") % vars(self)


@declare("edit-mission")
def edit(
    move: Move,
    *,
    mission: Mission,
    title: Title,
    objective: Objective = "",
    briefing: Briefing = "",
    seen: AsShown = None,
) -> Entry:
    mission = move.edit(mission, seen, title=title, objective=objective, briefing=briefing)
    return move.log(MissionEdited(title=mission.title, objective=mission.objective), secret=mission.is_draft)


# Called after the commit that ends a session or a mission. A server puts its backup here.
AFTER_A_SESSION: list[Callable[[], None]] = []


def _after_a_session() -> None:
    for call in AFTER_A_SESSION:
        transaction.on_commit(call, robust=True)


class SessionClosed(Facts, kind="session_closed", public=always):
    number: int

    @property
    def sentence(self) -> str:
        return _("Session %(number)s is adjourned.") % vars(self)


@declare("close-session")
def close_session(move: Move) -> Entry:
    move.check_no_open_action()
    session = move.change(move.open_session(), is_open=False)
    _after_a_session()
    return move.log(SessionClosed(number=session.number))


class SessionOpened(Bowls, Facts, kind="session_opened", public=always):
    number: int
    refill: bool

    @property
    def sentence(self) -> str:
        if self.refill:
            return _("Session %(number)s opens with a refilled Pot.") % vars(self)
        return _("Session %(number)s opens with the bowls as they were left.") % vars(self)


@declare("open-session")
def open_session(move: Move, *, refill: bool) -> Entry:
    mission = move.running_mission()
    if move.session:
        raise ValidationError(_("A session is already open."))
    previous = mission.sessions.latest("number")
    move.rely_on(aspect(previous, "is_open"))
    move.session = move.add(Session(mission=mission, number=previous.number + 1, opened_at=move.now))
    pool = set_pool(move, mission, Pool(mission.pool.size) if refill else mission.pool)
    return move.log(SessionOpened(number=move.session.number, refill=refill, **pool))


class MissionEnded(Facts, kind="mission_ended", public=always):
    title: str
    outcome: Mission.Status
    survivors: tuple[Who, ...]
    deaths: int
    # After a wipe-out: the members who were not there, and live on.
    on_leave: tuple[Who, ...] = ()

    @property
    def sentence(self) -> str:
        if self.on_leave:
            return ngettext(
                "Everybody in the field is dead. So ends the mission “%(title)s”. %(names)s, on leave, lives on.",
                "Everybody in the field is dead. So ends the mission “%(title)s”. %(names)s, on leave, live on.",
                len(self.on_leave),
            ) % {"title": self.title, "names": listed(self.on_leave)}
        return {
            Mission.Status.SUCCESS: _("The mission “%(title)s” is accomplished."),
            Mission.Status.FAILURE: _("The mission “%(title)s” has failed."),
            Mission.Status.WIPE_OUT: _("The whole squad is dead. So ends the mission “%(title)s”."),
            Mission.Status.GIVEN_UP: _("The squad gives up the mission “%(title)s”, and lives."),
        }[self.outcome] % vars(self)


@declare("end-mission")
def end(move: Move, *, outcome: Annotated[str, ChoiceField(choices=Mission.Status.choices)]) -> Entry:
    mission = move.running_mission()
    move.check_no_open_action()
    survivors, on_leave = move.squad(), Who.all(move.campaign.characters.filter(status=Status.ABSENT))
    _check_outcome(outcome, wiped_out=not survivors and mission.deaths.exists(), has_others=bool(on_leave))
    extras.dismiss_those_who_fled(move)
    if encounter := move.encounter():
        combat.disengage(move, encounter)
    for request in mission.reinforcements.filter(status__in=Reinforcement.OPEN):
        move.change(request, status=Reinforcement.Status.LAPSED)
    if move.session:
        move.change(move.session, is_open=False)
    move.change(move.campaign, in_realms=True)
    move.change(mission, status=outcome)
    _recover_in_the_realms(move)
    _after_a_session()
    ended = MissionEnded(
        title=mission.title,
        outcome=Mission.Status(outcome),
        survivors=Who.all(survivors),
        deaths=mission.deaths.count(),
    )
    if on_leave and outcome == Mission.Status.WIPE_OUT:
        ended = ended.model_copy(update={"on_leave": on_leave})
    return move.log(ended)


def _check_outcome(outcome: str, *, wiped_out: bool, has_others: bool) -> None:
    """House rule: a member on leave is alive, so with one the GM may choose any outcome."""
    if outcome not in Mission.Status.values or outcome in (Mission.Status.DRAFT, Mission.Status.RUNNING):
        raise ValidationError(_("Say how the mission ends."))
    if wiped_out and not has_others and outcome != Mission.Status.WIPE_OUT:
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
