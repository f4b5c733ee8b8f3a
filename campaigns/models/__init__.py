from campaigns.models.account_invitation import AccountInvitation
from campaigns.models.campaign import DEMO_SLUG, Campaign, User
from campaigns.models.provisional import Provisional
from campaigns.models.screen_code import ScreenCode
from campaigns.models.seat import Seat

__all__ = ["DEMO_SLUG", "AccountInvitation", "Campaign", "Provisional", "ScreenCode", "Seat", "User"]
