import json
import unicodedata
from collections.abc import Collection
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

# Django's refusals that do not say what they are about.
_UNNAMED = {"required", "invalid", "invalid_choice", "min_value", "max_value"}


def too_long(text: str, limit: int) -> str:
    excess = len(text) - limit
    return ngettext(
        "%(excess)s character too many: %(length)s, for a limit of %(limit)s.",
        "%(excess)s characters too many: %(length)s, for a limit of %(limit)s.",
        excess,
    ) % {"excess": excess, "length": len(text), "limit": limit}


class Limited(forms.CharField):
    """Says by how much a text is too long."""

    def validate(self, value: str) -> None:
        super().validate(value)
        if self.max_length is not None and len(value) > self.max_length:
            raise ValidationError(too_long(value, self.max_length), "max_length")


class Line(Limited):
    """Text on one line, with accents composed whatever the keyboard."""

    def to_python(self, value: Any) -> str:
        return " ".join(unicodedata.normalize("NFC", super().to_python(value) or "").split())


class Paragraphs(Limited):
    """Browsers count a line break as one character but send two, which would break `max_length`."""

    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> str:
        return "\n".join(unicodedata.normalize("NFC", super().to_python(value) or "").splitlines())


class Seen(forms.Field):
    """What an edit started from, as a JSON object, for `Conflict.merge`. Without it, the edit simply wins."""

    def __init__(self) -> None:
        super().__init__(required=False)

    def to_python(self, value: Any) -> dict[str, Any]:
        if isinstance(value, dict):
            return value
        try:
            seen = json.loads(value or "{}")
        except (ValueError, TypeError, RecursionError):
            return {}
        return seen if isinstance(seen, dict) else {}


def faults_of(form: forms.BaseForm, only: Collection[str] | None = None) -> list[str]:
    """Every error of a form, each named after its field: by its label or, for a hidden one, as a request names it."""
    faults = []
    for name, errors in form.errors.as_data().items():
        if only is not None and name not in only:
            continue
        label = None if name == NON_FIELD_ERRORS else form.fields[name].label
        for error in errors:
            is_unnamed = name != NON_FIELD_ERRORS and error.code in _UNNAMED
            named = label or (_("Field “%s”") % name if is_unnamed else "")
            faults += [f"{named} — {message}" if named else message for message in error.messages]
    return faults
