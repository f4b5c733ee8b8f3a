"""Characters, their gear and their deaths."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from campaigns.words import Family
from core.text import signed
from sessions.models import Kind
from sessions.wording.base import Facts, characteristic_name, griffes, joined, listed, words
from sessions.wording.missions import squad_resized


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
    return joined(wording % {"name": facts["name"], "family": Family(facts["family"]).label}, squad_resized(facts))


@words(Kind.LEFT)
def _left(facts: Facts) -> str:
    wording = _("%(name)s leaves the squad for good.") if facts["for_good"] else _("%(name)s goes on leave.")
    return joined(wording % facts, squad_resized(facts))


@words(Kind.EDITED)
def _edited(facts: Facts) -> str:
    is_renamed = facts["name"] != facts["old_name"]
    wording = (
        _("The file on %(old_name)s is amended, and now reads %(name)s.")
        if is_renamed
        else _("The file on %(name)s is amended.")
    )
    return joined(
        wording % facts, *(f"{characteristic_name(one)} {one['before']} → {one['after']}." for one in facts["scores"])
    )


@words(Kind.PORTRAIT)
def _portrait(facts: Facts) -> str:
    return _("The picture on the file of %(name)s is changed.") % facts


@words(Kind.AWARD)
def _award(facts: Facts) -> str:
    gifts = [
        facts["points"] and ngettext("%s point", "%s points", abs(facts["points"])) % signed(facts["points"]),
        facts["capacity"] and _("%s carrying capacity") % signed(facts["capacity"]),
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
    return joined(
        _("%(name)s uses “%(power)s”.") % facts,
        _("In the Realms, that is free.") if facts["free"] else _uses_left(facts),
    )


@words(Kind.USES_SET)
def _uses_set(facts: Facts) -> str:
    return joined(_("The GM sets the uses of “%(power)s”.") % facts, _uses_left(facts))


@words(Kind.DEATH)
def _death(facts: Facts) -> str:
    return (_("%(name)s dies. Cause: %(cause)s") if facts["cause"] else _("%(name)s dies.")) % facts


@words(Kind.EPITAPH)
def _epitaph(facts: Facts) -> str:
    return joined(
        _("The death certificate of %(name)s is completed.") % facts,
        facts["cause"] and _("Cause: %(cause)s") % facts,
    )


@words(Kind.REQUEST)
def _request(facts: Facts) -> str:
    asked = _("The squad signals the Realms to replace %(replaces)s.") % facts
    return joined(asked, facts["guaranteed"] and _("It is the first request: they must grant it."))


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
