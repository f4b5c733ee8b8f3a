"""A mission in a zip or a folder: `mission.json`, which is its outline, its scenes in Markdown, and its pictures."""

import json
import re
import zipfile
from collections.abc import Callable
from typing import IO, Any, Literal

from django.core.exceptions import ValidationError
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict

from core import files, pictures
from core.db import snapshot
from core.text import slug
from sessions.models import Mission
from story.models.scene import MAX_SCENES, TEXT_LENGTH
from story.moves.filing import PictureSource
from story.outline import Outline
from transfer.mission_outline import Outliner
from transfer.parts import Parts

MAX_JSON_SIZE = 30 * files.MEGABYTE
# In UTF-32, with Windows' line breaks.
MAX_SCENE_SIZE = 8 * TEXT_LENGTH
# It may be in a folder, and have its language in its name.
_MANIFEST = re.compile(r"(?P<folder>(?:.*/)?)mission(?:\.(?P<language>[a-z-]+))?\.json")


class MissionFile(BaseModel):
    """Its other fields are an `Outline`'s, except that a scene may have a `file` in place of its `text`."""

    model_config = ConfigDict(extra="allow")

    format: str = "trash-jdr mission"
    version: Literal[1] = 1


def name_for(mission: Mission) -> str:
    return f"{slug(mission.title) or 'mission'}.zip"


@snapshot()
def write(mission: Mission, file: IO[bytes]) -> None:
    """One picture at a time. The same mission gives the same file."""
    outliner = Outliner(mission)
    manifest = MissionFile().model_dump() | outliner.outline().model_dump(mode="json", exclude_defaults=True)
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, content: bytes, method: int = zipfile.ZIP_DEFLATED) -> None:
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, method)

        for number, scene in enumerate(manifest.get("scenes", []), 1):
            scene["file"] = f"scenes/{number:02}-{slug(scene['title']) or 'scene'}.md"
            add(scene["file"], f"{scene.pop('text', '')}\n".encode())
        add("mission.json", f"{json.dumps(manifest, ensure_ascii=False, indent=2)}\n".encode())
        for name, stored in outliner.pictures.items():
            add(name, bytes(stored.get()), zipfile.ZIP_STORED)


def read(parts: Parts) -> tuple[Outline, PictureSource]:
    """Of several manifests, the one in the reader's language, or else the plain one, or else the English one."""
    manifest = _manifest_in(parts)
    folder = "".join(manifest.rpartition("/")[:2])
    with files.about(manifest):
        content = parts.read(manifest, MAX_JSON_SIZE)
        fields = files.parse_document(content, MissionFile, _("a mission file")).model_extra or {}
    if isinstance(scenes := fields.get("scenes"), list) and len(scenes) <= MAX_SCENES:
        for scene in scenes:
            _read_text(scene, lambda name: parts.read(folder + name, MAX_SCENE_SIZE))
    with files.about(manifest):
        return files.validated(Outline, fields), lambda name: parts.read(folder + name, pictures.MAX_SIZE)


def _manifest_in(parts: Parts) -> str:
    found = list(filter(None, map(_MANIFEST.fullmatch, parts.names)))
    if not found:
        raise ValidationError(
            _("There is no mission.json in it. If it is a Word or LibreOffice document, save it as Markdown or text.")
        )
    if len({one["folder"] for one in found}) > 1:
        raise ValidationError(_("It holds several missions. Import them one at a time."))
    by_language = {one["language"] or "": one[0] for one in found}
    return next(by_language[one] for one in (get_language(), "", "en", min(by_language)) if one in by_language)


def _read_text(scene: Any, read_part: Callable[[str], bytes]) -> None:
    """What is not well formed is left for the outline to refuse."""
    if isinstance(scene, dict) and isinstance(scene.get("file"), str) and "text" not in scene:
        with files.about(name := scene.pop("file")):
            scene["text"] = re.sub(r"\r\n?", "\n", files.decode(read_part(name))).removesuffix("\n")
            if len(scene["text"]) > TEXT_LENGTH:
                raise ValidationError(_("A scene has %s characters at most.") % TEXT_LENGTH)
