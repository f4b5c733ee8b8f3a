"""A whole campaign, out to a file. Rows are numbered from 1, so the same campaign gives the same file.

It is written a few rows at a time, one a line. `campaign_import` reads it.
"""

import base64
import io
import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import IO, Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaigns.models import Campaign, User
from core import files, shelf
from core.db import rows_at_once, snapshot
from core.jobs import Progress, Tell, silently
from sessions.models import Entry, Reversal
from transfer import campaign_import
from transfer.campaign_schema import LISTS, CampaignFile, CampaignRecord, EntryRecord, Record, columns, renumbered
from transfer.numbering import Numbering
from transfer.references import CHARACTER


def _to_json(value: Any) -> str:
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


def _encoded(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=_to_json).encode()


def export(campaign: Campaign) -> str:
    """The whole file in memory. See `write`."""
    write(campaign, file := io.BytesIO())
    return file.getvalue().decode()


def import_campaign(content: bytes, owner: User | None) -> Campaign:
    return campaign_import.read(io.BytesIO(content), owner)


@snapshot()
def write(campaign: Campaign, file: IO[bytes], tell: Tell = silently) -> None:
    """From the database that the campaign was read from: it may be a backup's."""
    source = campaign._state.db
    selections = {
        name: record.model._base_manager.using(source).filter(**{record.campaign_path: campaign}).order_by("pk")
        for name, record in LISTS.items()
    }
    selections["entries"] = selections["entries"].order_by("sequence")  # It has an index, so nothing is sorted.
    head = {name: CampaignFile.model_fields[name].default for name in ("format", "version")}
    ((head["campaign"],),) = _batches(CampaignRecord, Campaign._base_manager.using(source).filter(pk=campaign.pk))
    file.write(_encoded(head).removesuffix(b"}"))
    progress = Progress(tell, sum(rows.count() for rows in selections.values()))
    with files.scratch_folder() as folder, shelf.opened(folder) as on_disk:
        numbers = Numbering(on_disk)
        numbers.add(Campaign._meta.label_lower, campaign.pk, 1)
        for rows in selections.values():
            for at, pk in enumerate(rows.values_list("pk", flat=True).iterator(), 1):
                numbers.add(rows.model._meta.label_lower, pk, at)
        for name, record in LISTS.items():
            file.write(b",\n%s: [" % _encoded(name))
            separator = b"\n"
            for batch in _batches(record, selections[name]):
                for row in _numbered(record, batch, numbers, source):
                    file.writelines([separator, _encoded(row)])
                    separator = b",\n"
                progress.advance(_("Writing the file"), len(batch))
            file.write(b"]")
    file.write(b"}\n")


def _batches(record: type[Record], found: QuerySet[Any]) -> Iterator[list[dict[str, Any]]]:
    fields, size = columns(record), rows_at_once(record.model)
    rows = found.values_list(*(one.attname for one in fields.values())).iterator(size)
    while batch := [dict(zip(fields, row, strict=True)) for row in islice(rows, size)]:
        yield batch


def _numbered(
    record: type[Record], batch: list[dict[str, Any]], numbers: Numbering, source: str | None
) -> Iterator[dict[str, Any]]:
    label, about, undone_by = record.model._meta.label_lower, defaultdict(list), {}
    if record is EntryRecord:
        ids = [row["id"] for row in batch]
        links = Entry.characters.through.objects.using(source).filter(entry__in=ids)
        for entry, character in links.values_list("entry", "character"):
            about[entry].append(numbers.new_id(CHARACTER, character))
        reversals = Reversal.objects.using(source).filter(entry__in=ids)
        undone_by = {entry: numbers.new_id(label, by) for entry, by in reversals.values_list("entry", "by")}
    for row in batch:
        written = {name: renumbered(record, name, value, numbers.new_id) for name, value in row.items()}
        if record is EntryRecord:
            written |= {"characters": sorted(about[row["id"]]), "undone_by": undone_by.get(row["id"])}
        yield written | {"id": numbers.new_id(label, row["id"])}
