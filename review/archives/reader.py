from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from django.urls import reverse

from campaigns.access import Viewer
from characters.models import Character
from characters.names import without_number
from core.text import fold
from review.archives.meetings import Meetings
from review.archives.values import How, Meeting, Record
from story import known
from story.models import Dossier

_NPC_COLUMNS = ("campaign", "name", "is_npc", "status", "family", "face", "emblem", "portrait", "in_bestiary")


def records(viewer: Viewer) -> tuple[Record, ...]:
    """In the order of their names, and in a fixed number of queries. The bestiary is left out until it is met."""
    met = Meetings(viewer)
    found = _dossiers(viewer, met)
    people = {fold(one.name): at for at, one in reversed(list(enumerate(found))) if one.kind == Dossier.Kind.PERSON}
    npcs = viewer.campaign.characters.filter(is_npc=True).only(*_NPC_COLUMNS)
    for name, kin in _by_kin(npcs if viewer.is_gm else npcs.filter(pk__in=list(met.of_npc)), met.extras):
        if (at := people.get(fold(name))) is not None:
            found[at] = _with_npcs(viewer, found[at], kin, met)
        elif not kin[0].in_bestiary or any(npc.pk in met.of_npc for npc in kin):
            key = known.key_of(kin[0])
            person = Record(key, known.address_of(viewer, key), Dossier.Kind.PERSON, name)
            found.append(_with_npcs(viewer, person, kin, met))
    return tuple(sorted(found, key=lambda one: fold(one.name)))


def _dossiers(viewer: Viewer, met: Meetings) -> list[Record]:
    rows = list(Dossier.visible_to(viewer).select_related("picture").defer("picture__jpeg"))
    closings = {one.sequence: one for one in met.closings([row.closed_at for row in rows if row.closed_at])}
    # Once each: reversing a thousand addresses would take longer than all the rest.
    page = known.address_of(viewer, "key").removesuffix("key/")
    pictures = reverse("play:picture", args=[viewer.campaign.slug, "digest"]).removesuffix("digest.jpg")
    found = []
    for row in rows:
        key, closing = known.key_of(row), closings.get(row.closed_at or 0) if row.is_closed else None
        found.append(
            Record(
                key=key,
                url=f"{page}{key}/",
                kind=row.kind,
                name=row.name,
                text=row.text,
                dossier_id=row.pk,
                picture_id=row.picture_id,
                picture_url=f"{pictures}{row.picture.digest}.jpg" if row.picture else "",
                meetings=_in_order([*met.of_dossier.get(row.pk, ()), *([closing] if closing else [])]),
                is_closed=row.is_closed,
                is_public=row.is_public,
                seat_ids=row.seat_ids if viewer.is_gm else (),
                gm_notes=row.gm_notes if viewer.is_gm else "",
            )
        )
    return found


def _by_kin(npcs: Iterable[Character], extras: Collection[int]) -> list[tuple[str, list[Character]]]:
    """« Guard 2 » and « Guard 3 » go with the last « Guard » before them, or else together. Namesakes stay apart."""
    groups: list[tuple[str, list[Character]]] = []
    latest: dict[str, list[Character]] = {}
    for npc in npcs:
        name = without_number(npc.name) if npc.pk in extras else npc.name
        if name == npc.name or name not in latest:
            latest[name] = []
            groups.append((name, latest[name]))
        latest[name].append(npc)
    return groups


def _with_npcs(viewer: Viewer, record: Record, kin: Sequence[Character], met: Meetings) -> Record:
    def has_fallen(npc: Character) -> bool:
        """Players know only what the log told them."""
        told = any(one.how == How.FELL for one in met.of_npc.get(npc.pk, ()))
        return told or (viewer.is_gm and npc.is_dead)

    meetings = [one for npc in kin for one in met.of_npc.get(npc.pk, ())]
    fighters = [npc for npc in kin if not npc.in_bestiary]
    if not record.npc_ids:
        first = kin[0]
        looks = {"family": first.family, "drawing": first.drawing, "portrait_url": first.portrait_url}
        # `is_dead` starts true, and stays so below only if every group of NPCs filed here has fallen.
        record = replace(record, **looks, portrait_id=first.portrait_id, is_dead=True)  # type: ignore[arg-type]
    return replace(
        record,
        npc_ids=(*record.npc_ids, *(npc.pk for npc in kin)),
        meetings=_in_order([*record.meetings, *meetings]),
        is_dead=record.is_dead and bool(fighters) and all(map(has_fallen, fighters)),
        # A dossier stays secret, however well the players know its NPC.
        is_public=record.is_public or (not record.dossier_id and any(not one.is_secret for one in meetings)),
    )


def _in_order(meetings: Iterable[Meeting]) -> tuple[Meeting, ...]:
    """Each once: several NPCs enter a fight in one entry."""
    return tuple(sorted(set(meetings), key=lambda one: one.sequence))
