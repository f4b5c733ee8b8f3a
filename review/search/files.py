"""All that a viewer can search besides the log. It is read as it is now, so no index can fall behind it.

Rows are read as plain columns. Only the few that are shown become models and get an address.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from campaigns import sections
from campaigns.access import Viewer
from campaigns.words import Family
from characters.models import Character, Item, Status
from characters.names import without_number
from core.models import token_of
from core.prose import without_labelled_marks
from review.search.renames import Renames
from sessions.models import Death, Mission, Plan, Session
from story import known
from story.mentions import Text
from story.models import Clock, Dossier, Notebook, Scene

# Some of a row's columns, by name.
Row = dict[str, Any]

_LOOKS = ("id", "name", "is_npc", "family", "face", "emblem", "portrait_id")
_SHEET = ("status", "in_bestiary", "rank", "player", "description", "quirk", "grudge", "keepsake", "power_name")
_POWER = ("effect", "amount", "reach", "power_text")


@dataclass(frozen=True)
class Place:
    url: str
    # What it is, and whose.
    labels: tuple[str, ...]
    # For the tag `face`.
    character: Character | None = None
    is_gm_only: bool = False

    @property
    def label(self) -> str:
        return _joined(*self.labels)


class File(NamedTuple):
    title: str
    texts: tuple[str, ...]
    place: Callable[[], Place]
    gm_notes: str = ""
    # It comes after the others that match as well.
    is_past: bool = False

    def for_players(self) -> "File":
        if not any("|" in text for text in self.texts):
            return self
        return self._replace(texts=tuple(map(without_labelled_marks, self.texts)))


class Files:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.campaign = viewer, viewer.campaign
        self.families = {key: str(label) for key, label in Family.choices}
        self.renames = Renames(self.campaign, self._read_names)

    def _read_names(self) -> dict[str, str]:
        things = {"character": self._characters | self._npcs_met, "dossier": self._dossiers}
        if self.viewer.is_gm:  # Only a scene names the others.
            things["item"] = self._items
        names = {f"{model}-{pk}": row["name"] for model, rows in things.items() for pk, row in rows.items()}
        return names | {token_of(prop): prop.name for prop in self._props}

    def _with_notes(self, rows: "QuerySet[Any]", *columns: str) -> dict[int, Row]:
        """By id. The GM's notes are not even read for a player."""
        notes = ["gm_notes"] if self.viewer.is_gm else []
        return {row["id"]: row for row in rows.values(*columns, *notes)}

    def _notes_on(self, model: str, row: Row) -> str:
        notes = row.get("gm_notes", "")
        return self.renames.in_note(f"{model}-{row['id']}.gm_notes", notes) if notes else ""

    def _place(self, route: str, *labels: str, pk: int = 0, **more: Any) -> Place:
        return Place(reverse(route, args=[self.campaign.slug, *([pk] if pk else [])], **more), labels)

    def pages(self) -> Iterator[File]:
        for section in sections.of(self.viewer):
            yield File(str(section.label), (), partial(self._place, section.route))
            for page in section.pages:
                yield File(str(page.label), (), partial(self._place, page.route, str(section.label)))

    # The archives

    @cached_property
    def _dossiers(self) -> dict[int, Row]:
        return self._with_notes(Dossier.visible_to(self.viewer), "id", "reference", "kind", "name", "text")

    def archives(self) -> Iterator[File]:
        for pk, row in self._dossiers.items():
            text = self.renames.in_note(f"dossier-{pk}.text", row["text"])
            yield File(row["name"], (text,), partial(self._dossier, row), self._notes_on("dossier", row))
        yield from self._known_npcs()

    def _dossier(self, row: Row) -> Place:
        dossier = Dossier(**row)
        return Place(known.address_of(self.viewer, known.key_of(dossier)), (dossier.get_kind_display(),))

    @cached_property
    def _npcs_met(self) -> dict[int, Row]:
        """For a player. A GM finds their sheets instead."""
        rows = () if self.viewer.is_gm else known.known_npcs(self.viewer).values(*_LOOKS)
        return {row["id"]: dict(row) for row in rows}

    def _known_npcs(self) -> Iterator[File]:
        """« Guard 1 » and « Guard 2 » share a page of the archives, and so make one hit."""
        kins = defaultdict(list)
        for row in self._npcs_met.values():
            name = without_number(row["name"])
            is_numbered = name != row["name"]
            kins[name, None if is_numbered else row["id"]].append(row)  # Mere namesakes stay apart.
        for (name, _id), (first, *others) in kins.items():
            names = ", ".join(dict.fromkeys(row["name"] for row in (first, *others))) if others else ""
            texts = self.families.get(first["family"], ""), names
            yield File(name if others else first["name"], texts, partial(self._known_npc, first))

    def _known_npc(self, row: Row) -> Place:
        npc = Character(campaign=self.campaign, **row)
        return Place(known.address_of(self.viewer, known.key_of(npc)), (_("NPC"),), npc)

    # Sheets and items

    @cached_property
    def _characters(self) -> dict[int, Row]:
        return self._with_notes(Character.visible_to(self.viewer), *_LOOKS, *_SHEET, "effect", "power_text")

    def sheets(self) -> Iterator[File]:
        deaths = Death.objects.filter(character__campaign=self.campaign).values_list("character", "cause", "epitaph")
        last_words = {pk: words for pk, *words in deaths}
        powers = {family: self.campaign.house.power_of(family) for family in self.families}
        for pk, row in self._characters.items():
            power = None if row["effect"] else powers.get(row["family"])
            texts = (
                row["description"],
                _joined(self.families.get(row["family"], ""), row["rank"], row["player"]),
                *(row["quirk"], row["grudge"], row["keepsake"], *last_words.get(pk, ())),
                _joined(power.name, power.text) if power else _joined(row["power_name"], row["power_text"]),
            )
            is_past = row["status"] in (Status.DEAD, Status.RETIRED)
            yield File(row["name"], texts, partial(self._sheet, row), self._notes_on("character", row), is_past)

    def _sheet(self, row: Row) -> Place:
        one = Character(campaign=self.campaign, **row)
        kind = _("NPC") if one.is_npc else ""
        labels = (_("Bestiary"),) if one.in_bestiary else (kind, one.get_status_display())
        return Place(one.get_absolute_url(), labels, one)

    @cached_property
    def _items(self) -> dict[int, Row]:
        rows = Item.visible_to(self.viewer).values("id", "name", "carrier_id", "is_hidden", *_POWER)
        return {row["id"]: dict(row) for row in rows}

    def items(self) -> Iterator[File]:
        for row in self._items.values():
            yield File(row["name"], (row["effect"] and Item(**row).gear.description,), partial(self._item, row))
        for name, gear in self.campaign.house.gear.items():
            place = partial(self._place, "armoury", _("Armoury"), query={"q": name}, fragment="search")
            yield File(name, (gear.description,), place, is_past=True)

    def _item(self, row: Row) -> Place:
        anchor = f"item{row['id']}"
        if carrier := self._characters.get(row["carrier_id"]):
            return self._place("play:sheet", _("Carried by %(name)s") % carrier, pk=carrier["id"], fragment=anchor)
        url = reverse("play:loot", args=[self.campaign.slug], fragment=anchor)
        return Place(url, (_("Loot"),), is_gm_only=row["is_hidden"])

    # Missions

    @cached_property
    def _missions(self) -> dict[int, Row]:
        return self._with_notes(Mission.visible_to(self.viewer), "id", "title", "status", "objective", "briefing")

    @cached_property
    def _props(self) -> list[Plan | Clock]:
        if not self.viewer.is_gm:
            return []
        return [*Plan.objects.filter(mission__in=self._missions), *Clock.objects.filter(mission__in=self._missions)]

    def missions(self) -> Iterator[File]:
        for pk, row in self._missions.items():
            texts, notes = (row["objective"], row["briefing"]), self._notes_on("mission", row)
            yield File(row["title"], texts, partial(self._mission, row), notes, self._is_over(pk))
        scenes = Scene.visible_to(self.viewer).values_list("id", "mission", "title", "text", "links")
        for pk, mission, title, text, links in scenes:
            place = partial(self._in_scenario, mission, _("Scene"), query={"scene": pk})
            yield File(title, (self.renames.in_scene(links, text),), place, is_past=self._is_over(mission))
        for prop in self._props:
            anchor, label = ("clock", _("Clock")) if isinstance(prop, Clock) else ("encounter", _("Encounter"))
            place = partial(self._in_scenario, prop.mission_id, label, fragment=f"{anchor}{prop.pk}")
            yield File(prop.name, (), place, is_past=self._is_over(prop.mission_id))

    def _is_over(self, mission: int) -> bool:
        return self._missions[mission]["status"] not in (Mission.Status.DRAFT, Mission.Status.RUNNING)

    def _mission(self, row: Row) -> Place:
        labels = _("Mission"), str(Mission.Status(row["status"]).label)
        if row["status"] == Mission.Status.DRAFT:
            return self._place("play:scenario", *labels, pk=row["id"], query={"orders": ""})
        return self._place("play:mission", *labels, pk=row["id"])

    def _in_scenario(self, mission: int, label: str, **more: Any) -> Place:
        return self._place("play:scenario", label, self._missions[mission]["title"], pk=mission, **more)

    # Notes

    def notes(self) -> Iterator[File]:
        if self.viewer.is_gm and self.campaign.gm_notes:
            place = partial(self._place, "campaign", _("Office"), fragment=f"notes-on-{token_of(self.campaign)}")
            yield File(self.campaign.name, (), place, self.renames.in_note(*Text.of(self.campaign, "gm_notes")))
        for notebook in Notebook.visible_to(self.viewer).exclude(text=""):
            text = self.renames.in_note(*Text.of(notebook, "text"))
            yield File(notebook.seat.name, (text,), partial(self._notebook, notebook))
        sessions = Session.objects.filter(mission__in=self._missions).exclude(recap="", gm_notes="").order_by("pk")
        for pk, row in self._with_notes(sessions, "id", "mission_id", "number", "recap").items():
            title = _joined(self._missions[row["mission_id"]]["title"], str(Session(number=row["number"])))
            if row["recap"]:
                yield File(title, (row["recap"],), partial(self._place, "play:recap", _("Previously…"), pk=pk))
            if notes := self._notes_on("session", row):
                yield File(title, (), partial(self._place, "play:session", _("Log"), pk=pk), notes)

    def _notebook(self, notebook: Notebook) -> Place:
        return Place(notebook.get_absolute_url(), (_("Notebook"),))


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
