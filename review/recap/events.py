"""The sentences of one scene of a recap, in Markdown. Each stands for public entries that are in force."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from characters.names import without_number
from core import prose
from review.debrief import upsets
from review.markdown import plain
from review.recap.past import Past
from review.story import facts_of
from sessions.engine.facts import Facts, Who
from sessions.engine.lines import LogLine
from sessions.engine.phrases import joined, listed
from sessions.moves.actions import Settled
from sessions.moves.combat import Engaged, FightStarted, NpcOut
from sessions.moves.deaths import Arrived, Died
from sessions.moves.gear import ItemRevealed
from sessions.moves.notes import Comment, Note
from sessions.moves.roster import Joined, Left
from sessions.templatetags.play import percent
from story import marks
from story.models import Dossier
from story.moves.clocks import ClockAdvanced
from story.moves.showing import NpcShown, PassageShown
from story.moves.threads import ThreadClosed, ThreadReopened

GIST_LENGTH = 200
NOTES_IN_A_SCENE = 2
_THREADS = (ThreadClosed, ThreadReopened)
_SENTENCE_END = re.compile(r"[.!?…](?:\s?[»”])?(?=\s|$)")

F = TypeVar("F", bound=Facts)
# A paragraph, with the number of the first entry that it tells.
Event = tuple[int, str]


def events(past: Past, story: Sequence[LogLine], *, is_last: bool = False) -> list[str]:
    """In the order in which they happened. The last scene also gives its last passage, where the story was left."""
    rest = [line for line in story if not line.star]
    passages = _numbered(rest, PassageShown)
    quoted = dict(passages[:1] + passages[-1:] if is_last else passages[:1])
    told_last = {line.sequence for line in past.last_notes}
    notes = [(at, note) for at, note in _numbered(rest, Note) if at not in told_last][-NOTES_IN_A_SCENE:]
    full = {one.sentence: at for at, one in _numbered(rest, ClockAdvanced) if one.after == one.segments}
    found = [
        *((at, f"> {_gist(past, one.text)}") for at, one in quoted.items()),
        *((at, _gist(past, note.text)) for at, note in notes),
        *((at, plain(sentence)) for sentence, at in full.items()),
        *((line.sequence, plain(line.facts.sentence)) for line in rest if isinstance(line.facts, _THREADS)),
        *_discoveries(past, story),
        *_fights(story),
        *_turning_points(past, rest),
        *((line.sequence, _fate(past, line.facts)) for line in rest),
        *((line.sequence, paragraph) for line in story if line.star for paragraph in moment(past, line)),
    ]
    return [paragraph for _at, paragraph in sorted(found, key=lambda event: event[0]) if paragraph]


def moment(past: Past, line: LogLine) -> Iterator[str]:
    """An entry told whole, and its public comments."""
    match facts := line.facts:
        case Note() | PassageShown():
            yield marks.for_players(facts.text, past.house)
        case Settled():
            yield _roll(past, facts)
        case _:
            # Even in the GM's copy, which is read aloud and may be saved as the players' text.
            yield _fate(past, facts) or plain(facts.for_players().sentence)
    for comment in facts_of((mark for mark in line.annotations if not mark.secret), Comment):
        yield marks.for_players(comment.text, past.house)


def members(past: Past, people: Iterable[Who]) -> str:
    return _bold(past.names.of(people))


def naming(names: Sequence[str]) -> str:
    """For the end of a sentence. A thread's name is often a question."""
    return _bold(names) + _stop(names[-1])


def _discoveries(past: Past, story: Sequence[LogLine]) -> Iterator[Event]:
    """Each is told where it was first shown."""
    shown = _numbered((line for line in past.story if not line.secret), NpcShown)
    npcs = {one.subject: at for at, one in reversed(shown)}
    leads = {lead: at for at, lead in sorted(past.leads.items(), reverse=True)}
    here = {line.sequence for line in story}

    def of_kind(kind: str) -> list[tuple[int, str]]:
        return [(at, lead.name) for lead, at in leads.items() if lead.kind == kind]

    for wording, found in (
        (_("The squad meets %s"), [*((at, name) for name, at in npcs.items()), *of_kind(Dossier.Kind.PERSON)]),
        (_("Scouted: %s"), of_kind(Dossier.Kind.PLACE)),
        (_("Found: %s"), [(at, one.item) for at, one in _numbered(story, ItemRevealed)]),
    ):
        if new := sorted((at, name) for at, name in found if at in here):
            yield new[0][0], wording % naming([name for _at, name in new])
    wordings: dict[str, str] = {Dossier.Kind.CLUE: _("A clue: %s"), Dossier.Kind.THREAD: _("A new thread: %s")}
    for lead, at in leads.items():
        if at in here and lead.kind in wordings:
            yield at, joined(wordings[lead.kind] % naming([lead.name]), _gist(past, lead.text))


def _fights(story: Sequence[LogLine]) -> Iterator[Event]:
    for at, fight in _numbered(story, Engaged):
        foes = _bold(_counted(who.name for who in fight.names))
        if isinstance(fight, FightStarted):
            yield at, _("A fight breaks out with %s.") % foes
        else:
            yield at, ngettext("%s joins the fight.", "%s join the fight.", len(fight.names)) % foes
    if out := _numbered(story, NpcOut):
        down, fled = ([one.name.name for _at, one in out if one.fled == has_fled] for has_fled in (False, True))
        fates = (
            down and ngettext("%s goes down.", "%s go down.", len(set(down))) % listed(_counted(down)),
            fled and ngettext("%s gets away.", "%s get away.", len(set(fled))) % listed(_counted(fled)),
        )
        yield out[-1][0], plain(joined(*fates))


def _counted(names: Iterable[str]) -> list[str]:
    """Numbered copies are counted, since this is read aloud."""
    kinds: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        kinds.setdefault(without_number(name), []).append(name)
    return [f"{kind}\xa0×{len(some)}" if len(some) > 1 else some[0] for kind, some in kinds.items()]


def _turning_points(past: Past, story: Sequence[LogLine]) -> list[Event]:
    """The rolls that went most against the odds or, if none did, the last that says what was attempted."""
    rolls = dict(_numbered(story, Settled))
    odds = _("There was a %s chance of that.")
    return [
        (line.sequence, joined(_roll(past, rolls[line.sequence]), plain(odds % percent(chance))))
        for chance, line in upsets([line for line in story if not line.in_combat]).values()
    ] or [(at, _roll(past, roll)) for at, roll in rolls.items() if roll.description][-1:]


def _roll(past: Past, roll: Settled) -> str:
    drew = [one.name for one in roll.participants if one.dice]
    is_everybody = len(drew) == len(roll.participants) > 2 and not roll.sat_out
    names = [_("The whole squad")] if is_everybody else past.names.of(drew)
    if roll.success:
        wording = ngettext("%(who)s pulls it off: %(what)s.", "%(who)s pull it off: %(what)s.", len(names))
    else:
        wording = ngettext("%(who)s makes a mess of it: %(what)s.", "%(who)s make a mess of it: %(what)s.", len(names))
    what = pgettext("quotation", "“%s”") % roll.description if roll.description else roll.challenge
    return plain(wording % {"who": listed(names), "what": what})


def _fate(past: Past, facts: Facts) -> str:
    match facts:
        case Died():
            cause = past.causes.get(facts.name.id or 0, facts.cause)
            died = _("%(name)s dies.") % {"name": members(past, [facts.name])}
            return joined(died, cause and _("Cause: %(cause)s") % {"cause": plain(cause) + _stop(cause)})
        case Arrived():
            names = {"name": members(past, [facts.name]), "dead": plain(past.names.today(facts.replaces).name)}
            return _("%(name)s arrives to replace %(dead)s.") % names
        case Joined(back=False):
            return _("%s joins the squad.") % members(past, [facts.name])
        case Left(for_good=True):
            return _("%(name)s leaves the squad for good.") % {"name": members(past, [facts.name])}
    return ""


def _numbered(story: Iterable[LogLine], kind: type[F]) -> list[tuple[int, F]]:
    return [(line.sequence, line.facts) for line in story if isinstance(line.facts, kind)]


def _bold(names: Iterable[str]) -> str:
    return listed(f"**{plain(name)}**" for name in dict.fromkeys(names))


def _stop(text: str) -> str:
    return "" if any(found.end() == len(text) for found in _SENTENCE_END.finditer(text)) else "."


def _gist(past: Past, text: str) -> str:
    """Its first sentences."""
    line = prose.as_line(marks.for_players(text, past.house)[: 5 * GIST_LENGTH])
    ends = [found.end() for found in _SENTENCE_END.finditer(line) if GIST_LENGTH // 4 < found.end() <= GIST_LENGTH]
    return plain(line[: ends[-1]] if ends and len(line) > GIST_LENGTH else Truncator(line).chars(GIST_LENGTH))
