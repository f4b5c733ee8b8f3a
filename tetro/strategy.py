"""Ways to play, for the hint and for measuring the balance. Neither looks at the pile."""

from functools import lru_cache
from random import Random

from tetro.cards import BONUS_COUNT, HOME, Deck, Effect
from tetro.rules import FULL_SCROUNTCH, HAND_SIZE, State, hit_chance

BONUS_PRICE = 0.6  # in Trollitude
DESPERATE = 3

Attack = tuple[int, int | None]


@lru_cache(maxsize=20_000)
def expected_wounds(chances: tuple[float, ...], dice: int) -> float:
    """The Trollitude that clearing these humans costs on average, in this order and with no bonus."""
    if not chances:
        return 0
    hit, miss, rest = chances[0], 1 - chances[0], chances[1:]
    if dice == 0:
        return len(chances) + expected_wounds(chances, HAND_SIZE)
    if dice == HAND_SIZE:  # Two misses lead back here, so this case is solved rather than recursed into.
        onward = hit * expected_wounds(rest, 2) + miss * hit * expected_wounds(rest, 1)
        return (onward + miss * miss * len(chances)) / (1 - miss * miss)
    return hit * expected_wounds(rest, dice) + miss * expected_wounds(chances, dice - 1)


class Sensible:
    """Makes the attack that leaves the fewest expected wounds at this place. A bonus must be worth its price."""

    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self._strengths = [sum(hit_chance(human, bonus) for human in deck.humans) for bonus in deck.bonuses]
        self._best = lru_cache(maxsize=None)(self._weigh)

    def attack(self, state: State) -> Attack:
        would_go_to_waste = not state.set_aside and state.scrountch >= FULL_SCROUNTCH - 2
        is_free = would_go_to_waste or state.position == HOME or state.trollitude <= DESPERATE
        return self._best(frozenset(state.standing), state.dice, frozenset(state.set_aside), is_free)

    def pick(self, state: State) -> int:
        """The bonus that hits most often, over the whole deck."""
        return max(state.set_aside, key=self._strengths.__getitem__)

    def _weigh(self, standing: frozenset[int], dice: int, set_aside: frozenset[int], is_free: bool) -> Attack:
        humans = sorted(standing, key=lambda at: (-len(self.deck.humans[at].faces), at))
        chances = tuple(hit_chance(self.deck.humans[at]) for at in humans)
        if_missed, if_spared = expected_wounds(chances, dice - 1), expected_wounds(chances, dice)
        choice: Attack = (humans[0], None)
        least = if_spared
        for rank, human in enumerate(humans):
            if_hit = expected_wounds(chances[:rank] + chances[rank + 1 :], dice)
            for at, bonus in enumerate(self.deck.bonuses):
                if at in set_aside or bonus.effect is Effect.WORDS:
                    continue
                hit = hit_chance(self.deck.humans[human], bonus)
                wounds = hit * if_hit + (1 - hit) * (if_spared if bonus.effect is Effect.KEEP_DIE else if_missed)
                wounds += 0.01 if is_free else BONUS_PRICE
                if wounds < least:
                    choice, least = (human, at), wounds
        return choice


class Careless:
    """Any human, with any bonus or none."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def attack(self, state: State) -> Attack:
        bonuses = [None, *(at for at in range(BONUS_COUNT) if at not in state.set_aside)]
        return self.random.choice(state.standing), self.random.choice(bonuses)

    def pick(self, state: State) -> int:
        return self.random.choice(state.set_aside)
