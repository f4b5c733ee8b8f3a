from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.forms import BaseForm, Field
from django.http import HttpResponse
from django.utils.translation import gettext as _


class NotLoggedIn(Exception):
    """Sends the visitor to the log-in page."""


class Answer(Exception):
    """Lets what a view calls answer in its place."""

    def __init__(self, response: HttpResponse) -> None:
        self.response = response


class TooMany(Exception):
    def __init__(self, wait_seconds: int) -> None:
        self.wait_seconds = wait_seconds


class Refusal(ValidationError):
    """Why a move was not made: here, a rule. `code` is for programs, and never changes."""

    code: str = "rule"
    status = 422

    def __init__(self, messages: str | list[str]) -> None:
        super().__init__(messages, type(self).code)


class Invalid(Refusal):
    """A field is missing or wrong."""

    code = "invalid"


class Forbidden(Refusal):
    code, status = "forbidden", 403

    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("Only the GM, or that character's player, can do that."))


class Unchanged(Refusal):
    code = "unchanged"

    def __init__(self) -> None:
        super().__init__(_("Nothing was changed."))


class Stale(Refusal):
    """The request was made from a page that no longer showed the present."""

    code, status = "stale", 409

    def __init__(self, messages: str | list[str] = "") -> None:
        super().__init__(messages or _("This page was out of date, so nothing was done. Check, then try again."))


class Conflict(Stale):
    """Somebody else changed the same fields. The messages give both values of each one that is in `fields`."""

    code = "conflict"

    def __init__(
        self, theirs: Mapping[str, Any], mine: Mapping[str, Any], fields: Mapping[str, Field] | None = None
    ) -> None:
        self.theirs, self.mine = theirs, mine
        self.advice = _("This was changed elsewhere while you were editing. Save again to keep your version.")
        both = [f"{fields[name].label} — {values}" for name, values in self._both_values(fields)] if fields else []
        super().__init__([self.advice, *both])

    def show_on(self, form: BaseForm) -> None:
        form.add_error(None, self.advice)
        for name, values in self._both_values(form.fields):
            form.add_error(name, values)

    def _both_values(self, fields: Mapping[str, Field]) -> Iterator[tuple[str, str]]:
        for name, theirs in self.theirs.items():
            if name in fields and (mine := self.mine[name]) != theirs:
                labels = dict(getattr(fields[name], "choices", ()))
                values = {"theirs": labels.get(theirs, theirs), "mine": labels.get(mine, mine)}
                yield name, _("It now reads “%(theirs)s”; you wrote “%(mine)s”.") % values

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
            raise cls(theirs, wanted)
        return changes
