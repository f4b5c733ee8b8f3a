from characters.models.character import Character, Status
from characters.models.item import Item
from characters.models.power import PowerHolder

__all__ = ["Character", "Item", "PowerHolder", "Status"]
