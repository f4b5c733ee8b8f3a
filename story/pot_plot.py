"""Where to draw a rehearsal's Pot. Places are in hundredths of the plot, from its top left corner."""

from dataclasses import dataclass
from math import ceil
from typing import Self

from sessions.rules.rehearsal import PotLaw
from story.rehearsal import Rehearsal

# As many as a phone has room for.
MOST_LABELS = 10


@dataclass(frozen=True)
class Spread:
    """A Pot's median, and the bounds that hold it at least 8 times in 10."""

    low: int
    usual: int
    high: int

    @classmethod
    def of(cls, law: PotLaw) -> Self:
        return cls(law.quantile(0.1), law.quantile(0.5), law.quantile(0.9))


@dataclass(frozen=True)
class Column:
    """A scene. Places are text, which a template does not give a decimal comma."""

    left: str
    width: str
    middle: str
    label: str


@dataclass(frozen=True)
class Plot:
    columns: list[Column]
    # A height and its number of dice.
    levels: list[tuple[str, int]]
    band: str
    line: str
    # One for each roll.
    dots: list[tuple[str, str]]


def plot(rehearsal: Rehearsal) -> Plot:
    """Scenes are equally wide, and each one's rolls are spread over it."""
    full, count = rehearsal.scenes[0].before, len(rehearsal.scenes)
    width, every = 100 / count, ceil(count / MOST_LABELS)

    def y(dice: int) -> str:
        return f"{100 - 100 * dice / (full.size or 1):.1f}"

    columns, points, dots = [], [("0", Spread.of(full))], []
    for index, scene in enumerate(rehearsal.scenes):
        left, label = index * width, "" if index % every else str(index + 1)
        columns.append(Column(f"{left:.1f}", f"{width:.1f}", f"{left + width / 2:.1f}", label))
        spreads = [Spread.of(roll.outcome.pot) for roll in scene.rolls if roll.outcome]
        # A roll's dot is inside its scene, never on the border with the next.
        rolls = [(f"{left + width * (at + 0.5) / len(spreads):.1f}", one) for at, one in enumerate(spreads)]
        points += rolls or [(f"{edge:.1f}", Spread.of(scene.after)) for edge in (left, left + width)]
        dots += [(x, y(spread.usual)) for x, spread in rolls]
    points.append(("100", points[-1][1]))
    outline = [f"{x},{y(one.high)}" for x, one in points] + [f"{x},{y(one.low)}" for x, one in reversed(points)]
    return Plot(
        columns=columns,
        levels=[(y(dice), dice) for dice in sorted({full.size * quarter // 4 for quarter in range(5)})],
        band=" ".join(outline),
        line=" ".join(f"{x},{y(one.usual)}" for x, one in points),
        dots=dots,
    )
