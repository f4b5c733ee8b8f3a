"""Everybody and everything that the chronicle's readers know of."""

from collections.abc import Iterator, Sequence
from itertools import chain

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from campaigns.access import Viewer
from characters.models import Character
from core.prose import Linked
from review import memorial
from review.archives import How, Record, records
from review.chronicle.values import MEMBER, Image, Subject
from review.names import Names
from sessions.engine.facts import Who
from sessions.models import Death
from story import known
from story.mentions import Directory, Text
from story.models import Dossier


class Cast:
    """Anchors count only what is known, where an id would tell of the rest."""

    def __init__(self, viewer: Viewer, names: Names) -> None:
        self._viewer = viewer
        served = {f"member-{at}": one for at, one in enumerate(memorial.in_order_of_enlistment(viewer), 1)}
        # A GM's NPCs who have yet to be met are no part of the story.
        told = (one for one in records(viewer) if one.meetings or one.dossier_id)
        filed = {f"file-{at}": one for at, one in enumerate(told, 1)}
        self._anchors = {one.get_absolute_url(): anchor for anchor, one in served.items()}
        self._anchors |= {url: anchor for anchor, one in filed.items() for url in self._addresses(one)}

        self.players = tuple(dict.fromkeys(one.player for one in served.values() if one.player))
        # By a character's id, and by the number of the entry in which it was shown or closed.
        self.by_id: dict[int | None, Subject] = {one.pk: _member(one, names, anchor) for anchor, one in served.items()}
        self.by_entry: dict[int, Subject] = {}
        self.subjects = list(self.by_id.values())
        for (anchor, record), (text, notes) in zip(filed.items(), self._texts(list(filed.values())), strict=True):
            self.subjects.append(subject := _filed(record, anchor, text, notes))
            self.by_id |= dict.fromkeys(record.npc_ids, subject)
            self.by_entry |= {met.sequence: subject for met in record.meetings if met.how in (How.SHOWN, How.CLOSED)}
        deaths = Death.objects.filter(character__in=Character.visible_to(viewer))
        self.deaths: dict[int | None, Death] = {death.character_id: death for death in deaths}

    def of(self, *people: Who) -> tuple[Subject, ...]:
        """Each once: extras are filed with their original."""
        return tuple(dict.fromkeys(self.by_id[who.id] for who in people if who.id in self.by_id))

    def linked(self, text: Linked) -> Linked:
        """Its names lead to the chronicle's own entries, rather than to pages of the site."""
        urls = [(name, f"#{self._anchors[url]}") for name, url in text.urls if url in self._anchors]
        return Linked(text.text, tuple(urls))

    def _addresses(self, record: Record) -> list[str]:
        keys = (known.key_of(Character(pk=pk)) for pk in record.npc_ids)
        return [record.url, *(known.address_of(self._viewer, key) for key in keys)]

    def _texts(self, filed: Sequence[Record]) -> Iterator[tuple[Linked, Linked]]:
        """Each one's text and, for a GM, its notes with its NPC's."""
        viewer = self._viewer
        npcs = Character.visible_to(viewer).filter(is_npc=True).only("description", "gm_notes").in_bulk()
        texts = []
        for record in filed:
            row = Dossier(pk=record.dossier_id or 0, text=record.text, gm_notes=record.gm_notes)
            texts.append([Text.of(row, "text"), Text.of(row, "gm_notes")])
            for npc in filter(None, map(npcs.get, record.npc_ids[:1])):
                texts[-1] += [Text("", npc.description), Text.of(npc, "gm_notes")]
        directory = Directory.read(viewer.campaign, chain.from_iterable(texts))
        for some in texts:
            text, *notes = (self.linked(directory.linked(viewer, one)) for one in some)
            yield text, Linked("\n\n".join(one.text for one in notes if one), sum((one.urls for one in notes), ()))


def _member(character: Character, names: Names, anchor: str) -> Subject:
    oddities = [
        (_("Quirk"), character.quirk),
        (_("Grudge"), character.grudge),
        (_("Worthless possession"), character.keepsake),
    ]
    return Subject(
        anchor,
        MEMBER,
        names.today(Who.of(character)).name,
        caption=" · ".join(filter(None, [character.get_family_display(), character.rank, character.player])),
        text=Linked(character.description),
        face=_face(character),
        details=tuple(pair for pair in oddities if pair[1]),
        fate=character.get_status_display(),
        is_dead=character.is_dead,
    )


def _filed(record: Record, anchor: str, text: Linked, gm_notes: Linked) -> Subject:
    fates = [
        (record.is_dead, pgettext("an enemy", "Struck down")),
        (record.has_got_away, _("At large")),
        (record.is_closed, _("Case closed")),
    ]
    is_person = record.kind == Dossier.Kind.PERSON
    return Subject(
        anchor,
        record.kind,
        record.name,
        caption=record.get_family_display() if is_person else record.get_kind_display(),
        text=text,
        face=_face(record) if record.npc_ids else None,
        picture=Image(record.picture_url, picture_id=record.picture_id) if record.picture_id else None,
        fate=next((fate for is_so, fate in fates if is_so), ""),
        is_dead=record.is_dead,
        is_closed=record.is_closed,
        has_got_away=record.has_got_away,
        secrecy="" if record.is_public else _("In confidence") if record.is_confided else _("GM only"),
        gm_notes=gm_notes,
    )


def _face(one: Character | Record) -> Image:
    return Image(one.portrait_url, portrait_id=one.portrait_id) if one.portrait_id else Image(drawing=one.drawing)
