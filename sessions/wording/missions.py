"""Missions, the bowls, and what the GM writes."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.house import describe
from sessions.models import Kind, Mission
from sessions.wording.base import Facts, joined, listed, sentence, words


@words(Kind.MISSION_STARTED)
def _mission_started(facts: Facts) -> str:
    return ngettext(
        "%(squad)s sets out on the mission “%(title)s”.",
        "%(squad)s set out on the mission “%(title)s”.",
        len(facts["squad"]),
    ) % {"squad": listed(facts["squad"]), "title": facts["title"]}


@words(Kind.MISSION_EDITED)
def _mission_edited(facts: Facts) -> str:
    return _("The orders for “%(title)s” are amended.") % facts


@words(Kind.MISSION_ENDED)
def _mission_ended(facts: Facts) -> str:
    return {
        Mission.Status.SUCCESS: _("The mission “%(title)s” is accomplished."),
        Mission.Status.FAILURE: _("The mission “%(title)s” has failed."),
        Mission.Status.WIPE_OUT: _("The whole squad is dead. So ends the mission “%(title)s”."),
        Mission.Status.GIVEN_UP: _("The squad gives up the mission “%(title)s”, and lives."),
    }[facts["outcome"]] % facts


@words(Kind.SESSION_OPENED)
def _session_opened(facts: Facts) -> str:
    if facts["refill"]:
        return _("Session %(number)s opens with a refilled Pot.") % facts
    return _("Session %(number)s opens with the bowls as they were left.") % facts


@words(Kind.SESSION_CLOSED)
def _session_closed(facts: Facts) -> str:
    return _("Session %(number)s is adjourned.") % facts


@words(Kind.DRAFTED)
def _drafted(facts: Facts) -> str:
    return (
        _("The draft “%(title)s” is thrown away.") if facts["dropped"] else _("The mission “%(title)s” is drafted.")
    ) % facts


@words(Kind.PLANNED)
def _planned(facts: Facts) -> str:
    return (
        _("The encounter “%(encounter)s” is called off.")
        if facts["dropped"]
        else _("The encounter “%(encounter)s” is planned.")
    ) % facts


@words(Kind.RULES_CHANGED)
def _rules_changed(facts: Facts) -> str:
    return _("The GM changes the house rules: %s.") % " · ".join(describe(*one) for one in facts["settings"])


def _whose_bowls(facts: Facts) -> str:
    return _("NPCs' bowls.") if "npcs" in facts else ""


@words(Kind.REST)
def _rest(facts: Facts) -> str:
    wording = ngettext(
        "A rest brings %(dice)s die back to the Pot.",
        "A rest brings %(dice)s dice back to the Pot.",
        facts["dice"],
    )
    return joined(_whose_bowls(facts), wording % facts)


@words(Kind.DICE_MOVED)
def _dice_moved(facts: Facts) -> str:
    dice = abs(facts["to_pot"])
    if facts["to_pot"] > 0:
        wording = ngettext("The GM puts %s die back in the Pot.", "The GM puts %s dice back in the Pot.", dice)
    else:
        wording = ngettext("The GM sends %s die to the Cemetery.", "The GM sends %s dice to the Cemetery.", dice)
    return joined(_whose_bowls(facts), wording % dice)


@words(Kind.POOL_RESIZED)
def _pool_resized(facts: Facts) -> str:
    wording = ngettext(
        "The GM sets the pool to %(size)s die in all.",
        "The GM sets the pool to %(size)s dice in all.",
        facts["size"],
    )
    return joined(_whose_bowls(facts), wording % facts)


@words(Kind.SQUAD_RESIZED)
def squad_resized(facts: Facts) -> str:
    if "squad_size" not in facts:
        return ""
    return (
        ngettext(
            "The mission now counts %(squad_size)s player.",
            "The mission now counts %(squad_size)s players.",
            facts["squad_size"],
        )
        % facts
    )


@words(Kind.SEATED)
def _seated(facts: Facts) -> str:
    return (_("%(seat)s now plays %(name)s.") if facts["seat"] else _("The GM now plays %(name)s.")) % facts


@words(Kind.GM_NOTES)
def _gm_notes(facts: Facts) -> str:
    return _("The GM's notes on “%(subject)s” are updated.") % facts


@words(Kind.STAR)
def _star(facts: Facts) -> str:
    return _("The GM stars entry %(target)s.") % facts


@words(Kind.COMMENT)
def _comment(facts: Facts) -> str:
    return _("On entry %(target)s: %(text)s") % facts


@words(Kind.NOTE)
def _note(facts: Facts) -> str:
    return str(facts["text"])


@words(Kind.UNDO)
def _undo(facts: Facts) -> str:
    return _("Undone: “%s”") % sentence(facts["target"]["kind"], facts["target"])
