"""Rolls and combats."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.powers import Effect
from campaigns.words import Difficulty
from sessions.models import Kind
from sessions.wording.base import Facts, characteristic_name, joined, listed, words


def _attempt(facts: Facts) -> str:
    names = [hand["name"] for hand in facts["participants"] if hand["dice"]]
    if not facts["sat_out"] and len(names) > 2:
        names = [_("The whole squad")]
    values = {
        "who": listed(names),
        "characteristic": characteristic_name(facts),
        **{key: facts[key] for key in ("total", "threshold")},
    }
    if npcs := facts.get("npcs"):
        values |= {"round": facts["round"], "characteristic_npcs": characteristic_name(npcs)}
        return (
            _(
                "Round %(round)s, %(characteristic)s against %(characteristic_npcs)s: "
                "%(total)s for the squad, %(threshold)s for the NPCs."
            )
            % values
        )
    if facts["difficulty"]:
        values["threshold"] = f"{facts['threshold']} ({Difficulty(facts['difficulty']).label})"
    return (
        ngettext(
            "%(who)s rolls %(characteristic)s: %(total)s against %(threshold)s.",
            "%(who)s roll %(characteristic)s: %(total)s against %(threshold)s.",
            len(names),
        )
        % values
    )


def _challenge(facts: Facts) -> str:
    opposition = characteristic_name(facts["npcs"]) if "npcs" in facts else facts["threshold"]
    return _("%(characteristic)s against %(opposition)s") % {
        "characteristic": characteristic_name(facts),
        "opposition": opposition,
    }


@words(Kind.CALL)
def _call(facts: Facts) -> str:
    return _("The GM calls for volunteers: %s.") % _challenge(facts)


@words(Kind.DECLARED)
def _declared(facts: Facts) -> str:
    return (_("%(name)s thinks better of it.") if facts["withdrawn"] else _("%(name)s steps forward.")) % facts


@words(Kind.DEALT)
def _dealt(facts: Facts) -> str:
    return _("The dice are dealt: each rolls their own.")


@words(Kind.HAND_ROLLED)
def _hand_rolled(facts: Facts) -> str:
    return _("%(name)s has rolled.") % facts


@words(Kind.THROW)
def _throw(facts: Facts) -> str:
    return joined(_("Dice on the table."), _attempt(facts))


@words(Kind.ROLL)
def _roll(facts: Facts) -> str:
    if facts["overruled"]:
        return joined(
            _attempt(facts),
            _("The GM rules it a success.") if facts["success"] else _("The GM rules it a failure."),
        )
    return joined(_attempt(facts), _("Success.") if facts["success"] else _("Failure."))


@words(Kind.CANCELLED)
def _cancelled(facts: Facts) -> str:
    return joined(
        _attempt(facts) if facts["rolled"] else f"{_challenge(facts)}.",
        _("The GM cancels the action, and the dice go back."),
    )


@words(Kind.POWER)
def _power(facts: Facts) -> str:
    used = _("%(name)s uses “%(power)s”.") % facts
    if facts["effect"] == Effect.WORDS:
        return joined(used, facts["text"])
    return joined(
        used,
        _("From %(total_before)s against %(threshold_before)s to %(total)s against %(threshold)s.") % facts,
    )


@words(Kind.NO_DICE)
def _no_dice(facts: Facts) -> str:
    return _("The Pot is empty: the action fails.")


@words(Kind.FREE_ROLL)
def _free_roll(facts: Facts) -> str:
    return _("The GM makes a free roll: %(total)s.") % facts


@words(Kind.ENCOUNTER_STARTED)
def _encounter_started(facts: Facts) -> str:
    return joined(
        facts["encounter"] and f"{facts['encounter']} —",
        _("A fight breaks out with %s.") % listed(facts["names"]),
    )


@words(Kind.NPC_JOINED)
def _npc_joined(facts: Facts) -> str:
    return ngettext("%s joins the fight.", "%s join the fight.", len(facts["names"])) % listed(facts["names"])


@words(Kind.NPC_OUT)
def _npc_out(facts: Facts) -> str:
    return (_("%(name)s flees.") if facts["fled"] else _("%(name)s falls.")) % facts


@words(Kind.ENCOUNTER_ENDED)
def _encounter_ended(facts: Facts) -> str:
    return (
        ngettext(
            "The fight ends after %(rounds)s round.",
            "The fight ends after %(rounds)s rounds.",
            facts["rounds"],
        )
        % facts
    )
