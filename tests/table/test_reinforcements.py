"""Who replaces whom, who sends the signal, and who is left."""

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from sessions.engine.facts import Facts
from sessions.models import Reinforcement
from sessions.moves import deaths, missions, roster, signals
from sessions.moves.undo import undo
from tests.support import fresh, make, scores
from tests.table.forms import forms, phone, table


def arrive_by_phone(game, player):
    client = Client()
    client.post(game.campaign.invitation_path, {"name": player})
    client.post(game.url("play:new_character"), {"name": "Dot II", "family": "imp", **scores()})
    return client, game.campaign.characters.get(name="Dot II")


def may_join(response):
    return [pk for form in forms(response, "join") for pk in form.fields.get("character", form.values_of("character"))]


def latest_sentence(game):
    return Facts.of(game.campaign.entries.last()).sentence


# A player who died on paper


def test_a_player_who_died_on_paper_comes_back_by_phone_as_a_reinforcement(gm, afield, squad):
    afield.request(afield.kill(squad[3]))
    client, newcomer = arrive_by_phone(afield, "seat dot")
    assert may_join(table(gm, afield)) == []
    assert may_join(gm.get(newcomer.get_absolute_url())) == []
    assert "The Realms are sending a replacement." in phone(client, afield).text
    forms(table(gm, afield), "arrive")[0].send(gm, newcomer=newcomer.pk)
    assert fresh(newcomer).social_health == 1
    assert afield.mission.pot == 16


def test_a_dead_players_next_character_cannot_join_as_a_late_one(afield, squad):
    afield.kill(squad[3])
    _client, newcomer = arrive_by_phone(afield, "Seat Dot")
    with pytest.raises(ValidationError, match="same player as Dot"):
        afield.do(roster.join, character=newcomer, recount=True)


def test_under_another_name_they_are_late_until_the_gm_says_whom_they_played(gm, afield, squad):
    afield.kill(squad[3])
    _client, newcomer = arrive_by_phone(afield, "Dorothy")
    assert str(newcomer.pk) in may_join(table(gm, afield))
    forms(table(gm, afield), "seat")[0].send(gm, character=squad[3].pk)
    assert may_join(table(gm, afield)) == []


def test_two_characters_with_no_player_do_not_have_the_same_one(afield, campaign):
    afield.kill(make(campaign, "Nobody's"))
    afield.do(roster.join, character=(late := make(campaign, "Late", status="reserve")))
    assert fresh(late).status == "squad"


# Whose replacement


@pytest.fixture
def two_dead(afield, campaign, phones, squad):
    """Ana's request is granted. In the reserve: a spare, Bob's next character, and Ana's."""
    afield.request(afield.kill(squad[0]))
    afield.kill(squad[1])
    spare = make(campaign, "Spare", status="reserve")
    bobs, anas = (
        make(campaign, f"{one.name} II", status="reserve", seat=one.seat, player=one.player) for one in squad[1::-1]
    )
    return spare, bobs, anas


def test_a_requisition_offers_the_players_own_first_and_not_anothers(gm, afield, two_dead):
    spare, _bobs, anas = two_dead
    assert forms(table(gm, afield), "arrive")[0].values_of("newcomer") == [str(anas.pk), str(spare.pk)]


def test_anothers_character_is_confirmed_and_goes_to_the_dead_ones_player(gm, afield, phones, two_dead):
    page, bobs = table(gm, afield), two_dead[1]
    assert "Bob II belongs to Seat Bob." in page.text
    confirmation = forms(page, "arrive")[1]
    confirmation.send(gm, **confirmation.buttons[0])
    assert fresh(bobs).seat == phones[0].seat
    assert fresh(bobs).player == "Seat Ana"
    afield.undo()
    assert fresh(bobs).seat == phones[1].seat


def test_a_program_needs_no_confirmation_for_anothers_character(gm, afield, phones, two_dead):
    gm.post(afield.url("play:arrive"), {"request": Reinforcement.objects.get().pk, "newcomer": two_dead[1].pk})
    assert fresh(two_dead[1]).status == "squad"
    assert fresh(two_dead[1]).seat == phones[1].seat


# The signal


def test_the_signal_is_confirmed_in_a_fight_and_only_then(gm, afield, squad):
    afield.kill(squad[3])
    assert forms(table(gm, afield), "request")[0].question is None
    afield.guards()
    (form,) = forms(table(gm, afield), "request")
    assert "A fight is under way" in form.question
    form.send(gm)
    assert "in the middle of a fight" in latest_sentence(afield)


def test_a_living_members_player_asks_and_the_gm_sends(gm, afield, phones, squad):
    death = afield.kill(squad[3])
    forms(phone(phones[0], afield), "ask-signal")[0].send(phones[0])
    assert not Reinforcement.objects.exists()
    assert "Ana has asked to send the signal" in phone(phones[1], afield).text
    assert "Ana asks to send the signal" in table(gm, afield).text
    forms(table(gm, afield), "request")[0].send(gm)
    assert death.latest_request.status == "granted"
    assert f'id="signal{death.pk}"' not in phone(phones[0], afield).text
    afield.undo()
    assert "Ana asks to send the signal" in table(gm, afield).text


def test_a_signal_that_is_put_off_can_be_asked_for_again_and_costs_no_request(gm, afield, phones, squad):
    afield.do(signals.ask, death=afield.kill(squad[3]), character=squad[0])
    forms(table(gm, afield), "put-off-signal")[0].send(gm)
    assert "not quiet enough" in phone(phones[0], afield).text
    assert forms(phone(phones[0], afield), "ask-signal")
    assert "The next request is guaranteed." in table(gm, afield).text


def test_a_second_asking_is_refused_unless_the_first_asker_has_died(afield, squad):
    death = afield.kill(squad[3])
    afield.do(signals.ask, death=death, character=squad[0])
    with pytest.raises(ValidationError, match="Ana has already asked"):
        afield.do(signals.ask, death=death, character=squad[1])
    afield.kill(squad[0])
    afield.do(signals.ask, death=death, character=squad[1])
    assert fresh(death).asker == squad[1]


@pytest.mark.parametrize("asker", [0, 1], ids=["their dead one", "another's"])
def test_a_dead_player_cannot_ask(afield, phones, squad, asker):
    death = afield.kill(squad[0])
    assert forms(phone(phones[0], afield), "ask-signal") == []
    response = phones[0].post(afield.url("play:ask-signal"), {"death": death.pk, "character": squad[asker].pk})
    assert response.status_code == 403


def test_after_a_refusal_a_player_may_ask_again(afield, phones, squad):
    afield.request(afield.kill(squad[2]))
    refusal = afield.do(deaths.answer, request=afield.request(afield.kill(squad[3])), granted=False)
    (form,) = forms(phone(phones[0], afield), "ask-signal")
    form.send(phones[0])
    with pytest.raises(ValidationError, match="Undo this first"):
        afield.do(undo, entry=refusal)


# A wipe-out with somebody on leave


@pytest.fixture
def ana_on_leave(afield, squad):
    afield.do(roster.leave, character=squad[0], recount=True)
    for one in squad[1:]:
        afield.kill(one)
    return afield


def wipe_outs(response):
    every = forms(response, "end-mission")
    return [form for form in every if "wipe_out" in form.fields.get("outcome", form.values_of("outcome"))]


def test_the_gm_is_told_of_a_member_on_leave_and_may_bring_them_back(gm, ana_on_leave, squad):
    page = table(gm, ana_on_leave)
    assert "The whole squad is dead" not in page.text
    assert "Bring Ana back from leave" in page.text
    forms(page, "join")[0].send(gm, character=squad[0].pk)
    assert wipe_outs(table(gm, ana_on_leave)) == []
    assert forms(table(gm, ana_on_leave), "request")


def test_that_wipe_out_is_confirmed_and_the_log_says_who_lives(gm, ana_on_leave):
    offered = wipe_outs(table(gm, ana_on_leave))
    assert [bool(form.question) for form in offered] == [True, True]
    offered[0].send(gm)
    assert latest_sentence(ana_on_leave).endswith("Ana, on leave, lives on.")


def test_with_a_member_on_leave_the_mission_may_end_otherwise(ana_on_leave):
    ana_on_leave.do(missions.end, outcome="given_up")
    assert ana_on_leave.mission.status == "given_up"


def test_an_ordinary_wipe_out_needs_no_second_tap(gm, afield, squad):
    for one in squad:
        afield.kill(one)
    assert [form.question for form in wipe_outs(table(gm, afield))] == [None, None]
