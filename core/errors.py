from collections.abc import Collection, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.utils.translation import gettext as _


class NotLoggedIn(Exception):
    """Sends the visitor to the log-in page."""


class TooMany(Exception):
    def __init__(self, wait_seconds: int) -> None:
        self.wait_seconds = wait_seconds


class Stale(ValidationError):
    """The request was made from a page that no longer showed the present."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("This page was out of date, so nothing was done. Check, then try again."))


class Unchanged(ValidationError):
    def __init__(self) -> None:
        super().__init__(_("Nothing was changed."))


class Conflict(Stale):
    """Somebody else changed the same fields. `theirs` holds their values."""

    def __init__(self, theirs: Mapping[str, Any]) -> None:
        super().__init__(_("This was changed elsewhere while you were editing. Save again to keep your version."))
        self.theirs = theirs

    def show_on(self, form: BaseForm) -> None:
        """Puts both values beside each field."""
        form.add_error(None, self.messages)
        for name, theirs in self.theirs.items():
            if (mine := form.cleaned_data[name]) != theirs:
                labels = dict(getattr(form.fields[name], "choices", ()))
                values = {"theirs": labels.get(theirs, theirs), "mine": labels.get(mine, mine)}
                form.add_error(name, _("It now reads “%(theirs)s”; you wrote “%(mine)s”.") % values)

    @classmethod
    def merge(
        cls,
        current: Mapping[str, Any],
        seen: Mapping[str, Any] | None,
        wanted: Mapping[str, Any],
        together: Collection[str] = (),
    ) -> dict[str, Any]:
        """What to write, given what a form showed and what it now holds. Fields in `together` count as one."""
        seen = {**current, **(seen or {})}
        groups = [[field] for field in wanted if field not in together]
        groups.append([field for field in wanted if field in together])
        changes: dict[str, Any] = {}
        theirs: dict[str, Any] = {}
        for group in groups:
            now, then, mine = ([values.get(field) for field in group] for values in (current, seen, wanted))
            if mine in (then, now):
                continue
            if now == then:
                changes |= {field: wanted[field] for field in group if wanted[field] != current[field]}
            else:
                theirs |= {field: current[field] for field in group}
        if theirs:
            raise cls(theirs)
        return changes
