"""Reads a table once, secrets included, in a number of queries that does not grow with the squad or the log."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from campaigns.models import Campaign
from campaigns.value import CampaignValue
from characters.models import Character, Item, Status
from characters.models.character import LIVING
from core.models import token_of
from core.prepared import first, prepared
from sessions.engine import lines
from sessions.engine.facts import Group
from sessions.engine.lines import LogLine
from sessions.models import Action, Death, Entry, Mission, Reinforcement, Session
from sessions.moves.actions import Cancelled
from sessions.moves.calls import who_passed
from sessions.moves.undo import Undone
from sessions.rules.pool import Pool
from story.mentions import Directory, Text
from story.models import Scene
from story.moves.whispers import Whispered
from story.progress import current_scene
from table import scenario
from table.state import RECENT_ENTRIES, LastSession, Table, is_fresh
from table.story_reader import last_session, on_the_screens
from table.story_values import ClockValue, WhisperValue
from table.values import (
    ActionValue,
    DeathValue,
    EncounterValue,
    MissionValue,
    Named,
    Offer,
    SeatValue,
    SessionValue,
    Sheet,
)

# Of those among the recent public ones. More than a page shows, so that a seat still finds those confided to it.
MAX_SECRET_ENTRIES = 100
# What may come between taking an action back and putting it right.
ASIDES = (Group.HEALTH, Group.GEAR, Group.POWER, Group.NOTE, Group.REINFORCEMENT, Group.STORY)


def read(campaign: Campaign, open_sheets: Collection[int] = (), *, with_scenario: bool = False) -> Table:
    """`open_sheets` are characters to read whatever their status. Only the GM's table needs the scenario."""
    missions = {one.pk: one for one in prepared(lambda of: of.missions.order_by("number", "pk"), campaign)}
    last = next((mission for mission in reversed(missions.values()) if not mission.is_draft), None)
    running = last if last and last.is_running else None
    sessions = prepared(_latest_sessions, campaign) if running else []
    encounter = first(lambda of: of.encounters.filter(is_running=True), running) if running else None
    characters = prepared(_characters, campaign, tuple(open_sheets))
    sheets, entries = _sheets(characters), _entries(campaign)
    plain, in_combat = _last_actions(running) if running else (None, None)
    action = next((one for one in (plain, in_combat) if one and one.is_open), None)
    scenes = _scenes(running, with_text=with_scenario) if running else []
    clocks = prepared(lambda of: of.clocks.all(), running) if running else []
    plans = prepared(lambda of: of.plans.values_list("pk", "name"), running) if running else []
    whispers = prepared(lambda of: of.whispers.filter(is_read=False, seat__is_removed=False), campaign)
    noted: list[Mission | Session | Character] = [*([running] if running else []), *sessions, *characters]
    gm_notes = {token_of(row): Text.of(row, "gm_notes") for row in noted}
    shown = on_the_screens(campaign, running, current_scene(scenes), entries)
    played = scenario.read(campaign, running, scenes) if running and with_scenario else scenario.Scenario()
    handouts = [one.dossier.written for one in shown if one.dossier]
    return Table(
        campaign=CampaignValue.of(campaign),
        last_mission=MissionValue.of(last) if last else None,
        pool=running.pool if running else Pool(0),
        squad_size=running.squad_size if running else 0,
        session=SessionValue.of(sessions[0]) if sessions else None,
        encounter=EncounterValue(encounter.pk, encounter.name, encounter.rounds, encounter.pool) if encounter else None,
        action=action,
        passed=frozenset(who_passed(action.pk) if action and action.is_declaring else ()),
        sheets=sheets,
        opponents=tuple(one.badge for one in sheets if one.status == Status.ENGAGED),
        offers=tuple(Offer.of(one) for one in characters if one.is_offered),
        deaths=_deaths(campaign, last, open_sheets),
        entries=entries,
        last_session=_last_session(campaign, missions, sessions, entries),
        shows_odds=True,
        players_see_odds=campaign.players_see_odds,
        shown=shown,
        clocks=tuple(map(ClockValue.of, clocks)),
        whispers=tuple(map(WhisperValue.of, whispers)),
        is_paused=campaign.is_paused,
        screen_invitation=campaign.screen_invitation,
        is_gm=True,
        has_lost_discord=campaign.has_lost_discord,
        drafts=tuple(Named(one.pk, one.title) for one in missions.values() if one.is_draft),
        plans=tuple(Named(*row) for row in plans),
        seats=tuple(map(SeatValue.of, prepared(lambda of: of.present_seats, campaign))),
        scenario=played,
        gm_notes=gm_notes,
        directory=Directory.read(campaign, [*Text.of_lines(entries), *handouts, *gm_notes.values(), *played.texts]),
        to_undo=_to_undo(campaign, entries),
        last_plain_action=plain,
        last_round=in_combat,
        taken_back=_taken_back(running, entries),
    )


def _latest_sessions(campaign: Campaign) -> QuerySet[Session]:
    return Session.objects.filter(mission__campaign=campaign).order_by("-mission__number", "-number")[:2]


def _characters(campaign: Campaign, open_sheets: tuple[int, ...]) -> QuerySet[Character]:
    return campaign.characters.filter(Q(status__in=[*LIVING, Status.ENGAGED]) | Q(pk__in=open_sheets))


def _scenes(mission: Mission, *, with_text: bool) -> list[Scene]:
    if with_text:
        return prepared(lambda of: of.scenes.all(), mission)
    return prepared(lambda of: of.scenes.defer("text"), mission)


def _sheets(characters: list[Character]) -> tuple[Sheet, ...]:
    carried = defaultdict(list)
    for item in prepared(lambda ids: Item.objects.filter(carrier__in=ids), tuple(one.pk for one in characters)):
        carried[item.carrier_id].append(item)
    return tuple(Sheet.read(one, carried[one.pk]) for one in characters)


def _deaths(campaign: Campaign, mission: Mission | None, characters: Collection[int]) -> tuple[DeathValue, ...]:
    def wanted(campaign: Campaign, mission: int, characters: tuple[int, ...]) -> QuerySet[Death]:
        found = Death.objects.filter(Q(mission=mission) | Q(character__in=characters), character__campaign=campaign)
        return found.select_related("character")

    deaths = prepared(wanted, campaign, mission.pk if mission else 0, tuple(characters))
    for death in deaths:
        death.character.campaign = campaign
    requests = Reinforcement.objects.filter(mission=mission).order_by("number") if deaths else []
    latest = {request.death_id: request for request in requests}
    return tuple(DeathValue.read(death, latest.get(death.pk)) for death in deaths)


def _entries(campaign: Campaign) -> tuple[LogLine, ...]:
    """Enough for each viewer to have their latest, however many secrets there are between them."""

    def latest_public(campaign: Campaign) -> "QuerySet[Entry, tuple[Any, ...]]":
        log = Entry.objects.filter(campaign=campaign, secret=False)
        return lines.columns_of(lines.without_told_steps(log.reverse())[:RECENT_ENTRIES])

    def secret_since(campaign: Campaign, sequence: int) -> "QuerySet[Entry, tuple[Any, ...]]":
        log = Entry.objects.filter(campaign=campaign, secret=True, sequence__gt=sequence)
        return lines.columns_of(log.reverse()[:MAX_SECRET_ENTRIES])

    public = list(map(lines.recent_line, prepared(latest_public, campaign)))
    oldest = public[-1].sequence if len(public) == RECENT_ENTRIES else 0
    secret = list(map(lines.recent_line, prepared(secret_since, campaign, oldest)))
    return tuple(sorted(public + secret, key=lambda line: -line.sequence))


def _last_actions(mission: Mission) -> tuple[ActionValue | None, ActionValue | None]:
    """The last plain one, and the last round."""
    plain = first(lambda of: of.actions.filter(encounter=None).order_by("-pk")[:1], mission)
    fought = first(lambda of: of.actions.filter(encounter__isnull=False).order_by("-pk")[:1], mission)
    return ActionValue.of(plain) if plain else None, ActionValue.of(fought) if fought else None


def _last_session(
    campaign: Campaign, missions: dict[int, Mission], sessions: list[Session], entries: tuple[LogLine, ...]
) -> LastSession | None:
    closed = next((session for session in sessions if not session.is_open), None)
    public = tuple(line for line in entries if not line.secret)
    if closed is None or (sessions[0].is_open and not is_fresh(SessionValue.of(sessions[0]), public)):
        return None
    closed.mission = missions[closed.mission_id]
    return last_session(campaign, closed)


def _to_undo(campaign: Campaign, entries: tuple[LogLine, ...]) -> LogLine | None:
    """Not a player's whisper, which may have come just before the GM's tap. The log's page can undo one."""
    if entries and entries[0].can_be_undone and entries[0].kind != Whispered.kind:
        return entries[0]
    log = Entry.objects.filter(campaign=campaign).in_force().exclude(kind=Whispered.kind, by_seat__isnull=False)
    return next(iter(lines.read_whole(log.reverse()[:1])), None)


def _taken_back(mission: Mission | None, entries: tuple[LogLine, ...]) -> ActionValue | None:
    line = next((one for one in entries if one.facts.group not in ASIDES), None)
    if not (mission and line):
        return None
    if isinstance(latest := line.facts, Cancelled):
        wanted = Q(pk=line.action_id)
    elif isinstance(latest, Undone):
        wanted = Q(void=True, entries__sequence__in=latest.undoes)
    else:
        return None
    found = Action._base_manager.filter(wanted, mission=mission).first()
    return ActionValue.of(found) if found else None
