"""A new column is exported, or left out, only because somebody said so."""

import pytest
from django.apps import apps

from characters.models import Character
from core.columns import columns_of
from transfer import squad_sheet, squad_table
from transfer.campaign_schema import RECORDS, Ids

NOT_COLUMNS = {"characters", "undone_by"}


@pytest.mark.parametrize("record", RECORDS.values(), ids=RECORDS)
def test_the_campaign_file_writes_or_leaves_out_each_column(record):
    """If this fails, add the column to its record in transfer/campaign_schema.py, or to that record's `left_out`."""
    assert sorted([*record.model_fields.keys() - NOT_COLUMNS, *record.left_out]) == sorted(columns_of(record.model))


@pytest.mark.parametrize("record", RECORDS.values(), ids=RECORDS)
def test_each_exported_foreign_key_is_renumbered(record):
    keys = [
        name for name, field in columns_of(record.model).items() if field.is_relation and name in record.model_fields
    ]
    assert [
        name for name in keys if not any(isinstance(mark, Ids) for mark in record.model_fields[name].metadata)
    ] == []


def test_the_campaign_file_holds_each_model_of_a_campaign():
    elsewhere = {"campaigns.user", "campaigns.accountinvitation", "campaigns.screencode", "play.reversal"}
    elsewhere |= {"play.lexicon"}  # An import makes it again.
    elsewhere |= {"campaigns.provisional", "api.token", "api.webhook", "api.message"}
    ours = [model for model in apps.get_models() if not model.__module__.startswith(("django.", "tetro."))]
    assert {model._meta.label_lower for model in ours} == set(RECORDS) | elsewhere


def test_the_spreadsheet_writes_or_leaves_out_each_column():
    """If this fails, add the column to `squad_table.COLUMNS` or to `squad_sheet.LEFT_OUT`."""
    assert sorted(squad_table.COLUMNS + squad_sheet.LEFT_OUT) == sorted(columns_of(Character))
