from dataclasses import dataclass
from typing import Self

from campaigns.house import HouseRules
from campaigns.models import Campaign


@dataclass(frozen=True)
class CampaignValue:
    """What any member may know of a campaign. Regions get this where other templates get the row."""

    slug: str
    name: str
    house: HouseRules
    in_realms: bool

    def __hash__(self) -> int:
        return hash(self.slug)  # Most regions are looked up by it.

    @classmethod
    def of(cls, campaign: Campaign) -> Self:
        return cls(campaign.slug, campaign.name, campaign.house, campaign.in_realms)
