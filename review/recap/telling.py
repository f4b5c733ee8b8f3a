"""Words a recap. It holds only what all the players know, so it can be read aloud; the rest are its `asides`."""

from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core import quoting
from review.markdown import plain
from review.recap.events import events, members, moment, naming
from review.recap.past import Past
from review.recap.slides import Slide, of_text
from review.scenes import chapters, is_heading
from review.story import facts_of, fallen, holds_a_secret, standing_refusals
from sessions.engine.lines import LogLine
from sessions.engine.phrases import joined, listed
from sessions.models import Session
from sessions.moves.missions import MissionEnded, MissionStarted
from story import marks
from story.moves.showing import SubjectShown


def slides(past: Past) -> tuple[Slide, ...]:
    return of_text(past.own_words) or from_the_log(past)


def from_the_log(past: Past) -> tuple[Slide, ...]:
    story = [line for line in past.story if not line.secret and line.session_id in past.numbers]
    return (_opening(past, story), *_episodes(past, story), _closing(past, story))


def asides(past: Past) -> tuple[LogLine, ...]:
    """The secrets worth a reminder: what was starred, noted last or shown in confidence."""
    story = [line for line in past.story if line.session_id in past.numbers]
    starred = [line for line in story if line.star and holds_a_secret(line)]
    confided = [line for line in story if line.secret and isinstance(line.facts, SubjectShown) and not line.star]
    noted = [line for line in past.last_notes if holds_a_secret(line)]
    return tuple(sorted([*starred, *confided, *noted], key=lambda line: line.sequence))


def _opening(past: Past, story: Sequence[LogLine]) -> Slide:
    squad = [who for start in facts_of(story, MissionStarted) for who in start.squad]
    set_out = ngettext("%s sets out.", "%s set out.", len(squad)) % members(past, squad)
    return _slide(past.title, [marks.for_players(past.objective, past.house), set_out if squad else ""])


def _episodes(past: Past, story: Sequence[LogLine]) -> list[Slide]:
    """Session by session until the first scene, then scene by scene. A scene with nothing to tell joins the next."""
    before = groupby(takewhile(lambda line: not is_heading(line), story), lambda line: line.session_id or 0)
    sittings = [_slide(str(Session(number=past.numbers[pk])), events(past, list(some))) for pk, some in before]
    found, untold = [slide for slide in sittings if slide.paragraphs], []
    scenes = chapters(story)
    for scene in scenes:
        untold.append(scene.title)
        if paragraphs := events(past, scene.story, is_last=scene is scenes[-1]):
            found, untold = [*found, _slide(" · ".join(untold), paragraphs)], []
    return [*found, Slide(" · ".join(untold), ())] if untold else found


def _closing(past: Past, story: Sequence[LogLine]) -> Slide:
    dead, ended = fallen(story), facts_of(story, MissionEnded)
    refusals = [line for line in standing_refusals(past.story, past.names) if line.session_id in past.numbers]
    clocks = [_("%(name)s (%(now)s of %(segments)s)") % clock._asdict() for clock in past.clocks]
    paragraphs = [
        *(plain(end.sentence) for end in ended),
        joined(
            _("The fallen: %s.") % members(past, dead) if dead else _("Nobody has died on this mission."),
            *(plain(line.facts.sentence) for line in refusals),
        ),
        _("Ticking: %s.") % plain(listed(clocks)) if clocks else "",
        _("Left hanging: %s") % naming(past.threads) if past.threads else "",
        *(paragraph for line in past.last_notes if not line.secret for paragraph in moment(past, line)),
    ]
    if past.pool and not ended:
        bowls = _("The bowls were left at %(pot)s in the Pot and %(cemetery)s in the Cemetery.")
        paragraphs.append(bowls % {"pot": past.pool.pot, "cemetery": past.pool.cemetery})
    return _slide(_("Where things stand"), paragraphs)


def _slide(title: str, paragraphs: Iterable[str]) -> Slide:
    return Slide(title, tuple(map(quoting.unbroken, filter(None, paragraphs))))
