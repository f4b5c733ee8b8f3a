from collections.abc import Iterable

from django import template

from tetro import wording

register = template.Library()

register.filter(wording.effect)


@register.filter
def holds(faces: Iterable[int | str] | None, face: int) -> bool:
    """A form that is shown again has its faces as text."""
    return str(face) in map(str, faces or ())
