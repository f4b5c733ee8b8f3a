from pathlib import Path

from django.test import Client
from django.urls import reverse

from tetro.cards import Bonus, Deck, Effect, Human, Place
from tetro.models import Game

SAMPLE = Path(__file__).with_name("sample-deck.json")


def plain_deck(*bonuses, humans=2, faces=(4, 5, 6)):
    """Every place alike, and every human too."""
    spare = [Bonus(f"Spare {at}", Effect.KEEP_DIE) for at in range(4 - len(bonuses))]
    return Deck(
        "Plain",
        tuple(Place(f"Spot {at}", humans) for at in range(10)),
        tuple(Human(f"Peasant {'ABCDEFGHIJKL'[at]}", faces) for at in range(12)),
        (*bonuses, *spare),
    )


def dice(*faces):
    return iter(faces).__next__


class Device:
    """A browser, which need not be logged in."""

    def __init__(self, token=None):
        self.client, self.token = Client(), token

    def start(self, **choices):
        response = self.client.post(reverse("tetro:home"), {"recovery": "none", **choices})
        self.token = response.url.split("/")[-2]
        return self

    @property
    def game(self):
        return Game.objects.get(token=self.token)

    def arrange(self, **fields):
        game = self.game
        game.state = game.state._replace(**fields)
        game.save()

    def get(self, route="game"):
        return self.client.get(reverse(f"tetro:{route}", args=[self.token]))

    def post(self, route, **fields):
        return self.client.post(
            reverse(f"tetro:{route}", args=[self.token]), {"expected": self.game.move_count, **fields}
        )

    def attack(self, hit, **fields):
        """The first human, with a real die."""
        human = self.game.state.standing[0]
        face = next(face for face in range(1, 7) if (face in self.game.deck.humans[human].faces) == hit)
        return self.post("attack", **{"human": human, "faces": face, **fields})
