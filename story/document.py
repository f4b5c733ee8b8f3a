"""A whole scenario in one document, as Obsidian, Google Docs or Notepad save it, cut into scenes.

Bytes become text with `decode`.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from campaigns.models.campaign import NOTES_LENGTH
from core import files, prose
from core.files import MAX_FAULTS, MEGABYTE
from core.prose import MARK
from sessions.models.mission import TITLE_LENGTH as MISSION_TITLE_LENGTH
from story import marks
from story.models.scene import MAX_SCENES, TEXT_LENGTH, TITLE_LENGTH

# Of a file, with the pictures that Google Docs writes into it.
MAX_SIZE = 30 * MEGABYTE
MAX_LENGTH = MAX_SCENES * (TITLE_LENGTH + TEXT_LENGTH) + NOTES_LENGTH
MAX_LINES = 30_000

_NOT_PLAIN_TEXT = re.compile(rb"%PDF-|\{\\rtf|\s*<(?:!doctype|html)", re.IGNORECASE)
_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_PROPERTY = re.compile(r"^([\w-][\w -]*):(.*(?:\n[ \t-].*)*)", re.MULTILINE)
# Obsidian's own filing, which says nothing of the story.
_HOUSEKEEPING = {"tags", "tag", "aliases", "alias", "cssclasses", "cssclass", "publish", "created", "updated", "date"}
_PICTURE_DATA = r"<?data:image/[\w+.-]{1,20};base64,(?P<data>[A-Za-z0-9+/=]*)>?"
_PICTURE_DEFINITION = re.compile(rf"^\[(?P<key>[^\[\]\n]{{1,60}})\]: *{_PICTURE_DATA}", re.MULTILINE)
_PICTURE = re.compile(rf"!\[(?P<words>[^\[\]\n]{{0,300}})\](?:\[(?P<key>[^\[\]\n]{{1,60}})\]|\({_PICTURE_DATA}\))")
_PICTURE_FILE = re.compile(r"\.(?:png|jpe?g|webp|gif|bmp|svg|avif|heic|pdf)\Z", re.IGNORECASE)
_LINK = re.compile(rf"(?P<embedded>(?<!\w)!)?{MARK.pattern}")
_SPACED_HEADING = re.compile(r"^#{1,6} +\S", re.MULTILINE)
_TYPED_SIGNS = re.compile(r"^(?:\\?#){1,6}(?= )", re.MULTILINE)
_NUMBERED_SCENE = re.compile(r"(?:sc[eè]ne|acte?|chapitre|chapter)\s+(?:\d+|[IVX]+)\s*(?:[:.–—-].*)?", re.IGNORECASE)
_BLOCKS = prose.new_parser().disable(["inline", "directions", "table", "marks_in_cells"])
_INLINE = prose.new_parser().disable("marks_in_cells")


@dataclass(frozen=True)
class Document:
    """A title is empty if the document gives none."""

    title: str
    notes: str
    scenes: list[tuple[str, str]]
    # Those that were written into it, in base 64. Each has left its name in the text, as in `[[Picture 1]]`.
    pictures: dict[str, str] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not (self.title or self.notes or self.scenes)


class _Heading(NamedTuple):
    level: int
    title: str
    start: int
    end: int


def decode(content: bytes) -> str | None:
    """None for what is not plain text, such as a PDF or a word processor's own file."""
    try:
        return None if _NOT_PLAIN_TEXT.match(content[:100]) else files.decode(content)
    except ValidationError:
        return None


def split(text: str) -> Document:
    """The first heading is the title if it is alone at its level. Each of the highest level left starts a scene.

    A document with no heading is one scene. Raises `ValidationError` for what is over a limit.
    """
    text, pictures = _without_pictures(_LINE_BREAK.sub("\n", text).replace("\ufeff", "").replace("\0", ""))
    if len(text) > MAX_LENGTH or text.count("\n") > MAX_LINES:
        limits = {"scenes": MAX_SCENES, "length": TEXT_LENGTH}
        raise ValidationError(
            _("The document is too long: a mission holds %(scenes)s scenes of %(length)s characters.") % limits
        )
    title, properties, text = _front_matter(unicodedata.normalize("NFC", text).lstrip("\n"))
    lines = _as_typed(text).split("\n")
    headings = _headings(lines) or _numbered_scenes(lines)
    if not headings:
        whole = _text(lines)
        return _checked(Document(title, properties, [("", whole)] if whole else [], pictures))
    first, before, start = headings[0], "", 0
    if [heading.level for heading in headings].count(first.level) == 1:
        title, before, start, headings = first.title, _text(lines[: first.start]), first.end, headings[1:]
    highest = min((heading.level for heading in headings), default=0)
    headings = [heading for heading in headings if heading.level == highest]
    notes_end, *ends = [*(heading.start for heading in headings), len(lines)]
    notes = "\n\n".join(filter(None, [properties, before, _text(lines[start:notes_end])]))
    scenes = [(heading.title, _text(lines[heading.end : end])) for heading, end in zip(headings, ends, strict=True)]
    return _checked(Document(title, notes, scenes, pictures))


def _text(lines: list[str]) -> str:
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def _without_pictures(text: str) -> tuple[str, dict[str, str]]:
    defined = {found["key"]: found["data"] for found in _PICTURE_DEFINITION.finditer(text)}
    names: dict[str, str] = {}

    def name_of(data: str) -> str:
        return names.setdefault(data, _("Picture %s") % (len(names) + 1))

    def named(found: re.Match[str]) -> str:
        data = found["data"] or defined.get(found["key"])
        return f"[[{name_of(data)}]] {found['words']}".rstrip() if data else found[0]

    text = _PICTURE.sub(named, text)
    text = _PICTURE_DEFINITION.sub(
        lambda found: "" if found["data"] in names else f"[[{name_of(found['data'])}]]", text
    )
    return text, {name: data for data, name in names.items()}


def _front_matter(text: str) -> tuple[str, str, str]:
    """Its title, its other properties as they are written, and the text that follows."""
    block, closed, rest = f"{text}\n".removeprefix("---\n").partition("\n---\n")
    if not (text.startswith("---\n") and closed) or _PROPERTY.sub("", block).strip():
        return "", "", text
    title, kept = "", []
    for found in _PROPERTY.finditer(block):
        if found[1].lower() in ("title", "titre"):
            title = " ".join(found[2].split()).strip("\"'")
        elif found[1].lower() not in _HOUSEKEEPING:
            kept.append(found[0])
    return title, "\n".join(kept), rest


def _as_typed(text: str) -> str:
    """Takes back what each program does to the signs that the GM typed."""
    text = re.sub(r"^[ \t]*(?:&nbsp;[ \t]*)+$", "", text, flags=re.MULTILINE).replace("&nbsp;", "\xa0")
    text = re.sub(r"^\\>", ">", text, flags=re.MULTILINE)
    text = re.sub(r"^(#{1,6}|>|[-*])[\xa0\u202f]", r"\1 ", text, flags=re.MULTILINE)
    if not _SPACED_HEADING.search(text):
        text = _TYPED_SIGNS.sub(lambda signs: signs[0].replace("\\", ""), text)
    return _LINK.sub(_plain_link, text)


def _plain_link(found: re.Match[str]) -> str:
    """Obsidian's links also lead to files, to folders and to headings."""
    target, _bar, label = re.sub(r"\\([^\w\s|])", r"\1", found[2]).replace("\\|", "|").partition("|")
    bar = "\\|" if "\\|" in found[2] else "|"  # In a table.
    if found["embedded"] and _PICTURE_FILE.search(target):
        target = _PICTURE_FILE.sub("", target.rpartition("/")[2])
        label = "" if re.fullmatch(r"\d+(?:x\d+)?", label) else label  # Its size.
    if label and target.endswith(f"/{label}"):
        target, label = label, ""
    name, *heading = re.split(r"(?<!\s)#", target, maxsplit=1)  # « Garde #2 » is a name.
    if heading and heading[0]:
        if not name:
            return label or heading[0]
        target, label = name, label or ("" if heading[0].startswith("^") else f"{name} ({heading[0]})")
    return f"[[{target}{bar}{label}]]" if label else f"[[{target}]]"


def _headings(lines: list[str]) -> list[_Heading]:
    """Not those in code, quotations, lists or comments. It edits `lines` where a heading is cut out or refused."""
    text = marks.COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), "\n".join(lines))
    is_tidy = bool(_SPACED_HEADING.search(text))
    spaced = [_spaced(line, is_tidy and number > 0) for number, line in enumerate(text.split("\n"))]
    tokens = _BLOCKS.parse("\n".join(spaced))
    headings = []
    for token, inline in pairwise(tokens):
        if token.type != "heading_open" or token.level or not token.map:
            continue
        start, end = token.map
        if token.markup == "-" and (end - start > 2 or inline.content.rstrip("*_ ").endswith((".", "]]", ":", "»"))):
            lines[end - 1] = f"\n{lines[end - 1]}"  # A rule drawn right under a paragraph.
        elif title := _plain(inline.content):
            headings.append(_Heading(int(token.tag[1]), title, start, end))
            if comments := marks.COMMENT.findall(lines[start]):  # They stay, in the text below.
                lines[start:end] = [""] * (end - start - 1) + [" ".join(comments)]
                headings[-1] = headings[-1]._replace(end=end - 1)
    return headings


def _spaced(line: str, may_be_a_tag: bool) -> str:
    """`#Title` is a heading, and `#tag` is not."""
    found = re.fullmatch(r"(#{1,6})([^\s#][^#]*)#*", line.rstrip())
    if found is None:
        return line
    signs, title = found.groups()
    is_a_title = title[0].isupper() and not (may_be_a_tag and " " not in title)
    return f"{signs} {title}" if len(signs) > 1 or is_a_title else line


def _plain(heading: str) -> str:
    """With no emphasis, no link and no anchor."""
    heading = re.sub(r"\{#[^{}]*\}\Z", "", heading[: 20 * TITLE_LENGTH])
    heading = MARK.sub(lambda found: found[1].rpartition("|")[2], heading)
    heading = re.sub(r"\A\*\*([^*]*)\*\* *\Z", r"\1", heading)  # Markdown refuses « **Title ** ».
    words = _INLINE.parseInline(heading)[0].children or []
    return " ".join("".join(" " if word.type == "softbreak" else word.content for word in words).split())


def _numbered_scenes(lines: list[str]) -> list[_Heading]:
    """Plain text has no headings, but it may have lines such as « Scène 2 : la cour », under a title."""
    short = [(number, line.strip(" \t*")) for number, line in enumerate(lines) if 0 < len(line.strip()) <= TITLE_LENGTH]
    scenes = [_Heading(2, _plain(line), at, at + 1) for at, line in short if _NUMBERED_SCENE.fullmatch(line)]
    if len(scenes) < 2:
        return []
    at, line = short[0]
    has_title = at < scenes[0].start and not _text(lines[:at]) and not line.endswith(".")
    return [_Heading(1, _plain(line), at, at + 1), *scenes] if has_title else scenes


def _checked(document: Document) -> Document:
    faults = []
    if len(document.title) > MISSION_TITLE_LENGTH:
        faults.append(_long_title(document.title, MISSION_TITLE_LENGTH))
    if len(document.notes) > NOTES_LENGTH:
        faults.append(
            _("The notes before the first scene have %(length)s characters, and the limit is %(limit)s.")
            % {"length": len(document.notes), "limit": NOTES_LENGTH}
        )
    if len(document.scenes) > MAX_SCENES:
        faults.append(
            _("The document has %(count)s scenes, and a mission has %(limit)s at most.")
            % {"count": len(document.scenes), "limit": MAX_SCENES}
        )
    for number, (title, text) in enumerate(document.scenes, 1):
        if len(title) > TITLE_LENGTH:
            faults.append(_long_title(title, TITLE_LENGTH))
        if len(text) > TEXT_LENGTH:
            name = Truncator(title).chars(TITLE_LENGTH) or _("Scene %s") % number
            faults.append(
                _("“%(scene)s” has %(length)s characters, and the limit is %(limit)s. Cut it in two with a heading.")
                % {"scene": name, "length": len(text), "limit": TEXT_LENGTH}
            )
    if faults:
        raise ValidationError(faults[:MAX_FAULTS])
    return document


def _long_title(title: str, limit: int) -> str:
    said = {"title": Truncator(title).chars(40), "limit": limit}
    return _("The title “%(title)s” is longer than %(limit)s characters.") % said
