"""Whatever changes a game. Each move takes a `Move`, which holds the game's lock, and appends to the log."""

import contextlib
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core import live
from core.db import one_at_a_time
from core.errors import Stale
from core.text import fold
from tetro import deck_file, house_deck
from tetro.cards import Deck
from tetro.models import MAX_PLAYERS, Game, Player
from tetro.rules import Die, Event, EventKind, IllegalMove, Outcome, Recovery, Rules, State, Step, Verdict

_random = secrets.SystemRandom()


def roll() -> int:
    return _random.randint(1, 6)


def _rules(game: Game) -> Rules:
    return Rules(game.deck, _random.shuffle, Recovery(game.recovery), game.gentle)


@transaction.atomic
def start(*, device: str, name: str = "", deck: Deck | None = None, recovery: str, gentle: bool, key: str = "") -> Game:
    """With no deck, the house's."""
    with one_at_a_time(f"tetro-{device}"):
        if key and (earlier := Game.objects.kept().filter(creation_key=key, players__device=device).first()):
            return earlier
        game = Game(is_house_deck=deck is None, recovery=recovery, gentle=gentle, creation_key=key)
        game.stored_deck = deck_file.to_data(deck or house_deck.DECK)
        _deal(game)
        game.players.create(number=1, name=name, device=device)
    return game


def _deal(game: Game) -> None:
    Game.objects.abandoned().delete()
    game.state, events = _rules(game).set_up()
    game.save()
    game.entries.create(number=1, stored_events=events)


@dataclass
class Move:
    game: Game
    device: str
    key: str = ""

    @property
    def is_repeat(self) -> bool:
        return bool(self.key) and self.game.entries.filter(key=self.key).exists()

    def current_player(self, expected: int) -> Player:
        if expected != self.game.move_count or self.game.state.is_over:
            raise Stale
        return self.game.players.get(number=self.game.turn)

    def player(self, pk: int) -> Player:
        if player := self.game.players.filter(pk=pk).first():
            return player
        raise Stale

    def pass_turn(self) -> None:
        numbers = list(self.game.players.values_list("number", flat=True))
        self.game.turn = next((number for number in numbers if number > self.game.turn), numbers[0])

    def record(self, player: Player, events: Sequence[Event], is_typed: bool = False) -> None:
        self.game.played_at = timezone.now()
        self.game.save()
        self.game.entries.create(
            number=self.game.entries.aggregate(last=Max("number"))["last"] + 1,
            key=self.key,
            player_number=player.number,
            player_name=player.name,
            stored_events=events,
            is_typed=is_typed,
        )


@contextlib.contextmanager
def locked(token: str, device: str, key: str = "") -> Iterator[Move]:
    with transaction.atomic():
        game = get_object_or_404(Game.objects.kept().select_for_update(), token=token)
        yield Move(game, device, key)
        live.publish(game.topic)


def _play(move: Move, expected: int, typed: Sequence[int], make: Callable[[Rules, State, Die], Outcome]) -> None:
    game, player, used = move.game, move.current_player(expected), 0
    if player.device != move.device:
        raise ValidationError(_("It is %s's turn. If they are away, skip it.") % player)

    def die() -> int:
        nonlocal used
        used += 1
        return typed[used - 1] if used <= len(typed) else roll()

    try:
        state, events = make(_rules(game), game.state, die)
    except IllegalMove as error:
        raise Stale from error
    if typed and used != len(typed):
        message = ngettext("This move takes %s die.", "This move takes %s dice.", used) % used
        raise ValidationError(message if used else _("This move rolls no die: empty the real die's field."))
    # The app rolls on for whoever let it roll. Somebody with real dice is asked for the next one.
    while used and not typed and state.step in (Step.REROLL, Step.RECOVER):
        state, more = _next_roll(_rules(game), state, roll)
        events += more
    game.state, game.move_count = state, game.move_count + 1
    if state.step is Step.ATTACK:
        move.pass_turn()
    move.record(player, events, bool(typed))


def _next_roll(rules: Rules, state: State, die: Die) -> Outcome:
    return (rules.reroll if state.step is Step.REROLL else rules.recover)(state, die)


def attack(move: Move, *, expected: int, human: int, bonus: int | None = None, faces: Sequence[int] = ()) -> None:
    _play(move, expected, faces, lambda rules, state, die: rules.attack(state, human, bonus, die))


def roll_on(move: Move, *, expected: int, faces: Sequence[int] = ()) -> None:
    _play(move, expected, faces, _next_roll)


def pick(move: Move, *, expected: int, bonus: int) -> None:
    _play(move, expected, (), lambda rules, state, _die: rules.pick(state, bonus))


def tell(move: Move, *, expected: int, verdict: Verdict, trollitude: int | None = 0, dice: int | None = 0) -> None:
    _play(move, expected, (), lambda rules, state, _die: rules.tell(state, verdict, trollitude or 0, dice or 0))


def skip(move: Move, *, expected: int) -> None:
    player = move.current_player(expected)
    move.pass_turn()
    move.game.move_count += 1
    move.record(player, [Event(EventKind.SKIPPED)])


def join(move: Move, *, name: str) -> None:
    players = list(move.game.players.all())
    if fold(name) in (fold(str(player)) for player in players):
        raise ValidationError(_("That name is already playing. If it is you, tap “That's me” beside it."))
    if len(players) >= MAX_PLAYERS:
        raise ValidationError(_("One troll can carry %s players at most.") % MAX_PLAYERS)
    player = move.game.players.create(number=players[-1].number + 1, name=name, device=move.device)
    move.record(player, [Event(EventKind.JOINED)])


def claim(move: Move, *, player: int) -> None:
    """For a player who has changed phones, or lost their cookies."""
    claimed = move.player(player)
    if claimed.device != move.device:
        claimed.device = move.device
        claimed.save()
        move.record(claimed, [Event(EventKind.CLAIMED)])


def leave(move: Move, *, player: int) -> None:
    leaver = move.player(player)
    if move.game.players.count() == 1:
        raise ValidationError(_("The last player cannot leave the troll alone."))
    leaver.delete()
    if leaver.number == move.game.turn:
        move.pass_turn()
        move.game.move_count += 1
    move.record(leaver, [Event(EventKind.LEFT)])


def again(move: Move) -> Game:
    """The same deck, variants and players. Everybody who asks gets the same new game."""
    game = move.game
    if not game.state.is_over:
        raise Stale
    if game.sequel is None:
        players = list(game.players.all())
        sequel = Game(is_house_deck=game.is_house_deck, recovery=game.recovery, gentle=game.gentle)
        sequel.stored_deck, sequel.turn = game.stored_deck, players[0].number
        _deal(sequel)
        game.sequel = sequel
        game.save()
        for player in players:
            sequel.players.create(number=player.number, name=player.name, device=player.device)
    return game.sequel
