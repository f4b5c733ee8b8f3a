"""Connecting a campaign to a channel, and parting them."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import translation

from api.discord import outbox
from api.models import Message, Webhook
from campaigns.access import Viewer, gm_role
from campaigns.models import Campaign
from core import live

# It wakes the senders, which otherwise heed only the campaigns that they know to have a webhook.
TOPIC = "webhooks"


def _locked(campaign: Campaign) -> Webhook | None:
    """The campaign's lock comes first, as in a move, since the webhook may have no row yet."""
    Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
    return Webhook.objects.select_for_update().filter(campaign=campaign).first()


@transaction.atomic
def connect(viewer: Viewer, address: str, subjects: Sequence[str] | None = None, language: str = "") -> None:
    """With no address, it keeps the one that it has. A new one gets a test message, then what happens from now on."""
    campaign = viewer.campaign
    webhook = _locked(campaign) or Webhook(campaign=campaign, language=translation.get_language())
    is_new = address not in ("", webhook.address)
    if not (is_new or webhook.address):
        return
    if is_new:
        Webhook.objects.filter(campaign=campaign).delete()
        webhook = Webhook(campaign=campaign, address=address, subjects=webhook.subjects, language=webhook.language)
        webhook.cursor = outbox.end_of_log(webhook)
        _tell_the_gm(campaign, is_lost=False)
    elif not webhook.lease:
        outbox.follow(webhook)  # What has happened already goes by the old choices.
    if address:
        webhook.maker_id, webhook.is_from_a_page = viewer.user_id, viewer.user_id is not None
    webhook.subjects = webhook.subjects if subjects is None else list(subjects)
    webhook.language = language or webhook.language
    webhook.save()
    if address:
        test(campaign)


@transaction.atomic
def test(campaign: Campaign) -> None:
    """A second tap adds none while the first is waiting."""
    if (webhook := _locked(campaign)) and webhook.address:
        Message.objects.get_or_create(webhook=webhook, sequence=None)
        Webhook.objects.filter(pk=webhook.pk).update(refused_at=None)
        live.publish(TOPIC)


@transaction.atomic
def disconnect(campaign: Campaign) -> None:
    if webhook := _locked(campaign):
        webhook.delete()
    _tell_the_gm(campaign, is_lost=False)


def has_its_maker(webhook: Webhook) -> bool:
    maker = webhook.maker
    return not webhook.is_from_a_page or bool(maker and maker.is_active and gm_role(webhook.campaign, maker.pk))


def switch_off(webhook: Webhook) -> None:
    """For good. The GM's choices are kept for the next address."""
    webhook.messages.all().delete()
    Webhook.objects.filter(pk=webhook.pk).update(address="", lease="")
    # After the commit, or this would take the two locks in the other order.
    transaction.on_commit(lambda: _tell_the_gm(webhook.campaign, is_lost=True))


def _tell_the_gm(campaign: Campaign, *, is_lost: bool) -> None:
    if Campaign.objects.filter(pk=campaign.pk, has_lost_discord=not is_lost).update(has_lost_discord=is_lost):
        campaign.announce()


def forget_what_was_waiting(**_signal: Any) -> None:
    """After a restore: what a backup had yet to send has most likely been sent since."""
    for webhook in Webhook.objects.exclude(address=""):
        outbox.follow(webhook)
        webhook.messages.filter(parts=[]).delete()
        webhook.save()
