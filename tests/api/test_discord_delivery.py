"""The outbox, turn by turn, against a Discord that misbehaves."""

import logging

import pytest
from django.db import connection, transaction
from django.db.models.functions import Now
from django.test.utils import CaptureQueriesContext

from api.discord import addresses, client, delivery, setup
from api.models import Message, Webhook
from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from core.logs import WithoutTokens
from sessions.moves import notes
from tests.api.discord_stand_in import TOKEN, Discord, fail, limit, redirect, refuse, stall
from tests.api.discord_turns import connect, deliver, turn
from tests.support import fresh


def write(game, *words):
    for word in words:
        game.do(notes.note, text=word)


def words_in(channel):
    return [text.splitlines()[-1] for text in channel.texts]


def pause():
    """In seconds, until the next request may leave."""
    not_before, now = Webhook.objects.values_list("not_before", Now()).get()
    return (not_before - now).total_seconds()


def test_a_write_makes_the_same_queries_with_a_webhook_or_without(gm, afield, discord):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert gm.post(afield.url("play:note"), {"text": "Hi"}).status_code == 303
        return [query["sql"] for query in captured]

    queries()  # The first also renews the log-in.
    without = queries()
    assert not any('"api_' in query for query in without)
    connect(afield.campaign, discord)
    assert len(queries()) == len(without)
    assert discord.requests == []


def test_what_is_rolled_back_is_never_sent(afield, channel):
    with transaction.atomic():
        write(afield, "Lost")
        transaction.set_rollback(True)
    write(afield, "Kept")
    deliver()
    assert words_in(channel) == ["Kept"]


def test_a_campaign_that_is_being_erased_sends_nothing_more(afield, channel):
    write(afield, "One")
    Campaign.objects.update(**Campaign.out_of_sight())
    deliver()
    assert channel.requests == []


def test_the_past_is_not_sent(afield, discord):
    write(afield, "Old")
    setup.connect(Viewer(afield.campaign, Role.OWNER), discord.address)
    deliver()
    (greeting,) = discord.texts
    assert "is testing this line for **Thursdays**" in greeting
    assert "- Public notes" in greeting


@pytest.mark.parametrize("fault", [fail(500), fail(502), limit(0.01), fail(429)], ids=["500", "502", "429", "bare 429"])
def test_a_message_is_tried_again_and_those_after_it_wait(afield, channel, fault):
    channel.script += [fault, fault]
    write(afield, "One", "Two")
    deliver()
    assert [request.payload["content"][-3:] for request in channel.requests] == ["One", "One", "One", "Two"]
    assert words_in(channel) == ["One", "Two"]


def test_it_is_tried_again_after_a_time_out(afield, channel, monkeypatch):
    channel.script.append(stall)
    write(afield, "One", "Two")
    with monkeypatch.context() as patch:
        patch.setattr(client, "patience", lambda part: 0.3)
        turn()
    channel.script.clear()
    assert Message.objects.first().tries == 1
    deliver()
    assert words_in(channel)[-2:] == ["One", "Two"]


def test_nothing_leaves_until_a_429s_wait_is_over(afield, channel):
    channel.script.append(limit(600.5))
    write(afield, "One")
    turn()
    turn()
    assert len(channel.requests) == 1
    assert 500 < pause() <= 600.5


def test_an_empty_bucket_is_waited_for_without_a_429(afield):
    with Discord(bucket=(3, 600)) as discord:
        connect(afield.campaign, discord)
        for word in ("One", "Two", "Three"):
            write(afield, word)
            turn()
    assert [request.status for request in discord.requests] == [200, 200]
    assert pause() > 400


def test_the_pause_lengthens_while_discord_is_down(afield, channel):
    channel.script.append(fail(503))
    write(afield, "One")
    Webhook.objects.update(failures=30)
    turn()
    assert delivery.LONGEST_PAUSE / 2 < pause() <= delivery.LONGEST_PAUSE


def test_a_message_that_always_fails_is_given_up_in_the_end(afield, channel, monkeypatch):
    monkeypatch.setattr(delivery, "MAX_TRIES", 3)
    channel.script += [fail(500)] * 3
    write(afield, "One", "Two")
    deliver()
    assert words_in(channel) == ["Two"]


def test_being_offline_loses_nothing(afield, channel, monkeypatch):
    monkeypatch.setattr(delivery, "MAX_TRIES", 1)
    write(afield, "One")
    with Discord() as closed:
        Webhook.objects.update(address=closed.address)
    turn()
    assert Webhook.objects.get().failures == 1
    Webhook.objects.update(address=channel.address)
    deliver()
    assert words_in(channel) == ["One"]


@pytest.mark.parametrize(("fault", "status"), [(refuse, 400), (fail(413), 413), (redirect, 307)])
def test_a_refused_message_does_not_block_the_next_and_no_redirect_is_followed(gm, afield, channel, fault, status):
    channel.script.append(fault)
    write(afield, "One", "Two")
    deliver()
    assert words_in(channel) == ["Two"]
    assert len(channel.requests) == 2
    assert f"HTTP {status}" in gm.get(afield.url("connections")).text


def test_a_message_that_a_moderator_deleted_does_not_switch_the_webhook_off(afield, channel):
    write(afield, "One")
    deliver()
    channel.messages.clear()
    afield.undo()
    write(afield, "Two")
    deliver()
    assert [request.status for request in channel.requests] == [200, 404, 200]


@pytest.mark.parametrize("how", ["deleted", "wrong token"])
def test_a_dead_webhook_is_switched_off_and_only_the_gm_is_told(
    gm, phones, afield, channel, how, django_capture_on_commit_callbacks
):
    channel.is_deleted = how == "deleted"
    Webhook.objects.update(address=channel.address + "x")
    write(afield, "One", "Two")
    with django_capture_on_commit_callbacks(execute=True):
        deliver()
    write(afield, "Three")
    deliver()
    assert len(channel.requests) == 1
    for page in ("campaign", "play:table"):
        assert "its webhook is switched off" in gm.get(afield.url(page)).text
    assert "Discord no longer knows this webhook" in gm.get(afield.url("connections")).text
    assert "webhook" not in phones[0].get(afield.url("play:phone")).text
    gm.post(afield.url("disconnect_discord"))
    assert not fresh(afield.campaign).has_lost_discord


def test_a_worker_keeps_off_what_another_is_sending_until_its_lease_ends(afield, channel):
    write(afield, "One", "Two")
    webhook, message = delivery._claim(Webhook.objects.get().pk)
    turn()
    assert channel.requests == []
    deliver()  # As when that worker has died, and its time is up.
    delivery._note(webhook, message, [], client.Answer(client.Outcome.DEAD))
    assert words_in(channel) == ["One", "Two"]
    assert Webhook.objects.get().address


def test_a_threads_number_goes_with_every_request(afield, discord):
    discord.address += "?thread_id=7"
    connect(afield.campaign, discord)
    write(afield, "One")
    deliver()
    afield.undo()
    deliver()
    assert [request.query for request in discord.requests] == [{"thread_id": "7", "wait": "true"}, {"thread_id": "7"}]


@pytest.mark.parametrize("version", ["", "/v6", "/v10"])
def test_discord_is_asked_in_the_version_whose_waits_are_in_seconds(version):
    address = f"https://discord.com/api{version}/webhooks/1/abc"
    assert addresses.versioned(address) == "https://discord.com/api/v10/webhooks/1/abc"


def test_no_log_has_the_address(afield, channel, caplog):
    caplog.set_level(logging.DEBUG)
    channel.script += [fail(500), refuse]
    write(afield, "One", "Two")
    deliver()
    assert TOKEN not in caplog.text
    record = logging.makeLogRecord({"msg": f"Cannot reach {channel.address}"})
    assert WithoutTokens().format(record).endswith("/api/webhooks/42/…")
