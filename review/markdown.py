"""The log as Markdown: a heading for each session, day and scene, and a list item for each entry."""

import re
import textwrap
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from core.prose import as_markdown, without_marks
from review.scenes import is_heading, title_of
from sessions.engine.lines import LogLine
from sessions.engine.phrases import listed
from sessions.models import Mission, Session
from sessions.moves.deaths import LastWords
from sessions.moves.missions import MissionEdited, MissionStarted
from sessions.moves.notes import Comment, FreeRoll, Note
from sessions.moves.open_action import Attempt
from story.moves.showing import PassageShown


def plain(text: str) -> str:
    """So that users' text stays text."""
    return re.sub(r"([\\`*_\[\]<>#|~&])", r"\\\1", " ".join(text.split()))


def session_heading(mission: Mission | None, session: Session | None) -> str:
    if session is None:
        return f"\n## {_('Between sessions')}\n"
    return f"\n## {plain(f'{mission} · {session}')} ({timezone.localdate(session.opened_at)})\n"


def day_heading(time: datetime) -> str:
    local = timezone.localtime(time)
    offset = f"{local:%z}"
    return f"\n### {local.date()} (UTC{offset[:3]}:{offset[3:5]})\n\n"


def continued_heading(scene: LogLine | None) -> str:
    """For players, who have no title to be reminded of, there is none."""
    title = title_of(scene)
    return "\n#### {}\n\n".format(plain(_("%(name)s, continued") % {"name": title})) if title else ""


def item(line: LogLine) -> str:
    """Users' paragraphs are indented under it, so that nothing in them can run on into the next entry."""
    facts, paragraphs = line.facts, []
    told = _told(line)
    if isinstance(facts, Note) and not line.undone:
        told = ""
        paragraphs.append(as_markdown(facts.sentence))
    elif isinstance(facts, PassageShown) and not line.undone:
        told = plain(_("For %(names)s") % {"names": listed(facts.to)}) if facts.to else ""
        paragraphs.append(quoted(as_markdown(facts.text)))
    elif isinstance(facts, MissionStarted | MissionEdited) and facts.objective and not line.undone:
        paragraphs.append(as_markdown(facts.objective))
    for mark in line.annotations:
        if isinstance(mark.facts, Comment):
            comment = "\n\n".join(filter(None, [as_markdown(without_marks(mark.facts.text)), _secrecy(mark)]))
            paragraphs.append(quoted(comment))
    text = " ".join(filter(None, ["★" if line.star else "", told, _secrecy(line)]))
    parts = [f"{timezone.localtime(line.time):%H:%M}", f"#{line.sequence}", f"~~{text}~~" if line.undone else text]
    body = "".join(f"\n{textwrap.indent(paragraph, '  ')}\n" for paragraph in paragraphs)
    heading = f"\n#### {plain(title_of(line) or facts.sentence)}\n\n" if is_heading(line) else ""
    return f"{heading}- {' · '.join(filter(None, parts))}\n{body}"


def quoted(text: str) -> str:
    return "\n".join(f"> {row}" if row else ">" for row in text.split("\n"))


def _told(line: LogLine) -> str:
    facts = line.facts
    parts = [plain(facts.sentence)]
    if isinstance(facts, LastWords) and facts.epitaph:
        parts.append(f"*{plain(facts.epitaph)}*")
    if isinstance(facts, Attempt | FreeRoll):
        thrown = [side.faces for side in facts.sides] if isinstance(facts, Attempt) else [facts.faces]
        faces = " / ".join(" ".join(map(str, side)) for side in thrown if side)
        parts = [facts.description and f"**{plain(facts.description)}**", *parts, faces and f"`{faces}`"]
    return " ".join(filter(None, parts))


def _secrecy(line: LogLine) -> str:
    return f"({line.secrecy})" if line.secret else ""
