"""A campaign file, into the database: a few rows at a time, in a campaign that stays hidden until it is whole."""

import base64
import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Model
from django.utils.translation import gettext as _

from campaigns import batches
from campaigns.batches import ROWS, Batches
from campaigns.models import Campaign, User
from core import files, long_json, shelf
from core.db import one_at_a_time, rows_at_once
from core.jobs import Progress, Tell, part, silently
from sessions.engine import search
from sessions.engine.facts import Facts
from sessions.models import Entry, Reversal
from transfer import campaign_upgrades, checks
from transfer.campaign_schema import (
    LISTS,
    CampaignFile,
    CampaignRecord,
    PictureRecord,
    PortraitRecord,
    Record,
    columns,
    renumbered,
)
from transfer.numbering import Numbering
from transfer.references import CHARACTER

ENTRY = Entry._meta.label_lower


@contextlib.contextmanager
def _reading(where: str) -> Iterator[None]:
    """Whatever is wrong with a row, says which row."""
    try:
        yield
    except ValidationError as error:
        found = error.message_dict.items() if hasattr(error, "error_dict") else [("", error.messages)]
        raise ValidationError(
            [f"{where}{field and ' > '}{field} — {fault}" for field, faults in found for fault in faults]
        ) from error
    except (IntegrityError, DataError) as error:
        raise ValidationError(
            _("%(where)s breaks a rule of the game (%(rule)s).") % {"where": where, "rule": str(error).splitlines()[0]}
        ) from error
    except (LookupError, TypeError, ValueError, AttributeError, AssertionError, ArithmeticError) as error:
        raise ValidationError(
            _("%s is damaged, or refers to something that the file does not hold.") % where
        ) from error


def read(
    file: IO[bytes],
    owner: User | None,
    tell: Tell = silently,
    *,
    on_arrival: Callable[[Campaign], object] = lambda campaign: None,
) -> Campaign:
    """All or nothing. With no owner, it waits for the first GM.

    `on_arrival` runs in the transaction in which the campaign appears. `tell` may raise, to stop the import.
    """
    if not (size := files.size_of(file)):
        raise ValidationError(_("The file is empty."))
    with batches.adding() as job, files.writing(job.folder.parent), shelf.opened(job.folder) as on_disk:
        data = long_json.read(file, on_disk, lambda: tell(_("Reading the file"), 0.1 * file.tell() / size))
        head, lists = _checked(data, on_disk, part(tell, 0.1, 0.2))
        count, campaign = sum(map(len, lists.values())), _hidden(head)
        _Arrival(job, campaign, on_disk, Progress(part(tell, 0.2, 0.8), count)).store(lists)
        _check_stored(campaign, Progress(part(tell, 0.8, 1), count))
        if connection.vendor == "postgresql":  # Now, or the commit would check them while it holds the lock below.
            connection.check_constraints()
        with job.turn(), one_at_a_time("campaigns"):
            job.keep()
            campaign.is_hidden, campaign.owner = False, owner
            campaign.slug = "" if Campaign.objects.filter(slug=head.slug).exists() else head.slug
            campaign.save()
            on_arrival(campaign)
    return campaign


def _checked(data: Any, on_disk: shelf.Shelf, tell: Tell) -> tuple[CampaignRecord, dict[str, Sequence[Any]]]:
    """All that can be checked before anything is stored."""
    version = files.version_of(data, CampaignFile, _("an exported campaign"))
    campaign_upgrades.upgrade(data, version, on_disk)
    long = {name for name, value in data.items() if isinstance(value, shelf.DiskList)}
    head = files.validated(CampaignFile, data | {name: [] for name in long})
    lists = {name: data.get(name, []) for name in LISTS}
    progress, faults = Progress(tell, sum(map(len, lists.values()))), list[str]()
    for name, record in LISTS.items():
        for batch in _in_batches(record, lists[name]):
            for at, row in batch:
                try:
                    _check_picture(files.validated(record, row, (name, at - 1)), f"{name} > {at}")
                except ValidationError as error:
                    faults += error.messages
            if len(faults) >= files.MAX_FAULTS:
                raise ValidationError(faults[: files.MAX_FAULTS])
            progress.advance(_("Checking the file"), len(batch))
    if faults:
        raise ValidationError(faults)
    return head.campaign, lists


def _check_picture(data: Record, where: str) -> None:
    if isinstance(data, PictureRecord | PortraitRecord):
        with _reading(where):
            checks.check_picture(data, base64.b64decode(data.jpeg))


def _in_batches(record: type[Record], rows: Iterable[Any]) -> Iterator[list[tuple[int, Any]]]:
    numbered = enumerate(rows, 1)
    while batch := list(islice(numbered, min(ROWS, rows_at_once(record.model)))):
        yield batch


def _hidden(head: CampaignRecord) -> Campaign:
    """Unsaved."""
    fields = {field.attname: getattr(head, name) for name, field in columns(CampaignRecord).items()}
    campaign = Campaign(**fields | {"house_settings": head.house_settings.to_settings()})
    with _reading("campaign"):
        campaign.full_clean(exclude=["owner"], validate_unique=False)
    vars(campaign).update(Campaign.out_of_sight())
    return campaign


class _Arrival:
    """Stores the rows. Each batch is made ready first, so that a turn does nothing but insert it."""

    def __init__(self, job: Batches, campaign: Campaign, on_disk: shelf.Shelf, progress: Progress) -> None:
        self._job, self._campaign, self._progress, self._ids = job, campaign, progress, Numbering(on_disk)
        # Each undone entry's place and id, and the number of the later entry that undid it.
        self._undone = on_disk.list()

    def store(self, lists: dict[str, Sequence[Any]]) -> None:
        with self._job.turn():
            # Not save(), whose lock would keep others from creating one.
            Campaign.objects.bulk_create([self._campaign])
            self._job.hold(self._campaign)
        self._ids.add(Campaign._meta.label_lower, 1, self._campaign.pk)
        for name, record in LISTS.items():
            for batch in _in_batches(record, lists[name]):
                self._store_batch(name, [(at, record.model_validate(row)) for at, row in batch])
                self._progress.advance(_("Storing the campaign"), len(batch))
        for batch in _in_batches(LISTS["entries"], self._undone):
            reversals = [self._reversal(*undone) for _at, undone in batch]
            with self._job.turn():
                Reversal.objects.bulk_create(reversals)
        search.add_lexicons(self._campaign)

    def _store_batch(self, name: str, batch: list[tuple[int, Any]]) -> None:
        rows, links, link = {}, [], Entry.characters.through
        for at, data in batch:
            with _reading(f"{name} > {at}"):
                rows[at] = row = self._row(data, at)
                if isinstance(row, Entry):
                    links += [
                        link(entry=row, character_id=self._ids.new_id(CHARACTER, pk)) for pk in {*data.characters}
                    ]
        with self._job.turn():
            _insert(name, rows)
            link.objects.bulk_create(links)
        for at, data in batch:
            self._ids.add(data.model._meta.label_lower, data.id, rows[at].pk)
            if getattr(data, "undone_by", None):
                self._undone.append((at, rows[at].pk, data.undone_by))

    def _row(self, data: Any, position: int) -> Model:
        record: Any = type(data)
        values = {
            field.attname: renumbered(record, column, getattr(data, column), self._ids.new_id)
            for column, field in columns(record).items()
            if column != "id"
        }
        if "jpeg" in values:
            values["jpeg"] = base64.b64decode(data.jpeg)
        row: Model = record.model(
            **values, **({"campaign": self._campaign} if record.campaign_path == "campaign" else {})
        )
        if isinstance(row, Entry):
            search.index(row, Facts.of(row))
            checks.check_entry(row, position)
        checks.check_fields(row)
        return row

    def _reversal(self, at: int, entry: int, by: int) -> Reversal:
        with _reading(f"entries > {at}"):
            return Reversal(entry_id=entry, by_id=self._ids.new_id(ENTRY, by))


def _insert(name: str, rows: dict[int, Any]) -> None:
    """Skips save(), whose checks are on changes of status; a file holds only the last. `checks` has the rest."""
    manager = LISTS[name].model._base_manager
    try:
        with transaction.atomic():
            manager.bulk_create(rows.values())
    except (IntegrityError, DataError, ValueError, OverflowError):
        for at, row in rows.items():  # Again, to find which.
            with _reading(f"{name} > {at}"):
                manager.bulk_create([row])


def _check_stored(campaign: Campaign, progress: Progress) -> None:
    """The rules that relate rows to each other. It only reads."""
    for name, record in LISTS.items():
        rows = record.model._base_manager.filter(**{record.campaign_path: campaign}).order_by("pk")
        if issubclass(record.model, checks.RELATED):
            for batch in _in_batches(record, rows.iterator(ROWS)):
                for at, row in batch:
                    with _reading(f"{name} > {at}"):
                        checks.check_row(row)
                progress.advance(_("Checking the campaign"), len(batch))
    for first in range(1, campaign.entries.count() + 1, ROWS):
        with _reading("campaign"):
            checks.check_lines(campaign, first, first + ROWS - 1)
        progress.advance(_("Checking the campaign"), ROWS)
    with _reading("campaign"):
        checks.check_campaign(campaign)
