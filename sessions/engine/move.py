"""The frame around every write: one transaction, the campaign's lock, the request key, and what undo will need."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from random import Random, SystemRandom
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic_core import to_jsonable_python

from campaigns.access import Viewer
from campaigns.models import Campaign
from characters.models import Character, Status
from core.columns import values_of
from core.errors import Conflict, Stale, Unchanged
from core.prepared import first, prepared
from sessions.engine import search
from sessions.engine.facts import Facts
from sessions.models import Action, Encounter, Entry, Mission, Reversal, Session

M = TypeVar("M", bound=models.Model)

# Whoever handles a row counts on these columns: it exists, it is alive or running, it is in these hands.
GUARD_COLUMNS = ("void", "status", "carrier_id", "in_realms")

# Called with a row and the name that it is about to get, so that what refers to it by name can take note.
BEFORE_RENAMING: list[Callable[["Move", models.Model, str], None]] = []


def aspect(row: models.Model, name: str) -> str:
    """Names a column of a row, or something derived such as its load, so that undo can tell who depends on it."""
    return f"{row._meta.label_lower}:{row.pk}:{name}"


def earlier_result(campaign: Campaign, key: str) -> Entry | None:
    # `key__gt` repeats the condition of the unique index, without which SQLite would not use it.
    return first(lambda of, key: of.entries.filter(key=key, key__gt="").order_by(), campaign, key) if key else None


def _latest_session(mission: Mission) -> models.QuerySet[Session]:
    return mission.sessions.order_by("-number")[:1]


class Move:
    """One request to change a campaign.

    Rows go through `fetch`, `watch`, `add`, `change` or `edit`; `log` then records how they differ from before.
    """

    @classmethod
    @contextlib.contextmanager
    def begin(
        cls,
        viewer: Viewer,
        key: str = "",
        *,
        dice: Random | None = None,
        now: datetime | None = None,
        is_quiet: bool = False,
    ) -> Iterator["Move"]:
        """One transaction, holding the campaign's lock. Entries are written as it ends. Only `execute` calls it."""
        with transaction.atomic():
            move = cls(viewer, key, dice or SystemRandom(), now or timezone.now())
            yield move
            if move.entries:
                move._write_entries()
            if not is_quiet:
                move.campaign.announce()  # Even after a repeated request, whose sender is waiting for a push.

    def __init__(self, viewer: Viewer, key: str, dice: Random, now: datetime) -> None:
        self.key, self.dice, self.now = key, dice, now
        self.entries: list[Entry] = []
        # The entries that it undoes.
        self.reversals: list[Entry] = []
        self._rows: dict[tuple[type, int], tuple[Any, dict[str, Any]]] = {}
        self._reads: set[str] = set()
        self._writes: set[str] = set()
        self._about: list[tuple[Entry, int]] = []
        locked = first(lambda pk: Campaign.objects.select_for_update().filter(pk=pk), viewer.campaign.pk)
        if locked is None:
            raise Stale
        self.campaign: Campaign = self.watch(locked)
        self.viewer = replace(viewer, campaign=self.campaign)
        last = first(lambda of: of.entries.order_by("-sequence").values_list("sequence", flat=True)[:1], locked)
        self.next_sequence: int = (last or 0) + 1
        self.mission = first(lambda of: of.missions.filter(status=Mission.Status.RUNNING), locked)
        # What is recorded while a session is adjourned is filed under that session.
        self._last_session = first(_latest_session, self.mission) if self.mission else None
        self.session = self._last_session if self._last_session and self._last_session.is_open else None
        self.earlier_result = earlier_result(self.campaign, key)

    def _write_entries(self) -> None:
        last = self.entries[-1]
        last.key = self.key
        Entry.objects.bulk_create(self.entries)
        Reversal.objects.bulk_create(Reversal(entry=entry, by=last) for entry in self.reversals)
        link = Entry.characters.through
        link.objects.bulk_create(link(entry_id=entry.pk, character_id=pk) for entry, pk in self._about)
        if any(entry.sequence % search.VOLUME == 0 for entry in self.entries):
            search.add_lexicons(self.campaign)

    # Rows

    def fetch(self, row: M) -> M:
        """The row as it is now that the lock is held. The caller's copy may be old."""
        if known := self._rows.get((type(row), row.pk)):
            return known[0]  # type: ignore[no-any-return]
        fresh: Any = first(lambda one: type(one)._default_manager.filter(pk=one.pk), row)
        if fresh is None or self._campaign_id_of(fresh) != self.campaign.pk:
            raise Stale
        return self.watch(fresh)  # type: ignore[no-any-return]

    def watch(self, row: M) -> M:
        """For a row read under the lock."""
        if hasattr(row, "campaign_id"):
            row.campaign = self.campaign  # type: ignore[attr-defined]
        return self._rows.setdefault((type(row), row.pk), (row, values_of(row)))[0]  # type: ignore[no-any-return]

    def add(self, row: M) -> M:
        """Saves a new row, which undo will void."""
        row.save()
        self._rows[type(row), row.pk] = (row, values_of(row) | {"void": True})
        return row

    def change(self, row: M, **values: Any) -> M:
        row = self.watch(row)
        if "name" in values:
            self.before_renaming(row, values["name"])
        for name, value in values.items():
            setattr(row, name, value)
        row.save()
        return row

    def before_renaming(self, row: models.Model, name: str) -> None:
        for take_note in BEFORE_RENAMING:
            take_note(self, row, name)

    def edit(self, row: M, seen: Mapping[str, Any] | None, **wanted: Any) -> M:
        """Writes only what a form changed since it showed `seen`, so that two tabs lose nothing of each other's."""
        row = self.fetch(row)
        if changes := Conflict.merge({column: getattr(row, column) for column in wanted}, seen, wanted):
            return self.change(row, **changes)
        raise Unchanged

    def touch(self, *aspects: str) -> None:
        self._writes.update(aspects)

    def rely_on(self, *aspects: str) -> None:
        self._reads.update(aspects)

    def log(
        self,
        facts: Facts,
        *,
        action: Action | None = None,
        also_about: Iterable[Character] = (),
        secret: bool = False,
        seat_ids: Iterable[int] = (),
    ) -> Entry:
        """The class of `facts` says whether it is public. `secret` keeps it for the GM anyway, and for `seat_ids`."""
        about = {*(who.id for who in facts.about if who.id), *(character.pk for character in also_about)}
        changes = self._take_changes()
        session = self.session or self._last_session
        self.rely_on(*(aspect(row, "void") for row in (self.mission, session) if row))
        entry = Entry(
            campaign=self.campaign,
            sequence=self.next_sequence,
            time=self.now,
            kind=facts.kind,
            secret=secret or not facts.public(map(self._character, about)),
            facts=facts.stored(),
            identities=facts.identities(),
            by_user_id=self.viewer.user_id,
            by_seat=self.viewer.seat,
            mission=self.mission,
            session=session,
            action=action,
            changes=changes,
            writes=sorted(self._writes),
            reads=sorted(self._reads - self._writes),
        )
        entry.seat_ids = list(seat_ids)
        search.index(entry, facts)
        self.entries.append(entry)
        self._about += [(entry, pk) for pk in about]
        self._reads, self._writes = set(), set()
        self.next_sequence += 1
        return entry

    def _character(self, pk: int) -> Character:
        known = self._rows.get((Character, pk))
        return known[0] if known else Character._base_manager.get(pk=pk)

    # The state of the table

    def running_mission(self) -> Mission:
        if self.mission is None:
            raise ValidationError(_("No mission is under way."))
        self.mission = self.watch(self.mission)
        return self.mission

    def open_session(self) -> Session:
        self.running_mission()
        if self.session is None:
            raise ValidationError(_("Open the mission's next session first."))
        self.rely_on(aspect(self.session, "is_open"))
        return self.session

    def encounter(self) -> Encounter | None:
        self.rely_on("encounter")
        found = first(lambda of: of.encounters.filter(is_running=True), self.running_mission())
        return self.watch(found) if found else None

    def running_encounter(self) -> Encounter:
        if encounter := self.encounter():
            return encounter
        raise ValidationError(_("No combat is under way."))

    def has_open_action(self) -> bool:
        return bool(self.mission and first(lambda of: of.actions.filter(status=Action.Status.OPEN), self.mission))

    def check_no_open_action(self) -> None:
        if self.has_open_action():
            raise Stale(_("Dice are on the table: settle or cancel that action first."))

    def squad(self) -> list[Character]:
        self.rely_on("squad")
        return prepared(lambda of: of.characters.filter(status=Status.SQUAD), self.campaign)

    def _campaign_id_of(self, row: Any) -> int:
        if self.mission and getattr(row, "mission_id", None) == self.mission.pk:
            return self.campaign.pk
        owner = row if hasattr(row, "campaign_id") else getattr(row, "character", None) or row.mission
        return int(owner.campaign_id)

    def _take_changes(self) -> list[list[Any]]:
        changes = []
        self.rely_on("rounding")  # It sets every health's maximum.
        for row, before in self._rows.values():
            after = values_of(row)
            self.rely_on(*(aspect(row, column) for column in GUARD_COLUMNS if column in after))
            for column, value in after.items():
                if value != before[column]:
                    changes.append(
                        [row._meta.label_lower, row.pk, column, *to_jsonable_python([before[column], value])]
                    )
                    self.touch(aspect(row, column))
            before.update(after)
        return changes
