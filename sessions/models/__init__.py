from sessions.models.action import Action, Encounter, Plan
from sessions.models.death import Death, Reinforcement
from sessions.models.log import Entry, Kind, Reversal
from sessions.models.mission import Bowls, Mission, Session

__all__ = [
    "Action",
    "Bowls",
    "Death",
    "Encounter",
    "Entry",
    "Kind",
    "Mission",
    "Plan",
    "Reinforcement",
    "Reversal",
    "Session",
]
