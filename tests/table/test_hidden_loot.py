"""What the GM puts in the stash is theirs until they reveal it or hand it out."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from characters.models import Item
from sessions.moves import gear, missions, uses
from sessions.moves.undo import undo
from tests.sessions.test_what_players_see import found_by, roads
from tests.support import fresh, give, magic, make, text_of, upload


@pytest.fixture
def crown(afield):
    afield.do(gear.add, gear=magic(name="Crown"))
    return Item.objects.get(name="Crown")


def shown_on(game, phone):
    seen = roads(game, phone) | {"loot": phone.get(game.url("play:loot")).text}
    return [road for road, text in seen.items() if "Crown" in text]


def test_prepared_loot_reaches_no_player(afield, phones, crown):
    assert shown_on(afield, phones[0]) == []
    assert found_by(phones[0], afield, "crown") == []


def test_the_gm_sees_it_marked_and_reveals_it_in_a_tap(gm, afield, phones, crown):
    page = gm.get(afield.url("play:loot")).text
    assert "Hidden from the players" in page
    assert afield.url("play:reveal-item") in page
    gm.post(afield.url("play:reveal-item"), {"item": crown.pk})
    assert "loot" in shown_on(afield, phones[0])
    assert "The squad finds “Crown”." in phones[0].get(afield.url("play:log")).text


def test_a_second_tap_reveals_nothing_more(gm, afield, crown):
    afield.do(gear.reveal, item=crown)
    assert gm.post(afield.url("play:reveal-item"), {"item": crown.pk}).status_code == 409


def test_handing_it_to_a_member_reveals_it_for_good(afield, phones, squad, crown):
    afield.do(gear.hand_over, item=crown, to=squad[0])
    assert "Ana gets “Crown”." in phones[1].get(afield.url("play:log")).text
    afield.do(gear.hand_over, item=crown)
    assert "loot" in shown_on(afield, phones[1])


UNSEEN = {
    "destroyed": lambda game, item: game.do(gear.discard, item=item),
    "never added": lambda game, item: game.undo(),
    "half spent": lambda game, item: game.do(uses.set_uses, holder=item, uses=1),
    "given to an NPC": lambda game, item: game.do(gear.hand_over, item=item, to=game.guards()[0]),
    "given to a spare": lambda game, item: game.do(gear.hand_over, item=item, to=make(game.campaign, status="reserve")),
    "revealed by mistake": lambda game, item: (game.do(gear.reveal, item=item), game.undo()),
    "handed by mistake": lambda game, item: (game.do(gear.hand_over, item=item, to=make(game.campaign)), game.undo()),
}


@pytest.mark.parametrize("fate", UNSEEN)
def test_it_stays_unseen_when(afield, phones, crown, fate):
    UNSEEN[fate](afield, crown)
    assert shown_on(afield, phones[0]) == []


def test_a_revelation_is_not_undone_once_the_item_is_taken(afield, squad, crown):
    revealed = afield.do(gear.reveal, item=crown)
    afield.do(gear.hand_over, item=crown, to=squad[0])
    with pytest.raises(ValidationError, match="Undo this first"):
        afield.do(undo, entry=revealed)


def test_a_player_cannot_take_it_by_its_id(afield, phones, squad, crown):
    afield.do(missions.end, outcome="success")
    refused = phones[0].post(afield.url("play:hand-item"), {"item": crown.pk, "to": squad[0].pk})
    assert "Crown" not in refused.text
    assert fresh(crown).carrier is None


def test_what_a_character_drops_stays_in_sight(afield, phones, squad):
    afield.do(gear.hand_over, item=give(squad[0], magic(name="Crown")))
    assert "loot" in shown_on(afield, phones[1])


def test_an_item_stored_without_the_flag_is_in_sight(afield, phones):
    Item.objects.create(campaign=afield.campaign, name="Crown")
    assert shown_on(afield, phones[0]) == ["loot"]


def test_a_carried_item_cannot_be_hidden(squad):
    with pytest.raises(ValidationError, match="Only an item in the stash can be hidden"):
        Item.objects.create(campaign=squad[0].campaign, name="Crown", carrier=squad[0], is_hidden=True)


def test_the_campaign_file_keeps_it_hidden(gm, afield, crown):
    gm.post(reverse("import_campaign"), upload(text_of(gm.get(afield.url("export_campaign"))).encode()))
    assert Item.objects.exclude(pk=crown.pk).get().is_hidden
