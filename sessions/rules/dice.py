"""Faces, whether rolled by the app or read off real dice."""

import unicodedata
from collections.abc import Sequence
from random import Random

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

Faces = tuple[int, ...]

_SEPARATORS = ",;.+-/"


def parse_faces(text: str) -> Faces:
    """Reads `6 1 4`, `614` or `6,1,4`."""
    marks = [mark for mark in unicodedata.normalize("NFKC", text) if not mark.isspace() and mark not in _SEPARATORS]
    if text.strip() and not marks:  # Nothing but separators.
        raise _not_a_face(text.strip())
    if wrong := [mark for mark in marks if mark not in "123456"]:
        raise _not_a_face(wrong[0])
    return tuple(map(int, marks))


def throw(count: int, source: Random, typed: Sequence[int] = ()) -> Faces:
    """The typed faces if there are any, else new ones. From here on, the two are treated alike."""
    if not typed:
        return tuple(source.randint(1, 6) for _die in range(count))
    if len(typed) != count:
        wording = ngettext(
            "%(count)s die is to be rolled, but you typed %(typed)s.",
            "%(count)s dice are to be rolled, but you typed %(typed)s.",
            count,
        )
        raise ValidationError(wording % {"count": count, "typed": len(typed)})
    if wrong := [face for face in typed if face not in range(1, 7)]:
        raise _not_a_face(wrong[0])
    return tuple(typed)


def _not_a_face(typed: object) -> ValidationError:
    return ValidationError(_("“%s” is not a face of a die: type digits from 1 to 6.") % typed)
