"""What earlier missions leave for the next: open threads, and enemies who are still at large."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from campaigns.models import Campaign
from characters.models import Character
from characters.names import without_number
from sessions.moves.combat import FREE
from story.known import fights_of
from story.models import Dossier

# In one drawn mission.
MAX_THREADS = 3


def open_threads(campaign: Campaign) -> "QuerySet[Dossier]":
    """Those that the players know of come first, and the latest of each."""
    return campaign.dossiers.filter(kind=Dossier.Kind.THREAD, closed_at=None).order_by("-is_public", "-pk")


def survivors(campaign: Campaign) -> list[Character]:
    """The NPCs who fought the squad and did not fall, the latest first. One stands for its numbered copies."""
    free = campaign.characters.filter(is_npc=True, in_bestiary=False, status__in=FREE)
    last_fought = dict(fights_of(free).values_list("character").annotate(Max("entry__sequence")))
    first_of_its_kind: dict[str, Character] = {}
    for npc in sorted(free.filter(pk__in=last_fought), key=lambda npc: (-last_fought[npc.pk], npc.pk)):
        first_of_its_kind.setdefault(without_number(npc.name), npc)
    return list(first_of_its_kind.values())


@dataclass(frozen=True)
class Sequel:
    """What the GM has chosen to bring back in a drawn mission."""

    threads: tuple[Dossier, ...] = ()
    enemy: Character | None = None

    def __post_init__(self) -> None:
        if len(self.threads) > MAX_THREADS:
            raise ValidationError(_("A drawn mission takes up %s threads at most.") % MAX_THREADS)
