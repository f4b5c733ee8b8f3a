"""Setting the webhook. Nothing is delivered while it has one of Discord's own addresses."""

import pytest
from django.core.management import call_command

from api.discord import setup
from api.models import Message, Webhook
from campaigns.access import Role, Viewer
from campaigns.models import User
from sessions.moves import notes
from tests.api.discord_stand_in import TOKEN, fail
from tests.api.discord_turns import deliver, turn
from transfer import campaign_file

PATH = f"/api/webhooks/42/{TOKEN}"
ADDRESS = f"https://discord.com{PATH}"


@pytest.mark.parametrize(
    "address",
    [
        ADDRESS,
        f" {ADDRESS}\n",
        f"{ADDRESS}?thread_id=7",
        f"https://discordapp.com{PATH}",
        f"https://canary.discord.com/api/v10/webhooks/42/{TOKEN}",
    ],
)
def test_the_gm_pastes_an_address_chooses_and_is_due_a_test_message(gm, game, address):
    page = gm.post(game.url("discord"), {"address": address, "subjects": ["deaths"], "language": "fr"}, follow=True)
    webhook = Webhook.objects.get()
    assert (webhook.address, webhook.subjects, webhook.language) == (address.strip(), ["deaths"], "fr")
    assert "The test message is on its way" in page.text
    assert TOKEN not in page.text


@pytest.mark.parametrize(
    "address",
    [
        f"http://discord.com{PATH}",
        f"https://discord.com.example.test{PATH}",
        f"https://discord.com@example.test{PATH}",
        f"https://notdiscord.com{PATH}",
        f"https://discord.com:8443{PATH}",
        f"https://dıscord.com{PATH}",
        f"https://127.0.0.1{PATH}",
        f"{ADDRESS}/../../../users/@me",
        f"{ADDRESS}\n{ADDRESS}",
        "https://discord.com/channels/1/2",
    ],
)
def test_the_page_accepts_only_discords_own_https_addresses(gm, game, address):
    refused = gm.post(game.url("discord"), {"address": address})
    assert "not a Discord webhook" in refused.text
    assert TOKEN not in refused.text
    assert not Webhook.objects.exists()


def test_the_usual_subjects_are_ticked(gm, game):
    subjects = gm.get(game.url("connections")).context["discord"]["subjects"]
    ticked = [value for value, _label, is_chosen in subjects if is_chosen]
    assert ticked == ["rolls", "deaths", "reinforcements", "notes", "shown", "recap"]


def test_choices_need_an_address(gm, game):
    assert "address first" in gm.post(game.url("discord"), {"subjects": ["rolls"]}).text


def test_new_choices_keep_the_address_and_count_from_now_on(gm, afield, channel):
    afield.do(notes.note, text="Before")
    gm.post(afield.url("discord"), {"subjects": ["rolls"]})
    afield.do(notes.note, text="After")
    deliver()
    assert channel.texts == ["📝 **Note**\nBefore"]


def test_two_taps_send_one_test_message(gm, afield, channel):
    for _tap in range(2):
        gm.post(afield.url("test_discord"))
    deliver()
    assert len(channel.texts) == 1
    assert "Discord last got a message" in gm.get(afield.url("connections")).text


def test_the_page_says_when_messages_are_held_up(gm, afield, channel):
    channel.script.append(fail(503))
    afield.do(notes.note, text="One")
    turn()
    assert "Held up" in gm.get(afield.url("connections")).text
    deliver()
    assert "Held up" not in gm.get(afield.url("connections")).text


def test_disconnecting_forgets_the_address_and_what_was_waiting(gm, afield, channel):
    gm.post(afield.url("test_discord"))
    gm.post(afield.url("disconnect_discord"))
    assert not Webhook.objects.exists()
    assert not Message.objects.exists()


def test_it_ends_with_the_access_of_the_gm_who_pasted_it(gm, game, discord):
    co_gm = User.objects.create(username="co")
    game.campaign.co_gms.add(co_gm)
    setup.connect(Viewer(game.campaign, Role.CO_GM, user_id=co_gm.pk), discord.address)
    gm.post(game.url("change_co_gm", co_gm.pk))
    deliver()
    assert discord.requests == []
    assert "has left the campaign" in gm.get(game.url("connections")).text


def test_it_ends_when_that_gms_account_is_disabled(game, owner, discord):
    setup.connect(Viewer(game.campaign, Role.OWNER, user_id=owner.pk), discord.address)
    User.objects.update(is_active=False)
    deliver()
    assert discord.requests == []


def test_a_campaign_file_has_no_webhook(afield, channel):
    exported = campaign_file.export(afield.campaign)
    assert TOKEN not in exported
    campaign_file.import_campaign(exported.encode(), None)
    assert Webhook.objects.count() == 1


def test_the_command_accepts_any_address_and_never_prints_it(campaign, discord, capsys):
    call_command("webhook", campaign.slug, discord.address)
    deliver()
    assert len(discord.texts) == 1
    assert TOKEN not in str(capsys.readouterr())


@pytest.mark.parametrize("start", ["", "ftp://127.0.0.1", "http://", "http://127.0.0.1:port", "http://127.0.0.1/a b"])
def test_the_command_refuses_what_is_no_address(campaign, start, capsys):
    with pytest.raises(SystemExit):
        call_command("webhook", campaign.slug, start + PATH)
    refusal = capsys.readouterr().err
    assert "starts with https://" in refusal
    assert TOKEN not in refusal
