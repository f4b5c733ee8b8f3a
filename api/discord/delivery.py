"""One turn at a webhook: take its lease, make one request with no connection to the database, and note the answer."""

import logging
import secrets
from datetime import timedelta
from itertools import zip_longest
from typing import Any, NamedTuple

from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone, translation

from api.discord import client, outbox, setup, wording
from api.discord.client import Answer, Outcome
from api.discord.wording import Part
from api.models import Message, Webhook
from core.db import snapshot

# How much longer than its request a lease lasts. Another worker takes over after that.
MARGIN = 10
LONGEST_PAUSE = 60
# About a quarter of an hour. Being offline or rate-limited does not count.
MAX_TRIES = 20

logger = logging.getLogger(__name__)


class Step(NamedTuple):
    """A part that Discord lacks, has wrong or should not have."""

    at: int
    message_id: str
    part: Part | None


def take_turn(pk: int) -> None:
    if not (claimed := _claim(pk)):
        return
    webhook, message = claimed
    try:
        steps = _steps(webhook, message)
    except DatabaseError:
        raise
    except Exception:
        logger.exception("A message for Discord could not be worded")  # It must not block those after it.
        steps = []
    answer = None
    if steps:
        _at, message_id, part = steps[0]
        if part and part.jpeg and not _held(webhook).update(not_before=_in(client.patience(part) + MARGIN)):
            return
        if not connection.in_atomic_block:
            connection.close()
        answer = client.request(webhook.address, message_id, part) if part or message_id else Answer(Outcome.MISSING)
    _note(webhook, message, steps, answer)


def _in(seconds: float) -> Any:
    """By the database's clock, which is the same for every server."""
    return Now() + timedelta(seconds=seconds)


def _held(webhook: Webhook) -> QuerySet[Webhook]:
    """Empty if it was removed, replaced, restored from a backup or taken over meanwhile."""
    return Webhook.objects.filter(pk=webhook.pk, lease=webhook.lease)


@transaction.atomic
def _claim(pk: int) -> tuple[Webhook, Message] | None:
    webhook = Webhook.objects.select_for_update().filter(pk=pk, not_before__lte=Now()).exclude(address="").first()
    if webhook is None:
        return None
    if not setup.has_its_maker(webhook):
        setup.switch_off(webhook)
        return None
    outbox.follow(webhook)
    message = webhook.messages.filter(is_due=True).first()
    if message:
        webhook.lease, webhook.not_before = secrets.token_hex(16), _in(client.SECONDS + MARGIN)
    webhook.save()
    return (webhook, message) if message else None


def _steps(webhook: Webhook, message: Message) -> list[Step]:
    with snapshot(), translation.override(webhook.language):
        if message.sequence is None:
            wanted = wording.greeting(webhook)
        else:
            wanted = wording.of_entry(webhook.campaign, message.sequence)
    steps = [
        Step(at, sent[0] if sent else "", part)
        for at, (sent, part) in enumerate(zip_longest(message.parts, wanted))
        if not (sent and part and sent[1] == part.digest)
    ]
    # Parts to delete come first, from the last, so that the others keep their places.
    return [*(step for step in steps[::-1] if not step.part), *(step for step in steps if step.part)]


@transaction.atomic
def _note(claimed: Webhook, message: Message, steps: list[Step], answer: Answer | None) -> None:
    if not (webhook := _held(claimed).select_for_update().first()):
        return
    if answer and answer.outcome == Outcome.DEAD:
        setup.switch_off(webhook)
        return
    wait = answer.wait if answer else 0
    if answer and _is_to_try_again(message, answer):
        webhook.failures += 1
        is_told_how_long = answer.outcome == Outcome.LIMITED and wait
        if not is_told_how_long:
            wait = max(wait, min(2 ** (webhook.failures - 1), LONGEST_PAUSE))
    else:
        if answer:
            _settle(webhook, message, steps[0], answer)
        message.is_due = len(steps) > 1
    if message.is_due or (message.parts and message.sequence):
        message.save()
    else:
        message.delete()
    webhook.lease, webhook.not_before = "", _in(wait)
    webhook.save()


def _is_to_try_again(message: Message, answer: Answer) -> bool:
    if answer.outcome == Outcome.FAILED:
        message.tries += 1
        return message.tries < MAX_TRIES
    return answer.outcome in (Outcome.LIMITED, Outcome.OFFLINE)


def _settle(webhook: Webhook, message: Message, step: Step, answer: Answer) -> None:
    """A part that was refused counts as sent, so that it is not tried again."""
    message.parts[step.at : step.at + 1] = (
        [[step.message_id or answer.message_id, step.part.digest]] if step.part else []
    )
    message.tries = webhook.failures = 0
    if answer.outcome == Outcome.DONE:
        webhook.sent_at = timezone.now()
    elif answer.outcome != Outcome.MISSING:
        webhook.refused_at, webhook.refused_status = timezone.now(), answer.status
