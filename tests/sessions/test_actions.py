import pytest
from django.core.exceptions import ValidationError

from core.errors import Stale
from sessions.moves import actions, health, missions, notes, pools, roster, sheets
from tests.support import Game, fresh, make, present, set_house


def test_a_roll_logs_its_facts(afield, squad):
    facts = afield.roll(squad[1], squad[0], faces="614255", threshold=None, difficulty="medium").facts
    expected = {
        "participants": [{"name": "Bob", "score": 3, "dice": 3}, {"name": "Ana", "score": 3, "dice": 3}],
        "faces": [6, 1, 4, 2, 5, 5],
        "typed": True,
        "modifier": 0,
        "total": 23,
        "threshold": 16,
        "success": True,
        "overruled": False,
        "pot_before": 16,
        "cemetery_before": 0,
        "pot_after": 14,
        "cemetery_after": 2,
    }
    assert {key: facts[key] for key in expected} == expected
    assert afield.bowls == (14, 2)


def test_a_short_pot_leaves_the_last_without_dice(afield, squad):
    afield.do(pools.move_dice, to_pot=-12)
    assert [hand["dice"] for hand in afield.roll().facts["participants"]] == [3, 1, 0, 0]


def test_a_primary_draws_its_mean(afield, squad):
    assert len(afield.roll(squad[0], characteristic="physique").facts["faces"]) == 2


def test_a_score_of_zero_takes_no_part(afield, campaign, squad):
    set_house(campaign, min_score=0)
    weakling = make(campaign, build="0 5 2  2 2 2  3 2 2")
    with pytest.raises(ValidationError, match="Nobody would draw"):
        afield.throw(weakling)
    assert [hand["dice"] for hand in afield.roll(weakling, squad[0]).facts["participants"]] == [0, 3]


@pytest.mark.parametrize(("ties_succeed", "success"), [(False, False), (True, True)])
def test_a_tie_follows_the_house_setting(afield, campaign, squad, ties_succeed, success):
    set_house(campaign, ties_succeed=ties_succeed)
    assert afield.roll(squad[0], faces="334").facts["success"] is success


def test_the_wrong_number_of_typed_faces_changes_nothing(afield, squad):
    before = present()
    with pytest.raises(ValidationError, match="3 dice are to be rolled, but you typed 2"):
        afield.throw(squad[0], faces="61")
    assert present() == before


def test_an_empty_pot_offers_choices_and_picks_none(gm, afield):
    afield.do(pools.move_dice, to_pot=-16)
    with pytest.raises(ValidationError, match="Pot is empty"):
        afield.throw()
    page = gm.get(afield.url("play:table")).text
    assert all(choice in page for choice in ["The action fails", "Rest (+8)", "The squad gives up"])
    afield.do(actions.fail_for_want_of_dice)
    assert afield.bowls == (0, 16)
    afield.do(pools.rest)
    assert afield.bowls == (8, 8)


def test_a_rest_cannot_bring_back_more_than_is_buried(afield):
    afield.do(pools.move_dice, to_pot=-3)
    with pytest.raises(ValidationError, match="from 1 to 3 dice"):
        afield.do(pools.rest, dice=4)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (pools.move_dice, {"to_pot": -1}),
        (pools.resize, {"size": 3}),
        (missions.end, {"outcome": "success"}),
        (missions.close_session, {}),
    ],
)
def test_the_bowls_wait_while_dice_are_on_the_table(afield, function, arguments):
    afield.throw()
    with pytest.raises(Stale, match="Dice are on the table"):
        afield.do(function, **arguments)


def test_at_social_health_zero_one_acts_alone_unless_allowed(afield, squad):
    afield.do(health.adjust, character=squad[0], track="social", points=-9)
    with pytest.raises(ValidationError, match="Ana has no social health"):
        afield.throw(squad[0], squad[1])
    assert [hand["name"] for hand in afield.roll(faces="3" * 9).facts["participants"]] == ["Bob", "Cid", "Dot"]
    assert afield.roll(squad[0], faces="333").facts["total"] == 9
    assert afield.roll(squad[0], squad[1], faces="3" * 6, allow_loners=True).facts["total"] == 18


def test_the_dead_the_reserve_and_doubles_do_not_roll(afield, campaign, squad):
    afield.kill(squad[0])
    for participants in ([squad[0]], [make(campaign, status="reserve")], [squad[1], squad[1]]):
        with pytest.raises(ValidationError):
            afield.throw(*participants)


def test_the_gm_has_the_last_word_and_the_log_says_so(afield, squad):
    afield.throw(squad[0], faces="111")
    facts = afield.settle(ruling=True).facts
    assert (facts["success"], facts["overruled"], afield.bowls) == (True, True, (13, 3))


def test_a_free_roll_leaves_the_pool_alone(afield):
    entry = afield.do(notes.free_roll, faces=[1, 1, 6], secret=True)
    assert (entry.facts["total"], entry.secret, afield.bowls) == (8, True, (16, 0))


def test_health_stays_between_zero_and_its_maximum(afield, squad):
    def adjust(points):
        return afield.do(health.adjust, character=squad[0], track="physical", points=points).facts["after"]

    assert [adjust(-9), adjust(1), adjust(9)] == [0, 1, 4]
    assert fresh(squad[0]).status == "squad"


def test_a_later_session_carries_on_or_refills(afield):
    afield.do(pools.move_dice, to_pot=-5)
    for refill, expected in [(False, (11, 5)), (True, (16, 0))]:
        afield.do(missions.close_session)
        with pytest.raises(ValidationError, match="next session"):
            afield.throw()
        afield.do(missions.open_session, refill=refill)
        assert afield.bowls == expected
    assert [session.number for session in afield.mission.sessions.all()] == [1, 2, 3]


def test_a_late_player_may_be_counted_in(afield, campaign):
    late = make(campaign, status="reserve")
    afield.do(roster.join, character=late, recount=True)
    assert (afield.bowls, afield.mission.threshold("medium"), fresh(late).social_health) == ((20, 0), 20, 2)


@pytest.mark.parametrize(("recount", "expected"), [(True, ((11, 1), 3)), (False, ((11, 5), 4))])
def test_an_absent_player_may_be_counted_out_from_the_cemetery_first(afield, squad, recount, expected):
    afield.do(pools.move_dice, to_pot=-5)
    afield.do(roster.leave, character=squad[0], recount=recount)
    assert (afield.bowls, afield.mission.squad_size) == expected
    assert len(afield.roll().facts["participants"]) == 3


def test_the_log_keeps_its_facts_when_sheets_and_rules_change(gm, afield, campaign, squad):
    set_house(campaign, secondary_names={"strength": "Brawn"})
    afield.roll(squad[0], faces="456")
    set_house(campaign, secondary_names={"strength": "Muscle"})
    afield.do(sheets.edit, character=squad[0], values={"name": "Anastasia"})
    assert "Ana rolls Brawn: 15 against 10. Success." in gm.get(afield.url("play:log")).text


def test_entries_are_never_edited_or_deleted_except_with_the_campaign(afield, campaign):
    entry = afield.roll()
    for attempt in (entry.save, entry.delete):
        with pytest.raises(TypeError):
            attempt()
    campaign.delete()
    assert not type(entry).objects.exists()


def test_a_row_of_another_campaign_is_refused(afield, campaign):
    other = type(campaign).objects.create(owner=campaign.owner, name="Other")
    with pytest.raises(Stale):
        Game(campaign).do(health.adjust, character=make(other), track="physical", points=-1)
