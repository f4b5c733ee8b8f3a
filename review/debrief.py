"""A mission's story in brief."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.access import Viewer
from core import pdf
from review.chart import pool_chart
from review.names import Names
from review.numbers import chance_of, held_back
from review.scenes import chapters, is_heading
from review.story import facts_of, holds_a_secret, newcomers, read_whole, standing_refusals
from sessions.engine.facts import Who
from sessions.engine.lines import LogLine
from sessions.engine.phrases import listed
from sessions.models import Mission
from sessions.moves.actions import Settled
from sessions.moves.health import HealthChanged
from sessions.moves.missions import MissionStarted
from sessions.moves.roster import Joined
from sessions.rules.pool import REVIVING_FACE, doomed
from story import mentions


def upsets(story: Sequence[LogLine]) -> dict[bool, tuple[Fraction, LogLine]]:
    """The success and the failure that went most against the odds. What the GM ruled does not count."""
    unlikely: dict[bool, list[tuple[Fraction, LogLine]]] = {True: [], False: []}
    for line in story:
        roll = line.facts
        if isinstance(roll, Settled) and not roll.overruled and (chance := chance_of(roll)) is not None:
            chance_of_outcome = chance if roll.success else 1 - chance
            if chance_of_outcome < Fraction(1, 2):
                unlikely[roll.success].append((chance_of_outcome, line))
    return {success: min(found, key=lambda pair: pair[0]) for success, found in unlikely.items() if found}


def turning_points(story: Sequence[LogLine]) -> list[tuple[str, Fraction, LogLine]]:
    labels = {True: _("The least likely success"), False: _("The least likely failure")}
    return [(labels[success], *upset) for success, upset in upsets(story).items()]


def awards(story: Sequence[LogLine], names: Names) -> list[tuple[str, str, str]]:
    buried, sixes, idle, wounds = (Counter[Who]() for _each in range(4))
    for roll in facts_of(story, Settled):
        idle.update(map(names.today, held_back(roll)))
        for who, faces in roll.hands:
            buried[names.today(who)] += doomed(faces)
            sixes[names.today(who)] += faces.count(REVIVING_FACE)
    for change in facts_of((line for line in story if not line.secret), HealthChanged):  # Not in the reserve.
        if not change.name.is_npc:
            wounds[names.today(change.name)] += max(0, change.before - change.after)
    prizes: list[tuple[str, Counter[Who], Callable[[int], str]]] = [
        (_("Golden Shovel"), buried, lambda count: ngettext("%s die buried", "%s dice buried", count)),
        (_("Order of the Resurrection"), sixes, lambda count: ngettext("%s six rolled", "%s sixes rolled", count)),
        (
            _("Honorary Doormat"),
            wounds,
            lambda count: ngettext("%s point of health lost", "%s points of health lost", count),
        ),
        (_("Medal for Prudence"), idle, lambda count: ngettext("%s roll sat out", "%s rolls sat out", count)),
    ]
    return [
        (title, listed(who for who, count in counts.items() if count == best), reason(best) % best)
        for title, counts, reason in prizes
        if (best := max(counts.values(), default=0))
    ]


def debrief(viewer: Viewer, mission: Mission) -> dict[str, Any]:
    story, names = mentions.with_links(viewer, read_whole(viewer.campaign, mission=mission)), Names(viewer.campaign)
    rolls = facts_of(story, Settled)
    came = names.of(newcomers(story))
    set_out = [who for start in facts_of(story, MissionStarted) for who in start.squad]
    served = names.of([*set_out, *(joined.name for joined in facts_of(story, Joined))])
    deaths = mission.deaths.select_related("character")
    is_secret_starred = any(holds_a_secret(line) for line in story if line.star)
    return {
        "mission": mission,
        "began": story[0].time if story else None,
        "squad": [name for name in served if name not in came],
        "newcomers": came,
        "losses": [(names.today(Who.of(death.character)), death) for death in deaths],
        "refusals": standing_refusals(story, names),
        "rolls": len(rolls),
        "successes": sum(roll.success for roll in rolls),
        "chart": pool_chart(story, names),
        "turning_points": turning_points(story),
        "awards": awards(story, names),
        "chapters": chapters(story),
        # Those of a scene are in its chapter.
        "starred": [line for line in takewhile(lambda line: not is_heading(line), story) if line.star],
        "has_secrets": viewer.is_gm and (is_secret_starred or any(map(is_heading, story))),
    }


def for_handing_out(viewer: Viewer, *, for_gm: bool) -> Viewer:
    """The players, unless a GM asks for their own. With no seat, so that nothing is there that was confided to one."""
    return viewer if for_gm and viewer.is_gm else replace(viewer.as_player(), seat=None)


def report(viewer: Viewer, missions: Sequence[Mission], paper: str, *, for_gm: bool = False) -> pdf.Document:
    viewer = for_handing_out(viewer, for_gm=for_gm)
    debriefs = [debrief(viewer, mission) for mission in missions if not mission.is_draft]
    if not debriefs:
        raise ValidationError(_("There is no mission to report on yet."))
    context = {"campaign": viewer.campaign, "paper": paper, "debriefs": debriefs, "for_gm": viewer.is_gm}
    return pdf.Document("review/report.html", context)
