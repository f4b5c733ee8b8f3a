from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any, ClassVar, Self, TypeVar

from django.db import connection, models, transaction

from core.prepared import first

R = TypeVar("R", bound="Row")


def token_of(row: models.Model) -> str:
    """Names a row where a form may take one of several models."""
    return f"{row._meta.model_name}-{row.pk}"


def ids_in(tokens: Iterable[str], model: type[models.Model]) -> list[int]:
    """Those of the tokens that name rows of that model."""
    prefix = f"{model._meta.model_name}-"
    return [int(pk) for token in tokens if (pk := token.removeprefix(prefix)).isdecimal()]


class RowManager(models.Manager[R]):
    def get_queryset(self) -> models.QuerySet[R]:
        return super().get_queryset().filter(void=False)


class Row(models.Model):
    """A row that checks its rules on every save, and is voided rather than deleted so that undo can reach it."""

    void = models.BooleanField(default=False, editable=False)

    objects: ClassVar[RowManager[Self]] = RowManager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        # Not full_clean(), which spends a query on each relation and constraint that the database checks anyway.
        with nullcontext() if connection.in_atomic_block else transaction.atomic():
            self.clean_fields(exclude=[field.name for field in self._meta.fields if field.is_relation])
            self.clean()
            super().save(*args, **kwargs)

    def stored(self) -> Self | None:
        """This row as the database has it, for rules about what may change."""
        return first(lambda row: type(row)._base_manager.filter(pk=row.pk), self) if self.pk else None
