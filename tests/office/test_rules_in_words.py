"""The house rules, as their review and the printed aids state them."""

import pytest
from django.utils import translation

from campaigns import stock
from campaigns.house import HouseRules
from campaigns.powers import Effect, Gear, Power
from characters.models import Character
from sessions.moves import awards, gear, house, sheets
from tests.support import fresh, scores, set_house, text_of, upload
from transfer.rules_file import RulesFile


def test_the_review_of_a_file_names_each_value_and_what_will_go(gm, game, campaign):
    game.do(house.list_item, gear=Gear("Spoon"))
    loaded = HouseRules(
        secondary_names={"strength": "Brawn"},
        thresholds={"easy": {3: 7}},
        family_powers={"goblin": Power("Bite", Effect.ADD, 1, uses=2)},
        armoury=(Gear("Bent fork", 2, 1), *stock.starter_list()[1:], Gear("Mallet")),
    )
    review = gm.post(game.url("borrow_rules"), upload(RulesFile.write(loaded).encode())).context
    assert review["changed"] == [
        "Names of the secondaries (Strength → Brawn)",
        "Easy threshold for 3 players (6 → 7)",
        "Power · Goblin (Fit of Spite · +3 to the total, 1 use. Bites first, reads the orders later. "
        "→ Bite · +1 to the total, 2 uses.)",
        "Armoury · Bent fork (weight 1, 1 Griffe → weight 2, 1 Griffe)",
    ]
    assert review["lost"] == ["Spoon"]
    assert review["gained"] == ["Mallet"]


@pytest.fixture
def changed_in_french(game, squad):
    with translation.override("fr"):
        game.do(house.list_item, gear=Gear("Cuillère"))
        game.do(gear.add, gear=stock.starter_list()[9], carrier=squad[0])
    return game


def test_starter_items_follow_the_reader_after_a_change_to_the_armoury(gm, changed_in_french):
    assert list(fresh(changed_in_french.campaign).house.gear) == [
        *(one.name for one in stock.starter_list()),
        "Cuillère",
    ]
    for name in ("Ladle of Wrath", "Louche du Courroux"):
        assert gm.post(changed_in_french.url("play:add-listed-item"), {"gear": name}).status_code == 303
    gm.post(changed_in_french.url("play:unlist-item"), {"gear": "Louche du Courroux"})
    assert "Ladle of Wrath" not in fresh(changed_in_french.campaign).house.gear


def test_the_kit_prints_each_item_once_and_states_the_limits(gm, changed_in_french):
    campaign = fresh(changed_in_french.campaign)
    set_house(campaign, **campaign.house_settings, rounding="up", max_score=5)
    text = " ".join(text_of(gm.get(changed_in_french.url("kit_pdf"))).split())
    assert "Ladle of Wrath" not in text  # Ana's card has it, in French.
    assert text.count("Means are rounded up. Each secondary is from 1 to 5.") == 3  # Two blank sheets, and the aid.
    assert "Fit of Spite +3 to the total · Once a mission" in text
    assert "Uses of the family's power · Once a mission" in text


def test_our_own_spreadsheet_comes_back_in_with_its_awarded_points(gm, game, squad):
    game.do(awards.award, characters=[squad[0]], points=2)
    game.do(sheets.edit, character=squad[0], values=scores("4 2 2  2 2 2  3 2 2"))
    exported = gm.get(game.url("export_characters")).content
    Character.objects.update(status="dead")
    ana, bob, *_others = gm.post(game.url("import_characters"), upload(exported)).context["found"]
    assert ana.strength == 4
    assert ana.points_to_spend == 1
    assert bob.awarded_points == 0
