"""Puts a log entry's facts into a sentence, in the reader's language. Dice are drawn beside it by the template."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from campaigns.powers import Effect
from campaigns.words import CHARACTERISTICS, Difficulty, Family
from core.text import fold
from sessions.models import Kind, Mission

Facts = Mapping[str, Any]

_WORDINGS: dict[str, Callable[[Facts], str]] = {}


def sentence(kind: str, facts: Facts) -> str:
    return _WORDINGS[kind](facts)


def search_text(kind: str, facts: Facts) -> str:
    parts = [str(facts.get(key, "")) for key in ("description", "objective", "epitaph", "encounter")]
    parts += [hand["name"] for side in (facts, facts.get("npcs", {})) for hand in side.get("participants", ())]
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            parts.append(sentence(kind, facts))
    return fold(" ".join(parts))


def listed(names: Sequence[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    return _("%(most)s and %(last)s") % {"most": ", ".join(names[:-1]), "last": names[-1]}


def characteristic_name(facts: Facts) -> str:
    return str(facts["characteristic_name"] or CHARACTERISTICS[facts["characteristic"]])


def words(*kinds: Kind) -> Callable[[Callable[[Facts], str]], Callable[[Facts], str]]:
    def register(function: Callable[[Facts], str]) -> Callable[[Facts], str]:
        _WORDINGS.update(dict.fromkeys(kinds, function))
        return function

    return register


def _join(*parts: object) -> str:
    return " ".join(str(part) for part in parts if part)


# Missions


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
    return _("The GM changes the house rules.")


# Actions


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
    return _join(_("Dice on the table."), _attempt(facts))


@words(Kind.ROLL)
def _roll(facts: Facts) -> str:
    if facts["overruled"]:
        return _join(
            _attempt(facts),
            _("The GM rules it a success.") if facts["success"] else _("The GM rules it a failure."),
        )
    return _join(_attempt(facts), _("Success.") if facts["success"] else _("Failure."))


@words(Kind.CANCELLED)
def _cancelled(facts: Facts) -> str:
    return _join(
        _attempt(facts) if facts["rolled"] else f"{_challenge(facts)}.",
        _("The GM cancels the action, and the dice go back."),
    )


@words(Kind.POWER)
def _power(facts: Facts) -> str:
    used = _("%(name)s uses “%(power)s”.") % facts
    if facts["effect"] == Effect.WORDS:
        return _join(used, facts["text"])
    return _join(
        used,
        _("From %(total_before)s against %(threshold_before)s to %(total)s against %(threshold)s.") % facts,
    )


@words(Kind.NO_DICE)
def _no_dice(facts: Facts) -> str:
    return _("The Pot is empty: the action fails.")


@words(Kind.FREE_ROLL)
def _free_roll(facts: Facts) -> str:
    return _("The GM makes a free roll: %(total)s.") % facts


# Bowls


def _whose_bowls(facts: Facts) -> str:
    return _("NPCs' bowls.") if "npcs" in facts else ""


@words(Kind.REST)
def _rest(facts: Facts) -> str:
    wording = ngettext(
        "A rest brings %(dice)s die back to the Pot.",
        "A rest brings %(dice)s dice back to the Pot.",
        facts["dice"],
    )
    return _join(_whose_bowls(facts), wording % facts)


@words(Kind.DICE_MOVED)
def _dice_moved(facts: Facts) -> str:
    dice = abs(facts["to_pot"])
    if facts["to_pot"] > 0:
        wording = ngettext("The GM puts %s die back in the Pot.", "The GM puts %s dice back in the Pot.", dice)
    else:
        wording = ngettext("The GM sends %s die to the Cemetery.", "The GM sends %s dice to the Cemetery.", dice)
    return _join(_whose_bowls(facts), wording % dice)


@words(Kind.POOL_RESIZED)
def _pool_resized(facts: Facts) -> str:
    wording = ngettext(
        "The GM sets the pool to %(size)s die in all.",
        "The GM sets the pool to %(size)s dice in all.",
        facts["size"],
    )
    return _join(_whose_bowls(facts), wording % facts)


@words(Kind.SQUAD_RESIZED)
def _squad_resized(facts: Facts) -> str:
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


# Combat


@words(Kind.ENCOUNTER_STARTED)
def _encounter_started(facts: Facts) -> str:
    return _join(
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


# Characters


@words(Kind.PREPARED)
def _prepared(facts: Facts) -> str:
    return ngettext("A file is opened for %s.", "Files are opened for %s.", len(facts["names"])) % listed(
        facts["names"]
    )


@words(Kind.REMOVED)
def _removed(facts: Facts) -> str:
    return _("The file on %(name)s goes through the shredder.") % facts


@words(Kind.JOINED)
def _joined(facts: Facts) -> str:
    wording = _("%(name)s is back in the squad.") if facts["back"] else _("%(name)s (%(family)s) joins the squad.")
    return _join(wording % {"name": facts["name"], "family": Family(facts["family"]).label}, _squad_resized(facts))


@words(Kind.LEFT)
def _left(facts: Facts) -> str:
    wording = _("%(name)s leaves the squad for good.") if facts["for_good"] else _("%(name)s goes on leave.")
    return _join(wording % facts, _squad_resized(facts))


@words(Kind.EDITED)
def _edited(facts: Facts) -> str:
    if facts["name"] != facts["old_name"]:
        return _("The file on %(old_name)s is amended, and now reads %(name)s.") % facts
    return _("The file on %(name)s is amended.") % facts


@words(Kind.PORTRAIT)
def _portrait(facts: Facts) -> str:
    return _("The picture on the file of %(name)s is changed.") % facts


@words(Kind.AWARD)
def _award(facts: Facts) -> str:
    gifts = [
        facts["points"] and ngettext("%s point", "%s points", facts["points"]) % facts["points"],
        facts["capacity"] and _("+%s carrying capacity") % facts["capacity"],
        facts["griffes"] and griffes(facts["griffes"]),
        facts["rank"] and _("the rank of %s") % facts["rank"],
    ]
    return _("The Realms reward %(who)s: %(what)s.") % {
        "who": listed(facts["names"]),
        "what": listed(list(filter(None, gifts))),
    }


@words(Kind.HEALTH)
def _health(facts: Facts) -> str:
    points = abs(facts["after"] - facts["before"])
    wording = {
        ("physical", True): _("%(name)s loses %(points)s physical health (%(after)s/%(maximum)s)."),
        ("physical", False): _("%(name)s regains %(points)s physical health (%(after)s/%(maximum)s)."),
        ("social", True): _("%(name)s loses %(points)s social health (%(after)s/%(maximum)s)."),
        ("social", False): _("%(name)s regains %(points)s social health (%(after)s/%(maximum)s)."),
    }[facts["track"], facts["after"] < facts["before"]]
    return wording % {**facts, "points": points}


# Gear


def griffes(amount: int) -> str:
    return ngettext("%s Griffe", "%s Griffes", amount) % amount


@words(Kind.GRIFFES)
def _griffes(facts: Facts) -> str:
    wording = _("%(name)s pockets %(griffes)s.") if facts["amount"] > 0 else _("%(name)s parts with %(griffes)s.")
    return wording % {"name": facts["name"], "griffes": griffes(abs(facts["amount"]))}


@words(Kind.GRIFFES_HANDED)
def _griffes_handed(facts: Facts) -> str:
    return _handed(facts, griffes(facts["amount"]))


@words(Kind.ITEM_HANDED)
def _item_handed(facts: Facts) -> str:
    if not facts["name"]:
        return _("“%(item)s” goes from %(giver)s to the stash.") % facts
    if not facts["giver"]:
        return _("%(name)s takes “%(item)s” from the stash.") % facts
    return _handed(facts, pgettext("quotation", "“%s”") % facts["item"])


def _handed(facts: Facts, what: str) -> str:
    wording = (
        _("%(name)s takes %(what)s, which %(giver)s no longer needs.")
        if facts["looted"]
        else _("%(giver)s hands %(what)s to %(name)s.")
    )
    return wording % {**facts, "what": what}


@words(Kind.TRADE)
def _trade(facts: Facts) -> str:
    wording = (
        _("%(name)s buys “%(item)s” for %(price)s.")
        if facts["bought"]
        else _("%(name)s sells “%(item)s” for %(price)s.")
    )
    return wording % {**facts, "price": griffes(facts["price"])}


@words(Kind.ARMOURY)
def _armoury(facts: Facts) -> str:
    return (
        _("The armoury lists “%(item)s”.") if facts["listed"] else _("The armoury no longer lists “%(item)s”.")
    ) % facts


@words(Kind.ITEM_ADDED)
def _item_added(facts: Facts) -> str:
    return (_("%(name)s gets “%(item)s”.") if facts["name"] else _("“%(item)s” is added to the stash.")) % facts


@words(Kind.ITEM_DISCARDED)
def _item_discarded(facts: Facts) -> str:
    return _("“%(item)s” is gone for good.") % facts


def _uses_left(facts: Facts) -> str:
    if facts["uses"] is None:
        return ""
    return (
        ngettext("%s use left.", "%s uses left.", facts["uses"]) % facts["uses"] if facts["uses"] else _("It is spent.")
    )


@words(Kind.USE)
def _use(facts: Facts) -> str:
    return _join(
        _("%(name)s uses “%(power)s”.") % facts,
        _("In the Realms, that is free.") if facts["free"] else _uses_left(facts),
    )


@words(Kind.USES_SET)
def _uses_set(facts: Facts) -> str:
    return _join(_("The GM sets the uses of “%(power)s”.") % facts, _uses_left(facts))


# Deaths


@words(Kind.DEATH)
def _death(facts: Facts) -> str:
    return (_("%(name)s dies. Cause: %(cause)s") if facts["cause"] else _("%(name)s dies.")) % facts


@words(Kind.EPITAPH)
def _epitaph(facts: Facts) -> str:
    return _join(
        _("The death certificate of %(name)s is completed.") % facts,
        facts["cause"] and _("Cause: %(cause)s") % facts,
    )


@words(Kind.REQUEST)
def _request(facts: Facts) -> str:
    asked = _("The squad signals the Realms to replace %(replaces)s.") % facts
    return _join(asked, facts["guaranteed"] and _("It is the first request: they must grant it."))


@words(Kind.ANSWER)
def _answer(facts: Facts) -> str:
    wording = (
        _("The Realms grant a replacement for %(replaces)s.")
        if facts["granted"]
        else _("The Realms refuse to replace %(replaces)s.")
    )
    return wording % facts


@words(Kind.REINFORCEMENT)
def _reinforcement(facts: Facts) -> str:
    return _("%(name)s (%(family)s) arrives to replace %(replaces)s, with a social health of 1.") % {
        **facts,
        "family": Family(facts["family"]).label,
    }


# The rest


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
