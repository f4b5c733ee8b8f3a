from sessions.models.action import Action, Encounter, Plan
from sessions.models.death import Death, Reinforcement
from sessions.models.kind import Kind
from sessions.models.log import Entry, Reversal
from sessions.models.mission import Mission, PoolHolder, Session

__all__ = [
    "Action",
    "Death",
    "Encounter",
    "Entry",
    "Kind",
    "Mission",
    "Plan",
    "PoolHolder",
    "Reinforcement",
    "Reversal",
    "Session",
]
