"""The size of squad for which a scenario's thresholds are given."""

from campaigns.models import Campaign
from characters.models import Status
from sessions.models import Mission

# They stand in for a squad that is not recruited yet.
USUAL_SQUADS, LIKELY_SQUAD = (3, 4, 5, 6), 4


def squad_size_of(campaign: Campaign, mission: Mission) -> int:
    """A mission keeps the size with which it set out. A draft takes today's, which may be 0."""
    return campaign.characters.filter(status=Status.SQUAD).count() if mission.is_draft else mission.squad_size
