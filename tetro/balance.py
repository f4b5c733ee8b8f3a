"""How often a deck is beaten, found by playing it through the same rules as the pages."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from tetro.cards import Deck
from tetro.rules import Die, Recovery, Rules, State, Step, Verdict
from tetro.strategy import Careless, Sensible


class Measure(NamedTuple):
    recovery: Recovery
    gentle: bool
    careless: bool
    games: int
    won: int


def play_out(rules: Rules, player: Sensible | Careless, die: Die) -> State:
    state = rules.set_up()[0]
    while not state.is_over:
        if state.step is Step.ATTACK:
            state = rules.attack(state, *player.attack(state), die)[0]
        elif state.step is Step.PICK:
            state = rules.pick(state, player.pick(state))[0]
        elif state.step is Step.RECOVER:
            state = rules.recover(state, die)[0]
        elif state.step is Step.REROLL:
            state = rules.reroll(state, die)[0]
        else:  # A bonus of words alone, with nobody there to read it.
            state = rules.tell(state, Verdict.SPARED)[0]
    return state


def measure(deck: Deck, games: int, seed: int) -> Iterator[Measure]:
    """Every combination of variants played sensibly, then the base game played carelessly."""
    random, sensible = Random(), Sensible(deck)
    trials = [(recovery, gentle, False) for gentle in (False, True) for recovery in Recovery]

    def die() -> int:
        return int(random.random() * 6) + 1

    for recovery, gentle, careless in [*trials, (Recovery.NONE, False, True)]:
        random.seed(seed)
        rules, player = Rules(deck, random.shuffle, recovery, gentle), Careless(random) if careless else sensible
        won = sum(play_out(rules, player, die).step is Step.WON for _ in range(games))
        yield Measure(recovery, gentle, careless, games, won)
