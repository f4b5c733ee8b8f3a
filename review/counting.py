"""Counts a log's numbers. A long log's older part is counted once, and kept until one of its entries is undone."""

from collections.abc import Iterator
from itertools import starmap

from django.core.cache import cache
from django.core.cache.utils import make_template_fragment_key
from django.utils import translation

from campaigns.access import Viewer
from core.db import snapshot
from review.names import Names
from review.numbers import COUNTED, Numbers
from sessions.engine.facts import Facts
from sessions.models import Entry, Mission, Reversal
from sessions.models.log import EntryQuerySet

# The older part ends at a multiple of this.
STRETCH = 500


@snapshot()
def numbers(viewer: Viewer, mission: Mission | None) -> Numbers:
    log = Entry.objects.filter(campaign=viewer.campaign)
    entries = Entry.visible_to(viewer).in_force().filter(kind__in=COUNTED)
    if mission:
        entries = entries.filter(mission=mission)
    end = (log.values_list("sequence", flat=True).last() or 0) // STRETCH * STRETCH
    found = Numbers()
    if last := log.filter(sequence=end).values_list("pk", "time").first():
        undone = Reversal.objects.filter(entry__campaign=viewer.campaign, entry__sequence__lte=end).order_by("pk")
        # With the times, since a restored backup gives its ids to other entries.
        state = (last, undone.values_list("pk", "by__time").last())
        asked = (viewer.is_gm, viewer.seat and viewer.seat.pk, mission and mission.pk, translation.get_language())
        key = make_template_fragment_key("numbers", [state, asked])
        if (kept := cache.get(key)) is None:
            found.add(_facts(entries.filter(sequence__lte=end)))
            cache.set(key, found, timeout=None)
        else:
            found = kept
        entries = entries.filter(sequence__gt=end)
    found.add(_facts(entries))
    found.rename(Names(viewer.campaign))
    return found


def _facts(entries: EntryQuerySet) -> Iterator[Facts]:
    return starmap(Facts.read, entries.values_list("kind", "facts", "identities").iterator())
