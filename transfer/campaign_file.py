"""A whole campaign, out to a file and back. Rows are numbered from 1, so the same campaign gives the same file."""

import base64
import contextlib
import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, transaction
from django.utils.translation import gettext as _

from campaigns.models import Campaign, User
from core import files
from core.db import snapshot
from sessions.engine import search
from sessions.engine.facts import Facts
from sessions.models import Entry, Reversal
from transfer import checks
from transfer.campaign_schema import LISTS, CampaignFile, CampaignRecord, EntryRecord, Record, columns, renumbered
from transfer.campaign_upgrades import UPGRADES

MAX_SIZE = 100 * files.MEGABYTE
CAMPAIGN = Campaign._meta.label_lower


def _to_json(value: Any) -> str:
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


@snapshot()
def export(campaign: Campaign) -> str:
    rows = {name: _rows(record, **{record.campaign_path: campaign}) for name, record in LISTS.items()}
    numbers = {(CAMPAIGN, campaign.pk): 1}
    for name, record in LISTS.items():
        numbers |= {(record.model._meta.label_lower, row["id"]): at for at, row in enumerate(rows[name], 1)}
    about = defaultdict(list)
    links = Entry.characters.through.objects.filter(entry__campaign=campaign)
    for entry, character in links.values_list("entry", "character"):
        about[entry].append(numbers["characters.character", character])
    undone_by = dict(Reversal.objects.filter(entry__campaign=campaign).values_list("entry", "by"))

    def written(record: type[Record], row: dict[str, Any], number: int) -> dict[str, Any]:
        result = {name: renumbered(record, name, value, lambda *key: numbers[key]) for name, value in row.items()}
        if record is EntryRecord:
            result["characters"] = sorted(about[row["id"]])
            result["undone_by"] = numbers.get(("play.entry", undone_by.get(row["id"], 0)))
        return result | {"id": number}

    document = {name: CampaignFile.model_fields[name].default for name in ("format", "version")}
    (document["campaign"],) = _rows(CampaignRecord, pk=campaign.pk)
    for name, record in LISTS.items():
        document[name] = [written(record, row, at) for at, row in enumerate(rows[name], 1)]
    return json.dumps(document, ensure_ascii=False, sort_keys=True, default=_to_json) + "\n"


def _rows(record: type[Record], **selection: Any) -> list[dict[str, Any]]:
    fields = columns(record)
    found = record.model._base_manager.filter(**selection).order_by("pk")
    return [dict(zip(fields, row, strict=True)) for row in found.values_list(*(one.attname for one in fields.values()))]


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
    """All or nothing. With no owner, it waits for the first GM."""
    document: Any = files.parse_document(content, CampaignFile, _("an exported campaign"), UPGRADES)
    with transaction.atomic():
        fields = {field.attname: getattr(document.campaign, name) for name, field in columns(CampaignRecord).items()}
        fields["house_settings"] = document.campaign.house_settings.to_settings()
        if Campaign.objects.filter(slug=fields["slug"]).exists():
            fields["slug"] = ""
        with _reading("campaign"):
            campaign = Campaign.objects.create(owner=owner, **fields)
        ids = {(CAMPAIGN, 1): campaign.pk}
        created = {name: _create(campaign, name, getattr(document, name), ids) for name in LISTS}
        _link_entries(document.entries, created["entries"], ids)
        for name, rows in created.items():
            for at, row in enumerate(rows, 1):
                with _reading(f"{name} > {at}"):
                    checks.check_row(row, at)
        with _reading("campaign"):
            checks.check_campaign(campaign)
    return campaign


def _create(campaign: Campaign, name: str, rows: list[Any], ids: dict[tuple[str, int], int]) -> list[Any]:
    record, created = LISTS[name], []
    model = record.model
    for at, data in enumerate(rows, 1):
        with _reading(f"{name} > {at}"):
            values = {
                field.attname: renumbered(record, column, getattr(data, column), lambda *key: ids[key])
                for column, field in columns(record).items()
                if column != "id"
            }
            row = model(**values, **({"campaign": campaign} if record.campaign_path == "campaign" else {}))
            if isinstance(row, Entry):
                search.index(row, Facts.of(row))
            checks.check_fields(row)
            # Skips save(), whose checks are on changes of status; a file holds only the last. `checks` has the rest.
            model._base_manager.bulk_create([row])
        ids[model._meta.label_lower, data.id] = row.pk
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
