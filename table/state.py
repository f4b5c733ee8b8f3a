"""The state of a table. `reader` makes it whole, and `secrets.seen_by` gives what one viewer sees of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from campaigns.value import CampaignValue
from characters.models import Status
from core.prose import Linked
from core.text import fold
from review.recap.past import Past
from sessions.engine.lines import LogLine
from sessions.models import Reinforcement
from sessions.moves.actions import Settled
from sessions.moves.combat import Engaged
from sessions.moves.deaths import Answered, Arrived, Died, Requested
from sessions.rules.action import Roll
from sessions.rules.players import have_one_player, is_played_by
from sessions.rules.pool import Pool
from story.mentions import Directory, Text
from table.scenario import Scenario
from table.story_values import ClockValue, Shown, WhisperValue
from table.values import (
    ActionValue,
    Badge,
    DeathValue,
    EncounterValue,
    MissionValue,
    Named,
    Offer,
    SeatValue,
    SessionValue,
    Sheet,
)

RECENT_ENTRIES = 24


@dataclass(frozen=True)
class LastSession:
    mission: MissionValue
    session: SessionValue
    past: Past
    # The slide of its recap that is on the room's screen, from 1, and the pictures that slides may show.
    slide: int = 0
    shown: tuple[Shown, ...] = ()
    dead: tuple[Badge, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Table:
    campaign: CampaignValue
    # The one under way or, in the Realms, the one before.
    last_mission: MissionValue | None
    pool: Pool
    squad_size: int
    # The running mission's latest, open or not.
    session: SessionValue | None
    encounter: EncounterValue | None
    # The one whose dice are on the table.
    action: ActionValue | None
    # Those who have said that they sit out its call.
    passed: frozenset[int]
    # The living, the NPCs in the fight, and those whose sheet somebody has open.
    sheets: tuple[Sheet, ...]
    opponents: tuple[Badge, ...]
    # The ready-made characters that a player may pick.
    offers: tuple[Offer, ...]
    # Those of the last mission, and of the open sheets.
    deaths: tuple[DeathValue, ...]
    # Newest first.
    entries: tuple[LogLine, ...]
    # From its end until play begins in the next one.
    last_session: LastSession | None
    shows_odds: bool
    players_see_odds: bool
    # What is on the screens and the phones, newest first.
    shown: tuple[Shown, ...]
    # The running mission's.
    clocks: tuple[ClockValue, ...]
    # Those that are not answered or put away yet, oldest first.
    whispers: tuple[WhisperValue, ...]
    is_paused: bool
    # The invitation's path while the room's screen shows it. Only GMs and that screen get it.
    screen_invitation: str

    # The GM's alone. A new secret goes here, where players get the default.
    is_gm: bool = False
    has_lost_discord: bool = False
    drafts: tuple[Named, ...] = ()
    plans: tuple[Named, ...] = ()
    seats: tuple[SeatValue, ...] = ()
    scenario: Scenario = field(default_factory=Scenario)
    # By the token of their subject, as in "mission-3".
    gm_notes: Mapping[str, Text] = field(default_factory=dict)
    # What the names in the table's texts stand for, and the GM's own texts with their links.
    directory: Directory = field(default_factory=Directory)
    linked: Mapping[Text, Linked] = field(default_factory=dict)
    to_undo: LogLine | None = None
    last_plain_action: ActionValue | None = None
    last_round: ActionValue | None = None
    # The action that has just been cancelled or undone, which the GM may want to put right.
    taken_back: ActionValue | None = None

    def notes_on(self, token: str) -> Linked:
        return self.linked[self.gm_notes[token]]

    @property
    def mission(self) -> MissionValue | None:
        return None if self.campaign.in_realms else self.last_mission

    @property
    def is_in_session(self) -> bool:
        return bool(self.session and self.session.is_open)

    @property
    def roll(self) -> Roll | None:
        return self.action.roll if self.action else None

    @property
    def last_action(self) -> ActionValue | None:
        return max(filter(None, [self.last_plain_action, self.last_round]), key=lambda one: one.pk, default=None)

    def threshold(self, difficulty: str) -> int:
        return self.campaign.house.threshold(difficulty, self.squad_size)

    # People

    def having(self, status: Status, *, is_npc: bool = False) -> tuple[Sheet, ...]:
        return tuple(one for one in self.sheets if one.status == status and one.is_npc == is_npc)

    def sheet(self, pk: int | None) -> Sheet | None:
        return next((one for one in self.sheets if one.pk == pk), None)

    @cached_property
    def squad(self) -> tuple[Sheet, ...]:
        return self.having(Status.SQUAD)

    @property
    def absent(self) -> tuple[Sheet, ...]:
        return self.having(Status.ABSENT)

    @property
    def reserve(self) -> tuple[Sheet, ...]:
        return self.having(Status.RESERVE)

    @property
    def npcs(self) -> tuple[Sheet, ...]:
        return self.having(Status.ENGAGED, is_npc=True)

    def characters_of(self, seat_id: int) -> list[Sheet]:
        """Those that it plays, in the squad or on leave."""
        return [one for one in self.squad + self.absent if one.seat_id == seat_id]

    def spare_of(self, seat_id: int) -> Sheet | None:
        """The one that it has ready in the reserve."""
        return next((one for one in self.reserve if one.seat_id == seat_id), None)

    @property
    def passed_names(self) -> tuple[str, ...]:
        return tuple(one.name for one in self.squad if one.pk in self.passed)

    def death_of(self, pk: int | None) -> DeathValue | None:
        return next((death for death in self.deaths if death.character.pk == pk), None)

    @property
    def losses(self) -> tuple[DeathValue, ...]:
        return tuple(death for death in self.deaths if self.last_mission and death.mission_id == self.last_mission.pk)

    @cached_property
    def waiting(self) -> tuple[DeathValue, ...]:
        """The dead of this mission who have not been replaced."""
        return tuple(
            death
            for death in (self.losses if self.mission else ())
            if not death.latest_request or death.latest_request.status != Reinforcement.Status.ARRIVED
        )

    def waiting_of(self, seat_id: int, player: str) -> list[DeathValue]:
        """A seat's own, counting one that its player lost on paper, before taking the seat."""
        return [death for death in self.waiting if is_played_by(death.character, seat_id, player)]

    def is_a_reinforcement(self, one: Sheet) -> bool:
        """Whether it is the next character of a player who is dead, and so cannot just join."""
        return one.status == Status.RESERVE and any(have_one_player(one, death.character) for death in self.waiting)

    def asker_for(self, death: DeathValue) -> str:
        """The name of the living member who wants to signal the Realms for it."""
        return next((one.name for one in self.squad + self.absent if one.pk == death.asker_id), "")

    @property
    def next_request_is_guaranteed(self) -> bool:
        return not any(death.latest_request for death in self.losses)

    @property
    def is_wiped_out(self) -> bool:
        """Those in the field, that is: members on leave may be left."""
        return bool(self.mission and self.losses) and not self.squad

    @property
    def seats_without_a_character(self) -> list[tuple[SeatValue, Sheet]]:
        """Players with nobody in play, each with the character that they made or whose sheet has their name."""
        return [
            (seat, one)
            for seat in self._idle_seats
            for one in self.reserve + self.squad
            if one.seat_id == seat.pk
            or (not one.seat_id and one.status == Status.SQUAD and fold(one.player) == fold(seat.name))
        ]

    @property
    def empty_handed_seats(self) -> tuple[SeatValue, ...]:
        """Players with no character at all (0 in `dismissed`), whom the GM has not dismissed."""
        offered = {seat for seat, _one in self.seats_without_a_character}
        return tuple(seat for seat in self._idle_seats if seat not in offered and 0 not in seat.dismissed)

    @property
    def _idle_seats(self) -> list[SeatValue]:
        busy = {one.seat_id for one in self.squad + self.absent}
        return [seat for seat in self.seats if seat.pk not in busy and not self.waiting_of(seat.pk, seat.name)]

    # What has just happened

    @property
    def result(self) -> LogLine | None:
        """The roll just settled, for as long as only its damage and secrets, such as a whisper, have followed."""
        in_force = (line for line in self.entries if line.can_be_undone)
        latest = next((line for line in in_force if not (line.facts.is_aftermath or line.secret)), None)
        return latest if latest and isinstance(latest.facts, Settled) else None

    @property
    def news(self) -> LogLine | None:
        """The death, the Realms' answer or the arrival that has just happened."""
        latest = next((line for line in self.entries if line.can_be_undone), None)
        facts = latest and latest.facts
        is_news = isinstance(facts, Died | Answered | Arrived) or (isinstance(facts, Requested) and facts.guaranteed)
        return latest if is_news else None

    @property
    def newcomer(self) -> Badge | None:
        """The reinforcement whose arrival is the news."""
        facts = self.news and self.news.facts
        sheet = self.sheet(facts.name.id) if isinstance(facts, Arrived) else None
        return sheet.badge if sheet else None


def is_fresh(session: SessionValue, entries: tuple[LogLine, ...]) -> bool:
    """Until a roll or a fight. Not a picture: a GM may put one up while people sit down."""
    own = [line for line in entries if line.session_id == session.pk]
    return len(own) < RECENT_ENTRIES and not any(line.action_id or isinstance(line.facts, Engaged) for line in own)
