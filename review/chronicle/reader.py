import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.access import Viewer
from core import db, jobs
from core.prose import Linked
from core.text import slug
from review import debrief
from review.chart import pool_chart
from review.chronicle.articles import articles
from review.chronicle.beats import Teller
from review.chronicle.cast import Cast
from review.chronicle.values import Article, Chapter, Chronicle, Grave, Recap, Section, Sort
from review.names import Names
from review.recap import slides
from review.recap.told import Told, recaps_of
from review.scenes import is_heading
from review.story import facts_of, played_missions, read_whole
from sessions.engine.lines import LogLine
from sessions.models import Entry, Mission, Reinforcement, Session
from sessions.moves.actions import Settled
from sessions.moves.missions import MissionStarted, SessionOpened
from sessions.moves.roster import Joined
from sessions.templatetags.play import percent
from story import mentions
from story.models import Scene


@dataclass(frozen=True)
class Version:
    """With neither, it is what all the players know. Only a GM can ask for more."""

    for_gm: bool = False
    with_titles: bool = False

    def file_name(self, viewer: Viewer) -> str:
        words = [viewer.campaign.slug, _("Chronicle"), _("GM only") if self.for_gm and viewer.is_gm else ""]
        return slug(" ".join(words))


def read(viewer: Viewer, version: Version, tell: jobs.Tell = jobs.silently) -> Chronicle:
    with_titles = viewer.is_gm and (version.with_titles or version.for_gm)
    with db.snapshot():
        reader = _Reader(debrief.for_handing_out(viewer, for_gm=version.for_gm), with_titles)
        chapters = tuple(reader.chapters(tell))
        found = articles(reader.cast.subjects, chapters)
        return Chronicle(
            title=viewer.campaign.name,
            is_for_gm=reader.viewer.is_gm,
            players=reader.cast.players,
            chapters=chapters,
            articles=found,
            graves=tuple(reader.graves(found, chapters)),
        )


class _Reader:
    def __init__(self, viewer: Viewer, with_titles: bool) -> None:
        self.viewer, self.names = viewer, Names(viewer.campaign)
        self.missions = list(played_missions(viewer))
        if not self.missions:
            raise ValidationError(_("There is nothing to tell yet: the chronicle begins with the first mission."))
        self.cast = Cast(viewer, self.names)
        self.teller = Teller(self.cast)
        # Today's, so that the GM can mend one before giving it away. A shredded scene keeps its place in the log.
        scenes = Scene._base_manager.filter(mission__in=self.missions if with_titles else [])
        self.titles = {at: title for title, begun in scenes.values_list("title", "entered_at") for at in begun}

    def chapters(self, tell: jobs.Tell) -> Iterator[Chapter]:
        stays = self._stays()
        for at, mission in enumerate(self.missions):
            step = _("Reading mission %(number)s of %(all)s…") % {"number": at + 1, "all": len(self.missions)}
            tell(step, at / len(self.missions))
            yield self._chapter(at + 1, mission, stays[0] if at == 0 else [], stays[at + 1])

    def _read(self, *conditions: Q, **scope: Mission) -> list[LogLine]:
        return mentions.with_links(self.viewer, read_whole(self.viewer.campaign, *conditions, **scope))

    def _stays(self) -> list[list[LogLine]]:
        """What happened in the Realms before the first mission, then after each."""
        started = Entry.objects.filter(kind=MissionStarted.kind).in_force().values_list("sequence", flat=True)
        starts = [started.filter(mission=mission).first() or 0 for mission in self.missions]
        stays: list[list[LogLine]] = [[] for _each in range(len(starts) + 1)]
        for line in self._read(Q(mission=None)):
            at = bisect_right(starts, line.sequence)
            if at or not isinstance(line.facts, Joined):  # The first squad heads its chapter.
                stays[at].append(line)
        return stays

    def _chapter(self, number: int, mission: Mission, before: Sequence[LogLine], after: Sequence[LogLine]) -> Chapter:
        story, anchor = self._read(mission=mission), f"mission-{number}"
        stretches = [(_("In the Realms"), "", before), *_stretches(story, self.titles)]
        sections = [
            Section(f"{anchor}-{at}", heading, title, beats)
            for at, (heading, title, some) in enumerate([*stretches, (_("Back in the Realms"), "", after)])
            if (beats := self.teller.beats(some)) or any(map(is_heading, some))
        ]
        rolls = facts_of(story, Settled)
        sittings = [session.opened_at for session in mission.sessions.all()] or [story[0].time]
        return Chapter(
            anchor=anchor,
            number=number,
            title=mission.title,
            status=mission.status,
            outcome=mission.get_status_display(),
            began=sittings[0],
            ended=sittings[-1],
            objective=Linked(mission.objective),
            briefing=Linked(mission.briefing),
            squad=self.cast.of(*(who for start in facts_of(story, MissionStarted) for who in start.squad)),
            sections=tuple(sections),
            recaps=tuple(map(_recap, recaps_of(self.viewer, mission))),
            rolls=len(rolls),
            successes=sum(roll.success for roll in rolls),
            turning_points=tuple(
                (f"{label} · {percent(chance)}", self.teller.in_short(line))
                for label, chance, line in debrief.turning_points(story)
            ),
            awards=tuple(debrief.awards(story, self.names)),
            chart=pool_chart(story, self.names) if rolls else None,
        )

    def graves(self, found: Sequence[Article], chapters: Sequence[Chapter]) -> Iterator[Grave]:
        """In the order of their deaths."""
        arrivals = Reinforcement.objects.filter(mission__in=self.missions, status=Reinforcement.Status.ARRIVED)
        successors: dict[int | None, int | None] = dict(arrivals.values_list("death__character", "newcomer"))
        told = (pair for chapter in chapters for pair in chapter.placed())
        places = {subject: place for beat, place in told if beat.sort == Sort.DEATH for subject in beat.subjects}
        served = {one.subject: len({place.chapter for place in one.places}) for one in found}
        for pk, death in self.cast.deaths.items():
            if subject := self.cast.by_id.get(pk):
                service = ngettext("%s mission", "%s missions", served[subject]) % served[subject]
                successor = self.cast.by_id.get(successors.get(pk))
                yield Grave(subject, death.cause, death.epitaph, service, places.get(subject), successor)


def _recap(told: Told) -> Recap:
    if told.is_in_the_gms_words:
        return Recap(str(told.session), Linked(told.text), True)
    # Without the orders and the passages, which the chapter has just given whole.
    _orders, *rest = slides.of_text(re.sub(r"^> .*\n*", "", told.text, flags=re.MULTILINE))
    return Recap(_("The mission in brief"), Linked(slides.as_text(one for one in rest if one.paragraphs)), False)


def _stretches(story: Sequence[LogLine], titles: Mapping[int, str]) -> list[tuple[str, str, list[LogLine]]]:
    """Each with its heading and its title: session by session until the first scene, then scene by scene."""
    found: list[tuple[str, str, list[LogLine]]] = [(str(Session(number=1)), "", [])]
    scenes = 0
    for line in story:
        if is_heading(line):
            scenes += 1
            found.append((_("Scene %s") % scenes, titles.get(line.sequence, ""), [line]))
        elif isinstance(line.facts, SessionOpened) and not scenes:
            found.append((str(Session(number=line.facts.number)), "", []))
        else:
            found[-1][2].append(line)
    return found
