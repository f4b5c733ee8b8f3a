import secrets
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from tetro import deck_file, house_deck, wording
from tetro.cards import Deck
from tetro.rules import Event, EventKind, Recovery, State, Step

KEPT_DAYS, MAX_PLAYERS, PLAYER_NAME_LENGTH = 30, 8, 24


def new_token() -> str:
    return secrets.token_hex(12)


def _oldest_kept() -> datetime:
    return timezone.now() - timedelta(days=KEPT_DAYS)


class GameQuerySet(models.QuerySet["Game"]):
    def kept(self) -> "GameQuerySet":
        return self.filter(played_at__gt=_oldest_kept())

    def abandoned(self) -> "GameQuerySet":
        return self.filter(played_at__lte=_oldest_kept())

    def unfinished(self) -> "GameQuerySet":
        return self.exclude(stored_state__step__in=[Step.WON.value, Step.LOST.value])


class Game(models.Model):
    """Whoever has its token may watch and join."""

    token = models.CharField(max_length=24, unique=True, default=new_token)
    creation_key = models.CharField(max_length=64, blank=True, db_index=True)
    stored_deck = models.JSONField()  # its own copy of the deck, as in a deck file
    is_house_deck = models.BooleanField()
    recovery = models.CharField(max_length=4, default=Recovery.NONE.value)
    gentle = models.BooleanField(default=False)
    stored_state = models.JSONField()
    move_count = models.PositiveIntegerField(default=0)  # A move names the count that it saw.
    turn = models.PositiveIntegerField(default=1)  # a player's number
    sequel = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    played_at = models.DateTimeField(default=timezone.now, db_index=True)

    objects = GameQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(recovery__in=[one.value for one in Recovery]), name="tetro_game_recovery"
            )
        ]

    def __str__(self) -> str:
        return f"Têtrô {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("tetro:game", args=[self.token])

    @property
    def topic(self) -> str:
        return f"tetro:{self.pk}"

    @cached_property
    def deck(self) -> Deck:
        return deck_file.from_data(self.stored_deck)

    @property
    def shown_deck(self) -> Deck:
        return house_deck.translated(self.deck) if self.is_house_deck else self.deck

    @property
    def variant_label(self) -> str:
        return wording.variant(self.recovery, self.gentle)

    @property
    def state(self) -> State:
        fields: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in self.stored_state.items()
        }
        return State(**fields | {"step": Step(fields["step"])})

    @state.setter
    def state(self, state: State) -> None:
        self.stored_state = state._asdict()


class Player(models.Model):
    """Several may share a device."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="players")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=PLAYER_NAME_LENGTH, blank=True)
    device = models.CharField(max_length=24, db_index=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="tetro_player_number")]

    def __str__(self) -> str:
        return wording.player(self.name, self.number)


class Entry(models.Model):
    """One move of the log, put into words on display."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="entries")
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=64, blank=True)
    player_number = models.PositiveIntegerField(null=True)
    player_name = models.CharField(max_length=PLAYER_NAME_LENGTH, blank=True)
    stored_events = models.JSONField()
    is_typed = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="tetro_entry_number")]

    def __str__(self) -> str:
        return f"{self.game_id}:{self.number}"

    @property
    def events(self) -> list[Event]:
        return [Event(EventKind(kind), card, tuple(numbers)) for kind, card, numbers in self.stored_events]

    @property
    def player_label(self) -> str:
        return wording.player(self.player_name, self.player_number) if self.player_number else ""
