"""The frame around every write: one transaction, the campaign's lock, the request key, and what undo will need."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from random import Random, SystemRandom
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.models import Campaign
from characters.models import Character, Status
from core.errors import Conflict, Stale, Unchanged
from sessions import wording
from sessions.models import Action, Encounter, Entry, Kind, Mission, Reversal, Session

M = TypeVar("M", bound=models.Model)
P = ParamSpec("P")

# Whoever handles a row counts on these columns: it exists, it is alive or running, it is in these hands.
GUARD_COLUMNS = ("void", "status", "carrier_id", "in_realms")


def thing(row: models.Model, aspect: str) -> str:
    """Names a column of a row, or something derived such as its load, so that undo can tell who depends on it."""
    return f"{row._meta.label_lower}:{row.pk}:{aspect}"


def _columns(row: models.Model) -> dict[str, Any]:
    return {field.attname: row.__dict__[field.attname] for field in row._meta.concrete_fields}


class Move:
    """One request to change a campaign.

    Rows go through `fetch`, `watch`, `add`, `change` or `edit`; `log` then records how they differ from before.
    """

    def __init__(
        self, campaign: Campaign, key: str = "", *, dice: Random | None = None, now: datetime | None = None
    ) -> None:
        self.campaign = campaign
        self.key = key
        self.dice = dice or SystemRandom()
        self.now = now or timezone.now()
        self._is_locked = False

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """One transaction, holding the campaign's lock. Entries are written as it ends."""
        if self._is_locked:
            yield
            return
        with transaction.atomic():
            self._begin()
            self._is_locked = True
            try:
                yield
            finally:
                self._is_locked = False
            if self._entries:
                self._finish()

    def _begin(self) -> None:
        self._rows: dict[tuple[type, int], tuple[Any, dict[str, Any]]] = {}
        self._reads: set[str] = set()
        self._writes: set[str] = set()
        self._entries: list[tuple[Entry, list[Character]]] = []
        self.campaign = self.watch(Campaign.objects.select_for_update().get(pk=self.campaign.pk))
        self.next_sequence: int = (self.campaign.entries.values_list("sequence", flat=True).last() or 0) + 1
        self.mission = None if self.campaign.in_realms else self.campaign.missions.get(status=Mission.Status.RUNNING)
        self.session = self.mission.sessions.filter(is_open=True).first() if self.mission else None
        # `key__gt` repeats the condition of the unique index, without which SQLite would not use it.
        done = self.campaign.entries.filter(key=self.key, key__gt="").order_by() if self.key else []
        self.earlier_result = next(iter(done), None)
        self.reversals: list[Entry] = []

    def _finish(self) -> None:
        self.campaign.announce()
        self.last_entry.key = self.key
        Entry.objects.bulk_create(entry for entry, _about in self._entries)
        Reversal.objects.bulk_create(Reversal(entry=entry, by=self.last_entry) for entry in self.reversals)
        link = Entry.characters.through
        link.objects.bulk_create(
            link(entry_id=entry.pk, character_id=pk)
            for entry, about in self._entries
            for pk in {row.pk for row in about}
        )

    @property
    def last_entry(self) -> Entry:
        return self._entries[-1][0]

    # Rows

    def fetch(self, row: M) -> M:
        """The row as it is now that the lock is held. The caller's copy may be old."""
        if known := self._rows.get((type(row), row.pk)):
            return known[0]  # type: ignore[no-any-return]
        fresh: Any = type(row)._default_manager.filter(pk=row.pk).first()
        if fresh is None or self._campaign_id_of(fresh) != self.campaign.pk:
            raise Stale
        return self.watch(fresh)  # type: ignore[no-any-return]

    def watch(self, row: M) -> M:
        """For a row read under the lock."""
        if hasattr(row, "campaign_id"):
            row.campaign = self.campaign  # type: ignore[attr-defined]
        return self._rows.setdefault((type(row), row.pk), (row, _columns(row)))[0]  # type: ignore[no-any-return]

    def add(self, row: M) -> M:
        """Saves a new row, which undo will void."""
        row.save()
        self._rows[type(row), row.pk] = (row, _columns(row) | {"void": True})
        return row

    def change(self, row: M, **values: Any) -> M:
        row = self.watch(row)
        for name, value in values.items():
            setattr(row, name, value)
        row.save()
        return row

    def edit(self, row: M, seen: Mapping[str, Any] | None, **wanted: Any) -> M:
        """Writes only what a form changed since it showed `seen`, so that two tabs lose nothing of each other's."""
        row = self.fetch(row)
        if changes := Conflict.merge({column: getattr(row, column) for column in wanted}, seen, wanted):
            return self.change(row, **changes)
        raise Unchanged

    def touch(self, *things: str) -> None:
        self._writes.update(things)

    def rely_on(self, *things: str) -> None:
        self._reads.update(things)

    def log(
        self,
        kind: Kind,
        about: Iterable[Character] = (),
        *,
        action: Action | None = None,
        secret: bool | None = None,
        **facts: Any,
    ) -> Entry:
        """Unless told otherwise, what concerns the reserve is for the GM alone."""
        about = list(about)
        changes = self._take_changes()
        self.rely_on(*(thing(row, "void") for row in (self.mission, self.session) if row))
        entry = Entry(
            campaign=self.campaign,
            sequence=self.next_sequence,
            time=self.now,
            kind=kind.value,
            secret=any(row.status == Status.RESERVE for row in about) if secret is None else secret,
            facts=facts,
            search_text=wording.search_text(kind, facts),
            mission=self.mission,
            session=self.session,
            action=action,
            changes=changes,
            writes=sorted(self._writes),
            reads=sorted(self._reads - self._writes),
        )
        self._entries.append((entry, about))
        self._reads, self._writes = set(), set()
        self.next_sequence += 1
        return entry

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
        self.rely_on(thing(self.session, "is_open"))
        return self.session

    def encounter(self) -> Encounter | None:
        self.rely_on("encounter")
        found = self.running_mission().encounters.filter(is_running=True).first()
        return self.watch(found) if found else None

    def running_encounter(self) -> Encounter:
        if encounter := self.encounter():
            return encounter
        raise ValidationError(_("No combat is under way."))

    def has_open_action(self) -> bool:
        return self.mission is not None and self.mission.actions.filter(status=Action.Status.OPEN).exists()

    def check_no_open_action(self) -> None:
        if self.has_open_action():
            raise Stale(_("Dice are on the table: settle or cancel that action first."))

    def squad(self) -> list[Character]:
        self.rely_on("squad")
        return list(self.campaign.characters.filter(status=Status.SQUAD))

    def _campaign_id_of(self, row: Any) -> int:
        owner = row if hasattr(row, "campaign_id") else getattr(row, "character", None) or row.mission
        return int(owner.campaign_id)

    def _take_changes(self) -> list[list[Any]]:
        changes = []
        self.rely_on("rounding")  # It sets every health's maximum.
        for row, before in self._rows.values():
            after = _columns(row)
            self.rely_on(*(thing(row, column) for column in GUARD_COLUMNS if column in after))
            for column, value in after.items():
                if value != before[column]:
                    changes.append([row._meta.label_lower, row.pk, column, before[column], value])
                    self.touch(thing(row, column))
            before.update(after)
        return changes


def logged(function: Callable[Concatenate[Move, P], Entry]) -> Callable[Concatenate[Move, P], Entry]:
    """Makes a function all or nothing, and answers a repeated request key with the first result."""

    @functools.wraps(function)
    def run(move: Move, /, *args: P.args, **kwargs: P.kwargs) -> Entry:
        with move.locked():
            return move.earlier_result or function(move, *args, **kwargs)

    return run
