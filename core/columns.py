"""The lasting names of columns: those that undo records and campaign files use, whatever the code calls them now.

A model that renames a column says so in `former_names`, as in `{"money": "griffes"}`. Old records and files then work
as they are.
"""

import functools
from typing import Any

from django.apps import apps
from django.db import models


@functools.cache
def columns_of(model: type[models.Model]) -> dict[str, "models.Field[Any, Any]"]:
    former = getattr(model, "former_names", {})
    return {former.get(field.attname, field.attname): field for field in model._meta.concrete_fields}


def attribute_of(label: str, name: str) -> str:
    """Today's name for the column that a record names."""
    model: Any = apps.get_model(label)
    return columns_of(model)[name].attname


def values_of(row: models.Model) -> dict[str, Any]:
    return {name: row.__dict__[field.attname] for name, field in columns_of(type(row)).items()}
