from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from campaigns.models import Campaign, User

ADDRESS_LENGTH = 500


class Subject(models.TextChoices):
    ROLLS = "rolls", _("Rolls, with their dice and the bowls")
    DEATHS = "deaths", _("Deaths, with their epitaphs")
    REINFORCEMENTS = "reinforcements", _("Reinforcements, from the request to the arrival")
    NOTES = "notes", _("Public notes")
    SHOWN = "shown", _("What is shown to everybody, with its picture")
    RECAP = "recap", _("The recap, when a session ends")
    FIGHTS = "fights", _("Fights and wounds")
    STORY = "story", _("Openings, clocks and threads")
    SUPPLIES = "supplies", _("Rests, gear and Griffes")


def usual_subjects() -> list[str]:
    return [one for one in Subject.values if one not in (Subject.FIGHTS, Subject.STORY, Subject.SUPPLIES)]


class Webhook(models.Model):
    """A campaign's Discord channel."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    # The GM who pasted it, and with whose access it ends. None for the command's.
    maker = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    is_from_a_page = models.BooleanField(default=False)
    # A secret: whoever has it can write in the channel. It is erased when the webhook is switched off.
    address = models.CharField(max_length=ADDRESS_LENGTH, blank=True)
    language = models.CharField(max_length=10)
    subjects = models.JSONField(default=usual_subjects)
    # The sequence number up to which the outbox has read the log.
    cursor = models.PositiveIntegerField(default=0)
    # No worker sends before that time, by the database's clock. With a lease, one is sending now.
    not_before = models.DateTimeField(db_default=Now())
    lease = models.CharField(max_length=32, blank=True)
    # In a row: they lengthen the wait.
    failures = models.PositiveIntegerField(default=0)
    sent_at = models.DateTimeField(null=True, blank=True)
    # The last message that was given up on, with Discord's HTTP status, or 0 if there was none.
    refused_at = models.DateTimeField(null=True, blank=True)
    refused_status = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"webhook {self.pk}"


class Message(models.Model):
    """In the outbox, then a record of what Discord shows. It holds no text: it is worded as it leaves."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="messages", db_index=False)
    # That of its entry. None for a test message.
    sequence = models.PositiveIntegerField(null=True, blank=True)
    # Discord may not show what it should: it is new, or something has corrected it.
    is_due = models.BooleanField(default=True)
    # A long one is several on Discord. Each is [Discord's id, a digest of what was sent]; a refused one has no id.
    parts = models.JSONField(default=list)
    tries = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(name="an_entry_is_told_once", fields=["webhook", "sequence"])]
        indexes = [models.Index(name="messages_due", fields=["webhook", "id"], condition=Q(is_due=True))]

    def __str__(self) -> str:
        return f"message {self.sequence}"
