import json
import unicodedata
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS


class Line(forms.CharField):
    """Text on one line, with accents composed whatever the keyboard."""

    def to_python(self, value: Any) -> str:
        return " ".join(unicodedata.normalize("NFC", super().to_python(value) or "").split())


class Paragraphs(forms.CharField):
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


def faults_of(form: forms.BaseForm) -> list[str]:
    """Every error of a form, each named after its field where that has a label."""
    faults = []
    for name, errors in form.errors.items():
        label = None if name == NON_FIELD_ERRORS else form.fields[name].label
        faults += [f"{label} — {error}" if label else str(error) for error in errors]
    return faults
