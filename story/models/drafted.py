from django.db import models

from core.models import Row


class Drafted(Row):
    """A row that the GM writes outside the log."""

    # The request that created it. No entry holds that key, and a second tap must not make another row.
    creation_key = models.CharField(max_length=64, blank=True, editable=False)

    class Meta:
        abstract = True
