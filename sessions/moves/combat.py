"""Encounters: who is in the fight, and who has left it. The rounds are in `draws` and `actions`."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters.models import Character, Status
from sessions.engine.declaration import declare
from sessions.engine.facts import Bowls, Facts, Who, always
from sessions.engine.move import Move
from sessions.engine.phrases import joined, listed
from sessions.models import Encounter, Entry
from sessions.moves import extras
from sessions.moves.draws import check_on_their_feet
from sessions.moves.pools import set_pool
from sessions.rules.pool import Pool

# An NPC who can be sent in: one on file, or an extra who was dismissed.
FREE = (Status.RESERVE, Status.RETIRED)


class Engaged(Facts):
    encounter: str
    names: tuple[Who, ...]
    npcs: Bowls

    @property
    def npc_bowls(self) -> Bowls:
        return self.npcs

    @property
    def keywords(self) -> list[str]:
        return [self.encounter]


class FightStarted(Engaged, kind="encounter_started", public=always):
    @property
    def sentence(self) -> str:
        return joined(self.encounter and f"{self.encounter} —", _("A fight breaks out with %s.") % listed(self.names))


class FightJoined(Engaged, kind="npc_joined", public=always):
    @property
    def sentence(self) -> str:
        return ngettext("%s joins the fight.", "%s join the fight.", len(self.names)) % listed(self.names)


def engage(move: Move, *, npcs: Sequence[Character], name: str = "", dice: int | None = None) -> Entry:
    """Starts a combat, or adds to the one under way. House rule: each NPC brings 4 dice once, unless the GM says."""
    move.open_session()
    move.check_no_open_action()
    npcs = list(dict.fromkeys(map(move.fetch, npcs)))
    if not npcs:
        raise ValidationError(_("Pick at least one NPC."))
    for npc in npcs:
        if not npc.is_npc or npc.status not in FREE:
            raise ValidationError(_("%s is not an NPC waiting in the wings.") % npc.name)
        check_on_their_feet(npc)
        move.change(npc, status=Status.ENGAGED)
    under_way = move.encounter()
    counted = _fighters_so_far(move) if under_way else set()
    added = Pool.of(sum(npc.pk not in counted for npc in npcs)) if dice is None else Pool(dice)
    encounter = under_way or move.add(Encounter(mission=move.running_mission(), name=name, pot=0))
    if not under_way:
        move.touch("encounter")
    bowls = Bowls(**set_pool(move, encounter, encounter.pool.resize(encounter.pool.size + added.size)))
    told = FightJoined if under_way else FightStarted
    return move.log(told(encounter=encounter.name, names=Who.all(npcs), npcs=bowls))


def _fighters_so_far(move: Move) -> set[int]:
    """The ids of all who have entered the fight under way."""
    log = Entry.objects.filter(mission=move.running_mission()).in_force()
    start = log.filter(kind=FightStarted.kind).values_list("sequence", flat=True).last() or 0
    arrivals = log.filter(kind__in=[FightStarted.kind, FightJoined.kind], sequence__gte=start)
    return set(arrivals.values_list("characters", flat=True))


class NpcOut(Facts, kind="npc_out", public=always):
    is_aftermath = True

    name: Who
    fled: bool

    @property
    def sentence(self) -> str:
        return (_("%(name)s flees.") if self.fled else _("%(name)s falls.")) % vars(self)


@declare("put-out")
def put_out(move: Move, *, npc: Character, fled: bool = False) -> Entry:
    """An NPC who falls can be looted. One who flees can come back."""
    move.running_encounter()
    npc = move.fetch(npc)
    if npc.status != Status.ENGAGED:
        raise ValidationError(_("%s is not in the fight.") % npc.name)
    if fled:
        move.change(npc, status=Status.RESERVE)
    else:
        move.change(npc, status=Status.DEAD, physical_health=0)
    return move.log(NpcOut(name=Who.of(npc), fled=fled))


class FightEnded(Facts, kind="encounter_ended", public=always):
    encounter: str
    rounds: int

    @property
    def sentence(self) -> str:
        wording = ngettext(
            "The fight ends after %(rounds)s round.", "The fight ends after %(rounds)s rounds.", self.rounds
        )
        return wording % vars(self)

    @property
    def keywords(self) -> list[str]:
        return [self.encounter]


@declare("end-combat")
def end(move: Move) -> Entry:
    move.check_no_open_action()
    encounter = move.running_encounter()
    disengage(move, encounter)
    return move.log(FightEnded(encounter=encounter.name, rounds=encounter.rounds))


def disengage(move: Move, encounter: Encounter) -> None:
    """NPCs go back on file. Extras are dismissed, or at 0 health fall, so that they can be looted."""
    npcs = list(move.campaign.characters.filter(status=Status.ENGAGED))
    leaving = extras.among(move, npcs)
    for npc in npcs:
        if npc in leaving:
            move.change(npc, status=Status.RETIRED if npc.physical_health else Status.DEAD)
        else:
            move.change(npc, status=Status.RESERVE)
    move.change(encounter, is_running=False)
    move.touch("encounter")
