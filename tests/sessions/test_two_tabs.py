"""Texts that two tabs may edit at once. Sheets and house rules have their own such tests."""

import html
import re

import pytest

from tests.support import fresh


def open_tab(gm, url, move):
    """Returns a way to save that page's form, as it was when it was opened."""
    form = re.search(rf'<form[^>]* action="([^"]*/moves/{move}/)".*?</form>', gm.get(url).text, re.S)
    hidden = {
        name: html.unescape(value)
        for name, value in re.findall(r'name="(subject|mission|death|seen)" value="([^"]*)"', form[0])
    }
    return lambda **fields: gm.post(form[1], hidden | fields)


def test_different_fields_of_a_mission_both_persist(gm, afield):
    first, second = (open_tab(gm, afield.url("play:scenario", afield.mission.pk), "edit-mission") for _tab in range(2))
    first(title="Brie", objective="")
    second(title="Cheese", objective="Whole")
    assert (afield.mission.title, afield.mission.objective) == ("Brie", "Whole")


@pytest.mark.parametrize(("move", "field"), [("edit-mission", "title"), ("epitaph", "cause"), ("gm-notes", "gm_notes")])
def test_the_same_field_is_a_conflict_that_shows_both_values(gm, afield, squad, move, field):
    row = afield.kill(squad[0]) if move == "epitaph" else afield.mission
    url = squad[0].get_absolute_url() if move == "epitaph" else afield.url("play:scenario", row.pk)
    first, second = (open_tab(gm, url, move) for _tab in range(2))
    first(**{field: "Brie"})
    refused = second(**{field: "Gouda"})
    assert (refused.status_code, getattr(fresh(row), field)) == (409, "Brie")
    assert "It now reads “Brie”; you wrote “Gouda”." in refused.text
    open_tab(gm, url, move)(**{field: "Gouda"})
    assert getattr(fresh(row), field) == "Gouda"
