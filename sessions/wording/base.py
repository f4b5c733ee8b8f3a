"""The register of wordings, and the phrases that several share."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.words import CHARACTERISTICS
from core.text import fold
from sessions.models import Kind

Facts = Mapping[str, Any]

_WORDINGS: dict[str, Callable[[Facts], str]] = {}


def sentence(kind: str, facts: Facts) -> str:
    return _WORDINGS[kind](facts)


def search_text(kind: str, facts: Facts) -> str:
    parts = [str(facts.get(key, "")) for key in ("description", "objective", "epitaph", "encounter")]
    parts += [hand["name"] for side in (facts, facts.get("npcs", {})) for hand in side.get("participants", ())]
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            parts.append(sentence(kind, facts))
    return fold(" ".join(parts))


def listed(names: Sequence[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    return _("%(most)s and %(last)s") % {"most": ", ".join(names[:-1]), "last": names[-1]}


def characteristic_name(facts: Facts) -> str:
    return str(facts["characteristic_name"] or CHARACTERISTICS[facts["characteristic"]])


def hands(side: Facts) -> list[tuple[str, list[int]]]:
    """A logged side's faces, dealt back to those who drew them."""
    faces = iter(side["faces"])
    return [(hand["name"], list(islice(faces, hand["dice"]))) for hand in side["participants"]]


def words(*kinds: Kind) -> Callable[[Callable[[Facts], str]], Callable[[Facts], str]]:
    def register(function: Callable[[Facts], str]) -> Callable[[Facts], str]:
        _WORDINGS.update(dict.fromkeys(kinds, function))
        return function

    return register


def joined(*parts: object) -> str:
    return " ".join(str(part) for part in parts if part)


def griffes(amount: int) -> str:
    return ngettext("%s Griffe", "%s Griffes", amount) % amount
