import functools
import operator
from collections.abc import Iterable, Sequence
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns import quotas
from campaigns.access import Viewer
from campaigns.models import Campaign, Seat
from campaigns.models.campaign import notes_field
from campaigns.powers import MAX_GRIFFES, NAME_LENGTH, Power
from campaigns.words import SECONDARIES, SECONDARIES_OF, Emblem, Family, Secondary
from characters import faces, rules
from characters.models.portrait import Portrait
from characters.models.power import PowerHolder

PLAYER_LENGTH = 30
RANK_LENGTH = 30
MAX_AWARDED_POINTS = 250
TRACKS = ("physical", "social")
DESCRIPTION_LENGTH = 5000
ODDITY_LENGTH = 100


class Status(models.TextChoices):
    SQUAD = "squad", gettext_lazy("In the squad")
    RESERVE = "reserve", gettext_lazy("In reserve")
    ABSENT = "absent", gettext_lazy("On leave")
    RETIRED = "retired", gettext_lazy("Discharged")
    ENGAGED = "engaged", gettext_lazy("In combat")
    DEAD = "dead", gettext_lazy("Deceased")


IN_PLAY = (Status.SQUAD, Status.ABSENT)
LIVING = (*IN_PLAY, Status.RESERVE)
OFFERABLE = (Status.SQUAD, Status.RESERVE)


def _score() -> "models.PositiveSmallIntegerField[int, int]":
    return models.PositiveSmallIntegerField(validators=[MaxValueValidator(rules.MAX_SCORE)])


def _sum(fields: Iterable[str]) -> Any:
    return functools.reduce(operator.add, map(F, fields))


def _rounded_up(primary: str) -> Any:
    return (_sum(SECONDARIES_OF[primary]) + 2) / 3


class Character(PowerHolder):
    is_npc = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.SQUAD)
    family = models.CharField(max_length=10, choices=Family, blank=True)
    player = models.CharField(max_length=PLAYER_LENGTH, blank=True)
    description = models.CharField(max_length=DESCRIPTION_LENGTH, blank=True)
    quirk = models.CharField(max_length=ODDITY_LENGTH, blank=True)
    grudge = models.CharField(max_length=ODDITY_LENGTH, blank=True)
    keepsake = models.CharField(max_length=ODDITY_LENGTH, blank=True)
    # Left out, it comes from the name that the character has on its first save.
    face = models.PositiveIntegerField(default=0, validators=[MaxValueValidator(faces.MAX_FACE)])
    # An NPC's, shown instead of a face.
    emblem = models.CharField(max_length=10, choices=Emblem, blank=True)
    # Whether a player may pick it. The offer ends when it gets a seat, leaves or dies.
    is_offered = models.BooleanField(default=False)
    seat = models.ForeignKey(Seat, models.SET_NULL, null=True, blank=True, related_name="characters")
    gm_notes = notes_field()
    rank = models.CharField(max_length=RANK_LENGTH, blank=True)
    portrait = models.ForeignKey(Portrait, models.SET_NULL, null=True, blank=True)
    # A model NPC: copies of it go into combat, and it stays as it is.
    in_bestiary = models.BooleanField(default=False)
    # Only an NPC has a power of its own. A player character has their family's.
    power_name = models.CharField(max_length=NAME_LENGTH, blank=True)

    strength = _score()
    agility = _score()
    endurance = _score()
    knowledge = _score()
    perception = _score()
    cunning = _score()
    charisma = _score()
    patter = _score()
    intimidation = _score()
    awarded_points = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(MAX_AWARDED_POINTS)])

    # Left out, a health starts at its maximum.
    physical_health = models.PositiveSmallIntegerField(blank=True)
    social_health = models.PositiveSmallIntegerField(blank=True)
    carry_capacity = models.PositiveSmallIntegerField(
        default=rules.STARTING_CAPACITY, validators=[MaxValueValidator(99)]
    )
    griffes = models.PositiveIntegerField(default=0, validators=[MaxValueValidator(MAX_GRIFFES)])

    # For its first save: it comes from a spreadsheet, with points that another campaign awarded.
    was_awarded_elsewhere = False
    # The items of one that is only printed, and never saved.
    unsaved_items: Sequence[Any] = ()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="character_has_20_points",
                condition=Q(is_npc=True)
                | Q(
                    models.lookups.GreaterThanOrEqual(_sum(Secondary.values), rules.POINTS),
                    awarded_points__gte=_sum(Secondary.values) - rules.POINTS,
                ),
            ),
            models.CheckConstraint(
                name="character_has_family_and_capacity",
                condition=Q(is_npc=True) | Q(family__in=Family.values, carry_capacity__gte=rules.STARTING_CAPACITY),
            ),
            # The rounding is a house setting, so the database can only hold the most generous one.
            models.CheckConstraint(
                name="character_health_within_maximum",
                condition=Q(physical_health__lte=(_rounded_up("physique") + _rounded_up("esprit") + 1) / 2 + 2)
                & (Q(social_health__lte=_rounded_up("social")) | Q(social_health__lte=1)),
            ),
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding:
            quotas.check_character(self)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("play:sheet", args=[self.campaign.slug, self.pk])

    @property
    def portrait_url(self) -> str:
        """It changes with the picture, which can then be cached."""
        if not self.portrait_id:
            return ""
        route = "play:npc_portrait" if self.is_npc else "characters:portrait"
        return reverse(route, args=[self.campaign.slug, self.pk], query={"v": self.portrait_id})

    @property
    def drawing(self) -> str:
        return faces.drawing_of(self.family, self.face, self.emblem)

    @classmethod
    def on_offer(cls, campaign: Campaign) -> "models.QuerySet[Character]":
        return campaign.characters.filter(is_offered=True, is_npc=False, seat=None, status__in=OFFERABLE)

    @classmethod
    def visible_to(cls, viewer: Viewer) -> "models.QuerySet[Character]":
        characters = viewer.campaign.characters.all()
        if viewer.is_gm:
            return characters
        own = Q(seat=viewer.seat) if viewer.seat else Q(pk=None)
        return characters.filter(~Q(status=Status.RESERVE) | own, is_npc=False)

    @property
    def secondaries(self) -> dict[str, int]:
        return {key: getattr(self, key) for key in SECONDARIES}

    @property
    def build(self) -> rules.Build:
        return rules.Build(self.secondaries, self.campaign.house)

    @property
    def physique(self) -> int:
        return self.build.score("physique")

    @property
    def esprit(self) -> int:
        return self.build.score("esprit")

    @property
    def social(self) -> int:
        return self.build.score("social")

    @property
    def max_physical_health(self) -> int:
        return self.build.max_physical_health

    @property
    def max_social_health(self) -> int:
        return self.build.max_social_health

    @property
    def carried(self) -> list[Any]:
        return list(self.items.all() if self.pk else self.unsaved_items)

    @property
    def load(self) -> int:
        return sum(item.weight for item in self.carried)

    @property
    def is_dead(self) -> bool:
        return self.status == Status.DEAD

    @property
    def is_secret(self) -> bool:
        """Whether the sheet is hidden from the table."""
        return self.is_npc or self.status == Status.RESERVE

    @property
    def is_alive(self) -> bool:
        return not self.is_dead

    @property
    def power(self) -> Power | None:
        if self.effect:
            return self._own_power(self.power_name or self.name)
        return self.campaign.house.power_of(self.family) if self.family else None

    @property
    def points_to_spend(self) -> int:
        return 0 if self.is_npc else rules.POINTS + self.awarded_points - self.build.points

    @property
    def full_tracks(self) -> list[str]:
        return [track for track in TRACKS if getattr(self, f"{track}_health") == getattr(self, f"max_{track}_health")]

    def healths_after_new_maximum(self, was_full: list[str]) -> dict[str, int]:
        """Health drops to a lower maximum. Off a mission, a health that was full also rises to a higher one."""
        is_resting = self.is_alive and (self.campaign.in_realms or self.status == Status.RESERVE)
        healths = {}
        for track in TRACKS:
            health, maximum = getattr(self, f"{track}_health"), getattr(self, f"max_{track}_health")
            if health > maximum or (health < maximum and is_resting and track in was_full):
                healths[f"{track}_health"] = maximum
        return healths

    def check_stored(self) -> None:
        """The rules, for a row that did not come through `save`."""
        if self.healths_after_new_maximum([]):
            raise ValidationError(_("%s has more health than the scores allow.") % self.name)
        if self.load > self.carry_capacity:
            raise ValidationError(_("%s carries more than their capacity.") % self.name)
        if self.has_namesake_in_play():
            raise ValidationError(_("A living character is already called %s.") % self.name)
        self.clean()

    def check_alive(self) -> None:
        if self.is_dead:
            raise ValidationError(_("%s is dead, and death is final.") % self.name)

    def clean(self) -> None:
        stored = self.stored()
        if stored and stored.is_dead and not self.is_dead:
            stored.check_alive()
        if faults := self._npc_faults() if self.is_npc else self._player_faults(stored):
            raise ValidationError(faults)
        if stored and self.carry_capacity < stored.carry_capacity and self.carry_capacity < stored.load:
            raise ValidationError(_("%s carries more than that already.") % self.name)
        self._settle_health("physical_health", self.max_physical_health, stored)
        self._settle_health("social_health", self.max_social_health, stored)
        self._check_uses(stored)
        self.face = self.face or faces.of_name(self.name)
        if self.seat_id or self.status not in OFFERABLE:
            self.is_offered = False

    def _check_usable(self) -> None:
        self.check_alive()

    def _npc_faults(self) -> list[str]:
        if self.in_bestiary and self.status != Status.RESERVE:
            return [_("%s is in the bestiary: only copies of it fight.") % self.name]
        if self.status in (Status.RESERVE, Status.ENGAGED, Status.DEAD, Status.RETIRED):
            return []
        return [_("An NPC cannot be a member of the squad.")]

    def _player_faults(self, stored: Self | None) -> list[str]:
        faults = []
        if not self.family:
            faults.append(_("Choose one of the six families."))
        if self.effect or self.in_bestiary or self.status == Status.ENGAGED:
            faults.append(_("Only an NPC has a power of its own, or fights against the squad."))
        faults += self._score_faults(stored) + self._award_faults(stored)
        return faults + self.name_faults(stored)

    def name_faults(self, stored: Self | None) -> list[str]:
        """A player is refused only the names that they can see, or the refusal would tell what is in the reserve."""
        if self.status not in LIVING:
            return []
        if not stored or stored.name != self.name or stored.status not in LIVING:
            seen = Q(status__in=IN_PLAY) | Q(seat=self.seat_id) | Q(is_offered=True) if self.seat_id else Q()
            return [_("A living character is already called %s.") % self.name] if self._has_namesake(seen) else []
        if stored.status == Status.RESERVE and self.has_namesake_in_play():
            return [_("Another %s is in play: rename one of them first.") % self.name]
        return []

    def _score_faults(self, stored: Self | None) -> list[str]:
        if not stored:
            return self.build.faults(self.awarded_points if self.was_awarded_elsewhere else 0)
        if stored.is_npc or stored.secondaries != self.secondaries:
            return self.build.faults(self.awarded_points)
        # A change of house limits leaves existing characters legal until their scores are edited.
        return self.build.point_faults(self.awarded_points)

    def _award_faults(self, stored: Self | None) -> list[str]:
        faults, least = [], rules.STARTING_CAPACITY
        if not stored and self.awarded_points and not self.was_awarded_elsewhere:
            faults.append(_("A new character has no awarded points."))
        if self.carry_capacity < least or (not stored and self.carry_capacity > least):
            faults.append(_("Carrying capacity starts at %s.") % least)
        awards = self.awarded_points, self.carry_capacity
        if stored and awards != (stored.awarded_points, stored.carry_capacity) and not stored.campaign.in_realms:
            faults.append(_("Points and capacity are awarded between missions (house rule)."))
        return faults

    def has_namesake_in_play(self) -> bool:
        return self.status in IN_PLAY and self._has_namesake(Q(status__in=IN_PLAY))

    def _has_namesake(self, among: Q) -> bool:
        others = self.campaign.characters.filter(among, is_npc=False, status__in=LIVING).exclude(pk=self.pk)
        # In Python, because SQLite ignores case for ASCII letters only.
        return self.name.casefold() in map(str.casefold, others.values_list("name", flat=True))

    def _settle_health(self, field: str, maximum: int, stored: Self | None) -> None:
        health = getattr(self, field)
        if health is None or (health > maximum and stored and health == getattr(stored, field)):
            setattr(self, field, maximum)
        elif health > maximum:
            raise ValidationError(
                _("This health cannot go above %(maximum)s for %(name)s.") % {"name": self.name, "maximum": maximum}
            )
