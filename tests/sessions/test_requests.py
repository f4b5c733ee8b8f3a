"""Moves as they come over HTTP: doubled, stale, racing or malformed."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from sessions.models import Entry
from sessions.moves import notes, pools, recruits
from tests.support import fresh, give, make, move_fields

THROW = {"characteristic": "strength", "difficulty": "easy", "after": 0}


def kinds():
    return list(Entry.objects.values_list("kind", flat=True))[1:]


def at_once(owner, url, payloads):
    barrier = threading.Barrier(len(payloads))
    clients = [Client() for _payload in payloads]
    for client in clients:
        client.force_login(owner)

    def post(client, payload):
        try:
            barrier.wait()
            return client.post(url, payload).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(payloads)) as pool:
        return sorted(pool.map(post, clients, payloads))


def test_a_resent_roll_is_one_roll(gm, afield):
    throw = (afield.url("play:throw"), {**THROW, "key": "a"})
    assert gm.post(*throw).status_code == 303
    settle = (afield.url("play:settle"), {"action": afield.action.pk, "step": afield.action.step, "key": "b"})
    assert [gm.post(*request).status_code for request in (throw, settle, settle, throw)] == [303] * 4
    assert kinds() == ["throw", "roll"]


def test_a_second_tab_is_told_that_it_is_stale(gm, afield):
    afield.roll()
    response = gm.post(afield.url("play:throw"), {**THROW, "key": "other tab"})
    assert (response.status_code, kinds()) == (409, ["throw", "roll"])
    assert "Another roll was made meanwhile" in response.text


def test_a_doubled_use_is_one_use(gm, afield, squad):
    ladle = give(squad[0])
    codes = [
        gm.post(afield.url("play:use"), {"holder": ladle.token, "uses": 3, "key": key}).status_code for key in "aab"
    ]
    assert (codes, fresh(ladle).uses) == ([303, 303, 409], 2)


def test_a_resend_is_recognised_even_when_its_object_is_gone(gm, afield, squad):
    request = (afield.url("play:discard-item"), {"item": give(squad[0]).pk, "key": "a"})
    assert [gm.post(*request).status_code for _each in range(2)] == [303, 303]


def test_the_same_key_with_other_content_is_another_request(gm, afield):
    for text in ("One", "Two"):
        gm.post(afield.url("play:note"), {"text": text, "key": "a"})
    assert kinds() == ["note", "note"]


@pytest.mark.django_db(transaction=True)
def test_when_several_reach_for_the_last_dice_one_order_wins(owner, afield, squad):
    afield.do(pools.move_dice, to_pot=-13)
    payloads = [{**THROW, "participants": one.pk, "key": one.name} for one in squad]
    assert at_once(owner, afield.url("play:throw"), payloads) == [303, 409, 409, 409]
    settles = [{"action": afield.action.pk, "step": afield.action.step, "key": key} for key in "abcd"]
    assert at_once(owner, afield.url("play:settle"), settles) == [303, 409, 409, 409]
    assert (kinds(), sum(afield.bowls)) == (["dice_moved", "throw", "roll"], 16)


@pytest.mark.django_db(transaction=True)
def test_concurrent_writes_all_count_and_concurrent_resends_count_once(owner, afield):
    payloads = [{"to_pot": -1, "key": key} for key in "abcdaabb"]
    assert at_once(owner, afield.url("play:move-dice"), payloads) == [303] * 8
    assert afield.bowls == (12, 4)
    assert list(Entry.objects.values_list("sequence", flat=True)) == [1, 2, 3, 4, 5]


def test_participants_draw_in_the_order_they_were_ticked(gm, afield, squad):
    ana, bob, cid, _dot = (one.pk for one in squad)
    gm.post(afield.url("play:throw"), {**THROW, "participants": [ana, bob, cid], "order": f"{cid} {ana} {bob}"})
    assert [hand.name for hand in afield.action.roll.squad.hands] == ["Cid", "Ana", "Bob"]


@pytest.mark.parametrize("junk", ["\0", "9" * 5000, "-1", "<b>", "²", "1e9", "item-", "1"], ids=range(8))
def test_junk_in_every_field_of_every_move_is_never_a_crash(gm, afield, junk):
    for name, fields in move_fields().items():
        response = gm.post(afield.url(f"play:{name}"), dict.fromkeys(fields, junk))
        assert response.status_code in (303, 409, 422), name


def test_a_refusal_under_htmx_is_only_the_message(gm, afield):
    response = gm.post(afield.url("play:throw"), {**THROW, "faces": "6 <"}, headers={"HX-Request": "true"})
    assert "Real dice — “&lt;” is not a face" in response.text
    assert "<html" not in response.text


def test_a_move_never_redirects_off_the_site(gm, afield):
    response = gm.post(afield.url("play:note"), {"text": "Hi"}, headers={"Referer": "https://example.com/"})
    assert response.url == afield.url("play:table")


def test_users_text_stays_text(gm, game, campaign):
    markup = '<i onclick="x">'
    zog = make(campaign, markup, player=markup, description=markup)
    for move, data in [
        ("add-typed-item", {"carrier": zog.pk, "name": markup, "effect": "reroll", "power_text": markup}),
        ("start-mission", {"title": markup, "objective": markup}),
        ("improvise", {"name": markup, "number": 1, "score": 1}),
        ("note", {"text": markup}),
        ("throw", {**THROW, "description": markup}),
    ]:
        assert gm.post(game.url(f"play:{move}"), data).status_code == 303
    for url in (game.url("campaign"), game.url("play:table"), game.url("play:log"), zog.get_absolute_url()):
        page = gm.get(url).text
        assert "&lt;i onclick" in page
        assert "<i onclick" not in page


@pytest.mark.parametrize("is_open", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_query_counts_do_not_grow_with_the_squad_or_the_log(gm, afield, campaign, squad, is_open):
    def grow(names):
        for name in names:
            give(make(campaign, name))
            victim = make(campaign, f"Late {name}")
            give(victim)
            afield.request(afield.kill(victim))
            afield.do(recruits.roll_reserve, number=1)
            afield.do(pools.resize, size=afield.mission.pool.size + 4)
            afield.guards(1)
            afield.do(notes.note, text=name)
            afield.roll(squad[0], faces="333")

    def counts():
        if is_open:
            afield.round()
        pages = ["campaign", "play:table", "play:log", "play:files", "play:loot", "characters:squad_pdf"]
        urls = [
            "/",
            *map(afield.url, pages),
            squad[0].get_absolute_url(),
            afield.mission.sessions.get().get_absolute_url(),
        ]
        found = {}
        for url in urls:
            with CaptureQueriesContext(connection) as queries:
                assert gm.get(url).status_code == 200
            found[url] = len(queries)
        if is_open:
            afield.settle()
        return found

    grow("E")
    small = counts()
    grow("FGHI")
    assert counts() == small


def test_a_long_log_is_paged_without_gap_or_repeat(gm, afield):
    for number in range(130):
        afield.do(notes.note, text=str(number))
    for url in (afield.url("play:log"), afield.mission.sessions.get().get_absolute_url()):
        first = gm.get(url).context
        second = gm.get(url, {"from": first["following"].sequence}).context
        assert sorted(entry.sequence for entry in first["entries"] + second["entries"]) == list(range(1, 132))
