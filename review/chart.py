"""The Pot and the Cemetery over time, as the figures that `review/chart.html` draws."""

from collections.abc import Sequence
from typing import Any

from review.names import Names
from review.replay import pools
from review.story import facts_of, fallen
from sessions.engine.lines import LogLine
from sessions.moves.deaths import Arrived, Died

LEFT, RIGHT, TOP, BOTTOM = 30, 590, 26, 176
_MARKS: dict[str, str] = {Died.kind: "death", Arrived.kind: "arrival"}


def pool_chart(entries: Sequence[LogLine], names: Names, current: int | None = None) -> dict[str, Any] | None:
    """`current` is the position of an entry to point at."""
    if not entries:
        return None
    states = pools(entries)
    highest = max(1, *(pool.size for pool in states))

    def x(at: int) -> str:
        return f"{LEFT + (RIGHT - LEFT) * at / len(states):.1f}"

    def y(dice: int) -> str:
        return f"{BOTTOM - (BOTTOM - TOP) * dice / highest:.1f}"

    def steps(counts: list[int]) -> str:
        turns = "".join(f"H{x(at)}V{y(count)}" for at, count in enumerate(counts) if at and count != counts[at - 1])
        return f"M{LEFT} {y(counts[0])}{turns}H{RIGHT}"

    pots = [pool.pot for pool in states]
    return {
        "pot": steps(pots),
        "cemetery": steps([pool.cemetery for pool in states]),
        "ticks": [(y(dice), dice) for dice in sorted({0, highest // 2, highest})],
        "marks": [(x(at), _MARKS[entry.kind]) for at, entry in enumerate(entries) if entry.kind in _MARKS],
        "deaths": ", ".join(names.of(fallen(entries))),
        "arrivals": ", ".join(names.of(arrival.name for arrival in facts_of(entries, Arrived))),
        "cursor": "" if current is None else x(current),
        "first": pots[0],
        "lowest": min(pots),
        "last": states[-1],
    }
