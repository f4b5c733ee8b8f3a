"""What several entries' sentences share."""

from collections.abc import Iterable

from django.utils.translation import gettext as _
from django.utils.translation import ngettext


def listed(parts: Iterable[object]) -> str:
    words = [str(part) for part in parts]
    if len(words) < 2:
        return "".join(words)
    return _("%(most)s and %(last)s") % {"most": ", ".join(words[:-1]), "last": words[-1]}


def joined(*parts: object) -> str:
    return " ".join(str(part) for part in parts if part)


def in_griffes(amount: int) -> str:
    return ngettext("%s Griffe", "%s Griffes", amount) % amount
