from django.db import models


class Provisional(models.Model):
    """Names a row that is erased, with all that depends on it, unless its job keeps it. See `campaigns.batches`."""

    # The name of the job's scratch folder, whose lock says whether the job is still running.
    job = models.CharField(max_length=40, db_index=True)
    label = models.CharField(max_length=40)
    row = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.label} {self.row}"
