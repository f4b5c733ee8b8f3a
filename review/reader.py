"""Choosing entries, paging through them, and folding combats into rounds."""

from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.db.models import Q, TextField, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from campaigns.access import Viewer
from campaigns.words import CHARACTERISTICS
from characters.models import Character
from core.forms import Line
from core.text import fold
from sessions.engine import lines
from sessions.engine.facts import Group, kinds
from sessions.engine.lines import LogLine
from sessions.models import Entry, Mission, Session
from sessions.models.log import EntryQuerySet
from sessions.moves.actions import Settled
from sessions.moves.notes import Star

PAGE = 100


def _any(choices: Any) -> list[Any]:
    return [("", "—"), *choices]


class Filters(forms.Form):
    q = Line(label=_("Search"), max_length=200, required=False, widget=forms.SearchInput)
    mission = forms.TypedChoiceField(label=_("Mission"), coerce=int, required=False)
    session = forms.TypedChoiceField(label=pgettext_lazy("one sitting", "Session"), coerce=int, required=False)
    character = forms.TypedChoiceField(label=_("Character"), coerce=int, required=False)
    kind = forms.ChoiceField(label=_("Kind"), choices=_any([*Group.choices, ("starred", _("Starred"))]), required=False)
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
            stars = Entry.visible_to(self.viewer).in_force().filter(kind=Star.kind, target__isnull=False)
            entries = entries.filter(sequence__in=stars.values("target"))
        elif data["kind"]:
            entries = entries.filter(kind__in=kinds(lambda facts: facts.group == data["kind"]))
        if data["outcome"]:
            entries = entries.filter(kind=Settled.kind, facts__success=data["outcome"] == "success")
        return self._searched(entries, fold(data["q"]).split())

    def _searched(self, entries: EntryQuerySet, words: list[str]) -> EntryQuerySet:
        if self.viewer.is_gm or not words:
            return entries.filter(*(Q(search_text__contains=word) for word in words))
        # A hit would confirm a guess at a figure that is hidden, or at words that were withdrawn.
        text = Coalesce(NullIf("players_search_text", Value("")), "search_text", output_field=TextField())
        found = entries.filter(reversal__isnull=True).alias(text=text)
        return found.filter(*(Q(text__contains=word) for word in words))

    def page(self, start: int, *, newest_first: bool) -> dict[str, Any]:
        """Pages by sequence number, so that nothing repeats or goes missing while play goes on."""
        entries = lines.without_told_steps(self.entries())
        if not self.is_narrowed:  # Stars and comments show on the entry that they are about.
            entries = entries.exclude(target__isnull=False, reversal__isnull=True)
        if start:
            entries = entries.filter(**{"sequence__lte" if newest_first else "sequence__gte": start})
        whole = lines.read_whole((entries.reverse() if newest_first else entries)[: PAGE + 1])
        found = lines.seen_by(self.viewer, lines.annotated(self.viewer.campaign, whole))
        shown = found[:PAGE]
        blocks = _blocks(
            sorted(shown, key=lambda line: line.sequence), fold_rounds=not self.is_narrowed, keep_open=start
        )
        if newest_first:
            blocks.reverse()
        return {"entries": shown, "blocks": blocks, "following": found[PAGE] if len(found) > PAGE else None}


@dataclass
class Block:
    """One entry, or a combat round with its powers and its damage."""

    session_id: int | None
    entries: list[LogLine] = field(default_factory=list)
    roll: LogLine | None = None
    is_open: bool = False


def _blocks(entries: list[LogLine], *, fold_rounds: bool, keep_open: int) -> list[Block]:
    blocks: list[Block] = []
    for entry in entries:
        last = blocks[-1] if blocks else None
        in_round = fold_rounds and entry.in_combat
        continues = last and (
            (in_round and last.entries[0].action_id == entry.action_id) or (last.roll and entry.facts.is_aftermath)
        )
        if not (last and continues):
            blocks.append(last := Block(entry.session_id))
        last.entries.append(entry)
        last.is_open |= entry.sequence == keep_open or bool(entry.annotations)
        if in_round and isinstance(entry.facts, Settled):
            last.roll = entry
    return blocks
