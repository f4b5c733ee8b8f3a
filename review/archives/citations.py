"""What mentions a record, among the texts that a viewer may read."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.house import HouseRules
from core import prose, quoting
from core.text import fold
from review.archives.values import Record
from review.story import played_missions
from sessions.models import Entry, Mission, Session
from story import known, marks
from story.mentions import Directory, Text
from story.mentions.texts import holding, readable_texts
from story.models import Dossier, Notebook, Scene, Showing


@dataclass(frozen=True)
class Citation:
    label: str
    title: str
    url: str
    passage: str


def _tokens_of(record: Record) -> set[str]:
    return {f"dossier-{record.dossier_id}", *(f"character-{pk}" for pk in record.npc_ids)}


def citations(viewer: Viewer, record: Record, most: int) -> tuple[list[Citation], int]:
    """The first of them, and how many more there are. Its own texts do not count.

    A name between brackets follows a rename. One that is merely written out counts while the record bears it.
    """
    tokens, house, spellings = _tokens_of(record), viewer.campaign.house, quoting.spellings(record.name)
    readable = readable_texts(viewer, or_holding=spellings)
    texts = [(row, text) for row, text in readable if text.source.partition(".")[0] not in tokens]
    directory = Directory.read(viewer.campaign, [text for _row, text in texts])
    found = []
    for row, text in texts:
        names = [name for name in text.names(house) if directory.leads_to(viewer, text, name, tokens)]
        line, words = _line_with(text.body, names) if names else _line_spelling(text.body, spellings)
        if line:
            found.append((row, text, line, words))
    quoted = {row.pk for row, text, *_rest in found if isinstance(row, Dossier) and text.source.endswith(".text")}
    listed = [*_named_after(viewer, record, quoted), *_in_scenes(viewer, record), *_read_aloud(viewer, record)]
    total = len(listed) + len(found)
    for row, text, line, words in found[: max(0, most - len(listed))]:
        passage = _around(directory.linked(viewer, Text(text.source, line)).text, words, record.name)
        listed.append(Citation(*_where(viewer, row, text), passage))
    return listed[:most], max(0, total - most)


def _named_after(viewer: Viewer, record: Record, but: Collection[int]) -> Iterator[Citation]:
    """Such as the thread « Where is Gerald? »."""
    spellings = quoting.spellings(record.name)
    dossiers = Dossier.visible_to(viewer).filter(holding(["name"], spellings)).exclude(name=record.name)
    some = [one for one in dossiers if one.pk not in but and quoting.any_of(spellings).search(one.name)]
    directory = Directory.read(viewer.campaign, [Text.of(one, "text") for one in some])
    for dossier in some:
        text = Text.of(dossier, "text")
        yield Citation(
            *_where(viewer, dossier, text), quoting.opening(prose.as_line(directory.linked(viewer, text).text))
        )


def _read_aloud(viewer: Viewer, record: Record) -> Iterator[Citation]:
    """Missions' orders, then passages, each once."""
    slug, spellings = viewer.campaign.slug, quoting.spellings(record.name)
    for mission in played_missions(viewer):
        line, words = _line_spelling(f"{mission.briefing}\n{mission.objective}", spellings)
        if line:
            url = reverse("play:mission", args=[slug, mission.pk])
            yield Citation(_("Mission order"), mission.title, url, _around(line, words, record.name))
    passages = Showing.visible_to(viewer).filter(holding(["text"], spellings)).order_by("sequence")
    seen = set()
    for text, sequence, title in passages.values_list("text", "sequence", "mission__title"):
        line, words = _line_spelling(text, spellings)
        if line and line not in seen:
            seen.add(line)
            url = reverse("play:entry", args=[slug, sequence])
            yield Citation(
                _("What was read aloud"), title or _("In the Realms"), url, _around(line, words, record.name)
            )


def _in_scenes(viewer: Viewer, record: Record) -> Iterator[Citation]:
    """Players get none. A name that a scene has not linked yet stands for what bears it."""
    tokens, house = _tokens_of(record), viewer.campaign.house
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


def _line_spelling(body: str, spellings: list[str]) -> tuple[str, str]:
    """The same, for a name that is written out. What is between brackets may be hidden, or somebody else."""
    pattern = quoting.any_of(spellings)
    found = ((line, pattern.search(prose.MARK.sub("…", line))) for line in body.splitlines())
    return next(((line, name[0]) for line, name in found if name), ("", ""))


def _around(line: str, words: str, name: str) -> str:
    plain = prose.as_line(line)
    return quoting.around(plain, max(0, plain.find(words if words in plain else name)))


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
