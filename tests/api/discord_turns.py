"""The sender's work, for a test that has no server."""

import time

from django.db.models.functions import Now

from api.discord import delivery, outbox, setup
from api.models import Webhook
from campaigns.access import Role, Viewer


def connect(campaign, discord, subjects=None, language=""):
    """As the command does. Its test message is then cleared from the channel."""
    setup.connect(Viewer(campaign, Role.OWNER), discord.address, subjects, language)
    deliver()
    discord.messages.clear()
    discord.requests.clear()


def turn():
    """One request at most, and only if it is due."""
    time.sleep(0.002)  # SQLite's clock counts in milliseconds.
    delivery.take_turn(Webhook.objects.get().pk)


def deliver():
    """What a server's sender would do, at once."""
    assert not Webhook.objects.filter(address__startswith="https:").exists(), "No test may reach the real Discord."
    for _turn in range(2000):
        if not (due := list(outbox.waiting().filter(has_work=True).values_list("pk", flat=True))):
            return
        Webhook.objects.update(not_before=Now())
        for pk in due:
            delivery.take_turn(pk)
    raise AssertionError("The outbox never empties.")
