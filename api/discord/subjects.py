"""The entries that each of the GM's choices sends. One that is not listed here is never sent."""

from collections.abc import Iterable

from api.models import Subject
from sessions.engine.facts import Facts
from sessions.moves.actions import NoDice, Settled
from sessions.moves.combat import FightEnded, FightJoined, FightStarted, NpcOut
from sessions.moves.deaths import Answered, Arrived, Died, Requested
from sessions.moves.gear import ItemAdded, ItemDiscarded, ItemHanded, ItemRevealed, Traded
from sessions.moves.griffes import GriffesChanged, GriffesHanded
from sessions.moves.health import HealthChanged
from sessions.moves.missions import MissionEnded, MissionStarted, SessionClosed, SessionOpened
from sessions.moves.notes import FreeRoll, Note
from sessions.moves.pools import DiceMoved, PoolResized, Rested, SquadResized
from story.moves.clocks import ClockAdvanced, ClockRevealed
from story.moves.showing import DossierShown, NpcShown, PassageShown
from story.moves.threads import ThreadClosed, ThreadReopened

TOLD: dict[str, tuple[type[Facts], ...]] = {
    Subject.ROLLS: (Settled, NoDice, FreeRoll),
    Subject.DEATHS: (Died,),
    Subject.REINFORCEMENTS: (Requested, Answered, Arrived),
    Subject.NOTES: (Note,),
    Subject.SHOWN: (PassageShown, DossierShown, NpcShown),
    Subject.RECAP: (SessionClosed, MissionEnded),
    Subject.FIGHTS: (FightStarted, FightJoined, NpcOut, FightEnded, HealthChanged),
    Subject.STORY: (MissionStarted, SessionOpened, ClockAdvanced, ClockRevealed, ThreadClosed, ThreadReopened),
    Subject.SUPPLIES: (
        *(Rested, DiceMoved, PoolResized, SquadResized),
        *(ItemAdded, ItemRevealed, Traded, ItemHanded, ItemDiscarded, GriffesChanged, GriffesHanded),
    ),
}


def kinds_of(subjects: Iterable[str]) -> list[str]:
    return [facts.kind for subject in subjects for facts in TOLD.get(subject, ())]
