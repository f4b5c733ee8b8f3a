import base64
from typing import Any

from django.db import models

from campaigns import quotas
from campaigns.models import Campaign
from core import pictures

MAX_SIZE = pictures.MAX_SIZE
SIDE = 480


class Portrait(models.Model):
    """In the database, so that a backup holds it. Never edited, so that undo can go back to an earlier one."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="portraits")
    jpeg = models.BinaryField()

    def __str__(self) -> str:
        return f"portrait {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding:
            quotas.check_portrait(self)
        super().save(*args, **kwargs)

    @property
    def data_url(self) -> str:
        return f"data:image/jpeg;base64,{base64.b64encode(self.jpeg).decode()}"


def to_jpeg(content: bytes) -> bytes:
    return pictures.as_jpeg(pictures.square(pictures.read(content, SIDE), SIDE))
