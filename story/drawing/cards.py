"""Which entry is drawn from each table."""

import random
from collections.abc import Collection

from story.drawing.tables import Table, figures

# An entry's key, by table.
Cards = dict[str, str]


def new_seed() -> int:
    return random.randrange(10**6)


def _card(table: str, seed: int) -> str:
    """Seeds in a row deal from a shuffled deck, so no entry comes back before the deck has run out."""
    deck: list[str] = list(figures()[table])
    shuffle, position = divmod(seed, len(deck))
    random.Random(f"{table} {shuffle}").shuffle(deck)
    return deck[position]


def deal(seed: int) -> Cards:
    return {table: _card(table, seed) for table in Table.values}


def redraw(cards: Cards, seed: int, tables: Collection[str]) -> tuple[Cards, int]:
    """Those tables' cards all change. Also gives the seed to go on from."""
    seed += 1
    while any(_card(table, seed) == cards[table] for table in tables):
        seed += 1
    return cards | {table: _card(table, seed) for table in tables}, seed
