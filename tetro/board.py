"""What a game's page shows. The state itself is never handed to a template, so the pile cannot leak."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from core import regions
from core.phones import Vantage
from tetro import story, wording
from tetro.cards import Bonus, Deck, Effect, Human
from tetro.models import PLAYER_NAME_LENGTH, Entry, Game
from tetro.rules import State, Step, hit_chance, hitting_faces
from tetro.strategy import Sensible

_RECENT_ENTRIES = 8


@dataclass(frozen=True)
class Ticket:
    """Who listens to a game's stream."""

    game: int
    device: str
    language: str
    vantage: Vantage


def render(tickets: Collection[Ticket]) -> Iterator[tuple[Ticket, regions.Rendered]]:
    if game := Game.objects.kept().filter(pk=next(iter(tickets)).game).first():
        for ticket in tickets:
            with translation.override(ticket.language):
                page = render_to_string("tetro/game.html#content", context(game, ticket.device, ticket.vantage))
            yield ticket, {regions.MAIN: page.encode()}


def context(game: Game, device: str, vantage: Vantage) -> dict[str, Any]:
    state, deck, players = game.state, game.shown_deck, list(game.players.all())
    current = next(player for player in players if player.number == game.turn)
    bonuses = [
        {"index": at, "card": card, "is_set_aside": at in state.set_aside} for at, card in enumerate(deck.bonuses)
    ]
    reach = vantage.reach
    recent = log(game.entries.reverse()[:_RECENT_ENTRIES], deck)
    shown = {
        "token": game.token,
        "expected": game.move_count,
        "variant": game.variant_label,
        "deck_name": deck.name,
        "is_house_deck": game.is_house_deck,
        "reach": reach,
        "links": [origin + game.get_absolute_url() for origin in reach.shareable],
        "step": state.step.value,
        "position": state.position,
        "path": [{"index": at, "card": deck.places[at]} for at in state.path],
        "place": deck.places[state.path[state.position]],
        "humans": [_human(at, deck, state) for at in state.standing],
        "target": None if state.target is None else deck.humans[state.target],
        "played": deck.bonuses[state.set_aside[-1]] if state.set_aside else None,
        "bonuses": bonuses,
        "dice": state.dice,
        "dice_to_roll": state.dice_to_roll,
        "recovery": game.recovery,
        "name_length": PLAYER_NAME_LENGTH,
        "scrountch": state.scrountch,
        "trollitude": state.trollitude,
        "players": [{"pk": one.pk, "name": str(one), "is_mine": one.device == device} for one in players],
        "current": str(current),
        "is_my_turn": current.device == device,
        "is_playing": any(player.device == device for player in players),
        "is_shared": len(players) > 1,
        "log": recent,
        "latest": recent[0] | {"throw": next((line for line in recent[0]["lines"] if line.faces), None)},
        "is_over": state.is_over,
    }
    if state.is_over:
        chapters = story.chapters((event for entry in game.entries.all() for event in entry.events), deck)
        flattened = sum(len(chapter.flattened) for chapter in chapters)
        return shown | {"story": chapters, "flattened": flattened, "has_sequel": game.sequel_id is not None}
    return shown | {"hint": _hint(state, deck)}


def log(entries: Iterable[Entry], deck: Deck) -> list[dict[str, Any]]:
    return [
        {
            "number": entry.number,
            "player": entry.player_label,
            "is_typed": entry.is_typed,
            "lines": [wording.line(event, deck) for event in entry.events],
        }
        for entry in entries
    ]


def _human(at: int, deck: Deck, state: State) -> dict[str, Any]:
    card = deck.humans[at]
    odds = [_odds(card, bonus, index) for index, bonus in enumerate(deck.bonuses) if index not in state.set_aside]
    return {"index": at, "card": card, "odds": [_odds(card, None, "none"), *odds]}


def _odds(human: Human, bonus: Bonus | None, index: int | str) -> dict[str, Any]:
    is_unknown = bonus and bonus.effect is Effect.WORDS
    percent = None if is_unknown else round(100 * hit_chance(human, bonus))
    return {"bonus": index, "faces": hitting_faces(human, bonus), "percent": percent}


def _hint(state: State, deck: Deck) -> str:
    if state.step is Step.PICK:
        return _("Take back: %s.") % deck.bonuses[Sensible(deck).pick(state)].name
    if state.step is not Step.ATTACK:
        return ""
    human, bonus = Sensible(deck).attack(state)
    if bonus is None:
        return _("Target: %s. Play no bonus this time.") % deck.humans[human].name
    names = {"human": deck.humans[human].name, "bonus": deck.bonuses[bonus].name}
    return _("Target: %(human)s. Play this bonus: %(bonus)s.") % names
