"""Drawing a mission, on its page and with its command."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from story.drawing.cards import deal
from story.drawing.mission import DrawnMission
from story.drawing.tables import Table
from tests.office.test_commands import run
from tests.support import present


@pytest.fixture
def tap(gm, game):
    """Gives the query of the address that a button leads to."""
    return lambda query, **button: parse_qs(
        urlsplit(gm.get(game.url("draw_mission"), query | button)["Location"]).query
    )


def changed(before, after):
    return [table for table in Table.values if before[table] != after[table]]


def test_each_visit_is_a_new_draw_with_an_address_of_its_own(tap):
    assert len({str(tap({})) for _ in range(3)}) > 1
    assert set(tap({})) == {"seed", *Table.values}


def test_the_page_shows_the_cards_of_its_address_and_stores_nothing(gm, game):
    before = present()
    page = gm.get(game.url("draw_mission"), {"seed": 4, "place": "abbey", "objective": "goose"}).text
    assert "Wild Goose Chase at St Quiche’s Abbey" in page
    assert "our own invention" in page
    assert present() == before


def test_one_card_is_redrawn(tap):
    first = tap({})
    assert changed(first, tap(first, redraw="place")) == ["place"]


def test_redrawing_all_spares_what_is_kept(tap):
    kept = tap(tap(tap({}), keep="patron"), keep="reward")
    after = tap(kept, redraw="all")
    assert changed(kept, after) == Table.values[1:-1]
    assert after["kept"] == ["patron", "reward"]


@pytest.mark.parametrize("button", ["keep", "redraw"])
def test_a_kept_card_is_let_go_by_either_of_its_buttons(tap, button):
    assert "kept" not in tap(tap(tap({}), keep="place"), **{button: "place"})


def test_a_card_that_does_not_exist_is_named_and_never_filed(gm, game):
    query, fault = {"seed": 1, "place": "moon"}, "The table “Place” has no card “moon”."
    assert fault in gm.get(game.url("draw_mission"), query).text
    assert fault in gm.post(game.url("file_drawn_mission"), query).text
    assert not game.campaign.missions.exists()


def test_filing_leads_to_the_scenario_of_the_cards_shown(gm, game):
    response = gm.post(game.url("file_drawn_mission"), {"seed": 4, "place": "abbey", "objective": "goose"})
    mission = game.campaign.missions.get()
    assert response["Location"] == game.url("play:scenario", mission.pk)
    assert mission.title == "Wild Goose Chase at St Quiche’s Abbey"
    assert mission.is_draft


def test_a_draw_is_filed_once_even_from_a_page_loaded_again(gm, game):
    first, second = (gm.post(game.url("file_drawn_mission"), {"seed": 4, "key": key}) for key in "ab")
    assert second["Location"] == first["Location"]
    assert game.campaign.missions.count() == 1


def test_a_draw_can_be_filed_again_after_an_undo(gm, game):
    gm.post(game.url("file_drawn_mission"), {"seed": 4, "key": "a"})
    game.undo()
    response = gm.post(game.url("file_drawn_mission"), {"seed": 4, "key": "b"})
    assert response["Location"] == game.url("play:scenario", game.campaign.missions.get().pk)


def test_what_players_will_read_spoils_neither_opponent_nor_complication():
    for seed in range(30):
        drawn = DrawnMission(deal(seed))
        outline = drawn.outline()
        for secret in map(drawn.fill, ["{opponent}", "{complication.clock}", "{patron.want}"]):
            assert secret not in outline.title + outline.objective + outline.briefing


def test_the_command_prints_the_draft_and_its_objective(campaign):
    printed, mission = json.loads(run("draw_mission", "thursdays", "--seed", "7")), campaign.missions.get()
    assert list(printed) == ["id", "title", "scenes", "unknown", "objective"]
    assert printed["id"] == mission.pk
    assert printed["objective"] == mission.objective == DrawnMission(deal(7)).outline().objective
    assert printed["unknown"] == []


def test_a_check_prints_the_same_and_stores_nothing(campaign):
    before, checked = present(), json.loads(run("draw_mission", "thursdays", "--seed", "0", "--check"))
    assert present() == before
    assert checked == json.loads(run("draw_mission", "thursdays", "--seed", "0")) | {"id": None}


def test_without_a_seed_the_command_draws_anew(campaign):
    assert len({run("draw_mission", "thursdays", "--check") for _ in range(3)}) > 1
