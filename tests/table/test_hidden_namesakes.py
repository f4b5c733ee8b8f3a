"""A player may pick a name that is in the hidden reserve. Two of a name are never in play together."""

import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse

from campaigns.models import Campaign
from sessions.moves import deaths, roster, sheets
from sessions.moves.undo import undo
from tests.support import fresh, make, text_of, upload
from tests.table.test_builder import ZOG, Tab


@pytest.fixture
def hidden(campaign):
    return make(campaign, "Zog", status="reserve")


def build(phone, game, name="Zog"):
    return phone.post(game.url("play:new_character"), ZOG | {"name": name})


def test_a_new_player_takes_the_name_of_a_hidden_character(game, campaign, hidden):
    phone = Client()
    phone.post(campaign.invitation_path, {"name": "Zoé"})
    assert build(phone, game).status_code == 302
    assert campaign.characters.get(status="squad").name == "Zog"


def test_two_players_prepare_spares_of_one_name(game, phones):
    build(phones[0], game)
    assert build(phones[1], game).status_code == 302


def test_a_player_renames_their_character_to_a_hidden_name(game, phones, squad, hidden):
    assert Tab(phones[0], game, squad[0]).save(name="Zog").status_code == 302


def test_a_name_that_the_player_can_see_is_still_refused(game, phones):
    assert "already called bob" in build(phones[0], game, "bob").text


def test_the_gm_is_still_told_of_a_name_in_the_reserve(gm, game, hidden):
    assert "already called Zog" in build(gm, game).text


@pytest.fixture
def twin(afield, phones, squad, hidden):
    """Ana, now called Zog."""
    afield.do(sheets.edit, character=squad[0], values={"name": "Zog"})
    return fresh(squad[0])


def test_the_hidden_one_must_be_renamed_to_join(afield, twin, hidden):
    with pytest.raises(ValidationError, match="rename one of them"):
        afield.do(roster.join, character=hidden)
    afield.do(sheets.edit, character=hidden, values={"name": "Zig"})
    afield.do(roster.join, character=hidden)
    assert fresh(hidden).status == "squad"


def test_it_cannot_arrive_as_a_reinforcement_either(afield, squad, twin, hidden):
    with pytest.raises(ValidationError, match="rename one of them"):
        afield.do(deaths.arrive, request=afield.request(afield.kill(squad[2])), newcomer=hidden)


def test_its_sheet_can_still_be_edited(afield, twin, hidden):
    afield.do(sheets.edit, character=hidden, values={"description": "Tall"})
    assert fresh(hidden).description == "Tall"


def test_undo_does_not_put_two_of_a_name_in_play(afield, twin, hidden):
    renamed = afield.do(sheets.edit, character=twin, values={"name": "Ana"})
    afield.do(roster.join, character=hidden)
    with pytest.raises(ValidationError, match="Another Zog is in play"):
        afield.do(undo, entry=renamed)
    assert fresh(twin).name == "Ana"


def test_a_campaign_with_both_is_exported_and_comes_back(gm, afield, twin):
    gm.post(reverse("import_campaign"), upload(text_of(gm.get(afield.url("export_campaign"))).encode()))
    assert Campaign.objects.count() == 2
