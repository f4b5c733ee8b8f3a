"""Words a recap. It holds only what all the players know, so it can be read aloud; the rest are its `asides`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from core import prose
from review.debrief import upsets
from review.markdown import plain
from review.recap.past import Past
from review.recap.slides import Slide, of_text
from review.scenes import Chapter, chapters, is_heading
from review.story import facts_of, fallen, standing_refusals
from sessions.engine.facts import Who
from sessions.engine.lines import LogLine
from sessions.engine.phrases import joined, listed
from sessions.models import Session
from sessions.moves.actions import Settled
from sessions.moves.combat import Engaged, FightStarted, NpcOut
from sessions.moves.deaths import Arrived, Died, LastWords
from sessions.moves.gear import ItemRevealed
from sessions.moves.missions import MissionEnded, MissionStarted
from sessions.moves.notes import Note
from sessions.moves.roster import Joined, Left
from sessions.templatetags.play import percent
from story import marks
from story.models import Dossier
from story.moves.clocks import ClockAdvanced
from story.moves.showing import NpcShown, PassageShown, SubjectShown

GIST_LENGTH = 200
_SENTENCE_END = re.compile(r"[.!?…](?:\s?[»”])?(?=\s|$)")


def slides(past: Past) -> tuple[Slide, ...]:
    return of_text(past.own_words) or from_the_log(past)


def from_the_log(past: Past) -> tuple[Slide, ...]:
    story = [line for line in past.story if not line.secret and line.session_id in past.numbers]
    return (_opening(past, story), *_episodes(past, story), _closing(past, story))


def asides(past: Past) -> tuple[LogLine, ...]:
    """The secrets worth a reminder: what was starred, noted last or shown in confidence."""
    story = [line for line in past.story if line.session_id in past.numbers]
    starred = [line for line in story if line.star and any(one.secret for one in (line, *line.annotations))]
    confided = [line for line in story if line.secret and isinstance(line.facts, SubjectShown) and not line.star]
    noted = [line for line in past.last_notes if any(one.secret for one in (line, *line.annotations))]
    return tuple(sorted([*starred, *confided, *noted], key=lambda line: line.sequence))


def _opening(past: Past, story: Sequence[LogLine]) -> Slide:
    squad = [who for start in facts_of(story, MissionStarted) for who in start.squad]
    set_out = ngettext("%s sets out.", "%s set out.", len(squad)) % _members(past, squad)
    return _slide(past.title, [_typed(past, past.objective), set_out if squad else ""])


def _episodes(past: Past, story: Sequence[LogLine]) -> list[Slide]:
    """Session by session until the first scene, then scene by scene. A scene with nothing to tell joins the next."""
    before = groupby(takewhile(lambda line: not is_heading(line), story), lambda line: line.session_id or 0)
    sittings = [Chapter(str(Session(number=past.numbers[pk])), list(some)) for pk, some in before]
    told = [_slide(one.title, _events(past, one.story)) for one in sittings]
    found, untold = [slide for slide in told if slide.paragraphs], []
    for scene in chapters(story):
        untold.append(scene.title)
        if (slide := _slide(" · ".join(untold), _events(past, scene.story))).paragraphs:
            found, untold = [*found, slide], []
    return [*found, Slide(" · ".join(untold), ())] if untold else found


def _events(past: Past, story: Sequence[LogLine]) -> Iterator[str]:
    if passages := facts_of((line for line in story if not line.star), PassageShown):
        yield f"> {plain(_gist(passages[0].text))}"
    yield from _discoveries(past, story)
    yield joined(*_fights(story))
    yield from _turning_points(past, story)
    yield joined(*(_fate(past, line) for line in story))
    full = [one.sentence for one in facts_of(story, ClockAdvanced) if one.after == one.segments]
    yield plain(joined(*dict.fromkeys(full)))
    yield from (paragraph for line in story if line.star for paragraph in _moment(past, line))


def _discoveries(past: Past, story: Sequence[LogLine]) -> Iterator[str]:
    """Each is told where it was first shown."""
    first = {lead: at for at, lead in sorted(past.leads.items(), reverse=True)}
    leads = [lead for line in story if (lead := past.leads.get(line.sequence)) and first[lead] == line.sequence]
    earlier = [line for line in past.story if not line.secret and line.sequence < story[0].sequence]
    known = {one.subject for one in facts_of(earlier, NpcShown)}
    people = [one.subject for one in facts_of(story, NpcShown) if one.subject not in known]
    people += [lead.name for lead in leads if lead.kind == Dossier.Kind.PERSON]
    places = [lead.name for lead in leads if lead.kind == Dossier.Kind.PLACE]
    finds = [one.item for one in facts_of(story, ItemRevealed)]
    yield joined(
        places and _("The squad discovers %s.") % _bold(places),
        people and _("The squad meets %s.") % _bold(people),
        finds and _("The squad finds %s.") % _bold(finds),
    )
    for lead in leads:
        if wording := {Dossier.Kind.CLUE: _("A clue: %s."), Dossier.Kind.THREAD: _("A new thread: %s.")}.get(lead.kind):
            yield joined(wording % _bold([lead.name]), plain(_gist(marks.for_players(lead.text, past.house))))


def _fights(story: Sequence[LogLine]) -> Iterator[str]:
    for fight in facts_of(story, Engaged):
        foes = _bold(who.name for who in fight.names)
        if isinstance(fight, FightStarted):
            yield _("A fight breaks out with %s.") % foes
        else:
            yield ngettext("%s joins the fight.", "%s join the fight.", len(fight.names)) % foes
    out = facts_of(story, NpcOut)
    if down := list(dict.fromkeys(one.name.name for one in out if not one.fled)):
        yield ngettext("%s goes down.", "%s go down.", len(down)) % plain(listed(down))
    if fled := list(dict.fromkeys(one.name.name for one in out if one.fled)):
        yield ngettext("%s gets away.", "%s get away.", len(fled)) % plain(listed(fled))


def _turning_points(past: Past, story: Sequence[LogLine]) -> Iterator[str]:
    """The rolls that went most against the odds or, if none did, the last that says what was attempted."""
    rolls = [line for line in story if isinstance(line.facts, Settled) and not line.facts.npcs and not line.star]
    found = sorted(upsets(rolls).values(), key=lambda pair: pair[1].sequence)
    for chance, line in found:
        odds = _("There was a %s chance of that.") % percent(chance)
        yield joined(*(_roll(past, roll) for roll in facts_of([line], Settled)), plain(odds))
    if not found:
        yield from [_roll(past, roll) for roll in facts_of(rolls, Settled) if roll.description][-1:]


def _roll(past: Past, roll: Settled) -> str:
    if roll.npcs:
        return plain(roll.sentence)
    drew = [one.name for one in roll.participants if one.dice]
    names = [_("The whole squad")] if not roll.sat_out and len(drew) > 2 else past.names.of(drew)
    if roll.success:
        wording = ngettext("%(who)s pulls it off: %(what)s.", "%(who)s pull it off: %(what)s.", len(names))
    else:
        wording = ngettext("%(who)s makes a mess of it: %(what)s.", "%(who)s make a mess of it: %(what)s.", len(names))
    what = pgettext("quotation", "“%s”") % roll.description if roll.description else roll.challenge
    return plain(wording % {"who": listed(names), "what": what})


def _fate(past: Past, line: LogLine) -> str:
    match facts := line.facts:
        case Died():
            # A cause may be written, or put right, afterwards.
            written = [one for one in facts_of(past.story, LastWords) if _is_one(past, one.name, facts.name)]
            cause = written[-1].cause.strip()
            stop = "" if _SENTENCE_END.search(cause[-3:]) else "."
            died = _("%(name)s dies.") % {"name": _members(past, [facts.name])}
            return joined(died, cause and _("Cause: %(cause)s") % {"cause": plain(cause) + stop})
        case Arrived():
            names = {"name": _members(past, [facts.name]), "dead": plain(past.names.today(facts.replaces).name)}
            return _("%(name)s arrives to replace %(dead)s.") % names
        case Joined(back=False):
            return _("%s joins the squad.") % _members(past, [facts.name])
        case Left(for_good=True):
            return _("%(name)s leaves the squad for good.") % {"name": _members(past, [facts.name])}
    return ""


def _moment(past: Past, line: LogLine) -> Iterator[str]:
    """What the GM starred, and its public comments."""
    match facts := line.facts:
        case Note() | PassageShown():
            yield _typed(past, facts.text)
        case Settled():
            yield _roll(past, facts)
        case _ if not _fate(past, line):
            yield plain(facts.sentence)
    for mark in line.annotations:
        if not mark.secret:
            yield _typed(past, getattr(mark.facts, "text", ""))


def _closing(past: Past, story: Sequence[LogLine]) -> Slide:
    dead = fallen(story)
    refusals = [line for line in standing_refusals(past.story, past.names) if line.session_id in past.numbers]
    clocks = [_("%(clock)s (%(now)s of %(all)s)") % {"clock": a, "now": b, "all": c} for a, b, c in past.clocks]
    ended = [
        one.model_copy(update={"on_leave": tuple(map(past.names.today, one.on_leave))}).sentence
        for one in facts_of(story, MissionEnded)
    ]
    paragraphs = [
        plain(joined(*ended)),
        joined(
            _("The fallen: %s.") % _members(past, dead) if dead else _("Nobody has died on this mission."),
            *(plain(line.facts.sentence) for line in refusals),
        ),
        _("Ticking: %s.") % plain(listed(clocks)) if clocks else "",
        _("Left hanging: %s.") % _bold(past.threads) if past.threads else "",
    ]
    for line in past.last_notes:
        if not line.secret:
            paragraphs += _moment(past, line if line.star else replace(line, annotations=()))
    if past.pool and not ended:
        bowls = _("The bowls were left at %(pot)s in the Pot and %(cemetery)s in the Cemetery.")
        paragraphs.append(bowls % {"pot": past.pool.pot, "cemetery": past.pool.cemetery})
    return _slide(_("Where things stand"), paragraphs)


def _slide(title: str, paragraphs: Iterable[str]) -> Slide:
    return Slide(title, tuple(filter(None, paragraphs)))


def _is_one(past: Past, who: Who, other: Who) -> bool:
    return past.names.today(who) == past.names.today(other)


def _members(past: Past, people: Iterable[Who]) -> str:
    return _bold(past.names.of(people))


def _bold(names: Iterable[str]) -> str:
    return listed(f"**{plain(name)}**" for name in dict.fromkeys(names))


def _typed(past: Past, text: str) -> str:
    return marks.for_players(text, past.house)


def _gist(text: str) -> str:
    """Its first sentences."""
    line = prose.as_line(text[: 5 * GIST_LENGTH])
    ends = [found.end() for found in _SENTENCE_END.finditer(line) if GIST_LENGTH // 4 < found.end() <= GIST_LENGTH]
    return line[: ends[-1]] if ends and len(line) > GIST_LENGTH else Truncator(line).chars(GIST_LENGTH)
