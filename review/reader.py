"""Choosing entries, paging through them, and folding combats into rounds."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from campaigns.access import Viewer
from campaigns.words import CHARACTERISTICS
from characters.models import Character
from core.forms import Line
from core.text import fold
from sessions.models import Entry, Kind, Mission, Session
from sessions.models.log import EntryQuerySet

PAGE = 100
ANNOTATIONS = (Kind.STAR, Kind.COMMENT)
KINDS: dict[str, tuple[Any, list[Kind]]] = {
    "roll": (_("Rolls"), [Kind.ROLL]),
    "power": (_("Powers"), [Kind.POWER, Kind.USE, Kind.USES_SET]),
    "health": (_("Health"), [Kind.HEALTH]),
    "death": (_("Deaths"), [Kind.DEATH, Kind.EPITAPH]),
    "reinforcement": (_("Reinforcements"), [Kind.REQUEST, Kind.ANSWER, Kind.REINFORCEMENT]),
    "bowls": (_("Bowls"), [Kind.REST, Kind.DICE_MOVED, Kind.POOL_RESIZED, Kind.SQUAD_RESIZED, Kind.NO_DICE]),
    "gear": (
        _("Gear"),
        [Kind.ITEM_ADDED, Kind.ITEM_HANDED, Kind.ITEM_DISCARDED, Kind.TRADE, Kind.GRIFFES, Kind.GRIFFES_HANDED],
    ),
    "note": (_("Notes"), [Kind.NOTE, Kind.COMMENT, Kind.FREE_ROLL]),
    "starred": (_("Starred"), []),
}


def _any(choices: Any) -> list[Any]:
    return [("", "—"), *choices]


class Filters(forms.Form):
    q = Line(label=_("Search"), max_length=200, required=False, widget=forms.SearchInput)
    mission = forms.TypedChoiceField(label=_("Mission"), coerce=int, required=False)
    session = forms.TypedChoiceField(label=pgettext_lazy("one sitting", "Session"), coerce=int, required=False)
    character = forms.TypedChoiceField(label=_("Character"), coerce=int, required=False)
    kind = forms.ChoiceField(
        label=_("Kind"), choices=_any((key, label) for key, (label, _kinds) in KINDS.items()), required=False
    )
    outcome = forms.ChoiceField(
        label=_("Outcome"), choices=_any([("success", _("Success")), ("failure", _("Failure"))]), required=False
    )
    characteristic = forms.ChoiceField(label=_("Characteristic"), required=False)

    def __init__(self, viewer: Viewer, data: Any) -> None:
        super().__init__(data)
        self.viewer = viewer
        sessions = Session.visible_to(viewer).select_related("mission").order_by("mission__number", "number")
        choices = {
            "mission": Mission.visible_to(viewer).exclude(status=Mission.Status.DRAFT).values_list("pk", "title"),
            "session": [(one.pk, f"{one.mission.title} · {one}") for one in sessions],
            "character": Character.visible_to(viewer).filter(is_npc=False).order_by("name").values_list("pk", "name"),
            "characteristic": [(key, viewer.campaign.house.name_of(key)) for key in CHARACTERISTICS],
        }
        for name, found in choices.items():
            self.fields[name].choices = _any(found)  # type: ignore[attr-defined]

    @property
    def is_narrowed(self) -> bool:
        """Beyond the choice of a mission or a session."""
        return self.is_valid() and any(
            value for name, value in self.cleaned_data.items() if name not in ("mission", "session")
        )

    def entries(self) -> EntryQuerySet:
        entries = Entry.visible_to(self.viewer)
        if not self.is_valid():
            return entries.none()
        data = self.cleaned_data
        lookups = {
            "mission": "mission",
            "session": "session",
            "character": "characters",
            "characteristic": "facts__characteristic",
        }
        entries = entries.filter(**{lookup: data[name] for name, lookup in lookups.items() if data[name]})
        if data["kind"] == "starred":
            entries = entries.filter(sequence__in=self._annotations().filter(kind=Kind.STAR).values("target"))
        elif data["kind"]:
            entries = entries.filter(kind__in=KINDS[data["kind"]][1])
        if data["outcome"]:
            entries = entries.filter(kind=Kind.ROLL, facts__success=data["outcome"] == "success")
        return entries.filter(*(Q(search_text__contains=word) for word in fold(data["q"]).split()))

    def _annotations(self) -> EntryQuerySet:
        return Entry.visible_to(self.viewer).in_force().filter(target__isnull=False).order_by("target", "sequence")

    def page(self, start: int, *, newest_first: bool) -> dict[str, Any]:
        """Pages by sequence number, so that nothing repeats or goes missing while play goes on."""
        entries = self.entries().to_read().annotate(encounter=F("action__encounter"))
        if not self.is_narrowed:  # They show on the entry that they are about.
            entries = entries.exclude(kind__in=ANNOTATIONS, reversal__isnull=True)
        if start:
            entries = entries.filter(**{"sequence__lte" if newest_first else "sequence__gte": start})
        found: list[Entry] = list((entries.reverse() if newest_first else entries)[: PAGE + 1])
        shown, marks = found[:PAGE], defaultdict(list)
        for annotation in self._annotations().filter(target__in=[entry.sequence for entry in shown]):
            marks[annotation.target].append(annotation)
        for entry in shown:
            entry.annotations = marks[entry.sequence]
        blocks = _blocks(
            sorted(shown, key=lambda entry: entry.sequence), fold_rounds=not self.is_narrowed, keep_open=start
        )
        if newest_first:
            blocks.reverse()
        return {"entries": shown, "blocks": blocks, "following": found[PAGE] if len(found) > PAGE else None}


@dataclass
class Block:
    """One entry, or a combat round with its powers and its damage."""

    session_id: int | None
    entries: list[Entry] = field(default_factory=list)
    roll: Entry | None = None
    is_open: bool = False


def _blocks(entries: list[Entry], *, fold_rounds: bool, keep_open: int) -> list[Block]:
    blocks: list[Block] = []
    for entry in entries:
        last = blocks[-1] if blocks else None
        in_round = fold_rounds and bool(entry.encounter)  # type: ignore[attr-defined]
        continues = last and (
            (in_round and last.entries[0].action_id == entry.action_id)
            or (last.roll and entry.kind in (Kind.HEALTH, Kind.NPC_OUT))
        )
        if not (last and continues):
            blocks.append(last := Block(entry.session_id))
        last.entries.append(entry)
        last.is_open |= entry.sequence == keep_open or bool(entry.annotations)
        if in_round and entry.kind == Kind.ROLL:
            last.roll = entry
    return blocks
