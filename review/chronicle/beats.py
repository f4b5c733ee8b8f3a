"""What is worth telling of a stretch of the log. Damage and paperwork are left out, unless the GM marked them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from django.template.defaultfilters import date
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.prose import Linked
from review.chronicle.cast import Cast
from review.chronicle.values import Beat, Comment, Sort, Subject
from review.story import facts_of
from sessions.engine.facts import Who
from sessions.engine.lines import LogLine
from sessions.engine.phrases import joined, listed
from sessions.models import Session
from sessions.moves import notes
from sessions.moves.actions import Settled
from sessions.moves.awards import Awarded
from sessions.moves.combat import Engaged, FightStarted, NpcOut
from sessions.moves.deaths import Answered, Arrived, Died
from sessions.moves.gear import ItemRevealed
from sessions.moves.missions import MissionEnded, SessionOpened
from sessions.moves.roster import Joined, Left
from story.moves.clocks import ClockAdvanced, ClockRevealed
from story.moves.showing import DossierShown, NpcShown, PassageShown, Shown
from story.moves.threads import ThreadClosed, ThreadReopened

_EVENTS = (ItemRevealed, Left, Awarded, MissionEnded, ThreadClosed, ThreadReopened)


class Teller:
    """Is given the whole log in order, since a handout is printed only the first time that it is shown."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._printed: set[Subject] = set()
        self._met: set[Subject] = set()

    def beats(self, lines: Sequence[LogLine]) -> tuple[Beat, ...]:
        told: list[Beat] = []
        last_ticks = {one.facts.clock: one for one in lines if isinstance(one.facts, ClockAdvanced)}
        fights = _fights(lines)
        for line in lines:
            if line.sequence in fights:
                beat: Beat | None = self._fight(line, fights[line.sequence])
            elif isinstance(line.facts, ClockAdvanced) and line is last_ticks[line.facts.clock]:
                beat = replace(_event(line), clock=(line.facts.after, line.facts.segments))
            else:
                beat = self._beat(line)
            if beat := beat or (self.in_short(line) if line.annotations else None):
                _add(told, _marked(beat, line, self._cast))
        return tuple(told)

    def in_short(self, line: LogLine) -> Beat:
        facts = line.facts
        if isinstance(facts, Settled):
            title = facts.description or facts.encounter or facts.challenge
            # A ruling is told, or the totals would belie the verdict.
            sentence = facts.sentence if facts.overruled else facts.totals
            return Beat(_anchor(line), Sort.ROLL, title, sentence, success=facts.success)
        return _event(line)

    def _beat(self, line: LogLine) -> Beat | None:
        anchor, cast = _anchor(line), self._cast
        match facts := line.facts:
            case PassageShown():
                return Beat(anchor, Sort.PASSAGE, text=Linked(facts.text))
            case notes.Note():
                return Beat(anchor, Sort.NOTE, text=cast.linked(line.words))
            case DossierShown() | NpcShown() if subject := cast.by_entry.get(line.sequence):
                return self._showing(line, subject)
            case Settled() if facts.description and not facts.npcs:
                return self.in_short(line)
            case Died() if death := cast.deaths.get(facts.name.id):
                # The certificate, which may have been completed since.
                return Beat(anchor, Sort.DEATH, death.epitaph, death.cause, subjects=cast.of(facts.name))
            case Arrived():
                sentence = _("%(name)s arrives to replace %(dead)s.") % {"name": facts.name, "dead": facts.replaces}
                return Beat(anchor, Sort.ARRIVAL, sentence=sentence, subjects=cast.of(facts.name))
            case Joined():
                return Beat(anchor, Sort.ARRIVAL, sentence=facts.sentence, subjects=cast.of(facts.name))
            case SessionOpened():
                return Beat(
                    anchor, Sort.SESSION, str(Session(number=facts.number)), date(timezone.localtime(line.time))
                )
            case Answered(granted=False) | ClockRevealed(hidden=False):
                return _event(line)
        return _event(line) if isinstance(facts, _EVENTS) else None

    def _showing(self, line: LogLine, subject: Subject) -> Beat:
        has_contents = isinstance(line.facts, DossierShown) and (subject.text or subject.picture)
        if has_contents and subject not in self._printed:
            self._printed.add(subject)
            return Beat(_anchor(line), Sort.HANDOUT, subjects=(subject,))
        is_new = bool(subject.text) and subject not in self._met and subject not in self._printed
        self._met.add(subject)
        return Beat(_anchor(line), Sort.MEETING, subjects=(subject,), is_an_introduction=is_new)

    def _fight(self, first: LogLine, lines: Sequence[LogLine]) -> Beat:
        engaged, out = facts_of(lines, Engaged), facts_of(lines, NpcOut)
        rounds = facts_of(lines, Settled)
        down, fled = ([*dict.fromkeys(one.name for one in out if one.fled == how)] for how in (False, True))
        won = sum(one.success for one in rounds)
        score = ngettext("The squad wins %(won)s round of %(all)s.", "The squad wins %(won)s rounds of %(all)s.", won)
        sentence = joined(
            rounds and score % {"won": won, "all": len(rounds)},
            down and ngettext("%s goes down.", "%s go down.", len(down)) % self._counted(down),
            fled and ngettext("%s gets away.", "%s get away.", len(fled)) % self._counted(fled),
        )
        foes = self._cast.of(*(who for one in engaged for who in one.names), *down, *fled)
        title = engaged[0].encounter if engaged else rounds[0].encounter if rounds else ""
        return Beat(_anchor(first), Sort.FIGHT, title, sentence, subjects=foes)

    def _counted(self, npcs: Sequence[Who]) -> str:
        """Extras are counted rather than named one by one."""
        names = Counter(next(iter(self._cast.of(npc)), npc).name for npc in npcs)
        return listed(f"{name}\xa0×{number}" if number > 1 else name for name, number in names.items())


def _fights(lines: Sequence[LogLine]) -> dict[int, list[LogLine]]:
    """Each fight's entries, by the number of its first. One that goes on from an earlier scene is told again."""
    fights: list[list[LogLine]] = []
    for line in lines:
        if isinstance(line.facts, Engaged | NpcOut) or (isinstance(line.facts, Settled) and line.facts.npcs):
            if isinstance(line.facts, FightStarted) or not fights:
                fights.append([])
            fights[-1].append(line)
    return {fight[0].sequence: fight for fight in fights}


def _add(told: list[Beat], beat: Beat) -> None:
    """Those who are met together stand together."""
    last = told[-1] if told else None
    if last and last.sort == Sort.MEETING and replace(last, anchor=beat.anchor, subjects=beat.subjects) == beat:
        told[-1] = replace(last, subjects=tuple(dict.fromkeys([*last.subjects, *beat.subjects])))
    else:
        told.append(beat)


def _marked(beat: Beat, line: LogLine, cast: Cast) -> Beat:
    comments = [
        Comment(cast.linked(one.words), "" if one.secrecy == line.secrecy else one.secrecy)
        for one in line.annotations
        if isinstance(one.facts, notes.Comment)
    ]
    to = isinstance(line.facts, Shown) and line.facts.to
    secrecy = _("For %(names)s") % {"names": listed(to)} if to else line.secrecy
    return replace(beat, is_starred=bool(line.star), comments=tuple(comments), secrecy=secrecy)


def _event(line: LogLine) -> Beat:
    return Beat(_anchor(line), Sort.EVENT, sentence=line.facts.sentence)


def _anchor(line: LogLine) -> str:
    return f"entry-{line.sequence}"
