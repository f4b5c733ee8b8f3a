"""What mentions a record, among the texts that a viewer may read."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.house import HouseRules
from core import prose
from core.text import fold
from review.archives.values import Record
from sessions.models import Entry, Mission, Session
from story import known, marks
from story.mentions import Directory, Text
from story.mentions.texts import readable_texts
from story.models import Dossier, Notebook, Scene

# Of a passage, in characters: in all, and before the name.
LENGTH, LEAD = 220, 70


@dataclass(frozen=True)
class Citation:
    label: str
    title: str
    url: str
    passage: str


def tokens_of(record: Record) -> set[str]:
    return {f"dossier-{record.dossier_id}", *(f"character-{pk}" for pk in record.npc_ids)}


def citations(viewer: Viewer, record: Record, most: int) -> tuple[list[Citation], int]:
    """The first of them, and how many more there are. Its own texts do not count."""
    tokens, house = tokens_of(record), viewer.campaign.house
    texts = [(row, text) for row, text in readable_texts(viewer) if text.source.partition(".")[0] not in tokens]
    directory = Directory.read(viewer.campaign, [text for _row, text in texts])
    found = [
        (row, text, names)
        for row, text in texts
        if (names := [name for name in text.names(house) if directory.leads_to(viewer, text, name, tokens)])
    ]
    listed = list(_in_scenes(viewer, record))
    total = len(listed) + len(found)
    for row, text, names in found[: max(0, most - len(listed))]:
        line, words = _line_with(text.body, names)
        passage = _around(directory.linked(viewer, Text(text.source, line)).text, words, record.name)
        listed.append(Citation(*_where(viewer, row, text), passage))
    return listed[:most], max(0, total - most)


def _in_scenes(viewer: Viewer, record: Record) -> Iterator[Citation]:
    """Players get none. A name that a scene has not linked yet stands for what bears it."""
    tokens, house = tokens_of(record), viewer.campaign.house
    for scene in Scene.visible_to(viewer).select_related("mission").order_by("-mission", "position"):
        names = [name for name, token in scene.links.items() if token in tokens]
        if fold(record.name) in Text("", scene.text).names(house) - scene.links.keys():
            names.append(fold(record.name))
        line, words = _line_with(scene.text, names) if names else ("", "")
        if line:
            url = reverse("play:scenario", args=[viewer.campaign.slug, scene.mission_id], query={"scene": scene.pk})
            line = _renamed(line, names, record.name, house)
            yield Citation(_("Scene"), f"{scene.title} · {scene.mission.title}", url, _around(line, words, record.name))


def _renamed(line: str, names: Collection[str], today: str, house: HouseRules) -> str:
    return marks.with_names(line, house, lambda name: today if fold(name) in names else name)


def _line_with(body: str, names: Collection[str]) -> tuple[str, str]:
    """The first line that has one of these names, and the words that stand for it there."""
    for line in body.splitlines():
        for name, label in map(prose.split_mark, prose.MARK.findall(line)):
            if fold(name) in names:
                return line, label or name
    return "", ""


def _around(line: str, words: str, name: str) -> str:
    plain = prose.as_line(line)
    at = plain.find(words) if words in plain else plain.find(name)
    if at > LEAD and len(plain) > LENGTH:
        plain = "…" + plain[plain.find(" ", at - LEAD, at) + 1 or at :]
    return Truncator(plain).chars(LENGTH)


def _where(viewer: Viewer, row: Any, text: Text) -> tuple[str, str, str]:
    """A citation's label, title and address."""
    slug = viewer.campaign.slug
    match row:
        case Entry():
            number = row.target or row.sequence
            url = reverse("play:entry", args=[slug, number])
            return _("GM only") if row.secret and viewer.is_gm else _("Log"), _("Entry %s") % number, url
        case Dossier():
            label = _("GM's notes") if text.source.endswith("gm_notes") else row.get_kind_display()
            return label, row.name, known.address_of(viewer, known.key_of(row))
        case Notebook():
            return _("Notebook"), str(row), row.get_absolute_url()
        case Session():
            return _("GM's notes"), f"{row.mission} · {row}", row.get_absolute_url()
        case Mission():
            return _("GM's notes"), row.title, reverse("play:scenario", args=[slug, row.pk]) + "?orders"
    return _("GM's notes"), str(row), row.get_absolute_url()
