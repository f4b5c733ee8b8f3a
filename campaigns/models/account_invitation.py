from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.models.campaign import new_token

LIFETIME = timedelta(days=7)


class AccountInvitation(models.Model):
    """Lets one person create a GM account where signing up is closed."""

    token = models.CharField(max_length=43, default=new_token, unique=True)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"invitation {self.pk}"

    @classmethod
    def valid(cls, token: str) -> "models.QuerySet[AccountInvitation]":
        return cls.objects.filter(token=token.replace("\0", ""), created__gt=timezone.now() - LIFETIME)

    @property
    def path(self) -> str:
        return reverse("sign_up", query={"invitation": self.token})
