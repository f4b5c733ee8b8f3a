"""A mission's story in brief, and the recap of a session."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.access import Viewer
from core import pdf
from review.chart import pool_chart
from review.numbers import chance_of, held_back
from review.replay import pools
from sessions import wording
from sessions.models import Entry, Kind, Mission, Session
from sessions.rules.pool import REVIVING_FACE, doomed


def story(viewer: Viewer, **scope: Mission | Session) -> list[Entry]:
    """What really happened there, oldest first."""
    return list(Entry.visible_to(viewer).filter(target=None, **scope).in_force().to_read())


def _of_kind(entries: Sequence[Entry], kind: Kind) -> list[Entry]:
    return [entry for entry in entries if entry.kind == kind]


def _refusals(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in _of_kind(entries, Kind.ANSWER) if not entry.facts["granted"]]


def _starred(viewer: Viewer, entries: Sequence[Entry]) -> list[Entry]:
    marks = (
        list(
            Entry.visible_to(viewer)
            .in_force()
            .filter(target__gte=entries[0].sequence, target__lte=entries[-1].sequence)
            .order_by("target", "sequence")
        )
        if entries
        else []
    )
    stars = {mark.target for mark in marks if mark.kind == Kind.STAR}
    starred = [entry for entry in entries if entry.sequence in stars]
    for entry in starred:
        entry.annotations = [mark for mark in marks if mark.target == entry.sequence]
    return starred


def recap(viewer: Viewer, session: Session) -> dict[str, Any]:
    entries = story(viewer, session=session)
    return {
        "session": session,
        "fallen": [entry.facts["name"] for entry in _of_kind(entries, Kind.DEATH)],
        "newcomers": [entry.facts["name"] for entry in entries if entry.kind in (Kind.REINFORCEMENT, Kind.JOINED)],
        "refusals": _refusals(entries),
        "last_note": next(reversed(_of_kind(entries, Kind.NOTE)), None),
        "pool": pools(entries)[-1] if entries else None,
        "starred": _starred(viewer, entries),
    }


def _turning_points(rolls: Sequence[Entry]) -> list[tuple[str, Fraction, Entry]]:
    """The success and the failure that went most against the odds. What the GM ruled does not count."""
    points = []
    known = [
        (chance, roll)
        for roll in rolls
        if not roll.facts["overruled"] and (chance := chance_of(roll.facts)) is not None
    ]
    for success, label in [(True, _("The least likely success")), (False, _("The least likely failure"))]:
        found = [
            (chance if success else 1 - chance, roll) for chance, roll in known if roll.facts["success"] == success
        ]
        if upsets := [(chance, roll) for chance, roll in found if chance < Fraction(1, 2)]:
            points.append((label, *min(upsets, key=lambda pair: pair[0])))
    return points


def _awards(entries: Sequence[Entry], members: Sequence[str]) -> list[tuple[str, str, str]]:
    buried, sixes, idle, wounds = (Counter[str]() for _each in range(4))
    for entry in entries:
        facts = entry.facts
        if entry.kind == Kind.ROLL:
            idle.update(held_back(facts))
            for name, faces in wording.hands(facts):
                buried[name] += doomed(faces)
                sixes[name] += faces.count(REVIVING_FACE)
        elif entry.kind == Kind.HEALTH and facts["name"] in members:
            wounds[facts["name"]] += max(0, facts["before"] - facts["after"])
    prizes: list[tuple[str, Counter[str], Callable[[int], str]]] = [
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
        (title, wording.listed([name for name, count in counts.items() if count == best]), reason(best) % best)
        for title, counts, reason in prizes
        if (best := max(counts.values(), default=0))
    ]


def debrief(viewer: Viewer, mission: Mission) -> dict[str, Any]:
    entries = story(viewer, mission=mission)
    rolls = _of_kind(entries, Kind.ROLL)
    squad = [name for entry in _of_kind(entries, Kind.MISSION_STARTED) for name in entry.facts["squad"]]
    newcomers = [
        entry.facts["name"]
        for entry in entries
        if entry.kind in (Kind.REINFORCEMENT, Kind.JOINED) and entry.facts["name"] not in squad
    ]
    return {
        "mission": mission,
        "began": entries[0].time if entries else None,
        "squad": squad,
        "newcomers": newcomers,
        "losses": list(mission.deaths.select_related("character")),
        "refusals": _refusals(entries),
        "rolls": len(rolls),
        "successes": sum(roll.facts["success"] for roll in rolls),
        "chart": pool_chart(entries),
        "turning_points": _turning_points(rolls),
        "awards": _awards(entries, squad + newcomers),
        "starred": _starred(viewer, entries),
    }


def report(viewer: Viewer, missions: Sequence[Mission], paper: str) -> bytes:
    debriefs = [debrief(viewer, mission) for mission in missions if not mission.is_draft]
    if not debriefs:
        raise ValidationError(_("There is no mission to report on yet."))
    context = {"campaign": viewer.campaign, "paper": paper, "debriefs": debriefs}
    return pdf.printer.render(render_to_string("review/report.html", context)).content
