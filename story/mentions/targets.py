"""What a name in a note can lead to: a dossier, an NPC or a player's character."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Q
from django.urls import reverse

from campaigns.access import Viewer
from campaigns.models import Campaign
from characters.models import Character, Status
from core.models import ids_in, token_of
from core.text import fold
from sessions.models.log import seats_in
from story import known
from story.models import Dossier

# Past this, a query lists none of them, and reads all there is.
MAX_LISTED = 500


@dataclass(frozen=True)
class Target:
    token: str
    name: str
    # In the archives. A player's character has none, but its sheet.
    key: str
    is_public: bool
    seat_ids: tuple[int, ...]

    def is_known_to(self, viewer: Viewer) -> bool:
        return viewer.is_gm or self.is_public or bool(viewer.seat and viewer.seat.pk in self.seat_ids)

    def address(self, viewer: Viewer) -> str:
        if self.key:
            return known.address_of(viewer, self.key)
        return reverse("play:sheet", args=[viewer.campaign.slug, *ids_in([self.token], Character)])


def read(campaign: Campaign, names: Collection[str], tokens: Collection[str]) -> list[Target]:
    """Those with one of these folded names or tokens. Of several with one name, the first is meant."""
    dossiers = campaign.dossiers.only("campaign", "name", "reference", "is_public", "confided_to")
    if len(names) + len(tokens) <= MAX_LISTED:
        dossiers = dossiers.filter(Q(folded_name__in=names) | Q(pk__in=ids_in(tokens, Dossier)))
    return [
        *(Target(token_of(one), one.name, known.key_of(one), one.is_public, one.seat_ids) for one in dossiers),
        *_characters(campaign, names, set(ids_in(tokens, Character))),
    ]


def _characters(campaign: Campaign, names: Collection[str], ids: Collection[int]) -> list[Target]:
    everybody = campaign.characters.order_by("in_bestiary", "pk")
    rows = [
        (Character(pk=pk, is_npc=is_npc), name, status, seat)
        for pk, name, is_npc, status, seat in everybody.values_list("pk", "name", "is_npc", "status", "seat")
        if pk in ids or fold(name) in names
    ]
    npcs = [row.pk for row, *_rest in rows if row.is_npc]
    public = set(known.fights_of(npcs).values_list("character", flat=True))
    seats: dict[int | None, list[int]] = defaultdict(list)
    for npc, confided_to in campaign.showings.filter(npc__in=npcs).values_list("npc", "confided_to"):
        seats[npc] += seats_in(confided_to)
        if not confided_to:
            public.add(npc)
    return [
        Target(token_of(row), name, known.key_of(row), row.pk in public, tuple(seats[row.pk]))
        if row.is_npc
        else Target(token_of(row), name, "", status != Status.RESERVE, (seat,) if seat else ())
        for row, name, status, seat in rows
    ]
