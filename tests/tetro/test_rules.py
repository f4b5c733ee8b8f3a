from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tetro.support import dice, plain_deck
from tetro.cards import HOME, Bonus, Effect, Human, Place
from tetro.house_deck import DECK
from tetro.rules import IllegalMove, Recovery, Rules, Step, Verdict, hit_chance

HIT, MISS = 4, 1


def begin(deck=None, recovery=Recovery.NONE, gentle=False, **fields):
    """Nothing is shuffled: humans 0 and 1 stand at place 0."""
    rules = Rules(deck or plain_deck(), lambda cards: None, recovery, gentle)
    return rules, rules.set_up()[0]._replace(**fields)


def swing(rules, state, *faces, bonus=None):
    for face in faces:
        state = rules.attack(state, state.standing[0], bonus, dice(face))[0]
    return state


def test_the_box_holds_10_places_12_humans_and_4_bonuses():
    assert len(DECK.places) == 10
    assert len(DECK.humans) == 12
    assert len({bonus.effect for bonus in DECK.bonuses}) == 4
    assert DECK.places[HOME].name == "Home-Sweet-Home"


def test_set_up_shuffles_the_humans_and_the_path_with_home_last():
    state = Rules(plain_deck(), list.reverse).set_up()[0]
    assert state.path == (8, 7, 6, 5, 4, 3, 2, 1, 0, HOME)
    assert state.standing + state.pile == tuple(range(11, -1, -1))
    assert state.position == 0
    assert state.trollitude == 12
    assert state.scrountch == 0
    assert state.set_aside == ()
    assert state.dice == 2


def test_a_place_turns_up_as_many_humans_as_it_says():
    assert begin(plain_deck(humans=5))[1].standing == (0, 1, 2, 3, 4)


def test_a_hit_discards_the_human_keeps_the_die_and_adds_a_scrountch():
    state = swing(*begin(), HIT)
    assert state.standing == (1,)
    assert state.discards == (0,)
    assert state.dice == 2
    assert state.scrountch == 1


def test_a_miss_loses_the_die():
    state = swing(*begin(), MISS)
    assert state.standing == (0, 1)
    assert state.dice == 1
    assert state.scrountch == 0
    assert state.trollitude == 12


def test_only_a_standing_human_can_be_attacked():
    rules, state = begin()
    with pytest.raises(IllegalMove):
        rules.attack(state, 5, None, dice(HIT))


def test_with_no_human_left_the_troll_walks_on_with_exactly_two_dice():
    state = swing(*begin(), MISS, HIT, HIT)
    assert state.position == 1
    assert state.standing == (2, 3)
    assert state.dice == 2


def test_with_no_die_left_each_standing_human_costs_a_trollitude():
    state = swing(*begin(plain_deck(humans=4)), HIT, MISS, MISS)
    assert state.trollitude == 9
    assert state.dice == 2
    assert state.standing == (1, 2, 3)
    assert state.position == 0


@pytest.mark.parametrize(("before", "after", "step"), [(3, 1, Step.ATTACK), (2, 0, Step.LOST), (1, 0, Step.LOST)])
def test_trollitude_below_one_loses(before, after, step):
    state = swing(*begin(trollitude=before), MISS, MISS)
    assert state.trollitude == after
    assert state.step == step


def test_clearing_home_wins_and_ends_the_game():
    rules, state = begin()
    state = swing(rules, state, *[HIT] * 19)
    assert state.position == HOME
    assert state.step == Step.ATTACK
    assert swing(rules, state, HIT).step is Step.WON


def test_a_bonus_serves_once_against_one_human():
    rules, state = begin(plain_deck(Bonus("Club", Effect.ADD, amount=3)))
    state = swing(rules, state, MISS, bonus=0)
    assert state.standing == (1,)
    assert state.set_aside == (0,)
    assert swing(rules, state, MISS).standing == (1,)
    with pytest.raises(IllegalMove):
        swing(rules, state, HIT, bonus=0)


def test_the_sixth_scrountch_takes_back_a_bonus_of_your_choice():
    rules, state = begin(scrountch=5, set_aside=(1, 3))
    state = swing(rules, state, HIT)
    assert state.step == Step.PICK
    assert state.scrountch == 0
    with pytest.raises(IllegalMove):
        rules.pick(state, 0)
    state = rules.pick(state, 3)[0]
    assert state.step == Step.ATTACK
    assert state.set_aside == (1,)


@pytest.mark.parametrize("set_aside", [(), (2,)])
def test_the_sixth_scrountch_asks_nothing_when_there_is_no_choice(set_aside):
    state = swing(*begin(scrountch=5, set_aside=set_aside), HIT)
    assert state.step == Step.ATTACK
    assert state.scrountch == 0
    assert state.set_aside == ()
    assert state.picks == 0


def test_a_bonus_is_picked_before_the_next_humans_are_seen():
    state = swing(*begin(scrountch=4, set_aside=(1, 3)), HIT, HIT)
    assert state.step == Step.PICK
    assert state.position == 0
    assert state.standing == ()


@pytest.mark.parametrize(
    ("recovery", "faces", "picks"),
    [(Recovery.EASY, (5, 6), 2), (Recovery.EASY, (4, 5), 1), (Recovery.HARD, (5, 6), 1), (Recovery.HARD, (5, 5), 0)],
)
def test_recovery_takes_back_a_bonus_for_each_high_face(recovery, faces, picks):
    rules, state = begin(recovery=recovery, set_aside=(0, 1, 2))
    state = rules.recover(swing(rules, state, HIT, HIT), dice(*faces))[0]
    for bonus in range(picks):
        state = rules.pick(state, bonus)[0]
    assert state.step == Step.ATTACK
    assert state.position == 1
    assert len(state.set_aside) == 3 - picks


@pytest.mark.parametrize(("held", "rolled"), [(1, 1), (2, 2), (5, 2)])
def test_recovery_rolls_the_dice_left_two_at_most_without_spending_them(held, rolled):
    rules, state = begin(recovery=Recovery.EASY, gentle=True, set_aside=(0,), dice=held)
    state, events = rules.recover(swing(rules, state, HIT, HIT), lambda: 1)
    assert len(events[0].numbers) == rolled
    assert state.dice == held + 2


def test_recovery_is_rolled_once_at_every_place():
    rules, state = begin(recovery=Recovery.HARD, set_aside=(0,))
    for position in range(2):
        state = swing(rules, state, HIT, HIT)
        assert state.step == Step.RECOVER
        assert state.position == position
        state = rules.recover(state, dice(1, 1))[0]


def test_the_base_game_has_no_recovery():
    state = swing(*begin(set_aside=(0,)), HIT, HIT)
    assert state.step == Step.ATTACK
    assert state.set_aside == (0,)


def test_gentle_keeps_the_dice_and_adds_two():
    assert swing(*begin(gentle=True), MISS, HIT, HIT).dice == 3


def test_an_empty_pile_is_remade_from_the_shuffled_discards():
    rules, state = begin(standing=(10,), pile=(11,), discards=tuple(range(10)))
    state = swing(replace(rules, shuffle=list.reverse), state, HIT)
    assert state.standing == (11, 10)
    assert state.pile == tuple(range(9, -1, -1))
    assert state.discards == ()


def test_the_discards_stay_out_while_the_pile_is_enough():
    state = swing(*begin(standing=(9,), pile=(10, 11), discards=tuple(range(9))), HIT)
    assert state.standing == (10, 11)
    assert state.pile == ()
    assert state.discards == tuple(range(10))


@pytest.mark.parametrize(
    ("bonus", "face", "standing", "held", "odds"),
    [
        (Bonus("", Effect.MORE_FACES, faces=(1, 4)), 1, (1,), 2, 4 / 6),
        (Bonus("", Effect.MORE_FACES, faces=(1, 4)), 2, (0, 1), 1, 4 / 6),
        (Bonus("", Effect.ADD, amount=2), 2, (1,), 2, 5 / 6),
        (Bonus("", Effect.ADD, amount=2), 6, (1,), 2, 5 / 6),
        (Bonus("", Effect.ADD, amount=2), 1, (0, 1), 1, 5 / 6),
        (Bonus("", Effect.KEEP_DIE), 1, (0, 1), 2, 3 / 6),
        (Bonus("", Effect.REROLL), 4, (1,), 2, 3 / 4),
        (Bonus("", Effect.FLATTEN), None, (1,), 2, 1),
    ],
)
def test_each_effect(bonus, face, standing, held, odds):
    rules, state = begin(plain_deck(bonus))
    state = swing(rules, state, face, bonus=0)
    assert state.standing == standing
    assert state.dice == held
    assert state.scrountch == 2 - len(standing)
    assert hit_chance(rules.deck.humans[0], bonus) == pytest.approx(odds)


@pytest.mark.parametrize(("face", "standing", "held"), [(HIT, (1,), 2), (MISS, (0, 1), 1)])
def test_a_miss_is_rerolled_once(face, standing, held):
    rules, state = begin(plain_deck(Bonus("", Effect.REROLL)))
    state = rules.reroll(swing(rules, state, MISS, bonus=0), dice(face))[0]
    assert state.step == Step.ATTACK
    assert state.standing == standing
    assert state.dice == held


def test_with_words_alone_the_players_say_what_happened():
    rules, state = begin(plain_deck(Bonus("", Effect.WORDS, text="Grin")), trollitude=11)
    state = rules.tell(swing(rules, state, None, bonus=0), Verdict.FLATTENED, trollitude=3, dice=1)[0]
    assert state.standing == (1,)
    assert state.scrountch == 1
    assert state.trollitude == 12
    assert state.dice == 3


@pytest.mark.parametrize(("verdict", "held"), [(Verdict.MISSED, 1), (Verdict.SPARED, 2)])
def test_with_words_alone_the_players_say_whether_the_die_is_lost(verdict, held):
    rules, state = begin(plain_deck(Bonus("", Effect.WORDS, text="Grin")))
    state = rules.tell(swing(rules, state, None, bonus=0), verdict)[0]
    assert state.standing == (0, 1)
    assert state.dice == held


some_faces = st.sets(st.integers(1, 6), min_size=1).map(tuple)
decks = st.builds(
    lambda places, humans, bonuses: replace(DECK, places=places, humans=humans, bonuses=bonuses),
    st.tuples(*[st.builds(Place, st.just(""), st.integers(0, 3) | st.integers(0, 12))] * 10),
    st.tuples(*[st.builds(Human, st.just(""), some_faces)] * 12),
    st.tuples(*[st.builds(Bonus, st.just(""), st.sampled_from(Effect), some_faces, st.integers(1, 5))] * 4),
)


@given(decks | st.just(DECK), st.sampled_from(Recovery), st.booleans(), st.integers())
def test_cards_are_conserved_and_tracks_stay_in_range(deck, recovery, gentle, seed):
    random = Random(seed)
    rules = Rules(deck, random.shuffle, recovery, gentle)
    state, die = rules.set_up()[0], lambda: random.randint(1, 6)
    while True:
        assert sorted(state.pile + state.standing + state.discards) == list(range(12))
        assert sorted(state.path) == list(range(10))
        assert len(set(state.set_aside) & {0, 1, 2, 3}) == len(state.set_aside)
        assert state.scrountch in range(6)
        assert state.trollitude in range(13)
        assert (state.trollitude == 0) == (state.step is Step.LOST) == (state.dice == 0)
        match state.step:
            case Step.ATTACK:
                bonus = random.choice([None, *({0, 1, 2, 3} - set(state.set_aside))])
                state = rules.attack(state, random.choice(state.standing), bonus, die)[0]
            case Step.REROLL:
                state = rules.reroll(state, die)[0]
            case Step.WORDS:
                state = rules.tell(state, random.choice(list(Verdict)), random.randint(0, 12), random.randint(0, 2))[0]
            case Step.RECOVER:
                state = rules.recover(state, die)[0]
            case Step.PICK:
                state = rules.pick(state, random.choice(state.set_aside))[0]
            case _:
                return
