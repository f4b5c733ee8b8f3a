"""Whatever a GM has a mission in, as a draft: a text, a document, a mission file or its folder."""

import base64
import binascii
import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from core import files
from core.jobs import Progress, Tell, silently
from core.text import fold
from sessions.models import Mission
from sessions.models.mission import TITLE_LENGTH
from story import document, marks
from story.links import Links
from story.moves.filing import PictureSource, file_outline, ready_to_file
from story.outline import Outline
from transfer import mission_file
from transfer.parts import ZIP_SIGNATURES, Parts

_JSON = re.compile(r'\s*\{\s*"')


def from_path(viewer: Viewer, path: Path) -> Mission:
    with _read_path(viewer, path) as read:
        return file_outline(viewer, *read)


def check_path(viewer: Viewer, path: Path) -> dict[str, Any]:
    """The `summary` that it would have. Nothing is kept."""
    with _read_path(viewer, path) as read, ready_to_file(viewer, *read) as file_it, transaction.atomic():
        found = summary(file_it(""))
        transaction.set_rollback(True)
    return found | {"id": None}


def from_file(viewer: Viewer, file: IO[bytes], name: str, key: str = "", tell: Tell = silently) -> Mission:
    written, source = _read_file(viewer, file, name)
    names = {*(npc.portrait for npc in written.npcs), *(dossier.picture for dossier in written.dossiers)}
    progress = Progress(tell, len(names) + 1)

    def picture(name: str) -> bytes:
        progress.advance(_("Reading the pictures"), 1)
        return source(name)

    return file_outline(viewer, written, picture, key)


def from_text(viewer: Viewer, text: str, default_title: str = "", key: str = "") -> Mission:
    return file_outline(viewer, *_read_text(viewer, text, default_title), key)


@contextlib.contextmanager
def _read_path(viewer: Viewer, path: Path) -> Iterator[tuple[Outline, PictureSource]]:
    with files.reading(path):
        if path.is_dir():
            yield mission_file.read(Parts.of_folder(path))
            return
    with files.seekable(path) as file:
        yield _read_file(viewer, file, path.name)


def _read_file(viewer: Viewer, file: IO[bytes], name: str) -> tuple[Outline, PictureSource]:
    """It goes by what the file holds. Its name is only the title of a document that has none."""
    start = file.read(100)
    if start.startswith(ZIP_SIGNATURES):
        files.check_size(files.size_of(file), files.MAX_WITH_PICTURES)
        return mission_file.read(Parts.of_zip(file))
    content = start + file.read(document.MAX_SIZE)
    files.check_size(len(content), document.MAX_SIZE)
    if (text := document.decode(content)) is None:
        raise ValidationError(
            _("This is neither a mission file nor plain text. Save it as Markdown or text, in UTF-8.")
        )
    return _read_text(viewer, text, " ".join(Path(name).stem.split())[:TITLE_LENGTH])


def _read_text(viewer: Viewer, text: str, default_title: str) -> tuple[Outline, PictureSource]:
    if _JSON.match(text):
        raise ValidationError(_("This is JSON, not a scenario. For a mission file, give its whole zip or its folder."))
    cut = document.split(text)
    if not (cut.title or cut.notes or cut.scenes):
        raise ValidationError(_("There is no text to import."))
    fields = {
        "title": cut.title or default_title or _("Untitled mission"),
        "notes": cut.notes,
        "secondary_names": viewer.campaign.house.secondary_names,
        "scenes": [{"title": title, "text": text} for title, text in cut.scenes],
        "dossiers": [{"name": name, "picture": name} for name in cut.pictures],
    }

    def picture(name: str) -> bytes:
        try:
            return base64.b64decode(cut.pictures[name])
        except binascii.Error as error:
            raise ValidationError(_("This file is damaged, or cannot be read.")) from error

    return files.validated(Outline, fields), picture


def summary(mission: Mission) -> dict[str, Any]:
    """What a command prints of a draft."""
    links, scenes = Links.read(mission.campaign, mission), list(mission.scenes.all())
    unknown: dict[str, str] = {}
    for name in (name for scene in scenes for name in links.unknown_in(scene)):
        unknown.setdefault(fold(name), name)
    return {
        "id": mission.pk,
        "title": mission.title,
        "scenes": [
            {"title": scene.title, "rolls": [_roll(roll) for roll in marks.rolls_in(scene.text, links.house)]}
            for scene in scenes
        ],
        "unknown": list(unknown.values()),
    }


def _roll(roll: marks.PreparedRoll) -> dict[str, Any]:
    against: dict[str, Any] = {"difficulty": roll.difficulty} if roll.difficulty else {"threshold": roll.threshold}
    return {"characteristic": roll.characteristic, **against}
