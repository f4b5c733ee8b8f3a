"""The game's vocabulary. The values are stored, so they never change; the labels are what people read."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Family(TextChoices):
    IMP = "imp", _("Imp")
    FAIRY = "fairy", _("Fairy")
    GNOME = "gnome", _("Gnome")
    GOBLIN = "goblin", _("Goblin")
    SPRITE = "sprite", _("Sprite")
    YOKAI = "yokai", _("Yokai")


class Emblem(TextChoices):
    """Our pictures for NPCs."""

    GUARD = "guard", _("Guard")
    KNIGHT = "knight", _("Knight")
    PRIEST = "priest", _("Priest")
    MAGE = "mage", _("Mage")
    WITCH = "witch", _("Witch")
    PEASANT = "peasant", _("Peasant")
    NOBLE = "noble", _("Noble")
    MERCHANT = "merchant", _("Merchant")
    COOK = "cook", _("Cook")
    CLERK = "clerk", _("Clerk")
    BANDIT = "bandit", _("Bandit")
    BEAST = "beast", _("Beast")
    RAT = "rat", _("Rat")
    BIRD = "bird", _("Bird")
    UNDEAD = "undead", _("Undead")
    GHOST = "ghost", _("Ghost")
    DEMON = "demon", _("Demon")
    MONSTER = "monster", _("Monster")


class Primary(TextChoices):
    PHYSIQUE = "physique", _("Physique")
    ESPRIT = "esprit", _("Mind")
    SOCIAL = "social", _("Social")


class Secondary(TextChoices):
    """In the sheet's order. The labels are house names, which a campaign may replace."""

    STRENGTH = "strength", _("Strength")
    AGILITY = "agility", _("Agility")
    ENDURANCE = "endurance", _("Endurance")
    KNOWLEDGE = "knowledge", _("Knowledge")
    PERCEPTION = "perception", _("Perception")
    CUNNING = "cunning", _("Cunning")
    CHARISMA = "charisma", _("Charisma")
    PATTER = "patter", _("Patter")
    INTIMIDATION = "intimidation", _("Intimidation")


SECONDARIES = tuple(Secondary.values)
SECONDARIES_OF: dict[str, list[str]] = {
    primary: Secondary.values[3 * index : 3 * index + 3] for index, primary in enumerate(Primary.values)
}
CHARACTERISTICS = dict([*Primary.choices, *Secondary.choices])


class Difficulty(TextChoices):
    EASY = "easy", _("Easy")
    MEDIUM = "medium", _("Medium")
    HARD = "hard", _("Hard")
    VERY_HARD = "very_hard", _("Very hard")
    SUICIDAL = "suicidal", _("Suicidal")


class Rounding(TextChoices):
    NEAREST = "nearest", _("to the nearest")
    DOWN = "down", _("down")
    UP = "up", _("up")
