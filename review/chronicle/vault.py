"""The chronicle as a zip of Markdown files and pictures, whose folder opens as an Obsidian vault."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO

from django.template.defaultfilters import date
from django.utils import timezone
from django.utils.translation import gettext as _

from characters import faces
from characters.models import Portrait
from core import jobs
from core.prose import Linked
from core.text import fold
from review.chronicle import obsidian
from review.chronicle.obsidian import plain, quoted
from review.chronicle.values import MEMBER, Article, Beat, Chapter, Chronicle, Image, Place, Sort, Subject
from sessions.engine.phrases import joined
from story.models import Dossier, Picture

# In pixels.
FACE_WIDTH = 120


def write(chronicle: Chronicle, output: IO[bytes], tell: jobs.Tell = jobs.silently) -> None:
    vault = _Vault(chronicle)
    # The same chronicle gives the same bytes.
    day = max(timezone.localtime(chronicle.ended).timetuple()[:6], (1980, 1, 1, 0, 0, 0))
    with zipfile.ZipFile(output, "w") as archive:
        for at, (path, content) in enumerate(vault.files()):
            if at % 20 == 0:
                tell(_("Writing file %(number)s of %(all)s…") % {"number": at + 1, "all": vault.size}, at / vault.size)
            entry = zipfile.ZipInfo(f"{obsidian.safe_name(chronicle.title)}/{path}", day)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_STORED if path.endswith(".jpg") else zipfile.ZIP_DEFLATED)


class _Vault:
    """Names every file first, so that any can link to any other."""

    def __init__(self, chronicle: Chronicle) -> None:
        self.chronicle, paths = chronicle, obsidian.Paths()
        self.folders = {
            MEMBER: _("The squad"),
            Dossier.Kind.PERSON: _("People"),
            Dossier.Kind.PLACE: _("Places"),
            Dossier.Kind.CLUE: _("Clues"),
            Dossier.Kind.THREAD: _("Threads"),
        }
        self.home, self.hanging, self.dead = (
            paths.new("", title, "md") for title in (_("Chronicle"), _("Left hanging"), _("The dead"))
        )
        digits = len(str(len(chronicle.chapters)))
        self.paths: dict[Chapter | Subject | Image, str] = {
            one: paths.new(_("Missions"), f"{one.number:0{digits}} {one.title}", "md") for one in chronicle.chapters
        }
        self.by_anchor = {f"#{article.subject.anchor}": article.subject for article in chronicle.articles}
        for subject in self.by_anchor.values():
            self.paths[subject] = paths.new(self.folders[subject.kind], subject.name, "md")
            for image in (subject.picture, subject.face):
                if image and image not in self.paths:
                    self.paths[image] = paths.new(_("Pictures"), subject.name, "svg" if image.drawing else "jpg")
        self.size = len(self.paths) + 3

    def files(self) -> Iterator[tuple[str, str | bytes]]:
        yield self.home, _text(_Note(self, self.home).home())
        yield self.hanging, _text(_Note(self, self.hanging).hanging())
        yield self.dead, _text(_Note(self, self.dead).dead())
        for chapter in self.chronicle.chapters:
            yield self.paths[chapter], _text(_Note(self, self.paths[chapter]).chapter(chapter))
        for article in self.chronicle.articles:
            yield self.paths[article.subject], _text(_Note(self, self.paths[article.subject]).article(article))
        yield from ((path, _content(image)) for image, path in self.paths.items() if isinstance(image, Image))


class _Note:
    """Each method gives the paragraphs of a file, or of a part of one."""

    def __init__(self, vault: _Vault, path: str) -> None:
        self.vault, self.chronicle, self.path = vault, vault.chronicle, path

    def home(self) -> Iterator[str]:
        chronicle = self.chronicle
        yield f"# {plain(chronicle.title)}"
        yield plain(" · ".join([_dates(chronicle.began, chronicle.ended), *chronicle.players]))
        if chronicle.is_for_gm:
            yield quoted(_("This is the GM's copy, with its secrets. Do not leave it on the table."), "[!warning]")
        yield f"## {_('Missions')}"
        yield "\n".join(f"{one.number}. {self._link(one)} · {one.outcome}" for one in chronicle.chapters)
        yield _list(
            obsidian.link(title, self.path, path)
            for title, path in [(_("Left hanging"), self.vault.hanging), (_("The dead"), self.vault.dead)]
        )
        for kind, title in self.vault.folders.items():
            if found := chronicle.of_kind(kind):
                yield f"## {title}"
                yield _list(" · ".join(filter(None, [self._link(one.subject), one.subject.fate])) for one in found)

    def hanging(self) -> Iterator[str]:
        chronicle = self.chronicle
        yield f"# {_('Left hanging')}"
        if chronicle.running:
            yield f"## {self._link(chronicle.running)}"
            yield from (chronicle.running.outcome, self._prose(chronicle.running.objective))
        for thread in chronicle.open_threads:
            yield f"## {self._link(thread.subject)}"
            yield from (_label(thread.subject.secrecy), self._prose(thread.subject.text))
        if not chronicle.open_threads:
            yield _("No thread is open. The Office finds that suspicious.")
        for title, found in [(_("They got away"), chronicle.at_large), (_("Closed threads"), chronicle.closed_threads)]:
            if found:
                yield from (f"## {title}", _list(self._link(one.subject) for one in found))

    def dead(self) -> Iterator[str]:
        yield f"# {_('The dead')}"
        for grave in self.chronicle.graves:
            yield from (f"## † {self._link(grave.subject)}", self._face(grave.subject))
            yield plain(f"{grave.subject.caption} · {grave.service}")
            yield from _last_words(grave.cause, grave.epitaph)
            yield self._place(grave.place) if grave.place else ""
            yield _("The post went to %(name)s.") % {"name": self._link(grave.successor)} if grave.successor else ""
        if not self.chronicle.graves:
            yield _("Nobody died. An inquiry has been opened.")

    def chapter(self, chapter: Chapter) -> Iterator[str]:
        yield f"# {plain(chapter.title)}"
        yield f"{_('Mission')} {chapter.number} · {_dates(chapter.began, chapter.ended)} · **{chapter.outcome}**"
        yield self._prose(chapter.objective)
        if chapter.briefing:
            yield quoted(self._prose(chapter.briefing), f"[!info] {_('Mission order')}")
        yield joined(_label(_("Setting out")), self._links(chapter.squad))
        for section in chapter.sections:
            yield from (f"## {section.heading}", _label(section.title))
            for beat in section.beats:
                yield _label(joined(beat.is_starred and "★", beat.secrecy))
                yield from self._beat(beat)
                yield from (quoted(_text([_label(one.secrecy), self._prose(one.text)])) for one in beat.comments)
        if chapter.turning_points or chapter.starred:
            yield f"## {_('Turning points')}"
        for label, beat in chapter.turning_points:
            yield from (_label(label), *self._beat(beat))
        yield _list(f"★ {plain(beat.gist)} — {self._place(place)}" for beat, place in chapter.starred)
        yield f"## {_('Distinctions')}" if chapter.awards else ""
        yield _list(joined(_label(title), plain(f"{who} ({why})")) for title, who, why in chapter.awards)
        for recap in chapter.recaps:
            yield from (f"## {_('Previously…')} {recap.heading}", self._prose(recap.text))
        following = self.chronicle.chapters[chapter.number : chapter.number + 1]
        yield from (f"→ {self._link(one)}" for one in following)

    def article(self, article: Article) -> Iterator[str]:
        subject = article.subject
        # Obsidian then finds it by the name that a file could not bear.
        if not self.path.endswith(f"/{subject.name}.md") and "[[" not in subject.name:
            yield f"---\naliases: {json.dumps([' '.join(subject.name.split())], ensure_ascii=False)}\n---"
        yield from (f"# {plain(subject.name)}", self._face(subject))
        yield plain(" · ".join(filter(None, [subject.caption, subject.fate, subject.secrecy])))
        yield from (self._picture(subject), self._prose(subject.text))
        yield _list(joined(_label(label), plain(words)) for label, words in subject.details)
        for grave in (one for one in self.chronicle.graves if one.subject is subject):
            yield from _last_words(grave.cause, grave.epitaph)
        for said in article.quotations:
            occasion = said.is_an_introduction and _label(_("As they came on"))
            yield quoted(joined(occasion, plain(said.words), "—", self._place(said.place)))
        if subject.gm_notes:
            yield quoted(self._prose(subject.gm_notes), "[!warning] " + _("GM's notes"))
        if article.places:
            yield from (f"## {_('Missions')}", _list(map(self._place, article.places)))

    def _beat(self, beat: Beat) -> Iterator[str]:
        match beat.sort:
            case Sort.PASSAGE:
                yield quoted(self._prose(beat.text))
            case Sort.NOTE:
                yield quoted(self._prose(beat.text), f"[!note] {_('Note')}")
            case Sort.HANDOUT:
                (subject,) = beat.subjects
                contents = _text([self._picture(subject), self._prose(subject.text)])
                yield quoted(contents, f"[!example] {self._link(subject)}")
            case Sort.MEETING if beat.is_an_introduction:
                for subject in beat.subjects:
                    yield self._face(subject)
                    yield f"{self._link(subject)} — {plain(subject.first_words)}"
            case Sort.MEETING:
                yield " ".join(filter(None, map(self._face, beat.subjects)))
                yield self._links(beat.subjects)
            case Sort.FIGHT:
                told = _text([self._links(beat.subjects), plain(beat.sentence)])
                yield quoted(told, f"[!danger] {plain(beat.title) or _('Combat')}")
            case Sort.DEATH:
                yield quoted(
                    _text(_last_words(beat.sentence, beat.title)), f"[!failure] † {self._links(beat.subjects)}"
                )
            case Sort.SESSION:
                yield from ("---", _label(f"{beat.title} · {beat.sentence}"))
            case Sort.ROLL:
                verdict = _("Success.") if beat.success else _("Failure.")
                yield joined(_label(beat.title), "—", verdict, plain(beat.sentence))
            case _:
                yield joined(plain(beat.sentence), beat.subjects and f"({self._links(beat.subjects)})")

    def _link(self, one: Chapter | Subject, words: str = "") -> str:
        name = one.title if isinstance(one, Chapter) else one.name
        return obsidian.link(words or name, self.path, self.vault.paths[one])

    def _links(self, subjects: Iterable[Subject]) -> str:
        return ", ".join(map(self._link, subjects))

    def _place(self, place: Place) -> str:
        heading = place.section.heading if place.section else ""
        words = " · ".join(filter(None, [place.chapter.title, heading]))
        return obsidian.link(words, self.path, self.vault.paths[place.chapter], heading)

    def _face(self, subject: Subject) -> str:
        return obsidian.embed(self.path, self.vault.paths[subject.face], FACE_WIDTH) if subject.face else ""

    def _picture(self, subject: Subject) -> str:
        return obsidian.embed(self.path, self.vault.paths[subject.picture]) if subject.picture else ""

    def _prose(self, text: Linked) -> str:
        def link_to(name: str, words: str) -> str:
            anchor = dict(text.urls).get(fold(name))
            return self._link(self.vault.by_anchor[anchor], words) if anchor else plain(words)

        return obsidian.prose(text.text, link_to)


def _text(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(one.strip("\n") for one in paragraphs if one) + "\n"


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _label(words: str) -> str:
    return f"**{plain(words)}**" if words.strip() else ""


def _last_words(cause: str, epitaph: str) -> list[str]:
    return [plain(cause or _("Natural, for this line of work.")), epitaph and f"*{plain(epitaph)}*"]


def _dates(*moments: datetime) -> str:
    return " – ".join(dict.fromkeys(date(timezone.localtime(moment)) for moment in moments))


def _content(image: Image) -> str | bytes:
    if image.drawing:
        return (faces.svg(image.drawing) or "").replace("<svg ", f'<svg width="{FACE_WIDTH}" height="{FACE_WIDTH}" ', 1)
    rows = (
        Picture.objects.filter(pk=image.picture_id)
        if image.picture_id
        else Portrait.objects.filter(pk=image.portrait_id or 0)
    )
    return bytes(rows.values_list("jpeg", flat=True).get())
