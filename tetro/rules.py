"""The rules. A state and a move go in; a new state, and what happened, come out."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from tetro.cards import FACES, HOME, HUMAN_COUNT, Bonus, Deck, Effect, Human

HAND_SIZE, FULL_SCROUNTCH, FULL_TROLLITUDE = 2, 6, 12

Die = Callable[[], int]
Shuffle = Callable[[list[int]], None]


class Recovery(StrEnum):
    NONE = "none"
    EASY = "easy"
    HARD = "hard"


_RECOVERING_FACES = {Recovery.EASY: (5, 6), Recovery.HARD: (6,)}


class Step(StrEnum):
    """What the game is waiting for."""

    ATTACK = "attack"
    REROLL = "reroll"
    WORDS = "words"
    RECOVER = "recover"
    PICK = "pick"
    WON = "won"
    LOST = "lost"


class Verdict(StrEnum):
    FLATTENED = "flattened"
    MISSED = "missed"
    SPARED = "spared"  # a miss that costs no die


class EventKind(StrEnum):
    """Stored in the log. Each comment says what the event's `card` and `numbers` are."""

    ARRIVED = "arrived"  # the place; the humans turned up
    BONUS_PLAYED = "bonus_played"  # the bonus
    FLATTENED = "flattened"  # the human; the face, if a die was rolled
    MISSED = "missed"  # likewise
    SPARED = "spared"  # likewise
    SECOND_TRY = "second_try"  # likewise
    GAINED = "gained"  # no card; the Trollitude and the dice
    SCROUNTCH = "scrountch"
    RECOVERY = "recovery"  # no card; the faces
    TAKEN_BACK = "taken_back"  # the bonus
    BEATEN = "beaten"  # no card; the Trollitude lost
    WON = "won"
    LOST = "lost"
    # About the players, who are no part of a `State`.
    JOINED = "joined"
    CLAIMED = "claimed"
    LEFT = "left"
    SKIPPED = "skipped"


# Named tuples rather than dataclasses: measuring the balance makes millions of them.
class State(NamedTuple):
    path: tuple[int, ...]
    pile: tuple[int, ...]
    position: int = 0  # along the path
    standing: tuple[int, ...] = ()
    discards: tuple[int, ...] = ()
    set_aside: tuple[int, ...] = ()  # bonuses, the last played last
    dice: int = HAND_SIZE
    scrountch: int = 0
    trollitude: int = FULL_TROLLITUDE
    step: Step = Step.ATTACK
    target: int | None = None  # of the attack under way
    picks: int = 0  # bonuses still to take back
    has_recovered: bool = False  # at this place

    @property
    def is_over(self) -> bool:
        return self.step in (Step.WON, Step.LOST)

    @property
    def dice_to_roll(self) -> int:
        """House rule: Récup rolls two dice at most."""
        return min(self.dice, HAND_SIZE) if self.step is Step.RECOVER else 1


class Event(NamedTuple):
    kind: EventKind
    card: int | None = None
    numbers: tuple[int, ...] = ()


Outcome = tuple[State, list[Event]]


class IllegalMove(Exception):
    """The move does not fit the state."""


def hitting_faces(human: Human, bonus: Bonus | None = None) -> tuple[int, ...]:
    """The faces of the die, as rolled, that flatten this human."""
    if bonus and bonus.effect is Effect.FLATTEN:
        return tuple(FACES)
    if bonus and bonus.effect is Effect.MORE_FACES:
        return tuple(sorted({*human.faces, *bonus.faces}))
    if bonus and bonus.effect is Effect.ADD:  # House rule: the sum stops at 6.
        return tuple(face for face in FACES if min(face + bonus.amount, 6) in human.faces)
    return human.faces


def hit_chance(human: Human, bonus: Bonus | None = None) -> float:
    miss = 1 - len(hitting_faces(human, bonus)) / 6
    return 1 - (miss * miss if bonus and bonus.effect is Effect.REROLL else miss)


@dataclass(frozen=True)
class Rules:
    deck: Deck
    shuffle: Shuffle
    recovery: Recovery = Recovery.NONE
    gentle: bool = False

    def set_up(self) -> Outcome:
        places, humans = list(range(HOME)), list(range(HUMAN_COUNT))
        self.shuffle(places)
        self.shuffle(humans)
        events: list[Event] = []
        return self._carry_on(self._arrive(State((*places, HOME), tuple(humans)), 0, HAND_SIZE, events), events)

    def attack(self, state: State, human: int, bonus: int | None, die: Die) -> Outcome:
        if state.step is not Step.ATTACK or human not in state.standing or bonus in state.set_aside:
            raise IllegalMove
        if bonus is None:
            return self._strike(state, human, None, die(), [])
        card, events = self.deck.bonuses[bonus], [Event(EventKind.BONUS_PLAYED, bonus)]
        state = state._replace(set_aside=(*state.set_aside, bonus))
        if card.effect is Effect.WORDS:
            return state._replace(step=Step.WORDS, target=human), events
        if card.effect is Effect.FLATTEN:
            return self._conclude(state, human, Verdict.FLATTENED, (), events)
        return self._strike(state, human, card, die(), events)

    def reroll(self, state: State, die: Die) -> Outcome:
        if state.step is not Step.REROLL or state.target is None:
            raise IllegalMove
        return self._strike(state._replace(step=Step.ATTACK, target=None), state.target, None, die(), [])

    def tell(self, state: State, verdict: Verdict, trollitude: int = 0, dice: int = 0) -> Outcome:
        """After a bonus of words alone, the players say what happened, and what the troll gained."""
        if state.step is not Step.WORDS or state.target is None or min(trollitude, dice) < 0:
            raise IllegalMove
        healed = min(trollitude, FULL_TROLLITUDE - state.trollitude)
        after = state._replace(
            step=Step.ATTACK, target=None, trollitude=state.trollitude + healed, dice=state.dice + dice
        )
        events = [Event(EventKind.GAINED, None, (healed, dice))] if healed or dice else []
        return self._conclude(after, state.target, verdict, (), events)

    def recover(self, state: State, die: Die) -> Outcome:
        """The Récup variants. House rule: the dice are not spent."""
        if state.step is not Step.RECOVER:
            raise IllegalMove
        faces = tuple(die() for _ in range(state.dice_to_roll))
        picks = sum(face in _RECOVERING_FACES[self.recovery] for face in faces)
        state = state._replace(step=Step.ATTACK, picks=picks, has_recovered=True)
        return self._carry_on(state, [Event(EventKind.RECOVERY, None, faces)])

    def pick(self, state: State, bonus: int) -> Outcome:
        if state.step is not Step.PICK or bonus not in state.set_aside:
            raise IllegalMove
        state = state._replace(step=Step.ATTACK, picks=state.picks - 1, set_aside=_without(state.set_aside, bonus))
        return self._carry_on(state, [Event(EventKind.TAKEN_BACK, bonus)])

    def _strike(self, state: State, human: int, bonus: Bonus | None, face: int, events: list[Event]) -> Outcome:
        if face in hitting_faces(self.deck.humans[human], bonus):
            return self._conclude(state, human, Verdict.FLATTENED, (face,), events)
        if bonus and bonus.effect is Effect.REROLL:
            events.append(Event(EventKind.SECOND_TRY, human, (face,)))
            return state._replace(step=Step.REROLL, target=human), events
        verdict = Verdict.SPARED if bonus and bonus.effect is Effect.KEEP_DIE else Verdict.MISSED
        return self._conclude(state, human, verdict, (face,), events)

    def _conclude(
        self, state: State, human: int, verdict: Verdict, faces: tuple[int, ...], events: list[Event]
    ) -> Outcome:
        events.append(Event(EventKind(verdict), human, faces))
        if verdict is Verdict.MISSED:
            state = state._replace(dice=state.dice - 1)
        elif verdict is Verdict.FLATTENED:
            picks, scrountch = divmod(state.scrountch + 1, FULL_SCROUNTCH)
            state = state._replace(
                standing=_without(state.standing, human),
                discards=(*state.discards, human),
                scrountch=scrountch,
                picks=picks,
            )
            if picks:
                events.append(Event(EventKind.SCROUNTCH))
        return self._carry_on(state, events)

    def _carry_on(self, state: State, events: list[Event]) -> Outcome:
        """Does whatever needs neither a choice nor a die."""
        if not state.standing and state.position == HOME:
            return state._replace(step=Step.WON, picks=0), [*events, Event(EventKind.WON)]
        if state.picks:
            if state.picks < len(state.set_aside):
                return state._replace(step=Step.PICK), events
            events += [Event(EventKind.TAKEN_BACK, bonus) for bonus in state.set_aside]
            state = state._replace(picks=0, set_aside=())
        if state.standing:
            return (state, events) if state.dice else self._take_a_beating(state, events)
        if self.recovery is not Recovery.NONE and state.set_aside and not state.has_recovered:
            return state._replace(step=Step.RECOVER), events
        dice = state.dice + HAND_SIZE if self.gentle else HAND_SIZE
        return self._carry_on(self._arrive(state, state.position + 1, dice, events), events)

    def _take_a_beating(self, state: State, events: list[Event]) -> Outcome:
        wounds = min(len(state.standing), state.trollitude)
        events.append(Event(EventKind.BEATEN, None, (wounds,)))
        if wounds == state.trollitude:
            return state._replace(trollitude=0, step=Step.LOST), [*events, Event(EventKind.LOST)]
        return state._replace(trollitude=state.trollitude - wounds, dice=HAND_SIZE), events

    def _arrive(self, state: State, position: int, dice: int, events: list[Event]) -> State:
        place, pile, discards = state.path[position], state.pile, state.discards
        count = self.deck.places[place].humans
        if count > len(pile):  # House rule: the discards become the new pile.
            shuffled = list(discards)
            self.shuffle(shuffled)
            pile, discards = (*pile, *shuffled), ()
        events.append(Event(EventKind.ARRIVED, place, pile[:count]))
        return state._replace(
            position=position,
            standing=pile[:count],
            pile=pile[count:],
            discards=discards,
            dice=dice,
            has_recovered=False,
        )


def _without(cards: tuple[int, ...], card: int) -> tuple[int, ...]:
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]
