"""Choosing entries, and paging through them."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from campaigns.access import Viewer
from campaigns.words import CHARACTERISTICS
from characters.models import Character
from core.forms import Line
from core.search import MAX_LENGTH, Words
from review import annotations
from review.blocks import blocks_of
from review.search.files import Files
from review.search.log import matching
from review.story import played_missions
from sessions.engine import lines
from sessions.engine.facts import Group, kinds
from sessions.models import Entry, Session
from sessions.models.log import EntryQuerySet
from sessions.moves.actions import Settled
from sessions.moves.notes import Star
from story import mentions
from story.models import Scene
from story.progress import during

PAGE = 100
# The filters that choose a stretch of the log, which is then read from its start.
PLACES = ("mission", "session", "scene")


def _any(choices: Any) -> list[Any]:
    return [("", "—"), *choices]


class Filters(forms.Form):
    q = Line(label=_("Search"), max_length=MAX_LENGTH, required=False, widget=forms.SearchInput)
    mission = forms.TypedChoiceField(label=_("Mission"), coerce=int, required=False)
    session = forms.TypedChoiceField(label=pgettext_lazy("one sitting", "Session"), coerce=int, required=False)
    scene = forms.TypedChoiceField(label=_("Scene"), coerce=int, required=False)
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
            "mission": played_missions(viewer).values_list("pk", "title"),
            "session": [(one.pk, f"{one.mission.title} · {one}") for one in sessions],
            "character": Character.visible_to(viewer).filter(is_npc=False).order_by("name").values_list("pk", "name"),
            "characteristic": [(key, viewer.campaign.house.name_of(key)) for key in CHARACTERISTICS],
        }
        played = Scene.visible_to(viewer).exclude(entered_at=[]).order_by("mission__number", "position")
        choices["scene"] = [
            (pk, f"{title} ({mission})") for pk, mission, title in played.values_list("pk", "mission__title", "title")
        ]
        for name, found in choices.items():
            self.fields[name].choices = _any(found)  # type: ignore[attr-defined]
        if not choices["scene"]:  # As for any player.
            del self.fields["scene"]

    @property
    def is_a_stretch(self) -> bool:
        return any(self.data.get(name) for name in PLACES if name in self.fields)

    @property
    def is_narrowed(self) -> bool:
        """Beyond the choice of a mission, a session or a scene."""
        return self.is_valid() and any(value for name, value in self.cleaned_data.items() if name not in PLACES)

    @property
    def applied(self) -> list[str]:
        """The labels of what is chosen, besides the search."""
        chosen = self.cleaned_data.items() if self.is_valid() else ()
        choices = {name: dict(getattr(one, "choices", ())) for name, one in self.fields.items()}
        return [str(choices[name][value]) for name, value in chosen if value and name != "q"]

    def entries(self) -> EntryQuerySet:
        entries = Entry.visible_to(self.viewer)
        if not self.is_valid():
            return entries.none()
        data = self.cleaned_data
        place = Q(**{name: data[name] for name in ("mission", "session") if data[name]})
        if data.get("scene"):
            scene = Scene.visible_to(self.viewer).get(pk=data["scene"])
            # Shredded ones too: a scene ends where one of them began.
            others = Scene._base_manager.filter(mission=scene.mission_id).only("entered_at")
            place &= Q(mission=scene.mission_id) & during(scene, others)
        if place and self.is_narrowed:  # A comment is then found by itself, where its entry is.
            place = (place & ~annotations.ATTACHED) | annotations.attached_to(entries.filter(place))
        lookups = {"character": "characters", "characteristic": "facts__characteristic"}
        entries = entries.filter(place, **{lookup: data[name] for name, lookup in lookups.items() if data[name]})
        if data["kind"] == "starred":
            stars = Entry.visible_to(self.viewer).in_force().filter(kind=Star.kind, target__isnull=False)
            entries = entries.filter(sequence__in=stars.values("target"))
        elif data["kind"]:
            entries = entries.filter(kind__in=kinds(lambda facts: facts.group == data["kind"]))
        if data["outcome"]:
            entries = entries.filter(kind=Settled.kind, facts__success=data["outcome"] == "success")
        return matching(Files(self.viewer), entries, Words.of(data["q"]))

    def _listed(self) -> EntryQuerySet:
        entries = lines.without_told_steps(self.entries())
        # Stars and comments show on the entry that they are about.
        return entries if self.is_narrowed else entries.exclude(annotations.ATTACHED)

    def exported(self) -> EntryQuerySet:
        """What the pages show, with its stars and comments. With no filter, it is the whole log, steps included."""
        everything = Entry.visible_to(self.viewer)
        if not (self.is_narrowed or self.applied):
            return everything
        listed = self._listed()
        return everything.filter(Exists(listed.filter(pk=OuterRef("pk"))) | annotations.attached_to(listed))

    def page(self, start: int, *, newest_first: bool) -> dict[str, Any]:
        """Pages by sequence number, so that nothing repeats or goes missing while play goes on."""
        entries, campaign = self._listed().reverse() if newest_first else self._listed(), self.viewer.campaign
        before = []
        if start:
            onwards = Q(sequence__lte=start) if newest_first else Q(sequence__gte=start)
            backwards = Q(sequence__gt=start) if newest_first else Q(sequence__lt=start)
            before = list(entries.filter(backwards).reverse().values_list("sequence", flat=True)[:PAGE])
            entries = entries.filter(onwards)
        whole = annotations.refiled(campaign, lines.read_whole(entries[: PAGE + 1]))
        found = mentions.with_links(self.viewer, lines.annotated(campaign, whole))
        shown = found[:PAGE]
        blocks = blocks_of(
            sorted(shown, key=lambda line: line.sequence), fold_rounds=not self.is_narrowed, keep_open=start
        )
        if newest_first:
            blocks.reverse()
        return {
            "entries": shown,
            "blocks": blocks,
            "preceding": before[-1] if before else None,
            "following": found[PAGE] if len(found) > PAGE else None,
            "newest_first": newest_first,
        }
