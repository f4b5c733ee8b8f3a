"""The armoury, advancement, drafts and the end of a campaign."""

import pytest
from django.core.exceptions import ValidationError

from campaigns.powers import Gear
from sessions.moves import awards, gear, griffes, house, missions, npcs, preparation, sheets
from tests.office.test_house_rules import confirm
from tests.support import fresh, give, present, scores


def test_the_armoury_is_edited_and_searched(gm, game, campaign):
    gm.post(game.url("play:list-item"), {"name": "Épée molle", "price": 9, "replaces": "Bent fork"})
    gm.post(game.url("play:unlist-item"), {"gear": "Talking hat"})
    assert "already on the list" in gm.post(game.url("play:list-item"), {"name": "EPEE MOLLE"}).text
    assert gm.get(game.url("armoury"), {"q": "epee"}).context["found"] == [Gear("Épée molle", 1, 9)]
    assert len(fresh(campaign).house.gear) == 21


def test_buying_takes_griffes_and_room_and_selling_gives_half_back(game, squad):
    ana, club = squad[0], Gear("Club", 3, 7)
    game.do(griffes.adjust, character=ana, amount=20)
    game.do(gear.buy, gear=club, carrier=ana)
    for refused, fault in [(club, "cannot carry"), (Gear("Ring", 0, 14), "not have enough")]:
        with pytest.raises(ValidationError, match=fault):
            game.do(gear.buy, gear=refused, carrier=ana)
    game.do(gear.sell, item=ana.items.get())
    assert (fresh(ana).griffes, fresh(ana).load) == (16, 0)


def test_the_armoury_is_shut_during_a_mission(afield, squad):
    with pytest.raises(ValidationError, match="in the Realms"):
        afield.do(gear.sell, item=give(squad[0]))
    with pytest.raises(ValidationError, match="in the Realms"):
        afield.do(gear.buy, gear=Gear("Twig"), carrier=squad[0])


def test_a_player_cannot_name_their_own_price(game, phones, squad):
    assert phones[0].post(game.url("play:sell"), {"item": give(squad[0]).pk, "price": 99}).status_code == 403


def test_awarded_points_are_spent_by_the_player_up_to_the_award(game, squad):
    game.do(awards.award, characters=squad[:1], points=2, capacity=1, rank="Corporal")
    with pytest.raises(ValidationError, match="1 point too many"):
        game.do(sheets.edit, character=squad[0], values=scores("6 2 2  2 2 2  3 2 2"))
    game.do(sheets.edit, character=squad[0], values=scores("4 2 2  2 2 2  3 2 2"))
    assert (fresh(squad[0]).points_to_spend, fresh(squad[0]).carry_capacity, fresh(squad[0]).rank) == (1, 5, "Corporal")


def test_a_drafted_mission_stays_secret_then_starts_with_its_encounter_in_a_tap(gm, game, campaign, phones):
    game.do(npcs.stock_bestiary)
    game.create_npc(name="Boss", **scores())
    game.do(preparation.draft, title="Ambush", briefing="Go **there**")
    draft, rat, boss = (
        campaign.missions.get(),
        campaign.characters.get(name="Cellar rat"),
        campaign.characters.get(name="Boss"),
    )
    gm.post(
        game.url("play:plan"), {"mission": draft.pk, "name": "Cellar", "npcs": [rat.pk, boss.pk], "numbers": [2, 1]}
    )
    assert phones[0].get(draft.get_absolute_url()).status_code == 404
    game.do(missions.start, draft=draft)
    page = phones[0].get(draft.get_absolute_url()).text
    assert ("<strong>there</strong>" in page, "Cellar" in page) == (True, False)
    entry = game.do(preparation.start_plan, plan=draft.plans.get())
    assert (entry.facts["names"], entry.facts["npcs"]["pot_after"]) == (["Cellar rat 1", "Cellar rat 2", "Boss"], 12)
    assert (fresh(rat).status, game.bowls) == ("reserve", (16, 0))


def test_deleting_a_campaign_takes_its_name_and_archiving_closes_the_invitation(gm, client, afield, campaign):
    before = present()
    assert gm.post(afield.url("delete_campaign"), {"name": "wrong"}).status_code == 422
    assert present() == before
    gm.post(afield.url("archive"))
    assert client.get(campaign.invitation_path).status_code == 404
    gm.post(afield.url("delete_campaign"), {"name": "thursdays"})
    assert not any(present().values())


def test_the_starter_items_come_off_the_list_together_and_the_gms_own_stay(gm, game, campaign):
    game.do(house.list_item, gear=Gear("Spoon"))
    confirm(gm, game, gm.post(game.url("borrow_rules"), {"own_items": 1}))
    assert list(fresh(campaign).house.gear) == ["Spoon"]


def test_a_negative_award_takes_back_only_what_is_unspent(game, squad):
    ana = squad[0]
    game.do(awards.award, characters=[ana], points=3, capacity=1)
    game.do(sheets.edit, character=ana, values=scores("4 2 2  2 2 2  3 2 2"))
    for too_much, fault in [({"points": -3}, "Ana has 2"), ({"capacity": -2}, "starts at 4")]:
        with pytest.raises(ValidationError, match=fault):
            game.do(awards.award, characters=[ana], **too_much)
    game.do(awards.award, characters=[ana], points=-2, capacity=-1)
    assert (fresh(ana).awarded_points, fresh(ana).carry_capacity) == (1, 4)
