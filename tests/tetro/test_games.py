from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connections
from django.urls import reverse
from django.utils import timezone

from core.limits import Limit
from core.phones import Vantage
from tests.tetro.support import SAMPLE, Device
from tetro import board, deck_file, play
from tetro.models import Entry, Game
from tetro.rules import Step
from tetro.views import games

IDIOT, KNIGHT, GRANNY = 0, 10, 11
SLAP, SIT = 2, 3


@pytest.fixture
def ana(db):
    device = Device().start(name="Ana")
    device.arrange(standing=(KNIGHT, GRANNY), pile=tuple(range(10)))
    return device


@pytest.fixture
def bob(ana):
    device = Device(ana.token)
    device.post("join", name="Bob")
    return device


def kinds(device):
    return [event.kind for event in device.game.entries.last().events]


def test_each_human_shows_the_chance_of_a_hit_with_each_bonus(ana):
    knight = board.context(ana.game, "", Vantage())["humans"][0]
    assert [odds["percent"] for odds in knight["odds"]] == [33, 67, 83, 56, 100]
    assert "33% to hit" in ana.get().text


def test_a_typed_die_resolves_like_a_rolled_one(ana, monkeypatch):
    before = ana.game.state
    ana.post("attack", human=KNIGHT, faces="5")
    typed = ana.game.state
    ana.arrange(**before._asdict())
    monkeypatch.setattr(play, "roll", lambda: 5)
    ana.post("attack", human=KNIGHT)
    assert ana.game.state == typed
    assert typed.standing == (GRANNY,)
    assert [entry.is_typed for entry in ana.game.entries.all()] == [False, True, False]
    assert ana.get("log").text.count("Flat as a pancake: The Tinned Knight") == 2


def test_a_reroll_waits_for_a_real_die_but_not_for_the_apps(ana, monkeypatch):
    ana.attack(False, bonus=SLAP)
    assert "Second try" in ana.get().text
    ana.post("roll", faces="6")
    assert ana.game.state.standing == (GRANNY,)
    ana.arrange(set_aside=())
    monkeypatch.setattr(play, "roll", lambda: 3)
    ana.post("attack", human=GRANNY, bonus=SLAP)
    assert kinds(ana) == ["bonus_played", "second_try", "missed"]


def test_recovery_dice_can_be_typed_and_the_bonus_picked(db):
    device = Device().start(recovery="hard", gentle="on")
    device.arrange(standing=(KNIGHT,), set_aside=(0, 1))
    device.attack(True)
    assert "Roll 2 dice" in device.get().text
    assert "This move takes 2 dice" in device.post("roll", faces="6").text
    device.post("roll", faces="6 5")
    assert "Take back: " in device.get().text
    device.post("pick", bonus=1)
    state = device.game.state
    assert state.set_aside == (0,)
    assert state.position == 1
    assert state.dice == 4


def test_a_bonus_of_words_is_settled_by_the_players(db):
    device = Device()
    deck = deck_file.read(SAMPLE.read_bytes())
    device.client.get(reverse("tetro:home"))
    device.token = play.start(
        device=device.client.session["tetro_device"], deck=deck, recovery="none", gentle=False
    ).token
    device.arrange(standing=(0, 1), trollitude=5)
    device.post("attack", human=0, bonus=3)
    assert "Faites une grimace" in device.get().text
    device.post("tell", verdict="flattened", trollitude=2)
    assert device.game.state.standing == (1,)
    assert device.game.state.trollitude == 7


def test_a_die_typed_for_a_bonus_that_rolls_none_is_refused(ana):
    assert "rolls no die" in ana.attack(True, bonus=SIT).text
    assert ana.game.state.set_aside == ()


def test_a_doubled_move_is_made_once(ana):
    answers = [ana.attack(False, key="k", expected=0).status_code for _ in range(2)]
    assert answers == [302, 302]
    assert ana.game.state.dice == 1
    assert ana.game.entries.count() == 2


def test_a_stale_move_changes_nothing(ana):
    ana.attack(False)
    assert ana.attack(True, expected=0).status_code == 409
    assert ana.post("attack", human=IDIOT).status_code == 409
    assert ana.game.move_count == 1
    assert ana.game.state.standing == (KNIGHT, GRANNY)


def test_of_several_moves_at_once_one_is_made(transactional_db):
    ana = Device().start()
    tabs = [Device(ana.token) for _ in range(4)]

    def attack(tab):
        tab.client.cookies.load({name: cookie.value for name, cookie in ana.client.cookies.items()})
        try:
            return tab.attack(False, expected=0).status_code
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(attack, tabs)) == [302, 409, 409, 409]
    assert ana.game.state.dice == 1


def test_the_order_of_the_pile_never_leaves_the_server(ana):
    ticket = board.Ticket(ana.game.pk, ana.client.session["tetro_device"], "en", Vantage())

    def pages():
        return [dict(board.render([ticket]))[ticket]["main"].decode(), ana.get("log").text.split("<footer")[0]]

    before = pages()
    ana.arrange(pile=ana.game.state.pile[::-1])
    assert pages() == before
    assert "The Tinned Knight" in before[0]
    assert not any(human.name in before[0] for human in ana.game.deck.humans[:10])


def test_players_take_turns(ana, bob):
    assert "It is Ana" in bob.attack(False).text
    ana.attack(False)
    assert "It is Bob" in ana.attack(False).text
    bob.attack(True)
    assert [entry.player_label for entry in ana.game.entries.all()] == ["", "Bob", "Ana", "Bob"]
    assert ana.game.turn == 1


def test_the_turn_goes_round_every_player(ana, bob):
    ana.post("join", name="Cid")
    turns = []
    for device in (ana, bob, ana):
        device.attack(False)
        turns.append(ana.game.turn)
    assert turns == [2, 3, 1]
    assert "Your turn, Ana!" in ana.get().text
    assert "Ana's turn" in bob.get().text


def test_whoever_attacked_picks_the_bonus(ana, bob):
    ana.arrange(scrountch=5, set_aside=(0, 1))
    ana.attack(True)
    assert bob.post("pick", bonus=0).status_code == 422
    ana.post("pick", bonus=0)
    assert ana.game.turn == 2
    assert ana.game.state.set_aside == (1,)


def test_an_absent_player_is_skipped_once(ana, bob):
    assert [bob.post("skip", expected=0).status_code for _ in range(2)] == [302, 409]
    assert bob.attack(True).status_code == 302


def test_one_device_can_be_passed_round(ana):
    ana.post("join", name="Cid")
    ana.attack(False)
    ana.attack(False)
    assert [entry.player_label for entry in ana.game.entries.all()][-2:] == ["Ana", "Cid"]


def test_a_new_phone_takes_a_players_place(ana):
    phone = Device(ana.token)
    assert "already playing" in phone.post("join", name="ÀNA").text
    phone.post("claim", player=ana.game.players.get().pk)
    assert ana.attack(False).status_code == 422
    assert phone.attack(False).status_code == 302


def test_a_leaver_passes_the_turn_but_the_last_player_stays(ana, bob):
    first, second = ana.game.players.all()
    bob.post("leave", player=first.pk)
    assert bob.attack(False).status_code == 302
    assert "cannot leave" in bob.post("leave", player=second.pk).text


def test_a_game_has_eight_players_at_most(ana):
    assert [ana.post("join", name=f"P{at}").status_code for at in range(8)] == [302] * 7 + [422]


def test_a_player_of_another_game_cannot_be_touched(ana, bob):
    other = Device().start().game.players.get()
    assert [ana.post(move, player=other.pk).status_code for move in ("claim", "leave")] == [409, 409]


def test_the_end_tells_the_story_and_everybody_gets_the_same_next_game(db):
    ana = Device().start(name="Ana", recovery="easy")
    assert ana.post("again").status_code == 409
    while not ana.game.state.is_over:
        ana.attack(True)
    page = ana.get().text
    assert "Têtrô is home!" in page
    assert "29 humans flattened" in page
    assert page.count("Not a scratch.") == 10
    assert ana.post("again").url == Device(ana.token).post("again").url
    sequel = ana.game.sequel
    assert sequel.recovery == "easy"
    assert sequel.state.step == Step.ATTACK
    assert sequel.players.get().name == "Ana"


def test_the_end_shows_the_roll_that_ended_it(ana):
    ana.arrange(trollitude=1, dice=1)
    ana.post("attack", human=KNIGHT, faces="3")
    assert 'class="dice thrown"><span class="die die-3"' in ana.get().text
    assert ana.token not in ana.client.get(reverse("tetro:home")).text


def test_a_resent_start_makes_one_game_which_the_home_page_offers(db):
    device = Device().start(key="k").start(key="k")
    assert Game.objects.count() == 1
    assert device.token in device.client.get(reverse("tetro:home")).text
    assert device.token not in Device().client.get(reverse("tetro:home")).text


def test_new_games_are_rate_limited(client, db, monkeypatch):
    monkeypatch.setattr(games, "NEW_GAMES", Limit("few", 2, 10**9))
    assert [client.post("/tetro/", {"recovery": "none"}).status_code for _ in range(3)] == [302, 302, 429]


@pytest.mark.parametrize(("days", "status", "left"), [(29, 200, 2), (30, 404, 1)])
def test_a_game_is_purged_after_30_days_without_a_move(ana, days, status, left):
    Game.objects.update(played_at=timezone.now() - timedelta(days=days))
    assert ana.get().status_code == status
    Device().start()
    assert Game.objects.count() == left
    assert Entry.objects.count() == left


def test_a_name_stays_text(ana):
    ana.post("join", name="<script>x</script>")
    assert "&lt;script&gt;x" in ana.get().text
    assert "<script>x" not in ana.get().text + ana.get("log").text


@pytest.mark.parametrize("junk", ["\0", "9" * 5000, str(2**63), "-1", "<b>" * 20, "²"], ids=range(6))
def test_junk_in_any_field_is_refused(ana, junk):
    good = {"expected": 0, "human": KNIGHT, "bonus": 0, "faces": "1", "verdict": "missed", "player": 1, "name": "Cid"}
    before = ana.game.state
    for move, (_function, form) in games.MOVES.items():
        for field in form.base_fields:
            if field != "name" or not 0 < len(junk.strip("\0")) <= 24:
                assert ana.post(move, **good | {field: junk}).status_code in (409, 422), (move, field)
    assert ana.client.post("/tetro/", {"recovery": junk, "name": junk}).status_code == 422
    assert ana.game.state == before
