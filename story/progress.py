"""How far a mission's scenario has got, from its scenes' `entered_at`."""

from collections.abc import Iterable
from itertools import pairwise

from django.db.models import Q

from story.models import Scene


def current_scene(scenes: Iterable[Scene]) -> Scene | None:
    return max((one for one in scenes if one.entered_at), key=lambda one: max(one.entered_at), default=None)


def during(scene: Scene, scenes: Iterable[Scene]) -> Q:
    """Selects by `sequence` the mission's entries or showings in that scene, which may be played more than once."""
    starts = sorted(start for one in scenes for start in one.entered_at)
    selection = Q(pk=None)
    for start, end in pairwise([*starts, None]):
        if start in scene.entered_at:
            selection |= Q(sequence__gte=start, sequence__lt=end) if end else Q(sequence__gte=start)
    return selection
