"""A whole campaign, out to a file and back. Rows are numbered from 1, so the same campaign gives the same file."""

import base64
import contextlib
import io
import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaigns.models import Campaign, User
from core import files
from core.db import rows_at_once, snapshot
from sessions.engine import search
from sessions.engine.facts import Facts
from sessions.models import Entry, Reversal
from transfer import checks
from transfer.campaign_pictures import PicturesInFile
from transfer.campaign_schema import LISTS, CampaignFile, CampaignRecord, EntryRecord, Record, columns, renumbered
from transfer.campaign_upgrades import UPGRADES

# For a page. All but the pictures is checked in memory before any of it is stored.
MAX_WITHOUT_PICTURES = 100 * files.MEGABYTE
CAMPAIGN = Campaign._meta.label_lower


def _to_json(value: Any) -> str:
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


def _encoded(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=_to_json).encode()


def export(campaign: Campaign) -> str:
    """The whole file in memory. See `write`."""
    write(campaign, file := io.BytesIO())
    return file.getvalue().decode()


@snapshot()
def write(campaign: Campaign, file: IO[bytes]) -> None:
    """A row at a time, from the database that the campaign was read from: it may be a backup's."""
    source = campaign._state.db
    selections = {
        name: record.model._base_manager.using(source).filter(**{record.campaign_path: campaign}).order_by("pk")
        for name, record in LISTS.items()
    }
    numbers = {(CAMPAIGN, campaign.pk): 1}
    for rows in selections.values():
        numbers |= {
            (rows.model._meta.label_lower, pk): at for at, pk in enumerate(rows.values_list("pk", flat=True), 1)
        }
    about = defaultdict(list)
    links = Entry.characters.through.objects.using(source).filter(entry__campaign=campaign)
    for entry, character in links.values_list("entry", "character"):
        about[entry].append(numbers["characters.character", character])
    undone_by = dict(Reversal.objects.using(source).filter(entry__campaign=campaign).values_list("entry", "by"))

    def written(record: type[Record], row: dict[str, Any], number: int) -> dict[str, Any]:
        result = {name: renumbered(record, name, value, lambda *key: numbers[key]) for name, value in row.items()}
        if record is EntryRecord:
            result["characters"] = sorted(about[row["id"]])
            result["undone_by"] = numbers.get(("play.entry", undone_by.get(row["id"], 0)))
        return result | {"id": number}

    head = {name: CampaignFile.model_fields[name].default for name in ("format", "version")}
    (head["campaign"],) = _rows(CampaignRecord, Campaign.objects.using(source).filter(pk=campaign.pk))
    file.write(_encoded(head).removesuffix(b"}"))
    for name, record in LISTS.items():
        file.write(b", %s: [" % _encoded(name))
        for at, row in enumerate(_rows(record, selections[name]), 1):
            file.writelines([b", " if at > 1 else b"", _encoded(written(record, row, at))])
        file.write(b"]")
    file.write(b"}\n")


def _rows(record: type[Record], found: QuerySet[Any]) -> Iterator[dict[str, Any]]:
    fields = columns(record)
    rows = found.values_list(*(one.attname for one in fields.values())).iterator(rows_at_once(record.model))
    return (dict(zip(fields, row, strict=True)) for row in rows)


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


def import_campaign(content: bytes, owner: User | None) -> Campaign:
    return read(io.BytesIO(content), owner)


def read(file: IO[bytes], owner: User | None, limit: int | None = None) -> Campaign:
    """All or nothing. With no owner, it waits for the first GM. The `limit` is on all but its pictures."""
    if not files.size_of(file):
        raise ValidationError(_("The file is empty."))
    pictures = PicturesInFile(file)
    document: Any = files.parse_document(pictures.the_rest(limit), CampaignFile, _("an exported campaign"), UPGRADES)
    for name in ("portraits", "pictures"):  # Before the transaction, which on SQLite holds up every table.
        for at, data in enumerate(getattr(document, name), 1):
            with _reading(f"{name} > {at}"):
                checks.check_picture(data, pictures.read(data.jpeg))
    with transaction.atomic():
        fields = {field.attname: getattr(document.campaign, name) for name, field in columns(CampaignRecord).items()}
        fields["house_settings"] = document.campaign.house_settings.to_settings()
        if Campaign.objects.filter(slug=fields["slug"]).exists():
            fields["slug"] = ""
        with _reading("campaign"):
            campaign = Campaign.objects.create(owner=owner, **fields)
        ids = {(CAMPAIGN, 1): campaign.pk}
        created = {name: _create(campaign, name, getattr(document, name), ids, pictures) for name in LISTS}
        _link_entries(document.entries, created["entries"], ids)
        for name, rows in created.items():
            for at, row in enumerate(rows, 1):
                with _reading(f"{name} > {at}"):
                    checks.check_row(row, at)
        with _reading("campaign"):
            checks.check_campaign(campaign)
        search.add_lexicons(campaign)
    return campaign


def _create(
    campaign: Campaign, name: str, rows: list[Any], ids: dict[tuple[str, int], int], pictures: PicturesInFile
) -> list[Any]:
    record, created = LISTS[name], []
    model = record.model
    for at, data in enumerate(rows, 1):
        with _reading(f"{name} > {at}"):
            values = {
                field.attname: renumbered(record, column, getattr(data, column), lambda *key: ids[key])
                for column, field in columns(record).items()
                if column != "id"
            }
            if "jpeg" in values:
                values["jpeg"] = pictures.read(data.jpeg)
            row = model(**values, **({"campaign": campaign} if record.campaign_path == "campaign" else {}))
            if isinstance(row, Entry):
                search.index(row, Facts.of(row))
            checks.check_fields(row)
            # Skips save(), whose checks are on changes of status; a file holds only the last. `checks` has the rest.
            model._base_manager.bulk_create([row])
        ids[model._meta.label_lower, data.id] = row.pk
        if "jpeg" not in values:
            created.append(row)
    return created


def _link_entries(rows: list[Any], entries: list[Entry], ids: dict[tuple[str, int], int]) -> None:
    link, links, reversals = Entry.characters.through, [], []
    for at, (data, entry) in enumerate(zip(rows, entries, strict=True), 1):
        with _reading(f"entries > {at}"):
            links += [
                link(entry_id=entry.pk, character_id=ids["characters.character", pk]) for pk in set(data.characters)
            ]
            if data.undone_by:
                reversals.append(Reversal(entry_id=entry.pk, by_id=ids["play.entry", data.undone_by]))
    link.objects.bulk_create(links)
    Reversal.objects.bulk_create(reversals)
