"""What Discord should show of an entry today. It is all read as a read-only token reads: as any player."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from api.discord.text import bold, from_markdown, plain, quoted, split
from api.models import Subject, Webhook
from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from review.recap import past, telling
from sessions.engine import lines
from sessions.engine.facts import Bowls, Facts, Group
from sessions.engine.lines import LogLine
from sessions.engine.phrases import joined
from sessions.models import Entry, Session
from sessions.moves.actions import NoDice, PowerPlayed, Settled
from sessions.moves.combat import Engaged, FightEnded, NpcOut
from sessions.moves.deaths import Answered, Arrived, Died, EpitaphWritten, LastWords, Requested
from sessions.moves.health import NpcHealthChanged
from sessions.moves.missions import MissionEnded, MissionStarted, SessionClosed
from sessions.moves.notes import FreeRoll, Note
from sessions.moves.open_action import SideFacts
from story import mentions
from story.models import Dossier, Showing
from story.moves.clocks import ClockAdvanced, ClockRevealed
from story.moves.showing import PassageShown, SubjectShown

_GROUP_SIGNS: dict[Group | None, str] = {Group.BOWLS: "🥣", Group.HEALTH: "🩹", Group.GEAR: "🎒", Group.STORY: "🧵"}
_DOSSIER_SIGNS: dict[str, str] = {
    Dossier.Kind.PERSON: "👤",
    Dossier.Kind.PLACE: "🗺️",
    Dossier.Kind.CLUE: "🔎",
    Dossier.Kind.THREAD: "🧵",
}


@dataclass(frozen=True)
class Part:
    """One message on Discord."""

    text: str
    jpeg: bytes = b""

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode(errors="replace") + self.jpeg).hexdigest()[:16]


def players_of(campaign: Campaign) -> Viewer:
    return Viewer(campaign, Role.PLAYER)


def greeting(webhook: Webhook) -> list[Part]:
    hello = _("The Realms' personnel office is testing this line for %s.") % bold(webhook.campaign.name)
    chosen = [f"- {one.label}" for one in Subject if one in webhook.subjects]
    return _parts([f"📯 {hello}", _("This channel will get:") if chosen else "", *chosen])


def of_entry(campaign: Campaign, sequence: int) -> list[Part]:
    """Nothing if it is secret, undone or taken back."""
    players = players_of(campaign)
    for line in _read(players, sequence=sequence):
        if isinstance(line.facts, SubjectShown):
            return _shown(players, line)
        return _parts(_told(players, line))
    return []


def _read(players: Viewer, **selection: object) -> list[LogLine]:
    return lines.read(players, Entry.visible_to(players).in_force().filter(**selection))


def _parts(rows: Iterable[str], jpeg: bytes = b"") -> list[Part]:
    texts = split("\n".join(filter(None, rows)))
    return [Part(text, jpeg if at == len(texts) else b"") for at, text in enumerate(texts, 1)]


def _told(players: Viewer, line: LogLine) -> Iterable[str]:
    match facts := line.facts:
        case Settled():
            return _roll(facts, [one.facts for one in _read(players, action=line.action_id, kind=PowerPlayed.kind)])
        case FreeRoll():
            return [joined("🎲", bold(facts.description), plain(facts.sentence), _dice(facts.faces))]
        case Died():
            later = _read(players, kind=EpitaphWritten.kind, characters=facts.name.id, sequence__gt=line.sequence)
            return _death(next((one.facts for one in later[::-1] if isinstance(one.facts, LastWords)), facts))
        case Note():
            words = from_markdown(facts.text)
            return [f"📝 {bold(_('Note'))}", words] if words else []
        case PassageShown():
            return [from_markdown(quoted(facts.text))]
        case SessionClosed() | MissionEnded():
            return _recap(players, line)
        case MissionStarted():
            return [f"## 🚩 {plain(facts.title)}", plain(facts.sentence), from_markdown(quoted(facts.objective))]
    return [f"{_sign(facts)} {plain(facts.sentence)}", _bowls(facts.bowls, facts.npc_bowls)]


def _sign(facts: Facts) -> str:
    match facts:
        case NoDice():
            return "❌"
        case Requested():
            return "📯"
        case Answered():
            return "📜" if facts.granted else "🚫"
        case Arrived():
            return "🪂"
        case Engaged() | NpcOut() | FightEnded():
            return "⚔️"
        case ClockAdvanced() | ClockRevealed():
            return "⏳"
        case NpcHealthChanged():
            return "🩹"
    return _GROUP_SIGNS.get(facts.group, "🚩")


def _roll(roll: Settled, powers: Iterable[Facts]) -> Iterator[str]:
    title = joined(bold(roll.verdict), plain(roll.description or roll.encounter))
    yield f"{'✅' if roll.success else '❌'} {title}"
    yield plain(roll.totals)
    yield _hands("🎲", roll)
    yield _hands("👹", roll.npcs) if roll.npcs else ""
    yield from (f"✨ {plain(power.sentence)}" for power in powers)
    yield _bowls(roll.bowls, roll.npc_bowls)


def _hands(sign: str, side: SideFacts) -> str:
    hands = [f"{plain(who)} {_dice(faces)}" for who, faces in side.hands if faces] or [_("no die")]
    modifier = [f"**{side.modifier:+}**".replace("-", "−")] if side.modifier else []
    return f"{sign} {' · '.join([*hands, *modifier])}"


def _dice(faces: Iterable[int]) -> str:
    return " ".join(f"`{face}`" for face in faces)


def _bowls(squad: Bowls | None, npcs: Bowls | None) -> str:
    """In Discord's small print."""
    told = [
        f"{pot} {_change(bowls.pot_before, bowls.pot_after)}, "
        f"{_('Cemetery')} {_change(bowls.cemetery_before, bowls.cemetery_after)}"
        for pot, bowls in ((_("Pot"), squad), (_("NPCs' Pot"), npcs))
        if bowls
    ]
    return f"-# {' · '.join(told)}" if told else ""


def _change(before: int | None, after: int | None) -> str:
    return f"**{after}**" if before in (None, after) else f"{before} → **{after}**"


def _death(words: LastWords) -> Iterator[str]:
    yield "💀 " + bold(_("%(name)s dies.") % {"name": words.name})
    yield words.cause and plain(_("Cause: %(cause)s") % {"cause": words.cause})
    yield words.epitaph and quoted(plain(pgettext("quotation", "“%s”") % words.epitaph))


def _shown(players: Viewer, line: LogLine) -> list[Part]:
    showing = Showing.visible_to(players).filter(sequence=line.sequence).first()
    if showing and (dossier := showing.dossier):
        title = f"{_DOSSIER_SIGNS[dossier.kind]} {bold(dossier.name)} · {dossier.get_kind_display()}"
        text = mentions.linked(players, dossier, "text").text
        return _parts([title, from_markdown(text)], bytes(dossier.picture.jpeg) if dossier.picture else b"")
    if showing and (npc := showing.npc):
        title = " · ".join(filter(None, [f"👤 {bold(npc.name)}", npc.get_family_display()]))
        return _parts([title], bytes(npc.portrait.jpeg) if npc.portrait else b"")
    return []


def _recap(players: Viewer, line: LogLine) -> Iterator[str]:
    if _read(players, kind=SessionClosed.kind, session=line.session_id, sequence__lt=line.sequence):
        yield f"🏁 {bold(line.facts.sentence)}"  # The mission ends in an adjourned session, which had its recap.
        return
    sessions = Session.visible_to(players).select_related("mission").order_by("mission__number", "number")
    session = sessions.get(pk=line.session_id or 0)
    is_latest = session == sessions.filter(is_open=False).last()
    story = past.read(players.campaign, session, is_latest=is_latest).seen_by(players)
    yield f"## 📖 {plain(story.title)}"
    yield "-# " + (_("The whole story") if isinstance(line.facts, MissionEnded) else _("The story so far"))
    for slide in (one for one in telling.slides(story) if one.paragraphs):
        yield f"### {plain(slide.title)}" if slide.title not in ("", story.title) else ""
        yield "\n".join(filter(None, map(from_markdown, slide.paragraphs)))
