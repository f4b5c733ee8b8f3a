import secrets
from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from campaigns.models.campaign import Campaign
from core.db import one_at_a_time

DIGITS = 6
LIFETIME = timedelta(minutes=10)
# Counted here, and so across all the server's processes and addresses: one chance in 10,000 of guessing a code.
MAX_MISSES = 100


class ScreenCode(models.Model):
    """Stands once for the link of the room's screen, which is too long to type with a remote control."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="screen_code")
    digits = models.CharField(max_length=DIGITS, unique=True)
    expires = models.DateTimeField()
    # The wrong codes that anybody has typed since it was made.
    misses = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"screen code {self.pk}"

    @classmethod
    def valid(cls) -> "models.QuerySet[ScreenCode]":
        return cls.objects.filter(expires__gt=timezone.now(), misses__lt=MAX_MISSES)

    @classmethod
    def issue(cls, campaign: Campaign) -> Self:
        """In place of the campaign's last one."""
        with one_at_a_time("screen codes"):
            cls.objects.filter(models.Q(campaign=campaign) | models.Q(expires__lte=timezone.now())).delete()
            while cls.objects.filter(digits=(digits := f"{secrets.randbelow(10**DIGITS):0{DIGITS}}")).exists():
                pass
            return cls.objects.create(campaign=campaign, digits=digits, expires=timezone.now() + LIFETIME)

    @classmethod
    def redeem(cls, digits: str) -> Campaign | None:
        with one_at_a_time("screen codes"):
            code = cls.valid().filter(digits=digits).select_related("campaign").first()
            if code is None:
                cls.valid().update(misses=models.F("misses") + 1)
                return None
            code.delete()
            return code.campaign
