"""How far a mission's scenario has got, from its scenes' `entered_at`."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest

from django.db.models import Q

from story.models import Scene


def current_scene(scenes: Iterable[Scene]) -> Scene | None:
    return max((one for one in scenes if one.entered_at), key=lambda one: max(one.entered_at), default=None)


def during(scene: Scene, scenes: Iterable[Scene]) -> Q:
    """Selects by `sequence` the mission's entries or showings in that scene."""
    return within(bounds_of(scene, scenes))


def bounds_of(scene: Scene, scenes: Iterable[Scene]) -> tuple[int, ...]:
    """Its start and its end, for each time that it was played. While it goes on, the last end is missing."""
    starts = sorted(start for one in scenes for start in one.entered_at)
    visits = (visit for visit in pairwise([*starts, None]) if visit[0] in scene.entered_at)
    return tuple(bound for visit in visits for bound in visit if bound is not None)


def within(bounds: Sequence[int]) -> Q:
    selection = Q(pk__in=[])
    for start, end in zip_longest(bounds[::2], bounds[1::2]):
        selection |= Q(sequence__gte=start, sequence__lt=end) if end else Q(sequence__gte=start)
    return selection
