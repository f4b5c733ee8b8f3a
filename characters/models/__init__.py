from characters.models.character import Character, Status
from characters.models.item import Item
from characters.models.portrait import Portrait
from characters.models.power import PowerHolder

__all__ = ["Character", "Item", "Portrait", "PowerHolder", "Status"]
