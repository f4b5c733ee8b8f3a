from campaigns.models.campaign import DEMO_SLUG, Campaign, User
from campaigns.models.seat import Seat

__all__ = ["DEMO_SLUG", "Campaign", "Seat", "User"]
