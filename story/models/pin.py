from django.db import models

from campaigns.models import Campaign
from core.models import Row


class Pin(Row):
    """What some of the names in a note stand for, whatever those things are called now. See `story.mentions`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pins", db_index=False)
    # The text, as in "dossier-7.text".
    source = models.CharField(max_length=40)
    # As in {"soeur brioche": ["dossier-3", "character-7"]}.
    meanings = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_pin_for_a_text", fields=["campaign", "source"])]

    def __str__(self) -> str:
        return self.source
